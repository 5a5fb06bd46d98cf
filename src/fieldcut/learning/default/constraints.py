"""Penalties on what no example shows, such as digits in a field of names or a cut inside "147th".

They are finite, so that strong evidence overrules them, and those about a field grow with its number of examples.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Bools, Floats, owners
from fieldcut.lattice.linear import Weights
from fieldcut.lattice.scores import ENTER, EXIT, INSIDE, Scores
from fieldcut.learning.default.corpus import Corpus
from fieldcut.text.attributes import BEFORE_CAPITAL, BOUNDARIES, BOUNDARY, FREE, IN_FRACTION, KIND, SHAPE
from fieldcut.text.characters import DIGIT, KIND_BITS, PUNCTUATION
from fieldcut.text.features import CONSTRAINT, DIGITS, LETTERS, SIGNS

_PENALTY = 8.0  # The most that breaking one constraint costs, in nats.
_HALF_TRUSTED = 4  # With this many examples of a field, its penalties are half as large.
_GAP_WEIGHT = 0.15  # Of the log-probability that a new word is in no field. More drags other text into fields.
_COUNT_PENALTY, _COUNT_ROUNDS = 4.0, 2  # For a second or a missing span of a field that each example has once.


class Constraints(NamedTuple):
    """What the examples of one corpus imply."""

    weights: Weights  # For the first rows of the corpus's features, which are the values of CONSTRAINT.
    repeats: Floats  # (fields,) the most that a second span in a row costs
    omissions: Floats  # (fields,) the most that a row without the field costs

    @staticmethod
    def of(corpus: Corpus) -> Constraints:
        fields, mask = corpus.fields, corpus.mask
        records = owners(corpus.offsets[: corpus.examples + 1])
        starts, marked = np.nonzero(mask[:, ENTER, :fields] > 0)
        counts = np.zeros((corpus.examples, fields), np.int32)
        np.add.at(counts, (records[starts], marked), 1)
        trust = counts.sum(axis=0) / (counts.sum(axis=0) + _HALF_TRUSTED)

        scores = Scores.zeros(1 + BOUNDARIES * BOUNDARIES * 3, fields)
        table, cuts = scores.tokens[1:].reshape(BOUNDARIES, BOUNDARIES, 3, 3, -1), _cut_penalties(corpus)
        table[..., ENTER, :fields] -= cuts[:, None, None, None]
        table[..., EXIT, :fields] -= cuts[:, None, None]
        sorts, in_field = (corpus.rows[: len(mask), CONSTRAINT] - 1) % 3, corpus.in_fields()
        for sort in (DIGITS, LETTERS):
            has_sort = (mask[in_field & (sorts == sort), INSIDE, :fields] == 0).any(axis=0)
            table[:, :, sort, INSIDE, :fields] -= _PENALTY * trust * ~has_sort
            table[:, :, sort, INSIDE, fields] += _GAP_WEIGHT * np.log(_new_words_in_gaps(corpus, sorts != SIGNS))
        doubled = marked[1:][(marked[1:] == marked[:-1]) & (np.diff(records[starts]) == 0)]
        np.fill_diagonal(scores.transitions[:fields], -_PENALTY * trust * ~np.isin(np.arange(fields), doubled))

        whole = counts[corpus.complete]
        bound = _COUNT_PENALTY * trust * (len(whole) > 0)
        weights = Weights(scores.tokens, scores.tokens[:0], scores.transitions)
        return Constraints(weights, bound * (counts <= 1).all(axis=0), bound * (whole >= 1).all(axis=0))

    def scores(self, corpus: Corpus) -> Scores:
        """The penalties at every token."""
        return Scores(self.weights.rows[corpus.rows[:, CONSTRAINT]], self.weights.transitions)

    def add_to(self, weights: Weights) -> Weights:
        """Put the penalties into `weights`, so that they hold in parsing too."""
        weights.rows[: len(self.weights.rows)] += self.weights.rows
        weights.transitions[:] += self.weights.transitions
        return weights

    def hold_counts(self, corpus: Corpus, scores: Scores) -> Scores:
        """Move each row of `scores` towards one span of each field that the examples have once.

        This is Lagrangian relaxation: a row's cost of entering a field follows its expected number of extra spans.
        """
        costs, lengths = np.zeros((corpus.records, corpus.fields), np.float32), np.diff(corpus.offsets)
        for _ in range(_COUNT_ROUNDS):
            extra = corpus.posterior(scores).transitions[:, :, : corpus.fields].sum(axis=1) - 1
            wanted = costs + _COUNT_PENALTY / _COUNT_ROUNDS * np.minimum(extra, 1)
            step = np.clip(wanted, -self.omissions, self.repeats) - costs
            scores.tokens[:, ENTER, : corpus.fields] -= step.repeat(lengths, axis=0)
            costs += step
        return scores


def _cut_penalties(corpus: Corpus) -> Floats:
    """For each kind of boundary. Those often cut, as in "400g", cost less until examples leave them whole."""
    boundaries, kinds, shapes = corpus.tokens.attributes[: len(corpus.mask), [BOUNDARY, KIND, SHAPE]].T
    enters, exits = (corpus.mask[:, row].max(axis=1) > 0 for row in (ENTER, EXIT))
    is_cut = enters | np.roll(exits, 1)
    cuts = np.bincount(boundaries[is_cut], minlength=BOUNDARIES)
    # Examples that cut a date or a score such as 8/26 would also cut 3/4.
    is_slash = (kinds == PUNCTUATION) & (shapes >> KIND_BITS == ord("/"))
    cuts[IN_FRACTION] += (is_cut & is_slash & (np.roll(kinds, 1) == DIGIT) & (np.roll(kinds, -1) == DIGIT)).sum()
    seen = np.bincount(boundaries, minlength=BOUNDARIES)
    trust = np.where(np.arange(BOUNDARIES) < BEFORE_CAPITAL, 1, (seen + 1) / (seen + 3))
    trust[FREE] = 0
    return np.asarray(_PENALTY * trust * (cuts == 0), np.float32)


def _new_words_in_gaps(corpus: Corpus, is_word: Bools) -> float:
    """The chance that a new word is in no field, from the words that the examples have once (Good and Turing)."""
    _, words, uses = np.unique(corpus.tokens.words[: len(corpus.mask)], return_inverse=True, return_counts=True)
    once = is_word & (uses[words] == 1)
    return float(((once & ~corpus.in_fields()).sum() + 1) / (once.sum() + 1))
