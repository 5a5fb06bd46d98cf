"""Where the cells of a sheet lie in its XML."""

from collections.abc import Iterator
from typing import IO, NamedTuple

import numpy as np

from fieldcut.arrays import Bools, Offsets
from fieldcut.formats.excel.elements import Block, blocks

# Excel's own limits.
SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
ROW_DEPTH = 2  # A row is in the sheetData element, which is in the worksheet.


class Places(NamedTuple):
    """The cells in a block of a sheet's XML, in order. Rows and columns count from 1."""

    block: Block
    elements: Offsets
    rows: Offsets
    columns: Offsets

    def owners(self, elements: Offsets) -> Offsets:
        """The cell that each of `elements` is in."""
        return np.searchsorted(self.elements, elements) - 1

    def children(self, name: str) -> Offsets:
        """The elements with this `name` that are directly inside cells."""
        found = self.block.named(name, ROW_DEPTH + 2)
        return found[np.isin(self.block.elements["parent"][found], self.elements)]

    def has(self, name: str) -> Bools:
        """Whether each cell has such a child."""
        return np.bincount(self.owners(self.children(name)), minlength=len(self.elements)) > 0


def places(file: IO[bytes], is_checked: bool = False) -> Iterator[Places]:
    """The blocks of a sheet. Each ends with a row, but the last has what follows the rows."""
    last = 0
    for block in blocks(file, "row", ROW_DEPTH, is_checked):
        rows, cells = block.named("row", ROW_DEPTH), block.named("c", ROW_DEPTH + 1)
        numbers = _counted_on(np.append(last, block.attribute("r", rows)["number"]))[1:]
        last = numbers[-1] if len(rows) else last
        owners, columns = np.searchsorted(rows, cells) - 1, block.attribute("r", cells)["letters"]
        columns[(np.diff(owners, prepend=-1) != 0) & (columns == 0)] = 1
        columns = _counted_on(columns)
        if ((columns < 1) | (columns > SHEET_COLUMNS)).any():
            raise ValueError("a cell is beyond the last column")
        yield Places(block, cells, numbers[owners], columns)


def _counted_on(given: Offsets) -> Offsets:
    """The numbers of rows or cells. One that is not `given` is 0 there, and follows the one before it."""
    at = np.arange(len(given))
    anchors = np.maximum.accumulate(np.where(given != 0, at, 0))
    return np.asarray(given[anchors] + at - anchors)
