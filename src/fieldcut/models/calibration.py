"""From the evidence about a span or a record to the chance that it is right."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Floats, Ints
from fieldcut.compiled import kernel, step
from fieldcut.models.cutter import Stored
from fieldcut.models.evidence import EVIDENCE, LOG_ODDS

UNCHECKED_SPREAD = 0.8  # The spread of a model whose confidences were never checked against examples.


class Calibration(NamedTuple):
    """Two logistic regressions on the evidence: confidence = ceiling · sigmoid(evidence · weights)."""

    spans: Floats  # (EVIDENCE,)
    fields: Floats  # (fields,) added for a span of each field
    records: Floats  # (EVIDENCE,)
    ceilings: Floats  # (2,) of spans and of records
    spread: Floats  # (1,) the standard deviation of the error in the log-odds of many records' mean confidence

    @staticmethod
    def identity(fields: int) -> Calibration:
        """Take the lattice's posteriors as they are."""
        weights = np.eye(EVIDENCE)[LOG_ODDS]
        parts = weights, np.zeros(fields), weights, np.ones(2), [UNCHECKED_SPREAD]
        return Calibration(*(np.array(part, np.float32) for part in parts))

    def stored(self) -> dict[str, Floats]:
        """All that `restored` needs."""
        return {f"calibration_{name}": part for name, part in self._asdict().items()}

    @staticmethod
    def restored(stored: Stored, fields: int) -> Calibration:
        """The calibration that was stored."""
        parts = Calibration.identity(fields).stored().items()
        found = Calibration(*(stored.array(name, np.float32, part.shape) for name, part in parts))
        if not all(0 < number <= 1 for number in (*found.ceilings, *found.spread)):
            raise ValueError("its calibration is out of range")
        return found

    def confidences(self, span_evidence: Floats, fields: Ints, record_evidence: Floats) -> tuple[Floats, Floats]:
        """Of each span, and of each record."""
        spans, records = np.empty(len(fields), np.float32), np.empty(len(record_evidence), np.float32)
        _weigh_all(span_evidence, fields, record_evidence, *self[:4], spans, records)
        return spans, records


@kernel
def _weigh_all(
    span_evidence: Floats,
    fields: Ints,
    record_evidence: Floats,
    span_weights: Floats,
    field_weights: Floats,
    record_weights: Floats,
    ceilings: Floats,
    spans: Floats,
    records: Floats,
) -> None:
    for i in range(len(spans)):
        spans[i] = _weigh(span_evidence, i, span_weights, field_weights[fields[i]], ceilings[0])
    for i in range(len(records)):
        records[i] = _weigh(record_evidence, i, record_weights, np.float32(0), ceilings[1])


@step
def _weigh(evidence: Floats, i: int, weights: Floats, bias: np.float32, ceiling: float) -> float:
    """ceiling · sigmoid(bias + evidence[i] · weights). Unlike with BLAS, a row has one result in any batch."""
    log_odds = np.float64(bias)
    for e in range(EVIDENCE):
        log_odds += np.float64(evidence[i, e]) * weights[e]
    return float(ceiling / (1 + np.exp(-log_odds)))
