"""doccano's JSON Lines: `"label": [[start, end, name]]`, or `"entities"` with `start_offset` and `end_offset`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from fieldcut.errors import FieldcutError
from fieldcut.formats.labels.offsets import code_points, recounted, utf16_points
from fieldcut.records import Record, Span, checked

KEYS = ("label", "labels", "entities", "annotations")
# doccano keeps other keys as metadata. This one says how we counted, and that an empty list means "no fields".
_MARK = {"offsets": "utf-16"}


class Readings(NamedTuple):
    """A row's example if its offsets are UTF-16 units, as the labelling page counts, and if they are code points."""

    units: Record | None
    points: Record | None

    @property
    def preference(self) -> int:
        """Above zero if code points fit the row's words better, below if UTF-16 units do."""
        if self.units is None or self.points is None:
            return 1 if self.units is None else -1
        return _misfits(self.units) - _misfits(self.points)


def text_of(row: Mapping[str, Any]) -> str | None:
    """The text of a row from the versions that call it `data`."""
    return row["data"] if isinstance(row.get("data"), str) and any(key in row for key in KEYS) else None


def readings_of(row: Mapping[str, Any], text: str, place: str) -> Readings | None:
    """What a person marked in `row`, if anybody did."""
    triples = next(filter(None, (_triples(row.get(key)) for key in KEYS)), [])
    is_ours = _MARK.items() <= row.items()
    if not triples and not is_ours:
        return None
    units = _record(text, triples, utf16_points(text), place)
    points = None if is_ours else _record(text, triples, code_points(text), place)
    if units is None and points is None:
        raise FieldcutError(
            f"{place}: a label is empty or outside the text, which has {len(text)} characters. Label that row again."
        )
    return Readings(units, points)


def resolved(rows: Mapping[int, Readings]) -> dict[int, Record]:
    """Each row with the offsets that fit its words. If both fit, the other rows decide, and then UTF-16 wins."""
    preferences = {row: readings.preference for row, readings in rows.items()}
    overall = sum((preference > 0) - (preference < 0) for preference in preferences.values())
    chosen = {row: each.points if (preferences[row] or overall) > 0 else each.units for row, each in rows.items()}
    return {row: record for row, record in chosen.items() if record is not None}


def written(rows: Sequence[Record | str]) -> Iterator[str]:
    """The rows, for a sequence labelling project."""
    for row in rows:
        data: dict[str, Any] = {"text": row, "label": []}
        if isinstance(row, Record):
            units = {point: unit for unit, point in enumerate(utf16_points(row.text))}
            data = {"text": row.text, "label": [[units[s.start], units[s.end], s.label] for s in row.spans], **_MARK}
        yield json.dumps(data) + "\n"


def _triples(items: object) -> list[Sequence[Any]]:
    """The spans in `items`. A key of the same name that holds anything else, such as a category, is not doccano's."""
    triples: list[Sequence[Any]] = []
    for item in items if isinstance(items, list) else ():
        if isinstance(item, dict) and "start_offset" in item:
            label = item.get("label")  # Early versions export a label's number, which then has to serve as its name.
            triples.append((item["start_offset"], item.get("end_offset"), str(label) if type(label) is int else label))
        elif isinstance(item, dict) and item.keys() >= {"start", "end", "label"}:
            triples.append((item["start"], item["end"], item["label"]))
        elif isinstance(item, list) and len(item) == 3 and isinstance(item[0], int) and isinstance(item[2], str):
            triples.append(item)
        elif triples:
            triples.append((None, None, None))  # A damaged span, which is refused with its row.
    return triples


def _record(text: str, triples: list[Sequence[Any]], points: Sequence[int | None], place: str) -> Record | None:
    spans = []
    for start, end, label in triples:
        if (edges := recounted(start, end, points)) is None:
            return None
        spans.append(Span(*edges, label))
    return checked(Record(text, tuple(spans)), place)


def _misfits(record: Record) -> int:
    """How many edges split a word or take in a space."""
    text, count = f" {record.text} ", 0
    for span in record.spans:
        for outside, inside in ((span.start, span.start + 1), (span.end + 1, span.end)):
            count += text[inside].isspace() or (text[inside].isalnum() and text[outside].isalnum())
    return count
