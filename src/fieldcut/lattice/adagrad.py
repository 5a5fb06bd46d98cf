"""Fitting weights to given posteriors, by AdaGrad with feature dropout.

The loss is the cross-entropy between a record's target and the lattice's own distribution over paths, so its gradient
by any score is that score's posterior minus its target.
"""

from typing import Any, NamedTuple

import numpy as np

from fieldcut.arrays import Floats, Ints, Offsets, aligned_zeros
from fieldcut.compiled import kernel, step
from fieldcut.compiled.lanes import LANES, leading, load, splat, store, total
from fieldcut.lattice.forward_backward import WORK_ROWS, backward, forward, link
from fieldcut.lattice.linear import Weights, sum_rows
from fieldcut.lattice.scores import ENTER, EXIT, INSIDE, Posterior

_NEGLIGIBLE = 1e-4  # A token whose squared gradient is below this is passed over, which makes late epochs cheap.
_VISITS_A_CALL = 2000  # Python hears Ctrl-C only between kernel calls.
# Dropout draws from a multiply-and-xor generator. Only its top sixteen bits are well mixed, so a draw is those.
_MULTIPLIER, _SALT = 0x5851F42D4C957F2D, 0x14057B7EF767814F
_DRAWS, _DRAW_SHIFT = 1 << 16, 48


class Settings(NamedTuple):
    """Training settings."""

    rate: float
    dropout: float  # The chance that a feature is hidden on a visit, which makes the others learn to do without it.
    own_cut: float  # The weight of a field's own boundary gradient, beside the one that all fields share.
    transition_rate: float
    dense_rate: float = 0.0
    margin: float = 0.0  # Taken off each token's right field, so that every token of a long field learns something.


class AdaGrad:
    """A run of AdaGrad that changes `weights` in place, on tokens with these `rows` and `vectors`."""

    def __init__(self, weights: Weights, rows: Ints, vectors: Floats, offsets: Offsets, settings: Settings) -> None:
        longest, shape = np.diff(offsets).max(initial=0), weights.transitions.shape
        squares = (np.ones(size, np.float32) for size in (len(weights.rows), len(weights.dense), shape))
        kept = np.empty((longest, rows.shape[1]), np.int32)  # A record's rows after dropout.
        buffers = aligned_zeros(2, longest, 3, shape[1])  # Its scores, and their gradient.
        work = aligned_zeros(longest + 1, WORK_ROWS, shape[1])
        links, counts = aligned_zeros(2, *shape), aligned_zeros(*shape)
        scratch = kept, buffers, work, links, counts
        changing = weights.rows, weights.dense, weights.transitions, *squares
        self._state: tuple[Any, ...] = settings, *changing, rows, np.ascontiguousarray(vectors), offsets, *scratch

    def visit(self, records: Offsets, target: Posterior, rng: np.random.Generator) -> None:
        """Take one step for each of `records`, in order."""
        for first in range(0, len(records), _VISITS_A_CALL):
            _take_steps(records[first : first + _VISITS_A_CALL], *target, int(rng.integers(1 << 62)), *self._state)


@kernel
def _take_steps(
    visits: Offsets,
    target: Floats,
    target_counts: Floats,
    noise: int,
    settings: Settings,
    weights: Floats,
    dense: Floats,
    transitions: Floats,
    squares: Floats,
    dense_squares: Floats,
    transition_squares: Floats,
    rows: Ints,
    vectors: Floats,
    offsets: Offsets,
    kept: Ints,
    buffers: Floats,
    work: Floats,
    links: Floats,
    counts: Floats,
) -> None:
    fields, threshold = len(transitions) - 1, int(settings.dropout * _DRAWS)
    for record in visits:
        first, length = offsets[record], offsets[record + 1] - offsets[record]
        scores, gradient = buffers[0, :length], buffers[1, :length]
        for t in range(length):
            for f in range(rows.shape[1]):
                noise = (noise * _MULTIPLIER) ^ _SALT
                draw = (noise >> _DRAW_SHIFT) & (_DRAWS - 1)
                kept[t, f] = rows[first + t, f] * (draw >= threshold)
            sum_rows(weights, kept[t], 1 / (1 - settings.dropout), scores[t])
            for d in range(len(dense)):
                _add(scores[t], np.float64(vectors[first + t, d]), dense[d])
            for k in range(0, transitions.shape[1], LANES):
                margin = load(target, (first + t, INSIDE, k)) * settings.margin
                store(scores, (t, INSIDE, k), load(scores, (t, INSIDE, k)) - margin)
        link(transitions, links)
        forward(scores, links, work, gradient)
        backward(links, work, gradient, counts)
        for t in range(length):
            size = _direction(gradient[t], target[first + t], fields, settings.own_cut)
            if size < _NEGLIGIBLE:
                continue
            for row in kept[t]:
                if row:
                    squares[row] += size
                    _add(weights[row], -settings.rate / np.sqrt(squares[row]), gradient[t])
            for d in range(len(dense)):
                dense_squares[d] += size * vectors[first + t, d] ** 2
                _add(dense[d], -settings.dense_rate * vectors[first + t, d] / np.sqrt(dense_squares[d]), gradient[t])
        for j in range(fields + 1):
            for k in range(fields + 1):
                slope = counts[j, k] - target_counts[record, j, k]
                transition_squares[j, k] += slope * slope
                transitions[j, k] -= np.float32(settings.transition_rate) * slope / np.sqrt(transition_squares[j, k])


@step
def _direction(found: Floats, target: Floats, fields: int, own_cut: float) -> np.float32:
    """Turn one token's posteriors into its gradient, with cuts shared among fields; return the squared length."""
    size = splat(0.0)
    for row in (INSIDE, ENTER, EXIT):
        slopes = splat(0.0)
        for k in range(0, found.shape[1], LANES):
            slope = load(found, (row, k)) - load(target, (row, k))
            store(found, (row, k), slope)
            slopes, size = slopes + slope, size + slope * slope
        if row != INSIDE:
            for k in range(0, found.shape[1], LANES):
                store(found, (row, k), leading(load(found, (row, k)) * own_cut + total(slopes), fields - k, 0.0))
    return np.float32(total(size))


@step
def _add(to: Floats, scale: float, values: Floats) -> None:
    for k in range(0, to.shape[1], LANES):
        for row in range(3):
            store(to, (row, k), load(to, (row, k)) + load(values, (row, k)) * scale)
