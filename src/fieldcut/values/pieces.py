"""A column of texts and its spans, in pieces of a size to read at once."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Offsets, offsets_of
from fieldcut.records import Cuts
from fieldcut.text.batch import Batch, Column
from fieldcut.values.shapes import Excerpts

# Characters that are read at once. More spreads the work on each distinct shape over more spans, and takes more memory.
_PIECE_CHARACTERS = 1 << 21


class Piece(NamedTuple):
    """Some consecutive rows of a column, and their spans."""

    first_row: int
    first_span: int
    batch: Batch
    cuts: Cuts

    def records(self, spans: Offsets) -> tuple[Offsets, Excerpts]:
        """The row of each of these spans, and the span in that whole row. Its extra is where the span before ends."""
        rows = np.searchsorted(self.cuts.offsets, spans, "right") - 1
        lows, highs = self.batch.offsets[rows], self.batch.offsets[rows + 1]
        starts, ends = lows + self.cuts.starts[spans], lows + self.cuts.ends[spans]
        floors = np.zeros_like(ends)
        floors[1:] = ends[:-1]
        return rows, Excerpts(self.batch.characters, lows, starts, ends, highs, floors)


def pieces_of(texts: Column, cuts: Cuts) -> Iterator[Piece]:
    """A column and its spans, a piece at a time. There is always at least one."""
    if texts.lengths.sum() <= _PIECE_CHARACTERS:
        yield Piece(0, 0, texts.batch(0, len(texts)), cuts)
        return
    offsets = offsets_of(texts.lengths)
    edges = np.searchsorted(offsets, np.arange(0, offsets[-1], _PIECE_CHARACTERS)).tolist()
    for start, stop in pairwise(dict.fromkeys([*edges, len(texts)])):
        yield Piece(start, int(cuts.offsets[start]), texts.batch(start, stop), cuts.rows(start, stop))


def bare(records: Excerpts) -> Excerpts:
    """The spans without any text around them."""
    return records._replace(lows=records.starts, highs=records.ends, extras=np.zeros_like(records.starts))
