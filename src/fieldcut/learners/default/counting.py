"""Counting how often each value of a view goes with each field, with every token's own count left out."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Floats, Hashes, Ints
from fieldcut.compiled import kernel
from fieldcut.compiled.lanes import LANES, load, maximum, store
from fieldcut.text.index import Index


class View(NamedTuple):
    """One way of looking at tokens, such as by word or by shape."""

    values: Ints  # (tokens,) numbered from 1
    shares: Floats  # (values + 1,) the share of all tokens that have each value

    @staticmethod
    def of(*columns: Hashes) -> View:
        """The view whose value is all of `columns` together."""
        keys = np.zeros(len(columns[0]), np.int64)
        for column in columns:
            keys = (keys ^ (keys >> 29) ^ column) * -0x61C8864680B583EB
        values = Index.of(keys | 1)[1]
        return View(values, (np.bincount(values, minlength=1) / max(1, len(values))).astype(np.float32))

    def others(self, mass: Floats) -> Floats:
        """For each token, the sum of `mass` (tokens, width) over the other tokens that share its value."""
        found = np.empty_like(mass)
        _others(self.values, mass, np.zeros((len(self.shares), mass.shape[1]), np.float32), found)
        return found


@kernel
def _others(values: Ints, mass: Floats, sums: Floats, found: Floats) -> None:
    for t in range(len(values)):
        for k in range(0, mass.shape[1], LANES):
            store(sums, (values[t], k), load(sums, (values[t], k)) + load(mass, (t, k)))
    for t in range(len(values)):
        for k in range(0, mass.shape[1], LANES):
            store(found, (t, k), maximum(load(sums, (values[t], k)) - load(mass, (t, k)), 0.0))
