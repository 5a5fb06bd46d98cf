"""Where a value is read."""

from dataclasses import dataclass

from fieldcut.values.conventions import Conventions


@dataclass(slots=True)
class Site:
    """A span in its text. A reader may look past the span's edges, but there it takes only what is unmistakable."""

    text: str
    start: int
    end: int
    conventions: Conventions
    floor: int = 0  # Text before this belongs to an earlier value.
