"""From the lattice's own posteriors, and how familiar a text is, to the chance of being right."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Doubles, Floats, Ints
from fieldcut.compiled import kernel

# The columns of the evidence about a span or a record: one, its posterior, and its out-of-vocabulary rate.
CONSTANT, LOG_ODDS, OOV = range(3)
EVIDENCE = 3


class Calibration(NamedTuple):
    """Two logistic regressions on the evidence."""

    spans: Floats  # (EVIDENCE,)
    fields: Floats  # (fields,) added for a span of each field
    records: Floats  # (EVIDENCE,)

    @staticmethod
    def of(spans: Doubles, records: Doubles) -> Calibration:
        """`spans` holds the weights of the evidence, and then the fields'."""
        return Calibration(*(part.astype(np.float32) for part in (spans[:EVIDENCE], spans[EVIDENCE:], records)))

    @staticmethod
    def identity(fields: int) -> Calibration:
        """Take the lattice's posteriors as they are."""
        weights = np.eye(EVIDENCE)[LOG_ODDS]
        return Calibration.of(np.r_[weights, np.zeros(fields)], weights)

    def confidences(self, span_evidence: Floats, fields: Ints, record_evidence: Floats) -> tuple[Floats, Floats]:
        """Of each span, and of each record."""
        spans, records = self.fields.take(fields), np.zeros(len(record_evidence), np.float32)
        _weigh(span_evidence, self.spans, spans)
        _weigh(record_evidence, self.records, records)
        return spans, records


@kernel
def _weigh(evidence: Floats, weights: Floats, out: Floats) -> None:
    """out[i] = sigmoid(out[i] + evidence[i] · weights). Unlike BLAS, it gives a row one result in any batch."""
    for i in range(len(out)):
        log_odds = np.float64(out[i])
        for e in range(EVIDENCE):
            log_odds += np.float64(evidence[i, e]) * weights[e]
        out[i] = 1 / (1 + np.exp(-log_odds))
