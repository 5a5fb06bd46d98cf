"""Scores that are sums of rows of weights: a conditional random field."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from fieldcut.arrays import Floats, Ints
from fieldcut.compiled import kernel, step
from fieldcut.compiled.lanes import LANES, load, splat, store
from fieldcut.lattice.scores import ENTER, EXIT, INSIDE, Scores


@dataclass(frozen=True)
class Weights:
    """Row r of `rows` is added to the scores of each token that has feature r. Row 0 is all zeros."""

    rows: Floats  # (features + 1, 3, width)
    dense: Floats  # (dimensions, 3, width), multiplied by a token's vector
    transitions: Floats

    @staticmethod
    def zeros(features: int, dimensions: int, fields: int) -> Weights:
        blank = Scores.zeros(features + 1, fields)
        return Weights(blank.tokens, Scores.zeros(dimensions, fields).tokens, blank.transitions)

    @staticmethod
    def mean(several: Sequence[Weights]) -> Weights:
        parts = zip(*((weights.rows, weights.dense, weights.transitions) for weights in several), strict=True)
        return Weights(*(reduce(np.add, part) / np.float32(len(several)) for part in parts))

    def scores(self, rows: Ints, vectors: Floats) -> Scores:
        """The scores of tokens with these (tokens, features) rows and (tokens, dimensions) vectors."""
        tokens = np.empty((len(rows), *self.rows.shape[1:]), np.float32)
        _sum_all(self.rows, rows, tokens)
        if len(self.dense):
            tokens += np.tensordot(vectors, self.dense, 1)
        return Scores(tokens, self.transitions)


@kernel
def _sum_all(weights: Floats, rows: Ints, scores: Floats) -> None:
    for t in range(len(rows)):
        sum_rows(weights, rows[t], 1.0, scores[t])


@step
def sum_rows(weights: Floats, rows: Ints, scale: float, scores: Floats) -> None:
    """Set one token's `scores` (3, width) to `scale` times the sum of its rows."""
    for k in range(0, weights.shape[2], LANES):
        inside, enter, leave = splat(0.0), splat(0.0), splat(0.0)
        for f in range(len(rows)):
            row = np.uint32(rows[f])
            inside += load(weights, (row, INSIDE, k))
            enter += load(weights, (row, ENTER, k))
            leave += load(weights, (row, EXIT, k))
        store(scores, (INSIDE, k), inside * scale)
        store(scores, (ENTER, k), enter * scale)
        store(scores, (EXIT, k), leave * scale)
