"""`suggest`: the rows most worth labelling next."""

import os
from collections.abc import Iterable

import numpy as np

from fieldcut.arrays import owners
from fieldcut.models.model import Model
from fieldcut.preparing import Example, checked_examples, column_of, sample_rows
from fieldcut.text.batch import Batch
from fieldcut.text.features import features_of
from fieldcut.text.index import Index
from fieldcut.text.tokens import tokenise

_POOL = 3000
_COVERED = 0.2  # What is left of a feature's worth once a chosen row has it.


def suggest(
    texts: Iterable[str | None],
    n: int,
    *,
    examples: Iterable[Example] = (),
    model: Model | None = None,
    encoder: bool | str | os.PathLike[str] | None = None,
    seed: int = 0,
) -> list[int]:
    """The indices of up to `n` rows that best cover what the examples do not, best first."""
    column, rng = column_of(texts), np.random.default_rng(seed)
    known = [example.text for example in checked_examples(examples)]
    pool = {str(column[row]): row for row in rng.permutation(sample_rows(column, rng))[:_POOL].tolist()}
    for text in known:
        pool.pop(text, None)
    tokens = tokenise(Batch.of([*pool, *known]))
    rows = Index.of(features_of(tokens)[0])[1]
    record, feature = np.divmod(np.unique(owners(tokens.offsets)[:, None] << 32 | rows), 1 << 32)
    worth = np.sqrt(np.maximum(np.bincount(feature) - 1, 0))
    worth *= _COVERED ** np.bincount(feature[record >= len(pool)], minlength=len(worth))
    cost, chosen = np.sqrt(1 + np.diff(tokens.offsets)), []
    for _ in range(min(n, len(pool))):
        gain = (np.bincount(record, worth[feature], len(cost)) / cost)[: len(pool)]
        gain[chosen] = -1
        chosen.append(int(gain.argmax()))
        worth[feature[record == chosen[-1]]] *= _COVERED
    return np.array(list(pool.values()), np.int64)[chosen].tolist()
