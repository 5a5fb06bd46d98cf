"""Span refinement: turning the spans that a money model found into amounts with exact edges.

A found span may stop short of a sign or a scale word, or hold both ends of a range. Each amount in it becomes a span.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter

import numpy as np

from fieldcut.arrays import Bools, Offsets, offsets_of, owners
from fieldcut.records import Cuts
from fieldcut.values.amounts import Amount
from fieldcut.values.conventions import Conventions
from fieldcut.values.numerals import scaled, value_of
from fieldcut.values.spans import Found, amounts_of
from fieldcut.values.standalone import is_standalone_amount

DOUBT = 0.5  # Multiplies the confidence of a span that has two readings.

# Texts that differ only in their digits are parsed once. Zeros stay distinct, since they affect the decimal mark.
_SHAPE = bytes.maketrans(b"23456789", b"11111111")
_DIGITS_MATTER = re.compile(r"\d[/^)]")  # Whether this is a fraction, a power or a year depends on the digits.
_SHORT = 60  # Characters in a text whose shape is kept: longer ones seldom repeat.
_MOST_SHAPES = 1 << 15  # More would only take memory.


def refine(
    texts: Sequence[str | None], cuts: Cuts, conventions: Conventions
) -> tuple[Cuts, list[Decimal | None], list[tuple[str, ...]]]:
    """A span for each amount that `cuts` points at, with its value and its currencies."""
    cuts = _with_standalone_amounts(texts, cuts, conventions)
    offsets, edges = (2 * cuts.offsets).tolist(), np.column_stack((cuts.starts, cuts.ends)).ravel().tolist()
    amounts: list[Amount] = []  # Texts of one shape share an Amount, so their values are listed separately.
    values: list[Decimal | None] = []
    sources: list[int] = []
    shapes = shapes_seen(conventions)
    for text, first, last in zip(texts, offsets, offsets[1:], strict=False):
        if first == last or text is None:
            continue
        own = edges[first:last]
        shape = (text.encode(errors="replace").translate(_SHAPE), *own) if len(text) <= _SHORT else ()
        known = shapes.get(shape)
        found, spans = known or _read(text, own, conventions, shape)
        for amount, span in zip(found, spans):  # noqa: B905
            value = amount.value
            if known and amount.numeral:
                start, end, mark = amount.numeral
                value = value_of(text[start:end], mark)
                value = scaled(value, amount.power) if amount.power else value
            amounts.append(amount)
            values.append(value)
            sources.append(first // 2 + span)
    return _cuts_of(amounts, np.array(sources, np.int64), cuts), values, [amount.currencies for amount in amounts]


def _read(text: str, edges: list[int], conventions: Conventions, shape: tuple[object, ...]) -> Found:
    """The amounts of a text. They are cached under its shape if each value can be reread from one numeral."""
    if shape and is_standalone_amount(text, conventions):
        edges = [0, len(text)]
    found = amounts_of(text, edges, conventions)
    if shape and all(amount.numeral for amount in found[0]) and not _DIGITS_MATTER.search(text):
        shapes = shapes_seen(conventions)
        if len(shapes) >= _MOST_SHAPES:
            shapes.clear()
        shapes[shape] = found
    return found


def _cuts_of(amounts: list[Amount], sources: Offsets, found: Cuts) -> Cuts:
    """A span for each amount, as confident as the span in `found` that pointed at it."""
    starts, ends, doubtful = (
        np.fromiter(map(attrgetter(name), amounts), np.int32, len(amounts)) for name in ("start", "end", "doubtful")
    )
    confidence = None if found.span_confidence is None else found.span_confidence[sources]
    offsets = np.searchsorted(sources, found.offsets)
    cuts = Cuts(offsets, starts, ends, found.fields[sources], confidence, found.record_confidence)
    return doubted(cuts, doubtful.astype(np.bool_))


def _with_standalone_amounts(texts: Sequence[str | None], cuts: Cuts, conventions: Conventions) -> Cuts:
    """`cuts` with a span on each row that is one amount, where the model found none."""
    empty = np.flatnonzero(cuts.offsets[1:] == cuts.offsets[:-1]).tolist()
    rows = [row for row in empty if len(text := texts[row] or "") <= _SHORT and is_standalone_amount(text, conventions)]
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


@lru_cache(maxsize=4)
def shapes_seen(conventions: Conventions) -> dict[tuple[object, ...], Found]:
    """The cache of amounts by shape of text. It outlives a call, which helps streams and loops of single strings."""
    return {}


def doubted(cuts: Cuts, doubtful: Bools) -> Cuts:
    """`cuts` with less confidence in the `doubtful` spans and in their records."""
    if cuts.span_confidence is None or cuts.record_confidence is None or not doubtful.any():
        return cuts
    spans, records = cuts.span_confidence.copy(), cuts.record_confidence.copy()
    spans[doubtful] *= DOUBT
    records[owners(cuts.offsets)[doubtful]] *= DOUBT  # Once, since a record's numerals share their marks.
    return cuts._replace(span_confidence=spans, record_confidence=records)
