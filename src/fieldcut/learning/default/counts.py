"""Kernels that score every token from expected counts, with its own count left out so that it cannot confirm itself.

`classes` (tokens, templates) holds each token's class under each template. No two templates share a class.
"""

import numpy as np

from fieldcut.arrays import Floats, Ints
from fieldcut.compiled import kernel
from fieldcut.compiled.lanes import LANES, leading, load, log, maximum, minimum, splat, store, total
from fieldcut.lattice.scores import INSIDE

_DISCOUNT = 0.55  # A count c is trusted as c² / (c + this): small counts are mostly noise in other posteriors.
_SHARED_PRIOR, _OWN_PRIOR = 0.8, 2.6  # Pseudo-counts that smooth the rate of cuts: of all fields together, and of one.
# Rates of cuts are kept off 0 and 1, so that their odds and logarithms stay finite.
_LEAST_RATE, MOST_RATE, _MOST_SHARED_RATE = 1e-4, 0.999, 0.9999


@kernel
def tally(classes: Ints, rows: Ints, posteriors: Floats, counts: Floats) -> None:
    """Add each token's posteriors, in the row that each template looks at, to its class's `counts` (classes, width)."""
    for t in range(len(classes)):
        for v in range(len(rows)):
            for k in range(0, counts.shape[1], LANES):
                store(counts, (classes[t, v], k), load(counts, (classes[t, v], k)) + load(posteriors, (t, rows[v], k)))


@kernel
def add_emissions(
    classes: Ints,
    rows: Ints,
    posteriors: Floats,
    counts: Floats,
    rarities: Floats,
    smoothing: Floats,
    totals: Floats,
    weights: Floats,
    scores: Floats,
) -> None:
    """Add to `scores`, for each template, its weight times log P(class | field) / P(class).

        lift = (count / P(class) + smoothing · prior) / (total + smoothing)

    The prior is 1, or the lift of the template before if that has no weight of its own: a word backs off to its stem.
    """
    for t in range(len(classes)):
        for k in range(0, counts.shape[1], LANES):
            prior = splat(1.0)
            for v in range(len(rows)):
                count = maximum(load(counts, (classes[t, v], k)) - load(posteriors, (t, rows[v], k)), 0.0)
                count *= count / (count + _DISCOUNT)
                strength = load(smoothing, (v, k))
                prior = (count * rarities[classes[t, v]] + strength * prior) / (load(totals, (rows[v], k)) + strength)
                if weights[v]:
                    store(scores, (t, rows[v], k), load(scores, (t, rows[v], k)) + log(prior) * weights[v])
                    prior = splat(1.0)


@kernel
def add_cuts(
    classes: Ints,
    rows: Ints,
    posteriors: Floats,
    cuts: Floats,
    chances: Floats,
    fields: int,
    rate: float,
    tilts: Floats,
    weights: Floats,
    scores: Floats,
) -> None:
    """Add to `scores`, for each template, its weight times the log-probability of cutting, or not, at a token.

    A field's own rate, `cuts` over `chances`, backs off to that of all fields, whose odds `tilts` lean its way.
    """
    width = cuts.shape[1]
    for t in range(len(classes)):
        for v in range(len(rows)):
            at, row, made, had = classes[t, v], rows[v], splat(0.0), splat(0.0)
            for k in range(0, width, LANES):
                made += load(cuts, (at, k)) - load(posteriors, (t, row, k))
                had += leading(load(chances, (at, k)) - load(posteriors, (t, INSIDE, k)), fields - k, 0.0)
            shared = (max(total(made), 0) + _SHARED_PRIOR * rate) / (max(total(had), 0) + _SHARED_PRIOR)
            shared = min(shared, _MOST_SHARED_RATE)
            for k in range(0, width, LANES):
                odds = load(tilts, (k,)) * np.float32(shared / (1 - shared))
                imagined = _OWN_PRIOR * odds / (1 + odds)
                made = maximum(load(cuts, (at, k)) - load(posteriors, (t, row, k)), 0.0) + imagined
                had = maximum(load(chances, (at, k)) - load(posteriors, (t, INSIDE, k)), 0.0) + _OWN_PRIOR
                chance = minimum(maximum(made / had, _LEAST_RATE), MOST_RATE)
                going_on = leading(log(1 - chance), fields - k, 0.0) * weights[v]
                store(scores, (t, row, k), load(scores, (t, row, k)) + log(chance) * weights[v] - going_on)
                store(scores, (t, INSIDE, k), load(scores, (t, INSIDE, k)) + going_on)
