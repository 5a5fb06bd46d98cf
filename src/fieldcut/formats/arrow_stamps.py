"""The stamps of many rows at once, from their columns."""

from collections.abc import Mapping, Sequence
from typing import Any
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldcut.formats.arrow_cells import spelled
from fieldcut.formats.arrow_text import TEXT, joined, replaced
from fieldcut.formats.stamps import BETWEEN_CELLS, value_mark


def row_stamps(columns: Sequence[pa.Array]) -> pa.Array:
    """The `stamp_of` each row of some columns of text."""
    rows = joined(*columns, separator=BETWEEN_CELLS).cast(pa.large_binary()).to_numpy(zero_copy_only=False)
    digits = np.fromiter(map(crc32, rows), ">u4", len(rows)).tobytes().hex().encode()
    return joined("g", pa.array(np.frombuffer(digits, "S8")).cast(TEXT))


def with_value_stamps(stamps: pa.Array, columns: Sequence[Any], typed: Sequence[Mapping[int, Any]]) -> pa.Array:
    """`stamps`, each followed by that of its row's values, as in `v.1a2b..x`: a checksum each, and none for a blank.

    A cell that a person typed has x. `typed` has the rows of those, for each column.
    """
    marks = [
        replaced(spelled(cells, value_mark), dict.fromkeys(rows, "x"))
        for cells, rows in zip(columns, typed, strict=True)
    ]
    values = joined("v", *marks, separator=".")
    both = pc.if_else(stamps.is_null(), values, joined(stamps, values, separator=" "))
    return pc.if_else(pc.equal(values, "v" + "." * len(columns)), stamps, both)
