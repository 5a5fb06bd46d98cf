"""A fixed table from features' keys to rows of weights. It is small, and a search seldom branches."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fieldcut.arrays import Hashes
from fieldcut.compiled import step

_ROOM = 3  # Slots for each key. Emptier tables end more searches without a branch, and take more cache.
_HALF = np.uint64(32)  # Of a key's bits. The high ones are the well-mixed ones.


class KeyTable(NamedTuple):
    """Linear probing, with the keys in rising order. Row 0 stands for every key that is not here.

    A slot holds a key whose lowest bits are replaced by its row. An empty slot holds the largest key, and row 0.
    """

    slots: NDArray[np.uint64]
    homes: np.uint64  # A search starts in one of the first so many slots.
    row_mask: np.uint64

    @staticmethod
    def of(keys: Hashes) -> KeyTable:
        """The table that numbers `keys` from 1."""
        ranks, homes = np.arange(len(keys)), np.uint64(_ROOM * len(keys))
        row_mask = np.uint64((1 << len(keys).bit_length()) - 1)
        entries = np.sort(keys.view(np.uint64) & ~row_mask | (ranks + 1).view(np.uint64))
        places = np.maximum.accumulate(home_of.py_func(entries, homes) - ranks) + ranks  # type: ignore[attr-defined]
        slots = np.full(places.max(initial=homes) + 2, ~row_mask)
        slots[places] = entries
        return KeyTable(slots, homes, row_mask)


@step
def home_of(key: int, homes: np.uint64) -> np.int64:
    """The slot at which the search for `key` starts."""
    return np.int64((np.uint64(key) >> _HALF) * homes >> _HALF)


@step
def row_from(home: np.int64, key: int, table: KeyTable) -> np.int64:
    """The row of `key`, whose search starts at `home`."""
    slots, wanted = table.slots, np.uint64(key) & ~table.row_mask
    at = home + (slots[home] < wanted) + (slots[home + 1] < wanted)
    while slots[at] < wanted:  # This is seldom needed.
        at += 1
    row = slots[at] ^ wanted
    return np.int64(row * (row <= table.row_mask))


@step
def row_of(key: int, table: KeyTable) -> np.int64:
    """The row of `key`."""
    return row_from(home_of(key, table.homes), key, table)
