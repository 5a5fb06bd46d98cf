"""Finding what no example shows, which is evidence against a prediction."""

import numpy as np

from fieldcut.arrays import owners
from fieldcut.lattice.linear import Weights
from fieldcut.lattice.scores import GAP, Scores
from fieldcut.lattice.viterbi import best_path
from fieldcut.learning.default.corpus import Corpus
from fieldcut.models.evidence import COUNTS, TWICE, Novelty
from fieldcut.text.characters import PUNCTUATION

_EXPECTED = 4  # A feature is surprisingly absent if examples drawn at random would have had it this many times.


def novelty_of(corpus: Corpus, student: Weights) -> Novelty:
    """The tables for each of the corpus's features. The `student` completes partial examples.

    With no examples, nothing is novel, since everything would be.
    """
    fields, offsets, rows = corpus.fields, corpus.offsets[: corpus.examples + 1], corpus.rows[: len(corpus.mask)]
    novelty = Novelty.everywhere(corpus.examples > 0, len(corpus.keys), fields)
    scores = student.scores(rows, corpus.vectors[: len(rows), :0])
    path = best_path(Scores(scores.tokens + corpus.mask, scores.transitions), offsets)
    states, is_word = np.where(path.fields == GAP, fields, path.fields), corpus.tokens.kinds[: len(rows)] != PUNCTUATION
    novelty.features[rows[is_word] - 1, states[is_word, None]] = 0
    in_text, in_examples = (
        np.bincount(each.ravel(), minlength=len(corpus.keys) + 1)[1:] for each in (corpus.rows, rows)
    )
    novelty.features[(in_examples == 0) & (in_text * len(rows) > _EXPECTED * len(corpus.rows))] = TWICE

    # All the examples' spans in a row, with the state `fields` at the start and the end of each example.
    firsts = np.flatnonzero(path.enters)
    edges = np.searchsorted(firsts, offsets)
    sequence, places = np.insert(states[firsts], edges, fields), np.insert(firsts, edges, offsets)
    words_outside = np.r_[0, np.cumsum(is_word & (states == fields))][places]
    novelty.transitions[sequence[:-1], sequence[1:], np.sign(np.diff(words_outside))] = False

    counts = np.zeros((corpus.examples, fields), np.int64)
    np.add.at(counts, (owners(edges), states[firsts]), 1)
    novelty.counts[np.arange(fields), np.minimum(counts, COUNTS - 1)] = False
    return novelty
