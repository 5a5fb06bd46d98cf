"""The rows most worth labelling next, or correcting."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from fieldcut.errors import check_count
from fieldcut.learning.checks import column_of, sample_rows
from fieldcut.learning.covering import choose
from fieldcut.learning.learn import learn
from fieldcut.models.model import Model
from fieldcut.records import Example, checked_examples

_POOL_CHARACTERS = 400_000  # Of candidate rows. More finds slightly better rows, and each choice reads them all.
_RECENT_EXAMPLES = 200  # Only so many are covered; by then the model's doubts say what is missing.
_LEAST_CHOICE = 2  # A review chooses among this many doubtful rows for each that it takes. More are more varied.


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


def to_review(texts: Sequence[str], n: int, examples: Sequence[Example], model: Model, seed: int = 0) -> list[int]:
    """As `suggest`, but only among the least confident rows: about as many as `model` expects to have cut wrongly."""
    labelled = {record.text for record in checked_examples(examples)}
    distinct = [text for text in dict.fromkeys(texts) if text.strip() and text not in labelled]
    confidence = model.undated().parse(distinct).cuts.record_confidence
    assert confidence is not None
    count = max(_LEAST_CHOICE * n, int((1 - confidence).sum()))
    doubtful = {distinct[row] for row in np.argsort(confidence, kind="stable")[:count].tolist()}
    return suggest([text if text in doubtful else None for text in texts], n, examples=examples, model=model, seed=seed)
