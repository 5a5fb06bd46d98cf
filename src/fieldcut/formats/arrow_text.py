"""Columns of text in Arrow, from which writers build their output with no loop over its rows."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldcut.arrays import Bools, Bytes, Offsets

TEXT = pa.large_string()


def text_array(texts: Iterable[str | None]) -> pa.Array:
    """`texts` in Arrow. A lone surrogate, which UTF-8 cannot hold, becomes a \\u escape."""
    texts = list(texts)
    try:
        return pa.array(texts, TEXT)
    except UnicodeError:
        return pa.array([text and text.encode("utf-8", "backslashreplace") for text in texts], TEXT)


def joined(*parts: pa.Array | pa.Scalar | str, separator: str = "") -> pa.Array:
    """For each row, its `parts` end to end. A string is the same in every row, and a null is empty."""
    arguments = (pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, separator))
    return pc.binary_join_element_wise(*arguments, null_handling="replace")


def replaced(texts: pa.Array, new: Mapping[int, str | None]) -> pa.Array:
    """`texts`, with `new` ones in some rows."""
    if not new:
        return texts
    rows = np.arange(len(texts))
    rows[list(new)] = np.arange(len(texts), len(texts) + len(new))
    return pa.concat_arrays([texts, text_array(new.values())]).take(rows)


def strings(texts: pa.Array) -> list[Any]:
    """`texts` as Python's strings and None. In older versions of Arrow, `to_pylist` is many times slower."""
    return list(texts.to_numpy(zero_copy_only=False).tolist())


def bools(mask: pa.Array) -> Bools:
    """`mask` in NumPy, where a null is false."""
    return np.asarray(mask.fill_null(False).to_numpy(zero_copy_only=False))


def utf8(texts: pa.Array) -> tuple[Bytes, Offsets]:
    """The bytes of all `texts`, read-only, and the offset of each text in them. A null has no bytes."""
    if not len(texts):
        return np.frombuffer(b"", np.uint8), np.zeros(1, np.int64)
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset)
    if texts.null_count and (np.diff(starts).astype(np.bool_) & bools(texts.is_null())).any():  # Arrow allows that.
        return utf8(texts.fill_null(""))
    return np.frombuffer(memoryview(data or b"").toreadonly(), np.uint8)[starts[0] : starts[-1]], starts - starts[0]


def containing(texts: pa.Array, wanted: bytes) -> Offsets:
    """The rows that have any of the `wanted` bytes. This is several times as fast as a regular expression."""
    data, offsets = utf8(texts)
    marks = data.tobytes().translate(bytes(byte in wanted for byte in range(256)))
    return np.unique(np.searchsorted(offsets, np.flatnonzero(np.frombuffer(marks, np.bool_)), "right") - 1)
