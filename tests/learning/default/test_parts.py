import numpy as np

from fieldcut.lattice.scores import ENTER, INSIDE
from fieldcut.learning.default.clusters import k_means, merged
from fieldcut.learning.default.counts import add_cuts, add_emissions, tally
from fieldcut.learning.default.factors import Table, principal, row_vectors


def counted(classes, row, posteriors):
    counts = np.zeros((classes.max() + 1, 16), np.float32)
    tally(classes, np.array([row], np.int32), posteriors, counts)
    return counts


def some_posteriors():
    rng = np.random.default_rng(0)
    posteriors = rng.random((30, 3, 16), np.float32)
    posteriors[:, ENTER] *= posteriors[:, INSIDE] * (np.arange(16) < 3)
    classes = np.r_[5, rng.integers(0, 5, 29)].astype(np.int32)[:, None]  # The first token's class is its own.
    return posteriors, classes


def emission_scores(classes, posteriors, counts):
    rarities, scores = np.full(classes.max() + 1, 6, np.float32), np.zeros_like(posteriors)
    rows, smoothing, totals = np.array([INSIDE], np.int32), np.full((1, 16), 2, np.float32), np.full((3, 16), 15, "f")
    add_emissions(classes, rows, posteriors, counts, rarities, smoothing, totals, np.float32([1]), scores)
    return scores[:, INSIDE]


def test_a_token_is_scored_as_a_new_one_would_be_by_the_counts_of_all_the_others():
    posteriors, classes = some_posteriors()
    scores = emission_scores(classes, posteriors, counted(classes, INSIDE, posteriors))
    for t in range(len(classes)):
        others = posteriors.copy()
        others[t] = 0
        as_new = emission_scores(classes, np.zeros_like(posteriors), counted(classes, INSIDE, others))[t]
        np.testing.assert_allclose(scores[t], as_new, atol=1e-4)


def test_a_token_scores_highest_in_the_field_that_most_others_of_its_class_are_in():
    posteriors, classes = some_posteriors()
    counts = counted(classes, INSIDE, posteriors)
    likeliest = (counts[classes[:, 0]] - posteriors[:, INSIDE]).argmax(axis=1)
    assert emission_scores(classes, posteriors, counts).argmax(axis=1)[1:].tolist() == likeliest[1:].tolist()


def test_cutting_and_going_on_are_probabilities_that_sum_to_one():
    posteriors, classes = some_posteriors()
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
