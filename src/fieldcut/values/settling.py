"""From the spans that a money model found to amounts with exact edges.

A found span may stop short of a sign or a scale word, or hold both ends of a range. Each amount in it becomes a span.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldcut.arrays import Bools, offsets_of, owners
from fieldcut.records import Cuts
from fieldcut.values.amounts import Amount
from fieldcut.values.conventions import Conventions
from fieldcut.values.excerpts import excerpts
from fieldcut.values.lexicon import form_of, lexicon
from fieldcut.values.numerals import scaled, value_of
from fieldcut.values.spans import Found, amounts_of

DOUBT = 0.7  # What remains of a confidence when the marks allow two values: the likelier is taken, so above a half.

# Texts that differ only in their digits are parsed once. Zeros are kept apart, since they bear on the marks.
_SHAPE = bytes.maketrans(b"23456789", b"11111111")
_SHORT = 60  # Characters in a text whose shape is kept: longer ones seldom repeat.
_MOST_SHAPES = 1 << 15  # More would only take memory.
_LONE_NUMERAL = re.compile(r"(?:\W?[−-])?([^\d−-]{0,16})[−-]?\s?\d(?:\W?\d){0,40}-?([^\d−-]{0,16})")


def settle(
    texts: Sequence[str | None], cuts: Cuts, conventions: Conventions
) -> tuple[Cuts, list[Decimal | None], list[tuple[str, ...]]]:
    """A span for each amount that `cuts` points at, with its value and its currencies."""
    if conventions.symbols:
        cuts = _with_lone_amounts(texts, cuts, conventions)
    offsets, edges = (2 * cuts.offsets).tolist(), np.column_stack((cuts.starts, cuts.ends)).ravel().tolist()
    reading = _Reading(conventions)
    for text, first, last in zip(texts, offsets, offsets[1:], strict=False):
        if first == last or text is None:
            continue
        if len(text) <= _SHORT:
            reading.add(text, 0, edges[first:last], first // 2)
        else:
            reading.add_long(text, edges[first:last], first // 2)
    return reading.cuts(cuts), reading.values, [amount.currencies for amount in reading.amounts]


def _with_lone_amounts(texts: Sequence[str | None], cuts: Cuts, conventions: Conventions) -> Cuts:
    """`cuts` with a span on each row that is only a numeral and one of the locale's symbols.

    The model does not see the locale, and so cannot know that "66 S" is money in Somalia.
    """
    empty = np.diff(cuts.offsets) == 0
    rows = [row for row in np.flatnonzero(empty).tolist() if _is_lone_amount(texts[row] or "", conventions)]
    if not rows:
        return cuts
    at, lengths, counts = cuts.offsets[rows], [len(texts[row] or "") for row in rows], np.diff(cuts.offsets)
    counts[rows] = 1
    spans, records = cuts.span_confidence, cuts.record_confidence
    if spans is not None and records is not None:
        spans, records = np.insert(spans, at, DOUBT), records.copy()
        records[rows] = DOUBT
    starts, ends = np.insert(cuts.starts, at, 0), np.insert(cuts.ends, at, lengths)
    return Cuts(offsets_of(counts), starts, ends, np.insert(cuts.fields, at, 0), spans, records)


def _is_lone_amount(text: str, conventions: Conventions) -> bool:
    lone = _LONE_NUMERAL.fullmatch(text)
    symbol = (lone[1] + lone[2]).strip() if lone else ""
    is_bound_code = (
        " " not in text and symbol.isupper() and len(form_of(symbol)) == 3 and form_of(symbol) in lexicon().after
    )
    return bool(symbol) and (is_bound_code or form_of(symbol) in conventions.symbols)


@lru_cache(maxsize=4)
def shapes_seen(conventions: Conventions) -> dict[tuple[object, ...], Found]:
    """What each shape of text has been found to hold. It outlives a call, for streams and loops of single strings."""
    return {}


class _Reading:
    """The amounts so far. One `Amount` serves all the excerpts of one shape, so values and offsets are kept beside."""

    def __init__(self, conventions: Conventions) -> None:
        self.amounts: list[Amount] = []
        self.values: list[Decimal | None] = []
        self._offsets: list[int] = []
        self._finders: list[int] = []
        self._conventions = conventions
        self._shapes = shapes_seen(conventions)

    def add(self, text: str, offset: int, edges: list[int], first_span: int) -> bool:
        """Read the spans of a text that stands at `offset` in its record. Return whether any amount is in doubt."""
        shape = (text.encode(errors="replace").translate(_SHAPE), *edges) if len(text) <= _SHORT else ()
        known = self._shapes.get(shape)
        amounts, finders = known or amounts_of(text, edges, self._conventions)
        if not known and shape and all(amount.numeral for amount in amounts):
            if len(self._shapes) >= _MOST_SHAPES:
                self._shapes.clear()
            self._shapes[shape] = amounts, finders
        doubtful = False
        for amount, finder in zip(amounts, finders):  # noqa: B905
            value = amount.value
            if known and amount.numeral:
                start, end, mark = amount.numeral
                value = value_of(text[start:end], mark)
                value = scaled(value, amount.power) if amount.power else value
            self.values.append(value)
            self.amounts.append(amount)
            self._offsets.append(offset)
            self._finders.append(first_span + finder)
            doubtful |= amount.doubtful
        return doubtful

    def add_long(self, text: str, edges: list[int], first_span: int) -> None:
        """Read a record by its excerpts, or whole if that leaves a doubt which the rest of it may settle."""
        count, span = len(self.amounts), first_span
        for excerpt, offset, own in excerpts(text, edges, self._conventions.scales):
            if self.add(excerpt, offset, own, span):
                del self.amounts[count:], self.values[count:], self._offsets[count:], self._finders[count:]
                self.add(text, 0, edges, first_span)
                return
            span += len(own) // 2

    def cuts(self, found: Cuts) -> Cuts:
        """A span for each amount, as confident as the span in `found` that pointed at it."""

        def column(name: str, dtype: type) -> NDArray[Any]:
            return np.fromiter(map(attrgetter(name), self.amounts), dtype, len(self.amounts))

        finders, offsets = np.array(self._finders, np.int64), np.array(self._offsets, np.int32)
        starts, ends = column("start", np.int32) + offsets, column("end", np.int32) + offsets
        confidence = None if found.span_confidence is None else found.span_confidence[finders]
        rows = np.searchsorted(finders, found.offsets)
        cuts = Cuts(rows, starts, ends, found.fields[finders], confidence, found.record_confidence)
        return doubted(cuts, column("doubtful", np.bool_))


def doubted(cuts: Cuts, doubtful: Bools) -> Cuts:
    """`cuts` with less confidence in the `doubtful` spans and in their records."""
    if cuts.span_confidence is None or cuts.record_confidence is None or not doubtful.any():
        return cuts
    spans, records = cuts.span_confidence.copy(), cuts.record_confidence.copy()
    spans[doubtful] *= DOUBT
    records[owners(cuts.offsets)[doubtful]] *= DOUBT  # Once, since a record's numerals share their marks.
    return cuts._replace(span_confidence=spans, record_confidence=records)
