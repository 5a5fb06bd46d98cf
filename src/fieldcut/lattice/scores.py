"""How scores lie in arrays for the field lattice.

With K fields and a width of K + 1 padded to whole lanes:

    scores       (tokens, 3, width)   [t, INSIDE, k]  token t is in field k; column K is the gap, in no field
                                      [t, ENTER, k]   a field k starts at t
                                      [t, EXIT, k]    a field k ends at t
    transitions  (K + 1, width)       [j, k]          field k is the next after field j; row K starts, column K ends

A gap remembers the field before it, and two fields with one label can touch. A path scores the sum of what it uses.
Posteriors and expected counts have the same shapes as the scores that they belong to.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Bools, Floats, Ints, aligned_zeros
from fieldcut.compiled.lanes import padded

INSIDE, ENTER, EXIT = range(3)
GAP = -1  # The field of a token that is in none.
IMPOSSIBLE = -1e4  # Rules a choice out. It is finite, so that sums of scores stay numbers.


@dataclass(frozen=True)
class Scores:
    """A model's scores for some tokens. Adding two multiplies their probabilities."""

    tokens: Floats
    transitions: Floats

    @staticmethod
    def zeros(tokens: int, fields: int) -> Scores:
        """Scores under which every path is equally likely."""
        width = padded(fields + 1)
        return Scores(aligned_zeros(tokens, 3, width), aligned_zeros(fields + 1, width))

    @property
    def fields(self) -> int:
        return len(self.transitions) - 1

    def __add__(self, other: Scores) -> Scores:
        return Scores(self.tokens + other.tokens, self.transitions + other.transitions)

    def __rmul__(self, weight: float) -> Scores:
        return Scores(np.float32(weight) * self.tokens, np.float32(weight) * self.transitions)


class Path(NamedTuple):
    """One labelling of some tokens."""

    fields: Ints  # (tokens,) a field, or GAP
    enters: Bools  # (tokens,) whether a field starts here


class Posterior(NamedTuple):
    """How often each score is expected to be used."""

    tokens: Floats  # (tokens, 3, width)
    transitions: Floats  # (records, K + 1, width)
