"""Span refinement: turning the spans that a money model found into amounts with exact edges.

A found span may stop short of a sign or a scale word, or hold both ends of a range. Each amount in it becomes a span.
Short texts of one shape, with the same spans, are read once.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain

import numpy as np

from fieldcut.arrays import Ints, Offsets, offsets_of, owners
from fieldcut.records import Cuts, Meaning, Values
from fieldcut.text.batch import Column
from fieldcut.values.conventions import Conventions
from fieldcut.values.numeric import reading_of, reading_of_shape
from fieldcut.values.pieces import Piece, pieces_of
from fieldcut.values.shapes import ANY_BUT_ZERO, Excerpts, filled, read_each_shape
from fieldcut.values.spans import amounts_of
from fieldcut.values.standalone import is_standalone_amount

DOUBT = 0.5  # Multiplies the confidence of a span that has two readings.

_SHORT = 60  # Characters in a text whose shape is kept: longer ones seldom repeat.
_UNFOUND = -1  # In place of the index of the span that found an amount, where the model found none

# A text's amounts. Each has its start, its end, the index of the span that found it, its template and its meaning.
Found = tuple[tuple[int, int, int, str, Meaning], ...]
_READ_ALONE: Found = ((0, 0, 0, "", Meaning()),)  # The digits of a text of this shape bear on how it is read.


def refine(texts: Column, cuts: Cuts, conventions: Conventions, types: Mapping[str, str]) -> tuple[Cuts, Values]:
    """A span for each amount that `cuts` points at, and its value."""
    spans, values = zip(*(_refined(texts, piece, conventions) for piece in pieces_of(texts, cuts)), strict=True)
    if len(spans) == 1:
        return spans[0], values[0]._replace(types=types)
    edges = offsets_of(np.array([len(each.which) for each in values])).tolist()
    parts = zip(map(np.arange, edges, edges[1:]), values, strict=True)
    return Cuts.joined(spans), Values.gathered(types, edges[-1], parts)


def doubted(cuts: Cuts, values: Values) -> Cuts:
    """`cuts` with less confidence in the spans whose values are doubtful, and in their records."""
    doubts = [meaning.doubtful for meaning in values.meanings]
    if cuts.span_confidence is None or cuts.record_confidence is None or not any(doubts):
        return cuts
    spans, records = cuts.span_confidence.copy(), cuts.record_confidence.copy()
    doubtful = np.array(doubts)[values.which]
    spans[doubtful] *= DOUBT
    records[owners(cuts.offsets)[doubtful]] *= DOUBT  # Once, since a record's numerals share their marks.
    return cuts._replace(span_confidence=spans, record_confidence=records)


@lru_cache(maxsize=4)
def shapes_seen(conventions: Conventions) -> dict[int, Found]:
    """What each shape of text has been found to hold."""
    return {}


def _refined(texts: Column, piece: Piece, conventions: Conventions) -> tuple[Cuts, Values]:
    (characters, offsets), cuts = piece.batch, piece.cuts
    found, which = _found(texts, piece, conventions)
    counts = np.fromiter(map(len, found), np.int64, len(found))
    starts, ends, sources, templates, meanings = list(zip(*chain.from_iterable(found), strict=True)) or [()] * 5
    refined = offsets_of(counts[which])
    rows = owners(refined)
    # Each amount's index among the amounts of all the shapes
    amounts = (np.arange(len(rows)) + (offsets_of(counts)[which] - refined[:-1])[rows]).astype(np.int32)
    starts, ends, sources = np.array((starts, ends, sources), np.int32)[:, amounts]
    spans, records = cuts.span_confidence, cuts.record_confidence
    if spans is not None and records is not None:
        is_unfound = sources == _UNFOUND
        spans = np.append(spans, np.float32(DOUBT))[np.where(is_unfound, -1, cuts.offsets[rows] + sources)]
        records = records.copy()
        records[rows[is_unfound]] = DOUBT
    values = Values({}, filled(templates, amounts, characters, offsets[rows]), amounts, meanings)
    return Cuts(refined, starts, ends, np.zeros(len(rows), np.int32), spans, records), values


def _found(texts: Column, piece: Piece, conventions: Conventions) -> tuple[list[Found], Ints]:
    """What the distinct texts of a piece hold, and the index of each row's among them."""
    (characters, offsets), cuts = piece.batch, piece.cuts
    edges = np.column_stack((cuts.starts, cuts.ends)).ravel()

    def read(rows: Offsets, by_shape: bool) -> Iterator[Found]:
        firsts, lasts = (2 * cuts.offsets[rows]).tolist(), (2 * cuts.offsets[rows + 1]).tolist()
        for row, first, last in zip((piece.first_row + rows).tolist(), firsts, lasts, strict=True):
            yield _read(texts[row] or "", edges[first:last].tolist(), conventions, by_shape)

    is_short = np.diff(offsets) <= _SHORT
    short = np.flatnonzero(is_short)
    lows, highs = offsets[short], offsets[short + 1]
    excerpts = Excerpts(characters, lows, lows, highs, highs, _hashes(cuts)[short])
    found, shapes = read_each_shape(
        excerpts, ANY_BUT_ZERO, lambda new: read(short[new], True), shapes_seen(conventions)
    )
    which = np.full(len(is_short), len(found), np.int32)
    which[short] = shapes
    is_alone = np.array([*(each is _READ_ALONE for each in found), False])[which]
    alone = np.flatnonzero(is_alone | (~is_short & (np.diff(cuts.offsets) > 0)))
    which[alone] = len(found) + 1 + np.arange(len(alone))
    return [*found, (), *read(alone, False)], which


def _hashes(cuts: Cuts) -> Offsets:
    """For each row, a number that stands for the edges of its spans."""
    mixed = (cuts.starts.astype(np.int64) << 32 | cuts.ends) * 0x2545F4914F6CDD1D
    totals = offsets_of((mixed ^ mixed >> 29) * 0x5851F42D4C957F2D)
    return np.diff(totals[cuts.offsets])


def _read(text: str, edges: list[int], conventions: Conventions, by_shape: bool) -> Found:
    """The amounts of one text or, `by_shape`, of every text of its shape."""
    is_standalone = len(text) <= _SHORT and edges != [0, len(text)] and is_standalone_amount(text, conventions)
    amounts, sources = amounts_of(text, [0, len(text)] if is_standalone else edges, conventions)
    found = []
    for amount, source in zip(amounts, sources, strict=True):
        if not (reading := reading_of_shape(text, amount) if by_shape else reading_of(amount)):
            return _READ_ALONE
        found.append((amount.start, amount.end, source if edges else _UNFOUND, *reading))
    return tuple(found)
