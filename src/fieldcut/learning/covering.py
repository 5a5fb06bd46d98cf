"""Choosing rows to label: a greedy cover of the features that are common in the text, and doubtful or unlabelled."""

from collections.abc import Sequence

import numpy as np

from fieldcut.arrays import Doubles, Ints, Offsets, owners
from fieldcut.records import Cuts
from fieldcut.text.batch import Batch
from fieldcut.text.features import CLASS_FEATURES, features_of
from fieldcut.text.index import Index
from fieldcut.text.tokens import Tokens, tokenise

_COVERED = 0.3  # What is left of a feature's worth each time that a labelled row has it.
_FILE_NEED = 0.6  # The power of a feature's need in all the other rows. Higher prefers the commonest features.
_OWN_NEED = 0.8  # The power of its need in this row. Higher prefers doubtful rows to typical ones.
_NEAR_COPY = 0.8  # A row that shares more than this of its features with one labelled row goes to the back.
_SCARCE = 1.0  # The added need of a span of a field with one example. It falls with the root of their number.
_OUTSIDE_FIELDS = 0.02  # The least need of any token.
# A token outside fields that looks just like those inside needs this many times an average span's need. How it looks
# is judged by its few features that are most often inside.
_NEAR_MISS, _NEAR_MISS_FEATURES = 2.0, 6


def choose(pool: Sequence[str], count: int, labelled: Sequence[str], guesses: Cuts | None, uses: Offsets) -> list[int]:
    """The indices of up to `count` rows of `pool`, best first.

    `guesses` are a model's spans for the pool, if there is one, and `uses` counts the examples of each of its fields.
    """
    tokens = tokenise(Batch.of([*pool, *labelled]))
    features = Index.of(features_of(tokens)[0][:, :CLASS_FEATURES].copy())[1]
    need = np.ones(len(features)) if guesses is None else _need(tokens, features, guesses, uses)
    pairs, pair_of = np.unique(owners(tokens.offsets)[:, None] << 32 | features, return_inverse=True)
    rows, features = np.divmod(pairs, 1 << 32)  # Each feature of each row, once.
    need = np.bincount(pair_of.ravel(), need.repeat(CLASS_FEATURES)) / np.bincount(pair_of.ravel())
    worth = np.bincount(features, need) * (1 - 1 / np.maximum(np.bincount(features), 1))  # Its need in other rows.
    worth, need = worth**_FILE_NEED, need**_OWN_NEED
    edges = np.searchsorted(rows, np.arange(len(tokens.offsets)))
    texts = len(pool) + len(labelled)
    is_copy, chosen = np.zeros(texts, np.bool_), list(range(len(pool), texts))

    def cover(row: int) -> None:
        has = np.zeros(len(worth), np.bool_)
        has[features[edges[row] : edges[row + 1]]] = True
        worth[has] *= _COVERED
        is_copy[np.bincount(rows[has[features]], minlength=texts) > _NEAR_COPY * np.diff(edges)] = True

    for row in chosen:
        cover(row)
    for _ in range(min(count, len(pool))):
        gain = np.bincount(rows, worth[features] * need, texts).astype(np.float64)
        gain[is_copy] = -1 / (1 + gain[is_copy])  # Below every other row, and still in order of gain.
        gain[chosen] = -np.inf
        chosen.append(int(gain.argmax()))
        cover(chosen[-1])
    return chosen[len(labelled) :]


def _need(tokens: Tokens, features: Ints, guesses: Cuts, uses: Offsets) -> Doubles:
    """How much each token's label is wanted.

    A span is wanted if it is in doubt or its field has few examples, and its tokens share that. A token outside fields
    is wanted if it may be a field that was missed, as a fee may be where rents are fields.
    """
    assert guesses.span_confidence is not None
    places = owners(tokens.offsets) << 32 | tokens.starts
    first, stop = (np.searchsorted(places, owners(guesses.offsets) << 32 | at) for at in (guesses.starts, guesses.ends))

    def in_spans(values: Doubles) -> Doubles:
        steps = np.bincount(first, values, len(places) + 1) - np.bincount(stop, values, len(places) + 1)
        return np.cumsum(steps, dtype=np.float64)[:-1]

    scarcity = _SCARCE / np.sqrt(np.maximum(uses, 1)) * uses.any()
    wanted = (1 - guesses.span_confidence + scarcity[guesses.fields]) / np.sqrt(np.maximum(stop - first, 1))
    is_inside = in_spans(np.ones(len(first))) > 0
    share_inside = np.bincount(features.ravel(), is_inside.repeat(CLASS_FEATURES)) / (np.bincount(features.ravel()) + 1)
    likeness = np.sort(share_inside[features])[:, -_NEAR_MISS_FEATURES:].mean(axis=1) ** 2
    near_miss = _NEAR_MISS * likeness * wanted.sum() / max(len(wanted), 1)
    return _OUTSIDE_FIELDS + np.where(is_inside, in_spans(wanted), near_miss)
