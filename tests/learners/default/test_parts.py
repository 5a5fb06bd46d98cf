import numpy as np

from fieldcut.lattice.scores import ENTER, INSIDE
from fieldcut.learners.default.clusters import k_means, merged
from fieldcut.learners.default.counting import add_cuts, add_emissions, tally
from fieldcut.learners.default.factors import Table, principal, row_vectors


def counted(classes, row, posteriors):
    counts = np.zeros((classes.max() + 1, 16), np.float32)
    tally(classes, np.array([row], np.int32), posteriors, counts)
    return counts


def some_posteriors():
    rng = np.random.default_rng(0)
    posteriors = rng.random((30, 3, 16), np.float32)
    posteriors[:, ENTER] *= posteriors[:, INSIDE] * (np.arange(16) < 3)
    classes = np.r_[5, rng.integers(0, 5, 29)].astype(np.int32)[:, None]  # The first token's class is its own.
    return posteriors, classes, (classes == classes.T) & ~np.eye(30, dtype=bool)


def test_emissions_match_counts_that_leave_each_token_out():
    posteriors, classes, others = some_posteriors()
    rarities, totals = (30 / np.bincount(classes[:, 0])).astype(np.float32), posteriors.sum(axis=0)
    scores, counts = np.zeros_like(posteriors), counted(classes, INSIDE, posteriors)
    rows, smoothing, weights = np.array([INSIDE], np.int32), np.full((1, 16), 2, np.float32), np.float32([0.5])
    add_emissions(classes, rows, posteriors, counts, rarities, smoothing, totals, weights, scores)
    count = others @ posteriors[:, INSIDE]
    lift = (count**2 / (count + 0.55) * rarities[classes] + 2) / (totals[INSIDE] + 2)
    np.testing.assert_allclose(scores[:, INSIDE], 0.5 * np.log(lift), atol=1e-4)


def test_cutting_and_going_on_are_probabilities_that_sum_to_one():
    posteriors, classes, _ = some_posteriors()
    scores, counts = np.zeros_like(posteriors), (counted(classes, row, posteriors) for row in (ENTER, INSIDE))
    ones = np.ones(16, np.float32)
    add_cuts(classes, np.array([ENTER], np.int32), posteriors, *counts, 3, 0.25, ones, ones[:1], scores)
    going_on, cutting = np.exp(scores[:, INSIDE, :3]), np.exp(scores[:, INSIDE, :3] + scores[:, ENTER, :3])
    np.testing.assert_allclose(going_on + cutting, 1, atol=1e-4)
    np.testing.assert_allclose(cutting[0], 0.25, atol=1e-4)  # With no other token to go by, the overall rate.


def test_principal_vectors_match_the_singular_value_decomposition():
    matrix = np.random.default_rng(0).normal(size=(40, 5)).astype(np.float32)
    left, values, _ = np.linalg.svd(matrix, full_matrices=False)
    np.testing.assert_allclose(np.abs(principal(matrix, 0.5)), np.abs(left * values**0.5), atol=1e-3)


def test_words_with_like_contexts_get_like_vectors():
    rng = np.random.default_rng(0)
    words = rng.integers(0, 30, 5000).astype(np.int32)
    contexts = (words // 10 * 8 + rng.integers(0, 10, 5000)).astype(np.int32)
    vectors = row_vectors(Table.counted(words, contexts), 30, 2, rng)
    assert k_means(vectors, np.ones(30, np.int64), 3, np.random.default_rng(1)).reshape(3, 10).std(axis=1).max() == 0


def test_clusters_that_use_the_same_words_are_merged():
    usage = np.float32([[9, 1, 0], [0, 1, 9], [8, 2, 0], [0, 0, 7]])
    groups = merged(usage, np.ones((4, 4), np.float32), 2).argmax(axis=1)
    assert groups[0] == groups[2] != groups[1] == groups[3]
