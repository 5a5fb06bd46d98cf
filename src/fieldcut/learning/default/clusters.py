"""Clustering for a start without labels: k-means with restarts, and merging clusters that are one field."""

import numpy as np

from fieldcut.arrays import Doubles, Floats, Offsets

_RESTARTS, _STEPS = 2, 10
_ADJACENCY = 0.15  # How much it counts towards a merge that two clusters keep following each other.
_SIZE = 0.2  # How much sooner a small cluster is merged. One that stays tiny takes a field, and EM then empties it.


def k_means(points: Floats, sizes: Offsets, count: int, rng: np.random.Generator) -> Offsets:
    """Each point's cluster by direction, with points weighted by `sizes`: the tightest of several random starts."""
    points = points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-9)
    weights, found = sizes.astype(np.float32), []
    for _ in range(_RESTARTS):
        centres = points[rng.choice(len(points), count, replace=len(points) < count, p=sizes / sizes.sum())]
        for _ in range(_STEPS):
            nearness = points @ centres.T - (centres * centres).sum(axis=1) / 2
            members = np.eye(count, dtype=np.float32)[nearness.argmax(axis=1)] * weights[:, None]
            centres = members.T @ points / (members.sum(axis=0)[:, None] + 1e-3)
        found.append(nearness)
    return np.asarray(max(found, key=lambda nearness: nearness.max(axis=1) @ weights).argmax(axis=1))


def merged(usage: Floats, adjacency: Floats, count: int) -> Floats:
    """A (clusters, count) table of ones that gathers clusters into fields, a pair at a time.

    `usage` (clusters, words) counts each cluster's words, and `adjacency` how often one cluster follows another.
    Parts of one field use like words and follow each other in either order; two fields keep to one order.
    """
    words, follows, groups = usage.astype(np.float64) + 1e-9, adjacency + 1e-3, np.eye(len(usage), dtype=np.float32)
    unlike = np.array([_divergence(row, words) for row in words])
    while len(words) > count:
        surprise = follows * follows.sum() / np.outer(follows.sum(axis=1), follows.sum(axis=0))
        smaller = np.minimum.outer(words.sum(axis=1), words.sum(axis=1))
        cost = unlike - _ADJACENCY * np.log(np.minimum(surprise, surprise.T)) + _SIZE * np.log(smaller)
        np.fill_diagonal(cost, np.inf)
        kept, gone = np.unravel_index(cost.argmin(), cost.shape)
        for table in (words, groups, follows, follows.T):
            table[kept] += table[gone]
        unlike[kept] = unlike[:, kept] = _divergence(words[kept], words)
        others = np.arange(len(words)) != gone
        words, groups = words[others], groups[others]
        follows, unlike = follows[others][:, others], unlike[others][:, others]
    return groups.T


def _divergence(one: Doubles, others: Doubles) -> Doubles:
    """How well a word tells one cluster from each of the others: from 0, not at all, to 1."""
    sizes = np.column_stack(np.broadcast_arrays(one.sum(), others.sum(axis=1)))
    return (_entropy(one + others) - _entropy(one) - _entropy(others)) / _entropy(sizes)


def _entropy(counts: Doubles) -> Doubles:
    return np.asarray(-(counts * np.log(counts / counts.sum(axis=-1, keepdims=True))).sum(axis=-1))
