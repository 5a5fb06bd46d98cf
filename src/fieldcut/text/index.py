"""A hash table from features to rows of weights, for kernels. Row 0 stands for every feature that it lacks."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Hashes, Ints
from fieldcut.compiled import kernel, step
from fieldcut.text.attributes import mix

# Slots for each key, at least. Emptier tables end more searches at the first slot, and take more cache.
_ROOM = 4
_FIRST_GUESS = 1 << 16  # Distinct keys that there is room for at first. A table that fills is made again, larger.


class Index(NamedTuple):
    """Open addressing with linear probing. A zero key marks an empty slot, and there always is one."""

    keys: Hashes  # (slots,) a power of two
    rows: Ints  # (slots,)

    @staticmethod
    def of(keys: Hashes) -> tuple[Index, Ints]:
        """An index that numbers the distinct `keys` from 1 as they come, and each key's row. Zero is no feature."""
        index, (rows,) = Index.of_several(keys)
        return index, rows

    @staticmethod
    def of_several(*arrays: Hashes) -> tuple[Index, list[Ints]]:
        """The same for several arrays of keys, one after another."""
        found = [np.empty(keys.shape, np.int32) for keys in arrays]
        slots = 1 << (_ROOM * min(sum(keys.size for keys in arrays), _FIRST_GUESS)).bit_length()
        while True:
            index, count = Index(np.zeros(slots, np.int64), np.zeros(slots, np.int32)), 0
            for keys, rows in zip(arrays, found, strict=True):
                count = _enrol(np.ascontiguousarray(keys).reshape(-1), *index, rows.reshape(-1), count)
            if count * _ROOM <= slots:
                return index, found
            slots *= 4

    def listed(self) -> Hashes:
        """The keys of rows 1, 2, ..."""
        keys = np.zeros(self.rows.max() + 1, np.int64)
        keys[self.rows] = self.keys
        return keys[1:]


@step
def key_of(value: int, template: int) -> int:
    """The key of the feature that says `template` has `value`."""
    return mix(value, mix(template, 1)) | 1


@step
def slot_of(key: int, keys: Hashes) -> int:
    """Where `key` is, or the empty slot where it would be."""
    mask = len(keys) - 1
    slot = (key >> 32) & mask
    while min(np.uint64(keys[slot]), np.uint64(keys[slot] ^ key)) != 0:  # One branch, seldom taken, tests both.
        slot = (slot + 1) & mask
    return slot


@kernel
def _enrol(wanted: Hashes, keys: Hashes, rows: Ints, found: Ints, count: int) -> int:
    """Add keys to the `count` that there are, and return the new count. Stop if the table gets too full."""
    for i in range(len(wanted)):
        slot = slot_of(wanted[i], keys)
        if keys[slot] == 0 and wanted[i] != 0:
            count += 1
            if count * _ROOM > len(keys):
                break
            keys[slot], rows[slot] = wanted[i], count
        found[i] = rows[slot]
    return count
