import numpy as np
import pytest

from fieldcut.lattice.adagrad import AdaGrad, Settings
from fieldcut.lattice.forward_backward import posterior
from fieldcut.lattice.linear import Weights
from fieldcut.lattice.scores import ENTER, INSIDE, Scores

FIELDS, TOKENS, DIMENSIONS = 2, 4, 3
OFFSETS = np.array([0, TOKENS])
ROWS = np.arange(1, TOKENS + 1, dtype=np.int32)[:, None]  # Each token has one feature of its own.


def problem(seed):
    rng, weights = np.random.default_rng(seed), Weights.zeros(TOKENS, DIMENSIONS, FIELDS)
    for array in (weights.rows[1:], weights.dense, weights.transitions):
        array[:] = rng.normal(0, 0.5, array.shape)
    teacher = Scores(rng.normal(size=weights.rows[1:].shape).astype(np.float32), weights.transitions[::-1].copy())
    return weights, rng.normal(0, 0.01, (TOKENS, DIMENSIONS)).astype(np.float32), posterior(teacher, OFFSETS)[0]


def loss(weights, vectors, target):
    scores = weights.scores(ROWS, vectors)
    expected = (scores.tokens * target.tokens).sum() + (scores.transitions * target.transitions[0]).sum()
    return posterior(scores, OFFSETS)[1][0] - expected


def finite_differences(array, value, step=0.02):
    slopes = np.zeros(array.shape)
    for index in np.ndindex(*array.shape[:-1], FIELDS + 1):
        kept, ends = array[index], []
        for moved in (kept + step, kept - step):
            array[index] = moved
            ends.append(value())
        array[index], slopes[index] = kept, (ends[0] - ends[1]) / (2 * step)
    return slopes


@pytest.mark.parametrize("seed", range(3))
def test_one_step_follows_the_gradient_by_finite_differences(seed):
    weights, vectors, target = problem(seed)
    arrays = weights.rows[1:], weights.transitions
    by_row, by_transition = (finite_differences(array, lambda: loss(weights, vectors, target)) for array in arrays)
    before = Weights.mean([weights])
    settings = Settings(rate=1.0, dropout=0.0, own_cut=0.5, transition_rate=1.0, dense_rate=1.0)
    AdaGrad(weights, ROWS, vectors, OFFSETS, settings).visit(np.array([0]), target, np.random.default_rng(0))

    direction = by_row.copy()  # A field's cuts also move with those of all fields together.
    direction[:, ENTER:, :FIELDS] = 0.5 * by_row[:, ENTER:, :FIELDS] + by_row[:, ENTER:].sum(axis=2, keepdims=True)
    adagrad = np.sqrt(1 + (by_row**2).sum(axis=(1, 2), keepdims=True))
    np.testing.assert_allclose(before.rows[1:] - weights.rows[1:], direction / adagrad, atol=2e-3)
    np.testing.assert_allclose(before.dense - weights.dense, np.tensordot(vectors.T, direction, 1), atol=1e-4)
    expected = by_transition / np.sqrt(1 + by_transition**2)
    np.testing.assert_allclose(before.transitions - weights.transitions, expected, atol=2e-3)


def test_many_steps_reach_the_target():
    weights, vectors, target = problem(0)
    optimiser = AdaGrad(weights, ROWS, vectors, OFFSETS, Settings(0.5, 0.0, 1.0, 0.5))
    optimiser.visit(np.zeros(500, np.int64), target, np.random.default_rng(0))
    found, _ = posterior(weights.scores(ROWS, vectors), OFFSETS)
    np.testing.assert_allclose(found.tokens[:, INSIDE], target.tokens[:, INSIDE], atol=0.02)
