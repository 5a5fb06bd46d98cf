"""Finding quotes that were meant as text. Two of them would join all the rows between them into one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fieldcut.formats.delimited.splitting import Split

# A cell is taken for rows if it has this many lines that each fill the table's columns, or fewer that each have a key.
# Lower values catch quotes that are nearer to each other, and may refuse an address or a poem.
JOINED_LINES, JOINED_KEYED_LINES = 10, 3
DOUBTFUL_LIKENESS = 0.5  # Half as many lines get a warning.

_KEY = re.compile(r"\s*[^\s\d]*\d\S*\s*")  # A number, a date or a code
_LINE_END = re.compile(r"[\r\n]+")


class LongRow(NamedTuple):
    """A row of several lines."""

    first: int
    last: int
    cells: Sequence[str]

    def lines(self, separator: str) -> list[list[str]]:
        """The cells that each line would have, if the quotes that join the lines were text."""
        cells = (cell if "\n" in cell or "\r" in cell else cell.replace(separator, " ") for cell in self.cells)
        return [line.split(separator) for line in _LINE_END.split(separator.join(cells))]


def long_rows(rows: Split) -> Iterator[LongRow]:
    """Those of `rows` that have several lines."""
    lines = rows.lines.tolist()
    for row, cells in rows.rows(np.flatnonzero(np.diff(rows.lines) > 1)):
        yield LongRow(lines[row], lines[row + 1] - 1, cells)


def has_whole_ends(row: LongRow, separator: str) -> bool:
    """Whether the first and last lines of `row` each have as many cells as all of it."""
    first, *_, last = row.lines(separator)
    return min(len(first), len(last)) >= max(2, len(row.cells))


def likeness_to_rows(row: LongRow, separator: str, width: int) -> float:
    """How much the lines of `row` look like rows of `width` cells. From 1 up, they are taken for rows."""
    lines = row.lines(separator)
    if any(len(cells) != width for cells in lines):
        return 0.0
    has_key = width > 1 and any(all(map(_KEY.fullmatch, column)) for column in zip(*lines, strict=True))
    return len(lines) / (JOINED_KEYED_LINES if has_key else JOINED_LINES)
