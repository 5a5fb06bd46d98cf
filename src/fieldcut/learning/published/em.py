"""Expectation-maximisation for any model that can be written as the tables of an HMM."""

import warnings
from typing import Protocol, Self

import numpy as np

from fieldcut import limits
from fieldcut.arrays import Doubles, Ints
from fieldcut.errors import FieldcutWarning, check_count
from fieldcut.lattice.markov import Chain, Tables, expect, widened
from fieldcut.learning.data import TrainingData
from fieldcut.learning.options import check_number
from fieldcut.learning.published.corpus import Corpus, Masked
from fieldcut.models.markov import Fit, MarkovCutter

PASSES = 500
# EM has converged once a pass moves the log-likelihood of a token by less than this. Less costs passes for little.
TOLERANCE = 1e-4
# A near-uniform start creeps before it climbs, so the changes must stay small, and not grow, for this many passes.
PATIENCE = 5
# The spread of the random start. More makes the result hang on luck; less takes longer to leave the start.
NOISE = 0.1
# Added to the count of each word in each field. More blurs the fields; less lets a rare word confirm itself.
SMOOTHING = 0.2

_ROUNDING = 1e-7  # Changes this small are float32 noise.


class Estimate(Protocol):
    """The parameters of a model at one pass."""

    @property
    def counts_transitions(self) -> bool:
        """Whether `maximised` reads the counts of transitions, which take time to gather."""

    def tables(self) -> Tables:
        """The HMM that these parameters describe. State s belongs to the field s mod K."""

    def maximised(self, counts: Tables) -> Self:
        """The parameters that best explain `counts`."""


def fit_by_em(estimate: Estimate, corpus: Corpus, data: TrainingData, passes: int, tolerance: float) -> MarkovCutter:
    """Improve `estimate` until it converges. The examples set the start, and their counts join every M-step."""
    check_count("passes", passes, 1, limits.PASSES)
    check_number("tolerance", tolerance, 0, 1)
    tables = estimate.tables()
    owners = np.arange(len(tables.start), dtype=np.int32) % corpus.fields
    if data.examples:
        estimate = estimate.maximised(_expect_examples(Chain.of(tables), corpus.examples, owners)[1])
    history: list[float] = []
    while True:
        data.progress("EM", len(history) / passes)
        tables = estimate.tables()
        log_likelihood, counts = _expect_all(Chain.of(tables), corpus, owners, estimate.counts_transitions)
        history.append(log_likelihood / corpus.tokens)
        if converged(history, tolerance) or len(history) == passes:
            break
        estimate = estimate.maximised(counts)
    fit = Fit(tuple(history), converged(history, tolerance))
    if not fit.converged:
        warnings.warn(f"{fit} Allow it more with --passes (passes=).", FieldcutWarning, stacklevel=2)
    return MarkovCutter(corpus.vocabulary, tables, owners, len(data.labels), fit)


def converged(history: list[float], tolerance: float) -> bool:
    """Whether the last few passes each changed the likelihood by little, and by no more at the end than at first."""
    changes = np.abs(np.diff(history[-PATIENCE - 1 :]))
    return len(changes) == PATIENCE and bool(changes.max() < tolerance and changes[-1] <= changes[0] + _ROUNDING)


def random_emissions(corpus: Corpus, seed: int) -> Doubles:
    """A start for P(word | field): (symbols, fields), nearly uniform."""
    return normalised(1 + NOISE * np.random.default_rng(seed).random((len(corpus.vocabulary) + 1, corpus.fields)))


def normalised(counts: Doubles, axis: int = 0) -> Doubles:
    """`counts`, scaled to sum to 1 along `axis`."""
    shares: Doubles = counts / counts.sum(axis, keepdims=True)
    return shares


def _expect_all(chain: Chain, corpus: Corpus, owners: Ints, transitions: bool) -> tuple[float, Tables]:
    log_likelihood, counts = expect(chain, corpus.symbols, corpus.offsets, transitions)
    if not len(corpus.examples.cases):
        return log_likelihood, counts
    labelled, more = _expect_examples(chain, corpus.examples, owners)
    return log_likelihood + labelled, Tables(*map(np.add, counts, more))


def _expect_examples(chain: Chain, examples: Masked, owners: Ints) -> tuple[float, Tables]:
    """Each case is a symbol of its own, which only the states of its allowed fields emit."""
    emissions = chain.emissions[examples.symbols] * widened(examples.allowed[:, owners])
    log_likelihood, counts = expect(chain._replace(emissions=emissions), examples.cases, examples.offsets)
    by_word = [np.bincount(examples.symbols, posteriors, len(chain.emissions)) for posteriors in counts.emissions.T]
    return log_likelihood, counts._replace(emissions=np.stack(by_word, axis=1))
