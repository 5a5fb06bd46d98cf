"""The ways in which tools count characters. fieldcut counts code points; JavaScript counts UTF-16 units."""

from collections.abc import Sequence
from functools import lru_cache


def code_points(text: str) -> Sequence[int | None]:
    """Each offset, where a tool counts as fieldcut does."""
    return range(len(text) + 1)


@lru_cache(maxsize=2)  # A row's spans are recounted one at a time.
def utf16_points(text: str) -> Sequence[int | None]:
    """For each offset in UTF-16 units, the code point there, or None if it falls inside one."""
    points: list[int | None] = []
    for point, character in enumerate(text):
        points += (point, None) if character > "\uffff" else (point,)
    return [*points, len(text)]


@lru_cache(maxsize=2)
def newline_points(text: str) -> Sequence[int | None]:
    """The same for a count that takes a Windows line end as one character, as a web page does."""
    return [point for point in range(len(text) + 1) if text[point - 1 : point + 1] != "\r\n"]


def recounted(start: object, end: object, points: Sequence[int | None]) -> tuple[int, int] | None:
    """A span's edges in code points, if they make sense in that count."""
    if type(start) is not int or type(end) is not int or not 0 <= start < end < len(points):
        return None
    first, last = points[start], points[end]
    return None if first is None or last is None else (first, last)
