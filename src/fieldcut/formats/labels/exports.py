"""Annotation tools' JSON, recognised record by record as any JSON file is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fieldcut.formats.labels import doccano, label_studio
from fieldcut.records import Record

KEYS = frozenset({*label_studio.KEYS, *doccano.KEYS})


def with_text(data: dict[str, Any], key: str) -> dict[str, Any]:
    """`data`, which lacks `key`, with its text there if a tool keeps it somewhere else."""
    text = label_studio.text_of(data, key)
    text = doccano.text_of(data) if text is None and key == "text" else text
    return data if text is None else {**data, key: text}


@dataclass
class Annotations:
    """The examples that a pass over a file finds in a tool's own keys."""

    is_chosen: bool  # Whether the user has named the key that holds the text.
    _tasks: dict[int, Record] = field(default_factory=dict)
    _readings: dict[int, doccano.Readings] = field(default_factory=dict)

    def add(self, row: int, data: Mapping[str, Any], text: str | None, place: str) -> None:
        """Take what is marked in `data`, if anything is."""
        if text is None or KEYS.isdisjoint(data):
            return
        if (example := label_studio.example_of(data, text, place, self.is_chosen)) is not None:
            self._tasks[row] = example
        elif (readings := doccano.readings_of(data, text, place)) is not None:
            self._readings[row] = readings

    def examples(self) -> dict[int, Record]:
        """The examples, by row."""
        return self._tasks | doccano.resolved(self._readings)
