"""Cue words: those, such as "from" or "vol.", that the examples put just outside a field, and the fields' own names.

A CRF with few examples spreads its weight over many features, and the order of fields then outvotes a plain cue.
"""

import numpy as np

from fieldcut.arrays import owners
from fieldcut.lattice.scores import ENTER, EXIT, INSIDE, Scores
from fieldcut.learning.default.corpus import Corpus
from fieldcut.learning.default.templates import classes_by
from fieldcut.text.attributes import NEW_LINE, STEM
from fieldcut.text.batch import Batch
from fieldcut.text.characters import DIGIT, PUNCTUATION, SYMBOL
from fieldcut.text.tokens import tokenise

_WEIGHTS = {ENTER: 2.2, EXIT: 0.7}  # Of a cue before a field, and of one after it.
_PRIOR = 1.0  # A cue is taken to have been beside this many more fields, drawn at random.
_NAME_BONUS = 8.0  # For a number near the name of a field, until the examples show such numbers elsewhere.
_NAME_REACH = 2  # How many words from the number the name may be.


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


def name_scores(corpus: Corpus) -> Scores:
    """A bonus for a number that is near a word of a field's name on the same line, as in "$900 security deposit"."""
    scores, words = Scores.zeros(len(corpus.rows), corpus.fields), np.flatnonzero(corpus.tokens.kinds < SYMBOL)
    stems, is_number = corpus.tokens.attributes[words, STEM], corpus.tokens.kinds[words] == DIGIT
    lines, known = np.cumsum(corpus.tokens.spacing >= NEW_LINE)[words], np.flatnonzero(corpus.known())
    names = tokenise(Batch.of(corpus.labels))
    for field, name in enumerate(np.split(names.attributes[:, STEM], names.offsets[1:-1])):
        is_name = np.isin(stems, name)
        for side in (-1, 1):
            in_reach = is_number.copy()
            for distance in range(side, side * (_NAME_REACH + 1), side):
                in_reach &= (np.roll(lines, distance) == lines) & ~np.roll(is_number, distance)
                near = words[in_reach & np.roll(is_name, distance)]
                is_right = corpus.mask[np.intersect1d(near, known), INSIDE, field] == 0
                scores.tokens[near, INSIDE, field] += _NAME_BONUS * ((is_right.sum() + 1) / (len(is_right) + 1)) ** 2
    return scores
