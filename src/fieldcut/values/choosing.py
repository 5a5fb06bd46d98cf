"""Keeping one span of a field in each record."""

from decimal import Decimal

import numpy as np

from fieldcut.arrays import offsets_of, owners
from fieldcut.records import Cuts, Values
from fieldcut.values.pieces import Texts


def keep_one(texts: Texts, cuts: Cuts, values: Values, fields: list[int]) -> tuple[Cuts, Values]:
    """Keep the most confident span of each of `fields`, preferring one that could be read.

    The row's confidence is multiplied by the share of the field's confidence that agrees with the span kept.
    """
    assert cuts.span_confidence is not None and cuts.record_confidence is not None
    rows, confidence, is_read = owners(cuts.offsets), cuts.span_confidence, values.problems() == 0
    kept, record_confidence = np.ones(len(rows), np.bool_), cuts.record_confidence.copy()
    for k in fields:
        spans = np.flatnonzero(cuts.fields == k)
        starts = offsets_of(np.bincount(rows[spans]))
        for row in np.flatnonzero(np.diff(starts) > 1).tolist():
            rivals, text = spans[starts[row] : starts[row + 1]].tolist(), texts[row] or ""
            best = max(rivals, key=lambda span: (is_read[span], confidence[span]))
            kept[rivals], kept[best] = False, True
            dissent = [span for span in rivals if not _agree(text, cuts, values, span, best)]
            record_confidence[row] *= 1 - confidence[dissent].sum() / (confidence[rivals].sum() or 1)
    keep = np.flatnonzero(kept)
    return cuts.take(keep)._replace(record_confidence=record_confidence), values.take(keep)


def _agree(text: str, cuts: Cuts, values: Values, *pair: int) -> bool:
    """Whether two spans of one text have the same value or, lacking values, the same text."""
    (a, b), (ours, theirs) = values.written[list(pair)].tolist(), (values.meanings[values.which[at]] for at in pair)
    if not ((a or ours.low or ours.name) and (b or theirs.low or theirs.name)):
        return len({text[cuts.starts[at] : cuts.ends[at]].casefold() for at in pair}) == 1
    is_number = a and b and b"-" not in a[1:] + b[1:]
    is_equal = Decimal(a.decode()) == Decimal(b.decode()) if is_number else a == b
    clash = ours.currencies and theirs.currencies and set(ours.currencies).isdisjoint(theirs.currencies)
    clash = clash or (ours.unit and theirs.unit and ours.unit != theirs.unit)
    return is_equal and not clash and (ours.name, ours.low, ours.high) == (theirs.name, theirs.low, theirs.high)
