"""Finding quotes that were meant as text. Two of them would join all the rows between them into one."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from fieldcut.arrays import Bools, Offsets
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


def joins_whole_rows(rows: Split, separator: str) -> bool:
    """Whether any of `rows` has several lines, of which the first and the last each have as many cells as all of it."""
    for row in _long_rows(rows, separator, lambda cells, separators, _: separators >= cells):
        first, *_, last = row.lines(separator)
        if min(len(first), len(last)) >= max(2, len(row.cells)):
            return True
    return False


def likely_joins(rows: Split, separator: str, width: int) -> Iterator[tuple[LongRow, float]]:
    """Each row whose lines each have `width` cells, and how much they look like rows. From 1 up, they are rows."""
    for row in _long_rows(rows, separator, lambda _, separators, lines: separators == lines * (width - 1)):
        lines = row.lines(separator)
        if all(len(cells) == width for cells in lines):
            has_key = width > 1 and any(all(map(_KEY.fullmatch, column)) for column in zip(*lines, strict=True))
            yield row, len(lines) / (JOINED_KEYED_LINES if has_key else JOINED_LINES)


def _long_rows(
    rows: Split, separator: str, is_wanted: Callable[[Offsets, Offsets, Offsets], Bools]
) -> Iterator[LongRow]:
    """The rows of several lines that are wanted, given how many cells, separators and filled lines each has."""
    if not (long := np.flatnonzero(np.diff(rows.lines) > 1)).size:
        return
    lists = rows.lists(long)
    starts, breaks = lists.offsets.to_numpy(), pc.count_substring_regex(lists.values, _LINE_END.pattern).to_numpy()
    inside = pc.count_substring(lists.values, separator).to_numpy() * (breaks > 0)
    cells, inside, breaks = np.diff(starts), np.add.reduceat(inside, starts[:-1]), np.add.reduceat(breaks, starts[:-1])
    for row, texts in rows.rows(long[is_wanted(cells, cells - 1 + inside, breaks + 1)]):
        yield LongRow(int(rows.lines[row]), int(rows.lines[row + 1]) - 1, texts)
