"""Cue words, such as "from" or "vol.", which the examples leave in no field and put beside one.

A CRF with few examples spreads its weight over many features, and the order of fields then outvotes a plain cue.
"""

import numpy as np

from fieldcut.arrays import owners
from fieldcut.lattice.scores import ENTER, EXIT, Scores
from fieldcut.learning.default.corpus import Corpus
from fieldcut.learning.default.templates import classes_by
from fieldcut.text.characters import PUNCTUATION

_WEIGHTS = {ENTER: 2.2, EXIT: 0.7}  # Of a cue before a field, and of one after it.
_PRIOR = 1.0  # A cue is taken to have been beside this many more fields, drawn at random.


def cue_scores(corpus: Corpus) -> Scores:
    """For a field that starts after a cue or ends before one: log P(field | cue) / P(field), from the examples."""
    fields, marked = corpus.fields, len(corpus.mask)
    scores, solid = Scores.zeros(len(corpus.rows), fields), np.flatnonzero(corpus.tokens.kinds != PUNCTUATION)
    words, records = classes_by(corpus, "word"), owners(corpus.offsets)
    adjacent = records[solid[:-1]] == records[solid[1:]]
    left, right = solid[:-1][adjacent], solid[1:][adjacent]
    outside = corpus.known() & ~corpus.in_fields()
    for row, cues, edges in ((ENTER, left, right), (EXIT, right, left)):
        shown = np.flatnonzero(right < marked)
        shown = shown[outside[cues[shown]]]
        beside, field = np.nonzero(corpus.mask[edges[shown], row, :fields] > 0)
        counts = np.zeros((words.max() + 1, fields), np.float32)
        np.add.at(counts, (words[cues[shown[beside]]], field), 1)
        spans = (corpus.mask[:, row, :fields] > 0).sum(axis=0) + 1
        usual = spans / spans.sum()
        lift = (counts / usual + _PRIOR) / (counts.sum(axis=1, keepdims=True) + _PRIOR)
        reliability = counts.sum(axis=1) / np.maximum(np.bincount(words[:marked], minlength=len(counts)), 1)
        scores.tokens[edges, row, :fields] = (_WEIGHTS[row] * reliability[:, None] * np.log(lift))[words[cues]]
    return scores
