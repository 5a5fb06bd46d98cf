"""From the lattice's own posteriors, and how familiar a text is, to the chance of being right."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Doubles, Floats, Ints

# The columns of the evidence about a span or a record: one, its posterior, and how strange the record's words are.
CONSTANT, LOG_ODDS, FOREIGN = range(3)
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
        """Of each span, and of each record. `einsum`, unlike BLAS, gives a row one result in a batch of any size."""
        spans = np.einsum("ij,j", span_evidence, self.spans) + self.fields[fields]
        return _sigmoid(spans), _sigmoid(np.einsum("ij,j", record_evidence, self.records))


def _sigmoid(log_odds: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(0.5 * log_odds)
    return chances
