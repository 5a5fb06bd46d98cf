"""Filling in the columns of a chunk, and stamping its guesses. What a person typed is never overwritten."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldcut.formats.arrow_cells import cell_texts, model_cells
from fieldcut.formats.arrow_stamps import row_stamps, with_value_stamps
from fieldcut.formats.arrow_text import TEXT, bools, replaced, text_array
from fieldcut.formats.header import cell_text
from fieldcut.formats.output import Layout, Result
from fieldcut.formats.stamps import ASKED, EDITED, GIVEN, partial_stamp
from fieldcut.jobs.filling import Filling
from fieldcut.jobs.job import Changes
from fieldcut.jobs.locate import Filled
from fieldcut.jobs.typed_cells import is_filled
from fieldcut.records import UNKNOWN, Record
from fieldcut.text.column import as_column

_Cells = dict[int, dict[int, Any]]  # By column, then by row


def filled_columns(result: Result, table: pa.Table, layout: Layout, filling: Filling, changes: Changes) -> list[Any]:
    """One chunk of the output, where `table` has the model's own columns.

    A filled column is an Arrow array, unless it holds a cell that a person typed, which may be of any type.
    """
    rows, blank = result.rows, pa.nulls(len(result.parsed), TEXT)
    old = [*rows.columns, *[blank] * (len(layout.header) - len(rows.columns))]
    columns = [blank if at in filling.derived else cells for at, cells in enumerate(old)]
    for name, at in layout.places.items():
        columns[at] = table[name].chunk(0)
    if layout.tick is None or layout.stamp is None:
        return columns
    for at in set(layout.fields.values()) - set(layout.places.values()):  # Fields that this model does not know.
        columns[at] = cell_texts(old[at])
    typed: _Cells = defaultdict(dict)
    if filling.stamp is not None:
        _compare(old, columns, layout, result.own, changes)
    for row in rows.among(filling.typed_values):
        for at, cell in filling.typed_values[rows.first + row].cells.items():
            typed[at][row] = cell
    stamps, ticks = _stamps(result, [columns[at] for at in layout.fields.values()]), _ticks(result, layout.tick)
    own_stamps: dict[int, str | None] = {}
    for row, example in result.own.items():
        filled = filling.typed.get(rows.first + row)
        guessed = _guessed(layout.fields, example, result.parsed[row], filled)
        guesses = {k: columns[at][row].as_py() for k, at in enumerate(layout.fields.values()) if k in guessed}
        for k, (label, at) in enumerate(layout.fields.items()):
            if k not in guessed and filled is not None and label in filled.cells:
                typed[at][row] = filled.cells[label]
        own_stamps[row] = partial_stamp(guesses) if guessed else None
        ticks[row] = None if guessed else ticks.get(row) or (EDITED if rows.first + row in filling.corrected else GIVEN)
    stamps = replaced(stamps, own_stamps)
    if layout.values:
        stamps = with_value_stamps(stamps, [columns[at] for at in layout.values], [typed[at] for at in layout.values])
    errors = {row: f"{stamps[row].as_py()} error: {reason}" for row, reason in result.refused.items()}
    columns[layout.stamp], columns[layout.tick], typed[layout.tick] = replaced(stamps, errors), blank, ticks
    return [_with_cells(cells, typed[at]) for at, cells in enumerate(columns)]


def _with_cells(column: Any, cells: Mapping[int, Any]) -> Any:
    """`column`, with other `cells` in some rows."""
    if not cells:
        return column
    if column.type == TEXT and set(map(type, cells.values())) <= {str, type(None)}:
        return replaced(column, cells)
    return [cells.get(row, cell) for row, cell in enumerate(model_cells(column))]


def _stamps(result: Result, fields: Sequence[pa.Array]) -> pa.Array:
    """The stamp of each row's `fields`. An empty row holds no guess, and has none."""
    stamps, blank = row_stamps(fields), row_stamps([text_array([""])] * len(fields))[0]
    is_empty = (as_column(result.parsed.texts).lengths == 0) & bools(pc.equal(stamps, blank))
    return replaced(stamps, dict.fromkeys(np.flatnonzero(is_empty).tolist()))


def _ticks(result: Result, column: int) -> dict[int, Any]:
    """By row, what a person has put in the `checked` column, or else the mark of a language model's answer."""
    rows = result.rows
    cells = rows.cells(column) if column < len(rows.columns) and is_filled(rows, [column]).any() else ()
    own = {row: cell for row, cell in enumerate(cells) if cell and cell != ASKED}
    return dict.fromkeys(result.asked or (), ASKED) | own


def _guessed(labels: Iterable[str], example: Record, completed: Record, typed: Filled | None) -> list[int]:
    """The indices of the fields that an example leaves open, and that the model has guessed."""
    if typed is not None:
        return [k for k, label in enumerate(labels) if cell_text(typed.cells.get(label)).strip() == UNKNOWN]
    marked, starts = {span.label for span in example.spans}, {span.start for span in example.spans}
    added = {span.label for span in completed.spans if span.start not in starts}
    unsure = {*example.unknown, *(label for label in labels if example.partial and label not in marked)}
    return [k for k, label in enumerate(labels) if label in unsure or label in added]


def _compare(old: Sequence[Any], columns: list[Any], layout: Layout, own: Collection[int], changes: Changes) -> None:
    """Count the guesses that changed. A new guess of "1998." keeps an old cell of 1998, as a spreadsheet saves it."""
    assert layout.stamp is not None
    is_guess = bools(pc.not_equal(cell_texts(old[layout.stamp]), ""))
    is_guess[list(own)] = False
    is_changed = np.zeros_like(is_guess)
    for at in layout.fields.values():
        before, after = cell_texts(old[at]).fill_null(""), columns[at].fill_null("")
        is_kept = is_guess & bools(pc.utf8_is_decimal(before)) & bools(pc.equal(pc.ascii_rtrim(after, "."), before))
        columns[at] = pc.if_else(is_kept, before, columns[at])
        is_changed |= bools(pc.not_equal(before, after)) & ~is_kept
    changes.guessed += int(is_guess.sum())
    changes.changed += int((is_guess & is_changed).sum())
