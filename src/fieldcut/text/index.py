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
        """An index that numbers the distinct `keys`, none of them zero, from 1 as they come; and each key's row."""
        flat, rows = np.ascontiguousarray(keys).reshape(-1), np.empty(keys.size, np.int32)
        slots = 1 << (_ROOM * min(keys.size, _FIRST_GUESS)).bit_length()
        while True:
            index = Index(np.zeros(slots, np.int64), np.zeros(slots, np.int32))
            if _enrol(flat, *index, rows):
                return index, rows.reshape(keys.shape)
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
def _enrol(wanted: Hashes, keys: Hashes, rows: Ints, found: Ints) -> bool:
    count = 0
    for i in range(len(wanted)):
        slot = slot_of(wanted[i], keys)
        if keys[slot] == 0:
            count += 1
            if count * _ROOM > len(keys):
                return False
            keys[slot], rows[slot] = wanted[i], count
        found[i] = rows[slot]
    return True
