"""A numbered list as a table. An item's number is no part of its text, where it would be taken for a field."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from fieldcut.formats.plain.wrapped import BARE, leading_marker
from fieldcut.records import Record

HEADER = ("marker", "text")
_HEADING_WORDS = 5  # Anything longer before the first number may be an item whose number was not copied.


def items(records: Iterable[str], note_heading: Callable[[str], None]) -> Iterator[tuple[str | None, str]]:
    """Each record's number or key, and its text. A heading such as "References" is skipped."""
    marked = ((leading_marker(record), record) for record in records)
    head = list(islice(marked, 2))
    styles = [marker and marker.style for marker, _ in head]
    if len(set(styles)) == 2 and len((heading := head[0][1]).split()) <= _HEADING_WORDS:
        note_heading(heading)
        del head[0]
    for marker, record in chain(head, marked):
        yield (marker.label, record[marker.end :]) if marker else (None, record)


def unnumbered(example: Record) -> Record:
    """An example that was copied from a list with its number, as `items` gives its text."""
    marker = leading_marker(example.text)
    if marker is None or marker.style == BARE:  # A bare number may be the text's own.
        return example
    shift = marker.end
    spans = (replace(s, start=max(0, s.start - shift), end=s.end - shift) for s in example.spans if s.end > shift)
    return replace(example, text=example.text[shift:], spans=tuple(spans))
