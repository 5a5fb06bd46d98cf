"""Posteriors on the field lattice.

After token t a path is `open` in field k, or `closed` since field k (k = K: since the start). In probabilities:

    arriving[t, k] = Σⱼ closed[t − 1, j] · transition[j, k]
    open[t, k]     = inside[t, k] · (open[t − 1, k] + arriving[t, k] · enter[t, k])
    closed[t, k]   = open[t, k] · exit[t, k] + closed[t − 1, k] · gap[t]
"""

import numpy as np

from fieldcut.arrays import Doubles, Floats, Offsets, aligned_zeros
from fieldcut.compiled import kernel, step
from fieldcut.compiled.lanes import LANES, Lanes, exp, leading, load, maximum, minimum, peak, splat, store, total
from fieldcut.lattice.scores import ENTER, EXIT, IMPOSSIBLE, INSIDE, Posterior, Scores

# Two bounds keep float32 from overflowing: no state falls below FLOOR, and no cut scores above CEILING.
FLOOR, CEILING = 1e-24, 20.0

OPEN, CLOSED, ARRIVING, SCALE = range(4)  # The rows of `work`, which is (tokens + 1, WORK_ROWS, width).
WORK_ROWS = 4
FORWARD, BACKWARD = range(2)  # The planes of `links`, which is (2, K + 1, width).


def posterior(scores: Scores, offsets: Offsets) -> tuple[Posterior, Doubles]:
    """The posterior of every score, and each record's log of the sum over all its paths."""
    records, width = len(offsets) - 1, scores.transitions.shape[1]
    found = Posterior(np.empty_like(scores.tokens), np.empty((records, *scores.transitions.shape), np.float32))
    log_sums = np.empty(records)
    work = aligned_zeros(np.diff(offsets).max(initial=0) + 1, WORK_ROWS, width)
    _posteriors(scores.tokens, offsets, links_of(scores.transitions), work, *found, log_sums)
    return found, log_sums


def links_of(transitions: Floats) -> Floats:
    """The form of `transitions` that `forward` and `backward` read."""
    links = aligned_zeros(2, *transitions.shape)
    link(transitions, links)
    return links


@kernel
def _posteriors(
    scores: Floats,
    offsets: Offsets,
    links: Floats,
    work: Floats,
    out: Floats,
    counts: Floats,
    log_sums: Doubles,
) -> None:
    for record in range(len(offsets) - 1):
        first, stop = offsets[record], offsets[record + 1]
        log_sums[record] = forward(scores[first:stop], links, work, out[first:stop])
        backward(links, work, out[first:stop], counts[record])


@kernel
def link(transitions: Floats, links: Floats) -> None:
    """Fill `links`, whose padding is zero, with the transition probabilities and their transpose."""
    states, width = transitions.shape
    for j in range(states):
        for k in range(0, width, LANES):
            odds = exp(minimum(maximum(load(transitions, (j, k)), -CEILING), CEILING))
            store(links, (FORWARD, j, k), leading(odds, states - k, 0.0))
    for j in range(states):
        for k in range(states):
            links[BACKWARD, k, j] = links[FORWARD, j, k]


@step
def forward(scores: Floats, links: Floats, work: Floats, factors: Floats) -> float:
    """Run one record's recurrence into `work`, its scores as probabilities into `factors`; return the log sum.

    Each step is scaled to sum to one, and `work[t + 1]` is the state after token t.
    """
    fields, width = links.shape[1] - 1, links.shape[2]
    for k in range(0, width, LANES):
        store(work, (0, OPEN, k), 0.0)
        store(work, (0, CLOSED, k), 0.0)
    work[0, CLOSED, fields] = 1.0
    log_sum, product = 0.0, 1.0
    for t in range(len(scores)):
        best = splat(IMPOSSIBLE)
        for k in range(0, width, LANES):
            best = maximum(best, leading(load(scores, (t, INSIDE, k)), fields + 1 - k, IMPOSSIBLE))
        shift = peak(best)
        for k in range(0, width, LANES):
            store(factors, (t, INSIDE, k), exp(load(scores, (t, INSIDE, k)) - shift))
            store(factors, (t, ENTER, k), exp(minimum(load(scores, (t, ENTER, k)), CEILING)))
            store(factors, (t, EXIT, k), exp(minimum(load(scores, (t, EXIT, k)), CEILING)))
        gap, mass = factors[t, INSIDE, fields], splat(0.0)
        for k in range(0, width, LANES):
            arriving = _carried(work, t, CLOSED, links, FORWARD, k)
            inside = leading(load(factors, (t, INSIDE, k)), fields - k, 0.0)
            opened = inside * (load(work, (t, OPEN, k)) + arriving * load(factors, (t, ENTER, k)) + FLOOR)
            closed = opened * load(factors, (t, EXIT, k)) + load(work, (t, CLOSED, k)) * gap
            store(work, (t + 1, ARRIVING, k), arriving)
            store(work, (t + 1, OPEN, k), opened)
            store(work, (t + 1, CLOSED, k), closed)
            mass += opened + closed
        scale = work[t + 1, SCALE, 0] = np.float32(1.0) / (total(mass) + np.float32(FLOOR))
        for k in range(0, width, LANES):
            store(work, (t + 1, OPEN, k), load(work, (t + 1, OPEN, k)) * scale)
            store(work, (t + 1, CLOSED, k), load(work, (t + 1, CLOSED, k)) * scale + FLOOR)
        log_sum += shift
        product *= scale
        if not 1e-200 < product < 1e200:  # One logarithm serves many tokens.
            log_sum, product = log_sum - np.log(product), 1.0
    return float(log_sum + np.log(_ending(links, work, len(scores)) / product))


@step
def backward(links: Floats, work: Floats, factors: Floats, counts: Floats) -> None:
    """After `forward`, turn `factors` into posteriors, and set `counts` (unless empty) to expected transitions.

    This is the derivative of the forward pass. `work[0]` holds the derivatives by the state being visited.
    """
    fields, width, length = links.shape[1] - 1, links.shape[2], len(factors)
    by_open, by_closed, by_arriving = OPEN, ARRIVING, SCALE  # Rows of work[0] that the forward pass is done with.
    share = np.float32(1.0) / _ending(links, work, length)
    for k in range(0, width, LANES):
        store(work, (0, by_open, k), 0.0)
        store(work, (0, by_closed, k), load(links, (BACKWARD, fields, k)) * share)
        for j in range(len(counts)):
            store(counts, (j, k), 0.0)
    for t in range(length - 1, -1, -1):
        scale = work[t + 1, SCALE, 0]
        gap, in_gap = factors[t, INSIDE, fields] * scale, splat(0.0)
        for k in range(0, width, LANES):
            opened = load(work, (t + 1, OPEN, k))
            leaving = load(work, (0, by_closed, k)) * load(factors, (t, EXIT, k))
            onward = load(work, (0, by_open, k)) + leaving
            staying = onward * leading(load(factors, (t, INSIDE, k)) * scale, fields - k, 0.0)
            entering = staying * load(factors, (t, ENTER, k))
            store(factors, (t, INSIDE, k), opened * onward)
            store(factors, (t, ENTER, k), load(work, (t + 1, ARRIVING, k)) * entering)
            store(factors, (t, EXIT, k), opened * leaving)
            store(work, (0, by_open, k), minimum(staying, 1 / FLOOR))
            store(work, (0, by_arriving, k), entering)
            for j in range(len(counts)):
                store(counts, (j, k), load(counts, (j, k)) + work[t, CLOSED, j] * entering)
        for k in range(0, width, LANES):
            waiting = load(work, (0, by_closed, k)) * gap
            in_gap += waiting * load(work, (t, CLOSED, k))
            waiting += _carried(work, 0, by_arriving, links, BACKWARD, k)
            store(work, (0, by_closed, k), minimum(waiting, 1 / FLOOR))
        factors[t, INSIDE, fields] = total(in_gap)
    for j in range(len(counts)):
        counts[j, fields] = work[length, CLOSED, j] * share
        for k in range(0, width, LANES):
            store(counts, (j, k), load(counts, (j, k)) * load(links, (FORWARD, j, k)))


@step
def _carried(work: Floats, t: int, row: int, links: Floats, plane: int, k: int) -> Lanes:
    """Lanes of `work[t, row] @ links[plane]`. With four sums, each addition need not wait for the last."""
    a = b = c = d = splat(0.0)
    states = links.shape[1]
    for j in range(states & 3):
        a += work[t, row, j] * load(links, (plane, j, k))
    for j in range(states & 3, states, 4):
        b += work[t, row, j] * load(links, (plane, j, k))
        c += work[t, row, j + 1] * load(links, (plane, j + 1, k))
        d += work[t, row, j + 2] * load(links, (plane, j + 2, k))
        a += work[t, row, j + 3] * load(links, (plane, j + 3, k))
    return (a + b) + (c + d)


@step
def _ending(links: Floats, work: Floats, length: int) -> np.float32:
    fields, mass = links.shape[1] - 1, splat(0.0)
    for k in range(0, links.shape[2], LANES):
        mass += load(work, (length, CLOSED, k)) * load(links, (BACKWARD, fields, k))
    return np.float32(total(mass))


@step
def span_posterior(posteriors: Floats, first: int, stop: int, field: int) -> float:
    """The probability that tokens `first` to `stop` are exactly one field: it starts, goes on, and then ends."""
    chance = np.float64(posteriors[first, ENTER, field])
    for t in range(first, stop):
        leaves = min(1.0, posteriors[t, EXIT, field] / (posteriors[t, INSIDE, field] + FLOOR))
        chance *= leaves if t == stop - 1 else 1.0 - leaves
    return float(chance)
