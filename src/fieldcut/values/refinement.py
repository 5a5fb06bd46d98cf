"""Span refinement: turning the spans that a money model found into amounts with exact edges.

A found span may stop short of a sign or a scale word, or hold both ends of a range. Each amount in it becomes a span.
Short texts of one shape, with the same spans, are read once.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, chain

import numpy as np

from fieldcut.arrays import Characters, Floats, Hashes, Ints, Offsets, offsets_of, owners
from fieldcut.compiled import kernel
from fieldcut.records import Cuts, Meaning, Values
from fieldcut.text.characters import DIGIT, KIND_BITS, TABLE
from fieldcut.values.conventions import Conventions
from fieldcut.values.numeric import DIGITS_MATTER, has_digits_of_text, reading_of
from fieldcut.values.pieces import Piece, Texts, pieces_of
from fieldcut.values.shapes import SAME_ZEROS, Excerpts, mixed, read_each_shape, with_own_digits
from fieldcut.values.spans import amounts_of
from fieldcut.values.standalone import is_standalone_amount

DOUBT = 0.5  # Multiplies the confidence of a span that has two readings.

_SHORT = 160  # Characters in a text whose shape is kept, as in a message from a bank. Longer ones seldom repeat.
_UNFOUND = -1  # In place of the index of the span that found an amount, where the model found none
_NO_CONFIDENCES = np.zeros(0, np.float32)

# A text's amounts. Each has its start, its end, the index of the span that found it, the end of the digits that each
# text of its shape supplies, and its value.
Found = tuple[tuple[int, int, int, int, str, Meaning], ...]
_READ_ALONE: Found = ((0, 0, 0, 0, "", Meaning()),)  # One text of this shape does not show how the others are read.


def refine(texts: Texts, cuts: Cuts, conventions: Conventions, types: Mapping[str, str]) -> tuple[Cuts, Values]:
    """A span for each amount that `cuts` points at, and its value."""
    spans, values = zip(*[_refined(texts, piece, conventions, types) for piece in pieces_of(texts, cuts)], strict=True)
    if len(spans) == 1:
        return spans[0], values[0]
    edges = offsets_of(np.array([len(each.which) for each in values])).tolist()
    parts = zip(map(np.arange, edges, edges[1:]), values, strict=True)
    return Cuts.joined(spans), Values.gathered(types, edges[-1], parts)._replace(has_ranges=False)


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


def _refined(texts: Texts, piece: Piece, conventions: Conventions, types: Mapping[str, str]) -> tuple[Cuts, Values]:
    (characters, offsets), cuts = piece.batch, piece.cuts
    found, which = _found(texts, piece, conventions)
    starts, ends, sources, stops, written, meanings = list(zip(*chain.from_iterable(found), strict=True)) or [()] * 6
    firsts, places = np.array([0, *accumulate(map(len, found))]), np.array(starts + ends + sources, np.int32)
    confidences = [_NO_CONFIDENCES if column is None else column for column in cuts[4:]]
    amounts, lows, columns = _spread(places, firsts, which, offsets, cuts.offsets, *confidences)
    refined = Cuts(*columns[:4], None, None) if cuts.record_confidence is None else Cuts(*columns)
    own = with_own_digits(written, np.array(starts + stops, np.int32), amounts, characters, lows)
    return refined, Values(types, own, amounts, meanings, has_ranges=False)


def _found(texts: Texts, piece: Piece, conventions: Conventions) -> tuple[list[Found], Ints]:
    """What the distinct texts of a piece hold, and the index of each row's among them."""
    (characters, offsets), cuts = piece.batch, piece.cuts

    def read(rows: Ints | Offsets, by_shape: bool = True) -> Iterator[Found]:
        firsts, starts, ends = cuts.offsets.data, cuts.starts.data, cuts.ends.data
        for row in rows.tolist():
            spans = [(starts[span], ends[span]) for span in range(firsts[row], firsts[row + 1])]
            yield _read(texts[piece.first_row + row] or "", spans, conventions, by_shape)

    lows, (highs, extras) = offsets[:-1], _excerpts(characters, offsets, TABLE, cuts.offsets, cuts.starts, cuts.ends)
    excerpts = Excerpts(characters, lows, lows, lows, highs, extras)
    found, which = read_each_shape(excerpts, SAME_ZEROS, read, shapes_seen(conventions))
    if any(is_alone := [each is _READ_ALONE for each in found]):
        alone = np.array(is_alone).take(which).nonzero()[0]
        which[alone] = np.arange(len(found), len(found) + len(alone))
        found += read(alone, by_shape=False)
    return found, which


def _read(text: str, spans: list[tuple[int, int]], conventions: Conventions, by_shape: bool) -> Found:
    is_short, whole = len(text) <= _SHORT, [(0, len(text))]
    is_standalone = is_short and spans != whole and is_standalone_amount(text, conventions)
    if not spans and not is_standalone:
        return ()
    if by_shape and (not is_short or DIGITS_MATTER.search(text, spans[0][0] if spans else 0)):
        return _READ_ALONE
    found = []
    for source, amount in amounts_of(text, whole if is_standalone else spans, conventions):
        written, meaning = reading_of(amount)
        if by_shape and not has_digits_of_text(written, amount, text):
            return _READ_ALONE
        stop = amount.end if by_shape else amount.start
        found.append((amount.start, amount.end, source if spans else _UNFOUND, stop, written, meaning))
    return tuple(found)


@kernel
def _excerpts(
    characters: Characters, offsets: Offsets, table: Ints, span_offsets: Offsets, starts: Ints, ends: Ints
) -> tuple[Offsets, Hashes]:
    """Where each row's excerpt ends, and a hash of the edges of its spans.

    Long rows have no excerpt, and differ only in whether they have a span. Nor have rows with no span and no digit.
    """
    rows = len(offsets) - 1
    highs, extras = np.zeros(rows, np.int64), np.zeros(rows, np.int64)
    for row in range(rows):
        low, high, first, last = offsets[row], offsets[row + 1], span_offsets[row], span_offsets[row + 1]
        if high - low > _SHORT:
            highs[row], extras[row] = low, first < last
            continue
        for span in range(first, last):
            extras[row] = mixed(mixed(extras[row], starts[span]), ends[span])
        digit = low
        while first == last and digit < high and table[characters[digit]] % (1 << KIND_BITS) != DIGIT:
            digit += 1
        highs[row] = high if digit < high else low
    return highs, extras


@kernel
def _spread(
    places: Ints,
    firsts: Offsets,
    which: Ints,
    row_offsets: Offsets,
    span_offsets: Offsets,
    of_spans: Floats,
    of_records: Floats,
) -> tuple[Ints, Offsets, tuple[Offsets, Ints, Ints, Ints, Floats, Floats]]:
    """Give each row the amounts from `firsts[which[row]]` on. `places` has their starts, then ends, then sources.

    Return each new span's amount, where its row starts, and the columns of the spans' `Cuts`.
    """
    rows, count = len(which), len(places) // 3
    offsets = np.zeros(rows + 1, np.int64)
    for row in range(rows):
        offsets[row + 1] = offsets[row] + firsts[which[row] + 1] - firsts[which[row]]
    total = offsets[rows]
    amounts, starts, ends = np.zeros(total, np.int32), np.zeros(total, np.int32), np.zeros(total, np.int32)
    lows, spans, records = np.zeros(total, np.int64), np.zeros(total, np.float32), of_records.copy()
    for row in range(rows):
        for span in range(offsets[row], offsets[row + 1]):
            amount = firsts[which[row]] + span - offsets[row]
            amounts[span], starts[span], ends[span] = amount, places[amount], places[count + amount]
            lows[span], source = row_offsets[row], places[2 * count + amount]
            if len(records) and source == _UNFOUND:
                spans[span] = records[row] = DOUBT
            elif len(records):
                spans[span] = of_spans[span_offsets[row] + source]
    return amounts, lows, (offsets, starts, ends, np.zeros(total, np.int32), spans, records)
