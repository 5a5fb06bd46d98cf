"""A span together with the text and the locale that it is read in."""

from dataclasses import dataclass

from fieldcut.values.conventions import Conventions


@dataclass(slots=True)
class SpanContext:
    """A span in its text. A reader may look past the span's edges, but takes only unambiguous forms there."""

    text: str
    start: int
    end: int
    conventions: Conventions
    floor: int = 0  # Text before this belongs to an earlier value.
