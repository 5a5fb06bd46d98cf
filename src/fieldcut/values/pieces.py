"""A column of texts and its spans, in pieces of a size to read at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Bools, Ints, Offsets, offsets_of
from fieldcut.compiled import kernel
from fieldcut.records import Cuts
from fieldcut.text.batch import Batch, code_points
from fieldcut.text.column import as_column
from fieldcut.values.shapes import Excerpts

Texts = Sequence[str | None]

# Characters that are read at once. More spreads the work on each distinct shape over more spans, and takes more memory.
_PIECE_CHARACTERS = 1 << 21


class Piece(NamedTuple):
    """Some consecutive rows of a column, and their spans."""

    first_row: int
    first_span: int
    batch: Batch
    cuts: Cuts

    def records(self, field: int, is_typed: Bools) -> tuple[Offsets, Offsets, Excerpts]:
        """The spans of one field: the index of each in the whole column, that of its row, and the span in that row.

        A span's extra is where the last span of a typed field before it ends.
        """
        found = _records(self.batch.offsets, *self.cuts[:4], field, is_typed, self.first_row, self.first_span)
        return found[0], found[1], Excerpts(self.batch.characters, found[2], found[3], found[4], found[5], found[6])


def pieces_of(texts: Texts, cuts: Cuts) -> Iterator[Piece]:
    """A column and its spans, a piece at a time. There is always at least one."""
    if len(texts) == 1:
        characters = code_points(texts[0] or "")
        yield Piece(0, 0, Batch(characters, np.array((0, len(characters)), np.int64)), cuts)
        return
    column = as_column(texts)
    offsets = offsets_of(column.lengths)
    edges = np.searchsorted(offsets, np.arange(_PIECE_CHARACTERS, offsets[-1], _PIECE_CHARACTERS)).tolist()
    for start, stop in pairwise([0, *sorted({*edges, len(texts)})]):
        yield Piece(start, int(cuts.offsets[start]), column.batch(start, stop), cuts.rows(start, stop))


def bare(records: Excerpts) -> Excerpts:
    """The spans without any text around them."""
    characters, _, starts, ends, _, _ = records
    return Excerpts(characters, starts, starts, ends, ends, np.zeros(len(starts), np.int64))


@kernel
def _records(
    offsets: Offsets,
    span_offsets: Offsets,
    starts: Ints,
    ends: Ints,
    fields: Ints,
    field: int,
    is_typed: Bools,
    first_row: int,
    first_span: int,
) -> Offsets:
    """An array (7, spans of `field`): their indices, their rows, and the five columns of their `Excerpts`."""
    count = 0
    for span in range(len(fields)):
        count += fields[span] == field
    found, at = np.zeros((7, count), np.int64), 0
    for row in range(len(offsets) - 1):
        low = floor = offsets[row]
        for span in range(span_offsets[row], span_offsets[row + 1]):
            start, end = low + starts[span], low + ends[span]
            if fields[span] == field:
                columns = first_span + span, first_row + row, low, start, end, offsets[row + 1], floor
                for column in range(len(columns)):
                    found[column, at] = columns[column]
                at += 1
            if is_typed[fields[span]]:
                floor = end
    return found
