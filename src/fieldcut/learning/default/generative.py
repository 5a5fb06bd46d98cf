"""The generative model: what each field emits and where it is cut, estimated from posteriors (the M-step of EM).

Its feature templates overlap, so each counts for only a share of its log-probability. The shares were tuned together.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Floats, Ints
from fieldcut.lattice.scores import ENTER, EXIT, INSIDE, Scores
from fieldcut.learning.default.corpus import Corpus
from fieldcut.learning.default.counts import MOST_RATE, add_cuts, add_emissions, tally
from fieldcut.learning.default.templates import SIDES, classes_by


class Term(NamedTuple):
    """One template's part in the model."""

    row: int  # Which tokens of a field it is about: all (INSIDE), the first (ENTER) or the last (EXIT).
    template: str
    weight: float  # Zero makes it only the back-off of the next term.
    pseudo_count: float = 6.0  # Smoothing is this many tokens, plus
    pseudo_share: float = 0.01  # this share of the field's own.


def both_sides(name: str, weight: float, pseudo_count: float = 6.0, pseudo_share: float = 0.01) -> list[Term]:
    """A term about what is before a field's tokens, and its mirror image."""
    return [Term(INSIDE, f"{name} {side}", weight, pseudo_count, pseudo_share) for side in SIDES]


def word(weight: float, pseudo_share: float) -> list[Term]:
    """The token's word, backing off to its stem and then to its shape."""
    chain = (("shape", 0.0, 3.0, 0.0), ("stem", 0.0, 20.0, pseudo_share), ("word", weight, 20.0, pseudo_share))
    return [Term(INSIDE, *link) for link in chain]


# A field's first and last words, and the words that cue it.
EDGES = (
    Term(ENTER, "word", 0.48, 5.0, 0.6),
    Term(EXIT, "word", 0.27, 5.0, 0.6),
    Term(ENTER, "neighbour before", 0.22, 5.0, 0.6),
    Term(EXIT, "neighbour after", 0.22, 5.0, 0.6),
)
CUTS = tuple(
    Term(row, f"{name} {side}", weight)
    for row, side in ((ENTER, "before"), (EXIT, "after"))
    for name, weight in (("two shapes", 0.33), ("three shapes", 0.17), ("separator", 0.09), ("widest space", 0.13))
)
_ORDER = 2.05  # The weight of the order of fields, which competes with many terms for each token.
_TILT = 0.55  # How far a field's own length bends the rate of cuts that all fields share.
_RIDGE = 0.1  # Added to the Gaussian's covariance, as a share of the mean variance.


@dataclass(frozen=True)
class _Table:
    """Terms as the arrays that kernels read."""

    classes: Ints  # (tokens, terms)
    rarities: Floats  # (classes,) 1 / P(class)
    rows: Ints  # (terms,)
    numbers: Floats  # (3, terms): weights, pseudo-counts and pseudo-shares

    @staticmethod
    def of(corpus: Corpus, terms: Sequence[Term]) -> _Table:
        classes, used = np.empty((len(corpus.rows), len(terms)), np.int32), 0
        for column, term in zip(classes.T, terms, strict=True):
            column[:] = classes_by(corpus, term.template) + used
            used = column.max(initial=used)
        rarities = len(classes) / np.maximum(np.bincount(classes.ravel(), minlength=1), 1)
        numbers = np.array([term[2:] for term in terms], np.float32).reshape(-1, 3).T.copy()
        return _Table(classes, rarities.astype(np.float32), np.array([term.row for term in terms], np.int32), numbers)

    def counts(self, posteriors: Floats, rows: Ints) -> Floats:
        counts = np.zeros((len(self.rarities), posteriors.shape[2]), np.float32)
        tally(self.classes, rows, posteriors, counts)
        return counts


@dataclass(frozen=True)
class Generative:
    """A choice of terms, bound to the tokens of one corpus."""

    emissions: _Table
    cuts: _Table
    vectors: Floats  # Of the first tokens or all, emitted by a Gaussian for each field, all with one covariance
    vector_weight: float

    @staticmethod
    def of(
        corpus: Corpus, emissions: Sequence[Term], cuts: Sequence[Term], vectors: Floats, weight: float
    ) -> Generative:
        return Generative(_Table.of(corpus, emissions), _Table.of(corpus, cuts), np.ascontiguousarray(vectors), weight)

    def estimate(self, posteriors: Floats, transitions: Floats) -> Scores:
        """Scores for every token, from its posteriors (tokens, 3, width) and the expected `transitions` in all."""
        fields, scores, totals = len(transitions) - 1, np.zeros_like(posteriors), summed(posteriors)
        self._add_emissions(posteriors, totals, scores)
        self._add_cuts(posteriors, totals, fields, scores)
        if self.vectors.shape[1]:
            read = len(self.vectors)
            scores[:read, INSIDE] += self.vector_weight * _gaussian(self.vectors, posteriors[:read, INSIDE])
        return Scores(scores, (_ORDER * _log_order(transitions, fields)).astype(np.float32))

    def _add_emissions(self, posteriors: Floats, totals: Floats, scores: Floats) -> None:
        table = self.emissions
        weights, pseudo_counts, pseudo_shares = table.numbers
        smoothing = pseudo_counts[:, None] + pseudo_shares[:, None] * totals[table.rows]
        counts = table.counts(posteriors, table.rows)
        add_emissions(table.classes, table.rows, posteriors, counts, table.rarities, smoothing, totals, weights, scores)

    def _add_cuts(self, posteriors: Floats, totals: Floats, fields: int, scores: Floats) -> None:
        table, inside = self.cuts, totals[INSIDE]
        rates = np.minimum((totals[ENTER] + 0.5) / (inside + 2), MOST_RATE)
        rate = min(float((totals[ENTER].sum() + 0.5) / (inside[:fields].sum() + 2)), MOST_RATE)
        tilts = (rates / (1 - rates) * (1 - rate) / rate) ** _TILT
        cuts, chances = table.counts(posteriors, table.rows), table.counts(posteriors, np.full_like(table.rows, INSIDE))
        add_cuts(table.classes, table.rows, posteriors, cuts, chances, fields, rate, tilts, table.numbers[0], scores)


def _log_order(transitions: Floats, fields: int) -> Floats:
    """log P(next field | field), from expected counts and one more that is spread as fields usually are."""
    usual = (transitions.sum(axis=0) + 1) / (transitions.sum() + fields + 1)
    return np.asarray(np.log((transitions + usual) / (transitions.sum(axis=1, keepdims=True) + 1)))


def summed(posteriors: Floats) -> Floats:
    """Posteriors (tokens, 3, width), summed over tokens."""
    return np.tensordot(np.ones(len(posteriors), np.float32), posteriors, 1)


def _gaussian(vectors: Floats, inside: Floats) -> Floats:
    """Each vector's log-density in each field, less what all fields share."""
    mass = inside.sum(axis=0)
    means = inside.T @ vectors / (mass[:, None] + 2)
    spread = ((vectors * inside.sum(axis=1)[:, None]).T @ vectors - (means * mass[:, None]).T @ means) / mass.sum()
    spread += np.eye(len(spread), dtype=np.float32) * (_RIDGE * np.trace(spread) / len(spread) + 1e-6)
    slopes = np.linalg.solve(spread, means.T)
    return np.asarray(vectors @ slopes - (means.T * slopes).sum(axis=0) / 2, np.float32)
