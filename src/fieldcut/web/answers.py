"""An answer, a change to one, and what renaming a field does to it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from fieldcut.errors import FieldcutError
from fieldcut.records import Record, Span, checked

Json = dict[str, Any]
Rename = tuple[str, str | None]  # A field's old name and its new one, which is None if the field was deleted

KEYS = ("text", "spans", "partial", "unknown", "accepted", "check", "known")


@dataclass(frozen=True)
class Answer:
    """An example, and how it came about."""

    record: Record
    accepted: bool | None = field(default=None, compare=False)  # Whether it is the proposal unchanged, if there was one
    check: int | None = field(default=None, compare=False)  # The number of the spot check that drew its row
    known: tuple[str, ...] | None = None  # If it is a table's filled-in row, the only fields that it answers for

    @staticmethod
    def from_json(data: Any, place: str) -> Answer:
        """The answer that a JSON object describes."""
        record = checked(data, place)
        if "spans" not in data or record.confidence is not None:
            raise FieldcutError(f"{place}: not an example. Keep the answers in a file of their own, named with -o.")
        accepted, check, known = map(data.get, ("accepted", "check", "known"))
        return Answer(
            record,
            accepted if isinstance(accepted, bool) else None,
            check if type(check) is int else None,
            tuple(map(str, known)) if isinstance(known, list) else None,
        )

    def to_json(self) -> Json:
        """The answer as an ordinary example."""
        record = self.record
        spans = [{"start": span.start, "end": span.end, "label": span.label} for span in record.spans]
        rare = record.partial or None, record.unknown or None, self.accepted, self.check, self.known
        return {key: value for key, value in zip(KEYS, (record.text, spans, *rare), strict=True) if value is not None}

    @property
    def is_whole(self) -> bool:
        """Whether it answers for every field."""
        return not (self.record.partial or self.record.unknown)

    def spans_of(self, label: str) -> list[Span] | None:
        """The spans of one field, or None if it does not answer for that field."""
        spans = [span for span in self.record.spans if span.label == label]
        is_open = self.record.partial or label in self.record.unknown or label not in (self.known or [label])
        return None if is_open and not spans else spans

    def relabelled(self, names: dict[str, str | None]) -> Answer:
        """The answer with other `names` for some fields. A name of None deletes the field."""

        def named(labels: Iterable[str]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(filter(None, (names.get(label, label) for label in labels))))

        spans = tuple(replace(span, label=name) for span in self.record.spans for name in named([span.label]))
        record = replace(self.record, spans=spans, unknown=named(self.record.unknown))
        return replace(self, record=record, known=self.known and named(self.known))


@dataclass(frozen=True)
class Change:
    """The answer for `text` goes from `before` to `after`. None is no answer, and swapping the two undoes it."""

    text: str
    before: Answer | None
    after: Answer | None

    @staticmethod
    def from_json(data: Any) -> Change:
        before, after = (data[side] and Answer.from_json(data[side], "The answer") for side in ("before", "after"))
        (text,) = {answer.record.text for answer in (before, after) if answer}
        return Change(text, before, after)

    def to_json(self) -> Json:
        return {"before": self.before and self.before.to_json(), "after": self.after and self.after.to_json()}

    def relabelled(self, names: dict[str, str | None]) -> Change:
        before, after = (answer.relabelled(names) if answer else None for answer in (self.before, self.after))
        return Change(self.text, before, after)


def new_names(renames: Sequence[Rename]) -> dict[str, str | None]:
    """What each field that `renames` touch is called after all of them."""
    names: dict[str, str | None] = {}
    for old, new in reversed(renames):
        names[old] = new and names.get(new, new)
    return names


def field_counts(answers: Iterable[Answer]) -> dict[str, int]:
    """How many spans each field has, in order of first use."""
    counts: dict[str, int] = {}
    for answer in answers:
        for span in answer.record.spans:
            counts[span.label] = counts.get(span.label, 0) + 1
    return counts
