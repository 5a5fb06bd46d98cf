"""Logistic regression on sparse rows, with a Gaussian prior on each weight."""

import numpy as np
from numpy.typing import NDArray

from fieldcut.arrays import Bools, Doubles


def fit_logistic(
    columns: NDArray[np.integer], values: Doubles, outcomes: Bools, mean: Doubles, precision: Doubles, steps: int
) -> Doubles:
    """The likeliest weights, where row i has `values[i]` in `columns[i]`.

    Each step divides the gradient by a bound on the curvature, and so never lowers the posterior.
    """

    def summed(parts: Doubles) -> Doubles:
        return np.bincount(columns.ravel(), parts.ravel(), len(mean)).astype(np.float64)

    weights, curvature = mean.copy(), summed(np.abs(values) * np.abs(values).sum(axis=1)[:, None]) / 4 + precision
    for _ in range(steps):
        errors = outcomes - (1 + np.tanh((weights[columns] * values).sum(axis=1) / 2)) / 2
        weights += (summed(errors[:, None] * values) - precision * (weights - mean)) / curvature
    return weights
