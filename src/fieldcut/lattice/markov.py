"""Forward-backward for a hidden Markov model, on probabilities that are rescaled at each token.

With eₜ = emissions[symbols[t]] and A the transitions:

    aₜ = (aₜ₋₁ / cₜ₋₁) A ∘ eₜ      cₜ = Σ aₜ = P(token t | the tokens before it)
    βₜ₋₁ = A (eₜ ∘ βₜ / cₜ)         P(state at t | text) = aₜ ∘ βₜ / cₜ

Dividing by cₜ one step late lets the sum and the division run beside the product with A.
"""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fieldcut.arrays import Doubles, Floats, Ints, Offsets, aligned_zeros
from fieldcut.compiled import kernel, step
from fieldcut.compiled.lanes import LANES, Lanes, load, padded, splat, store, total

# The least that a start or a transition weighs. Lower is nearer to "never", but lets β overflow a float32.
FLOOR = 1e-12
# Tokens whose counts are summed in float32. More would lose digits; fewer would spend the time on adding tables.
_CHUNK_TOKENS = 1 << 17


class Tables(NamedTuple):
    """The probabilities of a model, or the expected counts of the same events."""

    start: Doubles  # (states,)
    transitions: Doubles  # (states, states), from row to column
    emissions: Doubles  # (symbols, states)


class Chain(NamedTuple):
    """A model as kernels read it: float32, with its states padded with zeros to whole lanes."""

    start: Floats  # (1, width)
    ahead: Floats  # (width, width) A
    back: Floats  # (width, width) A transposed
    emissions: Floats  # (symbols, width)
    states: int
    diagonal: bool  # A holds one number on its diagonal and one off it, so a step costs K and not K².

    @staticmethod
    def of(tables: Tables) -> Chain:
        states = len(tables.start)
        ahead = aligned_zeros(padded(states), padded(states))
        ahead[:states, :states] = own = np.maximum(tables.transitions, FLOOR)
        diagonal = bool((own == np.where(np.eye(states, dtype=bool), own[0, 0], own[0, -1])).all())
        start = widened(np.maximum(tables.start, FLOOR)[None])
        return Chain(start, ahead, widened(ahead.T), widened(tables.emissions), states, diagonal)


def widened(rows: NDArray[Any]) -> Floats:
    """`rows` as float32, padded with zeros to whole lanes."""
    wide = aligned_zeros(len(rows), padded(rows.shape[1]))
    wide[:, : rows.shape[1]] = rows
    return wide


def expect(chain: Chain, symbols: Ints, offsets: Offsets, transitions: bool = True) -> tuple[float, Tables]:
    """The log-likelihood of the texts, and their expected counts. Transitions are counted only if asked for."""
    states, log_likelihood = chain.states, 0.0
    counts = Tables(np.zeros(states), np.zeros((states, states)), np.zeros((len(chain.emissions), states)))
    edges = np.searchsorted(offsets, np.arange(0, offsets[-1], max(_CHUNK_TOKENS, len(chain.emissions))))
    for first, last in pairwise([*edges.tolist(), len(offsets) - 1]):
        own = offsets[first : last + 1]
        starts, pairs, emitted = (aligned_zeros(*table.shape) for table in (chain.start, chain.ahead, chain.emissions))
        log_likelihood += _expect(chain, symbols, own, workspace(chain, own), starts, pairs, emitted, transitions)
        for count, part in zip(counts, (starts[0], (pairs * chain.ahead)[:states], emitted), strict=True):
            count += part[..., :states]
    return log_likelihood, counts


class Workspace(NamedTuple):
    """Room for one text at a time."""

    a: Floats  # (tokens, width)
    beta: Floats  # (tokens, width)
    scales: Floats  # (tokens,) 1 / c
    spare: Floats  # (2, width)


def workspace(chain: Chain, offsets: Offsets) -> Workspace:
    """Room for the longest of some texts."""
    tokens, width = int(np.diff(offsets).max(initial=0)), len(chain.ahead)
    return Workspace(
        aligned_zeros(tokens, width),
        aligned_zeros(tokens, width),
        np.empty(tokens, np.float32),
        aligned_zeros(2, width),
    )


@step
def carried(chain: Chain, matrix: Floats, rows: Floats, row: int, mass: np.float32, lane: int) -> Lanes:
    """Lanes of `rows[row] @ matrix`, where `mass` is the sum of that row."""
    if chain.diagonal:
        return (matrix[0, 0] - matrix[0, 1]) * load(rows, (row, lane)) + matrix[0, 1] * mass
    even = odd = splat(0)  # Two sums, so that each addition need not wait for the last.
    for i in range(0, chain.states, 2):
        even += rows[row, np.uint64(i)] * load(matrix, (i, lane))
        odd += rows[row, np.uint64(i + 1)] * load(matrix, (i + 1, lane))
    return even + odd


@step
def forward_backward(chain: Chain, symbols: Ints, work: Workspace) -> float:
    """Fill `work` for one text that is not empty, and return its log-likelihood."""
    a, beta, scales, spare = work
    width, mass = len(chain.ahead), np.float32(1)
    logarithm, product = 0.0, 1.0  # The likelihood is exp(logarithm) · product: most tokens need no logarithm.
    for t in range(len(symbols)):
        sums = splat(0)
        for lane in range(0, width, LANES):
            emission = load(chain.emissions, (symbols[t], lane))
            if t == 0:
                value = load(chain.start, (0, lane)) * emission
            else:
                value = carried(chain, chain.ahead, a, t - 1, mass, lane) * scales[t - 1] * emission
            store(a, (t, lane), value)
            sums += value
        mass = total(sums)
        scales[t] = np.float32(1) / mass
        product *= float(mass)
        if product < 1e-200:
            logarithm, product = logarithm + math.log(product), 1.0
    for lane in range(0, width, LANES):
        store(beta, (len(symbols) - 1, lane), 1)
    for t in range(len(symbols) - 1, 0, -1):
        sums = splat(0)
        for lane in range(0, width, LANES):
            value = load(chain.emissions, (symbols[t], lane)) * scales[t] * load(beta, (t, lane))
            store(spare, (0, lane), value)
            sums += value
        for lane in range(0, width, LANES):
            store(beta, (t - 1, lane), carried(chain, chain.back, spare, 0, total(sums), lane))
    return logarithm + math.log(product)


@kernel
def _expect(
    chain: Chain,
    symbols: Ints,
    offsets: Offsets,
    work: Workspace,
    starts: Floats,
    pairs: Floats,
    emitted: Floats,
    transitions: bool,
) -> float:
    """Add each posterior to `starts` and `emitted`, and (aₜ₋₁ / cₜ₋₁) ⊗ (eₜ ∘ βₜ / cₜ) to `pairs`."""
    a, beta, scales, _ = work
    log_likelihood = 0.0
    for record in range(len(offsets) - 1):
        text = symbols[offsets[record] : offsets[record + 1]]
        if len(text) == 0:
            continue
        log_likelihood += forward_backward(chain, text, work)
        for lane in range(0, len(chain.ahead), LANES):
            store(starts, (0, lane), load(starts, (0, lane)) + load(a, (0, lane)) * scales[0] * load(beta, (0, lane)))
            for t in range(len(text)):
                posterior = load(a, (t, lane)) * scales[t] * load(beta, (t, lane))
                store(emitted, (text[t], lane), load(emitted, (text[t], lane)) + posterior)
                if transitions and t > 0:
                    after = load(chain.emissions, (text[t], lane)) * scales[t] * load(beta, (t, lane)) * scales[t - 1]
                    for i in range(chain.states):
                        store(pairs, (i, lane), load(pairs, (i, lane)) + a[t - 1, i] * after)
    return log_likelihood
