"""The leading ' that stops a spreadsheet from running a cell as a formula."""

import re

import numpy as np
import pyarrow as pa

from fieldcut.formats.arrow_text import replaced, strings, utf8

# The start of a cell that a spreadsheet would run as a formula.
# A signed number, or a telephone number in spaced digits, is not run.
_FORMULA = re.compile(r"[\t\r]|\s*(?:[=@]|[+-](?![\d., ]*(?:[eE][+-]?\d+|%)?\Z))")
_FORMULA_STARTS = b"=@+- \t\r\n"


def guarded(cells: pa.Array) -> pa.Array:
    """`cells`, with a guard on any that needs one."""
    starting = _starting_with(_FORMULA_STARTS, cells)
    return replaced(cells, {row: f"'{cell}" for row, cell in starting.items() if _FORMULA.match(cell)})


def unguarded(cells: pa.Array) -> pa.Array:
    """The cells that `guarded` was given."""
    starting = _starting_with(b"'", cells)
    return replaced(cells, {row: cell[1:] for row, cell in starting.items() if _FORMULA.match(cell, 1)})


def _starting_with(characters: bytes, cells: pa.Array) -> dict[int, str]:
    """The cells that start with one of these ASCII `characters`, by row."""
    data, offsets = utf8(cells)
    is_wanted = np.zeros(256, np.bool_)
    is_wanted[list(characters)] = True
    filled = np.flatnonzero(offsets[1:] > offsets[:-1])
    rows = filled[is_wanted[data[offsets[filled]]]]
    return dict(zip(rows.tolist(), strings(cells.take(rows)), strict=True)) if len(rows) else {}
