"""From the spans that a money model found to amounts with exact edges.

A found span may stop short of a sign or a scale word, or hold both ends of a range. Each amount in it becomes a span.
"""

from collections.abc import Sequence
from decimal import Decimal
from itertools import compress, pairwise, zip_longest
from operator import attrgetter

import numpy as np

from fieldcut.arrays import Bools, offsets_of, owners
from fieldcut.records import Cuts
from fieldcut.values.amounts import Amount
from fieldcut.values.conventions import Conventions
from fieldcut.values.numerals import value_of
from fieldcut.values.site import Site
from fieldcut.values.spans import amounts_in, share_across_range

DOUBT = 0.7  # What remains of a confidence when the marks allow two values: the likelier is taken, so above a half.

# Short rows that differ only in their digits, as a column of prices does, are parsed once. Zeros are kept apart
# because they bear on the marks. Longer rows seldom repeat, and more shapes would only take memory.
_SHAPE = bytes.maketrans(b"23456789", b"11111111")
_SHAPE_CHARACTERS = 60
_MOST_SHAPES = 1 << 16

Found = tuple[list[Amount], list[int]]  # A row's amounts, and for each the index in the row of the span that found it


def settle(
    texts: Sequence[str | None], cuts: Cuts, conventions: Conventions
) -> tuple[Cuts, list[Decimal | None], list[tuple[str, ...]]]:
    """A span for each amount that `cuts` points at, with its value and its currencies."""
    offsets, edges = (2 * cuts.offsets).tolist(), np.column_stack((cuts.starts, cuts.ends)).ravel().tolist()
    amounts: list[Amount] = []
    values: list[Decimal | None] = []
    finders: list[int] = []
    counts = [0] * len(texts)
    shapes: dict[tuple[object, ...], Found] = {}
    for row, (text, first, last) in enumerate(zip(texts, offsets, offsets[1:], strict=False)):
        if first == last or text is None:
            continue
        own = edges[first:last]
        shape = (text.encode(errors="replace").translate(_SHAPE), *own) if len(text) <= _SHAPE_CHARACTERS else ()
        if found := shapes.get(shape):
            for amount in found[0]:
                start, end, mark = amount.numeral  # type: ignore[misc]
                values.append(value_of(text[start:end], mark))
        else:
            found = _amounts_of(text, own, conventions)
            values += [amount.value for amount in found[0]]
            if shape and len(shapes) < _MOST_SHAPES and all(amount.numeral for amount in found[0]):
                shapes[shape] = found
        amounts += found[0]
        finders += found[1]
        counts[row] = len(found[1])
    settled = _cuts_of(amounts, np.array(counts, np.int64), np.array(finders, np.int64), cuts)
    return settled, values, [amount.currencies for amount in amounts]


def doubted(cuts: Cuts, doubtful: Bools) -> Cuts:
    """`cuts` with less confidence in the `doubtful` spans and in their records."""
    if cuts.span_confidence is None or cuts.record_confidence is None or not doubtful.any():
        return cuts
    spans, records = cuts.span_confidence.copy(), cuts.record_confidence.copy()
    spans[doubtful] *= DOUBT
    records[owners(cuts.offsets)[doubtful]] *= DOUBT  # Once, since a record's numerals share their marks.
    return cuts._replace(span_confidence=spans, record_confidence=records)


def _amounts_of(text: str, edges: list[int], conventions: Conventions) -> Found:
    amounts: list[Amount] = []
    finders: list[int] = []
    site = Site(text, 0, 0, conventions)
    for span in range(len(edges) // 2):
        site.start, site.end = edges[2 * span], edges[2 * span + 1]
        found = amounts_in(site)
        amounts += found
        finders += [span] * len(found)
    for low, high in pairwise(amounts):
        share_across_range(text, low, high)
    if all(amount.currencies for amount in amounts):
        return amounts, finders
    named = {finder for amount, finder in zip(amounts, finders, strict=True) if amount.currencies}
    kept = [
        bool(amount.currencies) or not (finder in named or _is_a_count(text, amount, following))
        for amount, finder, following in zip_longest(amounts, finders, amounts[1:])
    ]
    return list(compress(amounts, kept)), list(compress(finders, kept))


def _is_a_count(text: str, bare: Amount, following: Amount | None) -> bool:
    """Whether a number with no currency is plainly not money: "one", or the first of "3 $5 vouchers"."""
    written = text[bare.start : bare.end]
    if written.isalpha():
        return not bare.power
    counts = following and following.currencies and text[bare.end : following.start] in (" ", "x", " x ")
    return bool(counts) and written.isdecimal() and len(written) <= 2


def _cuts_of(amounts: list[Amount], counts: np.ndarray, finders: np.ndarray, found: Cuts) -> Cuts:
    def column(name: str, dtype: type) -> np.ndarray:
        return np.fromiter(map(attrgetter(name), amounts), dtype, len(amounts))

    finders = finders + found.offsets[:-1].repeat(counts)
    confidence = None if found.span_confidence is None else found.span_confidence[finders]
    starts, ends = column("start", np.int32), column("end", np.int32)
    cuts = Cuts(offsets_of(counts), starts, ends, found.fields[finders], confidence, found.record_confidence)
    return doubted(cuts, column("doubtful", np.bool_))
