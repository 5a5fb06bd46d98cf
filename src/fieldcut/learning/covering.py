"""Choosing rows to label: a greedy cover of the features that are common in the text, and doubtful or unlabelled."""

from collections.abc import Sequence

import numpy as np

from fieldcut.arrays import Doubles, Offsets, owners
from fieldcut.records import Cuts
from fieldcut.text.batch import Batch
from fieldcut.text.features import FEATURES, features_of
from fieldcut.text.index import Index
from fieldcut.text.tokens import Tokens, tokenise

_COVERED = 0.3  # What is left of a feature's worth each time that a labelled row has it.
_LENGTH_COST = 0.1  # A row costs its length to this power: less picks longer rows, which teach more and take longer.
_OWN_NEED = 0.3  # The power of a feature's need in this row, beside its need in all the others.
_NEAR_COPY = 0.8  # A row that shares more than this of its features with one labelled row goes to the back.
_OUTSIDE_FIELDS = 0.02  # The need of a token that the model leaves out of every field.
_SCARCE = 0.5  # The added need of a token in a field with one example. It falls with the root of their number.


def choose(pool: Sequence[str], count: int, labelled: Sequence[str], guesses: Cuts | None, uses: Offsets) -> list[int]:
    """The indices of up to `count` rows of `pool`, best first.

    `guesses` are a model's spans for the pool, if there is one, and `uses` counts the examples of each of its fields.
    """
    tokens = tokenise(Batch.of([*pool, *labelled]))
    need = np.ones(len(tokens.attributes)) if guesses is None else _need(tokens, guesses, uses)
    features = Index.of(features_of(tokens)[0])[1]
    pairs, pair_of = np.unique(owners(tokens.offsets)[:, None] << 32 | features, return_inverse=True)
    rows, features = np.divmod(pairs, 1 << 32)  # Each feature of each row, once.
    need = np.bincount(pair_of.ravel(), need.repeat(FEATURES)) / np.bincount(pair_of.ravel())
    worth = np.bincount(features, need) * (1 - 1 / np.maximum(np.bincount(features), 1))  # Its need in other rows.
    need **= _OWN_NEED
    edges = np.searchsorted(rows, np.arange(len(tokens.offsets)))
    cost = (1.0 + np.diff(tokens.offsets)) ** _LENGTH_COST
    is_copy, chosen = np.zeros(len(cost), np.bool_), list(range(len(pool), len(cost)))

    def cover(row: int) -> None:
        has = np.zeros(len(worth), np.bool_)
        has[features[edges[row] : edges[row + 1]]] = True
        worth[has] *= _COVERED
        is_copy[np.bincount(rows[has[features]], minlength=len(cost)) > _NEAR_COPY * np.diff(edges)] = True

    for row in chosen:
        cover(row)
    for _ in range(min(count, len(pool))):
        gain = np.bincount(rows, worth[features] * need, len(cost)) / cost
        gain[is_copy] = -1 / (1 + gain[is_copy])  # Below every other row, and still in order of gain.
        gain[chosen] = -np.inf
        chosen.append(int(gain.argmax()))
        cover(chosen[-1])
    return chosen[len(labelled) :]


def _need(tokens: Tokens, guesses: Cuts, uses: Offsets) -> Doubles:
    """How much each token's label is wanted: more if its span is in doubt, or its field has few examples."""
    assert guesses.span_confidence is not None
    places = owners(tokens.offsets) << 32 | tokens.starts
    first, stop = (np.searchsorted(places, owners(guesses.offsets) << 32 | at) for at in (guesses.starts, guesses.ends))
    wanted = 1 - guesses.span_confidence + _SCARCE / np.sqrt(np.maximum(uses, 1))[guesses.fields]
    steps = np.bincount(first, wanted, len(places) + 1) - np.bincount(stop, wanted, len(places) + 1)
    return _OUTSIDE_FIELDS + np.cumsum(steps)[:-1]
