"""`suggest`: the rows most worth labelling next."""

import os
from collections import Counter
from collections.abc import Iterable

import numpy as np

from fieldcut.errors import check_count
from fieldcut.learning.checks import column_of, sample_rows
from fieldcut.learning.covering import choose
from fieldcut.learning.learn import learn
from fieldcut.models.model import Model
from fieldcut.records import Example, checked_examples

_POOL_CHARACTERS = 400_000  # Of candidate rows. More finds slightly better rows, and each choice reads them all.
_RECENT_EXAMPLES = 200  # Only so many are covered; by then the model's doubts say what is missing.


def suggest(
    texts: Iterable[str | None],
    n: int,
    *,
    examples: Iterable[Example] = (),
    model: Model | None = None,
    encoder: bool | str | os.PathLike[str] | None = None,
    seed: int = 0,
) -> list[int]:
    """The indices of up to `n` distinct rows of `texts`, the most useful first.

    With no examples, they are the rows that best cover the text. With some, they are those that would teach the most
    to `model`, which is learned here unless it is given.
    """
    check_count("n", n)
    check_count("seed", seed)
    column, records, rng = column_of(texts), checked_examples(examples), np.random.default_rng(seed)
    row_of = {str(column[row]): row for row in rng.permutation(sample_rows(column, rng)).tolist()}
    for record in records:
        row_of.pop(record.text, None)
    pool = list(row_of)
    pool = pool[: max(2 * n, int(np.searchsorted(np.cumsum(list(map(len, pool))), _POOL_CHARACTERS)))]
    if not pool:
        return []
    uses = Counter(span.label for record in records for span in record.spans)
    if uses and model is None:
        model = learn(column, examples=records, encoder=encoder, seed=seed)
    guesses, labels = (model.undated().parse(pool).cuts, model.labels) if model else (None, ())
    labelled = [record.text for record in records[-_RECENT_EXAMPLES:]]
    chosen = choose(pool, n, labelled, guesses, np.array([uses[label] for label in labels], np.int64))
    return [row_of[pool[index]] for index in chosen]
