"""A span together with the text and the locale that it is read in."""

from __future__ import annotations

from dataclasses import dataclass, replace

from fieldcut.values.conventions import Conventions


class NeedsRecord(Exception):
    """An excerpt is not enough to read a value. It must be read again in its record."""


@dataclass(slots=True)
class SpanContext:
    """A span in its text. A reader may look past the span's edges, but takes only unambiguous forms there."""

    text: str
    start: int
    end: int
    conventions: Conventions
    floor: int = 0  # Text before this belongs to an earlier value.
    nearby_mark: str | None = None  # If `text` is only an excerpt: the decimal mark that its record shows, or ""
    uncut: str = ""  # If `text` has been cut down to part of the span: what it was

    def until(self, end: int) -> SpanContext:
        """The span up to `end`, with nothing after it."""
        return replace(self, text=self.text[:end], end=end, uncut=self.uncut or self.text)

    def since(self, start: int) -> SpanContext:
        """The span from `start`, with only spaces before it."""
        return replace(self, text=" " * start + self.text[start:], start=start, floor=0, uncut=self.uncut or self.text)

    def record(self) -> str:
        """The text, for a reader that looks further than the next word."""
        if self.nearby_mark is not None:
            raise NeedsRecord
        return self.uncut or self.text
