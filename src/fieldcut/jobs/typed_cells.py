"""Finding the few rows of a chunk that a person may have typed in, without a loop over all of them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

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


class TypedValues(NamedTuple):
    """A row's text, and each amount or currency that a person has changed in it, by column."""

    text: str
    cells: Mapping[int, Any]


def rows_with_typed_values(rows: Rows, stamp: int, values: Sequence[int]) -> dict[int, TypedValues]:
    """The rows in which a person has changed one of the columns `values`, by their index in the source."""
    if not values:
        return {}
    texts = [cell_texts(rows.columns[at]) for at in values]
    expected = with_value_stamps(pa.nulls(len(rows.texts), TEXT), texts, [{}] * len(texts))
    stamped = pc.replace_substring_regex(cell_texts(rows.columns[stamp]), r"^g\w+ ", "").fill_null("")
    unsure = np.flatnonzero(bools(pc.not_equal(expected, stamped)))
    some, typed = rows.take(unsure), {}
    for row, text, own, *cells in zip(unsure.tolist(), some.texts[:], *map(some.cells, (stamp, *values)), strict=True):
        if changed := typed_values(cell_text(own), list(map(cell_text, cells))):
            typed[rows.first + row] = TypedValues(text or "", {values[k]: cells[k] for k in changed})
    return typed
