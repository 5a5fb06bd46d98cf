"""The best path of a hidden Markov model, and how sure the model is of the fields along it."""

from __future__ import annotations

import numpy as np

from fieldcut.arrays import Floats, Ints, Offsets
from fieldcut.compiled import kernel, step
from fieldcut.compiled.lanes import LANES, load, maximum, peak, splat, store, total
from fieldcut.lattice.markov import Chain, Workspace, carried, forward_backward, widened, workspace


def best_states(chain: Chain, symbols: Ints, offsets: Offsets) -> Ints:
    """The state of each token on its text's most likely path."""
    states = np.empty(len(symbols), np.int32)
    _viterbi(chain, symbols, offsets, workspace(chain, offsets).a, states)
    return states


def confidences(chain: Chain, symbols: Ints, offsets: Offsets, fields: Ints, owners: Ints) -> tuple[Floats, Floats]:
    """Posteriors of a labelling that puts token t in `fields[t]`, where state s belongs to the field `owners[s]`.

    First, at the first token of each run of one field, that of just this run; then that of each whole text.
    """
    members = widened(owners == np.arange(owners.max() + 1)[:, None])
    runs, texts = np.zeros(len(symbols), np.float32), np.ones(len(offsets) - 1, np.float32)
    _confidences(chain, symbols, offsets, workspace(chain, offsets), fields, members, runs, texts)
    return runs, texts


@kernel
def _viterbi(chain: Chain, symbols: Ints, offsets: Offsets, best: Floats, states: Ints) -> None:
    """bestₜ[j] ∝ maxᵢ bestₜ₋₁[i] · A[i, j] · eₜ[j]. Back-pointers are worked out only along the best path."""
    for record in range(len(offsets) - 1):
        first, length = offsets[record], offsets[record + 1] - offsets[record]
        scale = np.float32(1)
        for t in range(length):
            highest = splat(0)
            for lane in range(0, len(chain.ahead), LANES):
                value = load(chain.start, (0, lane)) if t == 0 else splat(0)
                for i in range(chain.states if t else 0):
                    value = maximum(value, best[t - 1, i] * load(chain.ahead, (i, lane)))
                value = value * scale * load(chain.emissions, (symbols[first + t], lane))
                store(best, (t, lane), value)
                highest = maximum(highest, value)
            scale = np.float32(1) / peak(highest)
        following = 0
        for t in range(length - 1, -1, -1):
            state, most = 0, np.float32(0)
            for i in range(chain.states):
                weight = best[t, i] * chain.back[following, i] if t < length - 1 else best[t, i]
                if weight > most:
                    state, most = i, weight
            states[first + t] = following = state


@kernel
def _confidences(
    chain: Chain,
    symbols: Ints,
    offsets: Offsets,
    work: Workspace,
    fields: Ints,
    members: Floats,
    runs: Floats,
    texts: Floats,
) -> None:
    for record in range(len(offsets) - 1):
        first, stop = offsets[record], offsets[record + 1]
        if first == stop:
            continue
        text, own = symbols[first:stop], fields[first:stop]
        forward_backward(chain, text, work)
        texts[record] = _posterior(chain, text, work, own, members, 0, len(text))
        start = 0
        for end in range(1, len(text) + 1):
            if end == len(text) or own[end] != own[start]:
                runs[first + start] = _posterior(chain, text, work, own, members, start, end)
                start = end


@step
def _posterior(
    chain: Chain, symbols: Ints, work: Workspace, fields: Ints, members: Floats, start: int, end: int
) -> float:
    """P(tokens `start` to `end` are in their `fields`, and the two beside them are not in the first one's field).

    It is the forward pass again, over just those tokens and the states that they are allowed.
    """
    a, beta, scales, spare = work
    first, last, mass = max(start - 1, 0), min(end, len(symbols) - 1), np.float32(0)
    for t in range(first, last + 1):
        sums = splat(0)
        for lane in range(0, len(chain.ahead), LANES):
            if t == first:
                value = load(a, (t, lane))
            else:
                value = carried(chain, chain.ahead, spare, (t - 1) & 1, mass, lane) * scales[t - 1]
                value *= load(chain.emissions, (symbols[t], lane))
            value *= load(members, (fields[t], lane)) if start <= t < end else 1 - load(members, (fields[start], lane))
            store(spare, (t & 1, lane), value)
            sums += value
        mass = total(sums)
    sums = splat(0)
    for lane in range(0, len(chain.ahead), LANES):
        sums += load(spare, (last & 1, lane)) * scales[last] * load(beta, (last, lane))
    return min(float(total(sums)), 1.0)
