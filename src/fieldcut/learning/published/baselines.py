"""Grenager, Klein and Manning's two baselines, each written as an HMM so that one cutter serves all three."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from fieldcut.arrays import Bools
from fieldcut.lattice.markov import Tables
from fieldcut.learning.data import TrainingData
from fieldcut.learning.options import check_number, refuse_seeds
from fieldcut.learning.published.corpus import Corpus, token_list
from fieldcut.learning.published.em import PASSES, SMOOTHING, TOLERANCE, fit_by_em, normalised, random_emissions
from fieldcut.learning.published.hmm import BOUNDARY_TOKENS, TRANSITION_SMOOTHING
from fieldcut.learning.published.parts import Distribution
from fieldcut.models.markov import MarkovCutter


def learn_majority(data: TrainingData) -> MarkovCutter:
    """Every token gets the examples' commonest field, whose share of their tokens is the confidence.

    As an HMM: a record starts in a field by that share and never leaves it, and words tell nothing.
    """
    refuse_seeds(data, "majority")
    examples = Corpus.of(data).examples
    allowed = examples.allowed[examples.cases]
    fields = allowed.shape[1]
    shares = normalised(allowed[allowed.sum(1) == 1].sum(0) + TRANSITION_SMOOTHING)
    tables = Tables(shares, np.eye(fields), np.ones((1, fields)))
    return MarkovCutter(np.empty(0, np.int64), tables, np.arange(fields, dtype=np.int32), len(data.labels))


def learn_cluster(
    data: TrainingData,
    *,
    boundary_tokens: Collection[str] = BOUNDARY_TOKENS,
    smoothing: float = SMOOTHING,
    passes: int = PASSES,
    tolerance: float = TOLERANCE,
) -> MarkovCutter:
    """Cut after each boundary token, then cluster the pieces with a naive Bayes mixture."""
    refuse_seeds(data, "cluster")
    check_number("smoothing", smoothing)
    listed = token_list("boundary_tokens", boundary_tokens)
    corpus = Corpus.of(data, listed)
    shares = Distribution(np.full(corpus.fields, 1 / corpus.fields), TRANSITION_SMOOTHING)
    mixture = Mixture(shares, Distribution(random_emissions(corpus, data.seed), smoothing), corpus.among(listed))
    return fit_by_em(mixture, corpus, data, passes, tolerance)


@dataclass(frozen=True)
class Mixture:
    """P(piece) = Σₖ πₖ · Π P(word | k).

    As an HMM: cluster k emits boundary tokens from a final state and all other words from an ordinary one.
    The cluster is kept after an ordinary state, and drawn afresh from π after a final one.
    """

    shares: Distribution  # (fields,) π
    words: Distribution  # (symbols, fields)
    cuts: Bools  # (symbols,) which are boundary tokens
    counts_transitions: bool = True

    def tables(self) -> Tables:
        shares, words, cuts = self.shares.values, self.words.values, self.cuts[:, None]
        follows = np.vstack([np.eye(len(shares)), np.tile(shares, (len(shares), 1))])
        return Tables(np.tile(shares, 2), np.tile(follows, 2), np.hstack([words * ~cuts, words * cuts]))

    def maximised(self, counts: Tables) -> Mixture:
        fields = len(self.shares.values)
        pieces = counts.start + counts.transitions[fields:].sum(0)
        shares = self.shares.maximised(pieces[:fields] + pieces[fields:])
        words = self.words.maximised(counts.emissions[:, :fields] + counts.emissions[:, fields:])
        return replace(self, shares=shares, words=words)
