"""The parts of Grenager, Klein and Manning's HMM, and the model that they compose.

Each part holds its own parameters. One with a `prior` re-estimates them from counts; one without is fixed.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from fieldcut.arrays import Doubles
from fieldcut.lattice.markov import Tables
from fieldcut.learning.published.em import normalised


def diagonal(fields: int, stay: float) -> Doubles:
    """P(k′ | k) = stay·[k′ = k] + (1 − stay) / K"""
    return stay * np.eye(fields) + (1 - stay) / fields


@dataclass(frozen=True)
class Distribution:
    """Probabilities that sum to 1 along the first axis."""

    values: Doubles
    prior: Doubles | float | None = None  # Dirichlet counts.

    def maximised(self, counts: Doubles) -> Distribution:
        return self if self.prior is None else Distribution(normalised(counts + self.prior), self.prior)


@dataclass(frozen=True)
class CommonWords:
    """Every field emits from one shared distribution too: P(w | k) = α·P_common(w) + (1 − α)·P_k(w)."""

    words: Distribution  # (symbols,)
    share: float  # α

    def mixed(self, own: Doubles) -> Doubles:
        return self.share * self.words.values[:, None] + (1 - self.share) * own

    def maximised(self, counts: Doubles, own: Doubles) -> tuple[CommonWords, Doubles]:
        """This part, refitted to its share of `counts`, and the share that is left for the fields' own words."""
        left = counts * ((1 - self.share) * own / self.mixed(own))
        return replace(self, words=self.words.maximised(np.maximum(counts - left, 0).sum(1))), left


@dataclass(frozen=True)
class Boundaries:
    """Each field gets a final state, which emits from one shared distribution and is where fields mostly end.

    The next field is drawn from the model's transitions after a final state, and from `diagonal(K, λ)` after any
    other. A field that goes on takes its final state with probability μ; a new field starts in its ordinary state.
    """

    words: Distribution  # (symbols,)
    inner_stay: float  # λ
    share: float  # μ

    def added(self, plain: Tables) -> Tables:
        """`plain`, with the final states after its own."""
        fields = len(plain.start)
        follows = np.vstack([diagonal(fields, self.inner_stay), plain.transitions])
        to_final = self.share * follows * np.tile(np.eye(fields), (2, 1))
        final = np.broadcast_to(self.words.values[:, None], plain.emissions.shape)
        start = np.append(plain.start, np.zeros(fields))
        return Tables(start, np.hstack([follows - to_final, to_final]), np.hstack([plain.emissions, final]))

    def maximised(self, counts: Tables) -> tuple[Boundaries, Tables]:
        """This part, refitted to the final states' counts, and the counts that bear on the plain model."""
        fields = len(counts.start) // 2
        after_final = counts.transitions[fields:, :fields] + counts.transitions[fields:, fields:]
        plain = Tables(counts.start[:fields], after_final, counts.emissions[:, :fields])
        return replace(self, words=self.words.maximised(counts.emissions[:, fields:].sum(1))), plain


@dataclass(frozen=True)
class Hmm:
    """One state for each field, with whichever of the two refinements are present."""

    start: Distribution  # (fields,)
    follows: Distribution  # (fields, fields) P(row | column)
    words: Distribution  # (symbols, fields)
    common: CommonWords | None = None
    boundaries: Boundaries | None = None

    @property
    def counts_transitions(self) -> bool:
        return self.follows.prior is not None

    def tables(self) -> Tables:
        emissions = self.common.mixed(self.words.values) if self.common else self.words.values
        plain = Tables(self.start.values, self.follows.values.T, emissions)
        return self.boundaries.added(plain) if self.boundaries else plain

    def maximised(self, counts: Tables) -> Hmm:
        boundaries, counts = self.boundaries.maximised(counts) if self.boundaries else (None, counts)
        emitted = counts.emissions
        common, emitted = self.common.maximised(emitted, self.words.values) if self.common else (None, emitted)
        start, follows = self.start.maximised(counts.start), self.follows.maximised(counts.transitions.T)
        return Hmm(start, follows, self.words.maximised(emitted), common, boundaries)
