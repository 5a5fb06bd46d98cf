"""Finding the few rows of a chunk that a person may have typed in, without a loop over all of them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldcut.arrays import Bools
from fieldcut.formats.arrow_cells import cell_texts
from fieldcut.formats.arrow_stamps import row_stamps, with_value_stamps
from fieldcut.formats.arrow_text import TEXT, bools
from fieldcut.formats.header import cell_text
from fieldcut.formats.source import Rows
from fieldcut.formats.stamps import typed_values


def is_filled(rows: Rows, columns: Sequence[int]) -> Bools:
    """For each row, whether it has anything in any of these `columns`."""
    filled = np.zeros(len(rows.texts), np.bool_)
    for at in columns:
        filled |= bools(pc.not_equal(cell_texts(rows.columns[at]), ""))
    return filled


def is_as_stamped(rows: Rows, stamp: int, fields: Sequence[int]) -> Bools:
    """For each row, whether its stamp is that of all its `fields`, exactly as they are spelled now."""
    stamps = pc.replace_substring_regex(cell_texts(rows.columns[stamp]), r" v\..*", "")
    return bools(pc.equal(stamps, row_stamps([cell_texts(rows.columns[at]) for at in fields])))


def typed_value_cells(rows: Rows, stamp: int, values: Sequence[int]) -> dict[int, dict[int, Any]]:
    """Each amount or currency that a person has changed in the columns `values`, by column and then by row."""
    if not values:
        return {}
    texts = [cell_texts(rows.columns[at]) for at in values]
    expected = with_value_stamps(pa.nulls(len(rows.texts), TEXT), texts, [{}] * len(texts))
    stamped = pc.replace_substring_regex(cell_texts(rows.columns[stamp]), r"^g\w+ ", "").fill_null("")
    unsure = np.flatnonzero(bools(pc.not_equal(expected, stamped)))
    typed: dict[int, dict[int, Any]] = defaultdict(dict)
    for row, own, *cells in zip(unsure.tolist(), *map(rows.take(unsure).cells, (stamp, *values)), strict=True):
        for k in typed_values(cell_text(own), list(map(cell_text, cells))):
            typed[values[k]][row] = cells[k]
    return typed
