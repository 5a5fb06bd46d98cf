"""Names for the array types that kernels take."""

import math

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Characters = NDArray[np.uint32]
Doubles = NDArray[np.float64]
Floats = NDArray[np.float32]
Halves = NDArray[np.int16]  # The bits of float16 numbers, which Numba has no type for
Hashes = NDArray[np.int64]
Ints = NDArray[np.int32]
Offsets = NDArray[np.int64]
Shorts = NDArray[np.int16]
Written = NDArray[np.bytes_]  # ASCII strings of one width

_LINE_BYTES = 64


def offsets_of(lengths: NDArray[np.integer]) -> Offsets:
    """Where each of some pieces starts once they are laid end to end, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def aligned_zeros(*shape: int) -> Floats:
    """Zeros that start a cache line, so that a vector of them is never split between two."""
    size = math.prod(shape)
    room = np.zeros(size + _LINE_BYTES // 4, np.float32)
    skip = -room.ctypes.data % _LINE_BYTES // room.itemsize
    return room[skip : skip + size].reshape(shape)


def owners(offsets: Offsets) -> Offsets:
    """For each item of pieces laid end to end, the piece that it belongs to."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
