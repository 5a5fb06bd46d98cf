"""The text of a CSV file as rows of cells, a chunk at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldcut import limits
from fieldcut.arrays import Offsets
from fieldcut.formats import source
from fieldcut.formats.arrow_text import strings
from fieldcut.formats.delimited.kernels import (
    BYTES,
    CELLS,
    FAULT,
    LINES,
    NO_QUOTE,
    QUOTE,
    TOO_LONG,
    UNCLOSED,
    split_rows,
)


@dataclass(frozen=True)
class Dialect:
    """How a file separates and quotes its cells."""

    separator: str = ","
    spaced: bool = False  # A space follows each separator.
    quoted: bool = True
    has_bom: bool = False  # It starts with a byte-order mark, which is how Excel knows UTF-8.


@dataclass(frozen=True)
class Split:
    """Some rows of a file. Row i has `cells[starts[i]:starts[i + 1]]`, and an empty line has none."""

    cells: pa.Array
    starts: Offsets  # (rows + 1,)
    lines: Offsets  # (rows + 1,) the number of the line on which each row starts
    faults: Offsets  # (rows,) what is wrong with each row, or 0

    def __len__(self) -> int:
        return len(self.faults)

    def __iter__(self) -> Iterator[list[str]]:
        cells = strings(self.cells[self.starts[0] : self.starts[-1]])
        return (cells[start:stop] for start, stop in pairwise((self.starts - self.starts[0]).tolist()))

    def part(self, start: int, stop: int) -> Split:
        """Rows `start` to `stop`."""
        return Split(self.cells, self.starts[start : stop + 1], self.lines[start : stop + 1], self.faults[start:stop])

    def lists(self, rows: Offsets) -> pa.Array:
        """The cells of each of these `rows`."""
        return pa.LargeListArray.from_arrays(self.starts, self.cells).take(rows)

    def rows(self, rows: Offsets) -> Iterator[tuple[int, list[str]]]:
        """Each of these `rows`, with its cells."""
        cells = self.lists(rows)
        texts, offsets = strings(cells.values), cells.offsets.to_numpy().tolist()
        return ((row, texts[start:stop]) for row, (start, stop) in zip(rows.tolist(), pairwise(offsets), strict=True))

    def columns(self, width: int) -> list[pa.Array]:
        """The first `width` cells of each row, as columns. A short row is padded with empty cells."""
        places = self.starts[:-1] + np.arange(width)[:, None]
        cells = self.cells.take(pa.array(places.ravel(), mask=(places >= self.starts[1:]).ravel())).fill_null("")
        # A slice would keep all the columns alive, and pickle them too.
        return [pa.concat_arrays([cells.slice(at * len(self), len(self))]) for at in range(width)]


def split(blocks: Iterable[str], dialect: Dialect) -> Iterator[Split]:
    """The rows in some `blocks` of whole lines. Those after a row with a fault may be split wrongly."""
    blocks, data, line, wanted, has_more = iter(blocks), bytearray(), 1, source.CHUNK_CHARACTERS, True
    while True:
        while has_more and len(data) < wanted:
            has_more = bool(block := next(blocks, ""))
            data += block.encode("utf-8", "backslashreplace")
        if not data:
            return
        data += b"" if data.endswith((b"\n", b"\r")) else b"\n"
        found, ends = _split_start(bytes(data), dialect, line)
        if found.faults[-1] == UNCLOSED and has_more:  # The last row goes on in the next block.
            found = found.part(0, len(found) - 1)
        if len(found):
            yield found
        del data[: ends[len(found)]]
        line, wanted = found.lines[-1], source.CHUNK_CHARACTERS if len(found) else len(data) * 3 // 2


def _split_start(data: bytes, dialect: Dialect, line: int) -> tuple[Split, Offsets]:
    """The first chunk of rows in `data`, and the byte at which each starts."""
    text, ends = np.empty(len(data), np.uint8), np.empty(len(data) + 1, np.int64)
    ends[0], rows = 0, np.zeros((source.CHUNK_ROWS + 1, 4), np.int64)
    separator, quote = ord(dialect.separator), QUOTE if dialect.quoted else NO_QUOTE
    rows = rows[: split_rows(np.frombuffer(data, np.uint8), separator, quote, dialect.spaced, text, ends, rows) + 1]
    cells = pa.LargeStringArray.from_buffers(rows[-1, CELLS], pa.py_buffer(ends), pa.py_buffer(text))
    if len(data) > limits.LINE_CHARACTERS:
        too_long = np.flatnonzero(pc.utf8_length(cells).to_numpy() > limits.LINE_CHARACTERS)
        rows[np.searchsorted(rows[:, CELLS], too_long, "right"), FAULT] = TOO_LONG
    return Split(cells, rows[:, CELLS].copy(), rows[:, LINES] + line, rows[1:, FAULT]), rows[:, BYTES]
