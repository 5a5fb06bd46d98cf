"""Changing some cells of a workbook, and leaving the rest of it as it was.

A library that loads and saves a whole workbook drops what it does not model: charts, pictures, the stored results of
formulas. So the new cells are written into the sheet's XML as it streams past, and the other parts are copied.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from fieldcut.arrays import Bools, Offsets
from fieldcut.errors import FieldcutError
from fieldcut.formats.arrow_text import text_array, utf8
from fieldcut.formats.excel.cells import ROW_DEPTH, SHEET_COLUMNS, Places, places
from fieldcut.formats.excel.contents import Contents
from fieldcut.formats.excel.elements import BLOCK_BYTES
from fieldcut.formats.excel.ranges import Extent, widened_filter, widened_filter_name, widened_tables
from fieldcut.formats.excel.styles import Styles, with_columns
from fieldcut.formats.excel.workbook import Sheet, Workbook

_DIMENSION = re.compile(rb'(<(?:\w+:)?dimension ref=")[^"]*')
_CALCULATION = re.compile(rb'(<(?:\w+:)?calcPr)([^>]*?)(?: fullCalcOnLoad="\w+"|(?=/?>))')


class Edit(NamedTuple):
    """What becomes of some cells of one column. Rows and columns count from 1."""

    column: int
    rows: Offsets  # In order
    contents: Contents
    is_changed: Bools
    is_shaded: Bools

    def part(self, rows: Offsets) -> "Edit":
        """The edit of some of these rows."""
        return Edit(self.column, self.rows[rows], self.contents.take(rows), self.is_changed[rows], self.is_shaded[rows])


class _Replacements(NamedTuple):
    """Stretches of XML, each with what replaces it."""

    starts: Offsets
    ends: Offsets
    texts: pa.Array


def patched(
    book: Workbook, sheet: Sheet, extent: Extent, edits: Iterator[list[Edit]], name: str
) -> Iterator[tuple[str, Iterable[bytes]]]:
    """Each part of `book`, in blocks, with `edits` made to `sheet`.

    The edits come a run of rows at a time, in order of column. The first run is the header.
    """
    changed, titles = widened_tables(book, sheet, extent, name)
    workbook = widened_filter_name(book.archive.read(book.part), sheet, extent)
    changed[book.part] = _CALCULATION.sub(rb'\1\2 fullCalcOnLoad="1"', workbook, 1)  # Formulas may use the new cells.
    header = {edit.column: edit for edit in next(edits)} | {
        at: Edit(at, np.array([extent.header_row]), Contents.of([title]), np.array([True]), np.array([False]))
        for at, title in titles.items()
    }
    hidden = _hidden_by_merging(sheet.merged, header.keys(), extent.last_row)
    styles = None
    with suppress(ValueError):  # A workbook with no styles to add to is filled in unshaded.
        styles = Styles(book.archive.read(book.styles)) if book.styles else None

    def checked(edit: Edit) -> Edit:
        if (merged := edit.rows[edit.is_changed & hidden[edit.column][edit.rows]]).size:
            raise _cannot_fill(name, merged[0], edit.column, "is merged with another", "Unmerge it")
        holds_dates = not book.is_1904 and styles is not None
        return edit if holds_dates else edit._replace(contents=edit.contents.without_dates())

    body = (run for run in edits if run[0].rows.size)
    runs = (list(map(checked, run)) for run in chain([[header[at] for at in sorted(header)]], body))
    # The styles go last, since the sheet adds to them as it is written.
    for part in sorted(dict.fromkeys(book.archive.namelist()), key=lambda part: part == book.styles):
        with book.archive.open(part) as file:
            if part == sheet.part:
                yield part, _edited(file, extent, runs, styles, name)
            elif part == book.styles and styles is not None:
                yield part, [styles.xml()]
            else:
                yield part, [changed[part]] if part in changed else iter(partial(file.read, BLOCK_BYTES), b"")


def _hidden_by_merging(merged: Sequence[str], columns: Collection[int], last_row: int) -> dict[int, Bools]:
    """For each of `columns`, whether each row's cell is under a merged one."""
    hidden = {column: np.zeros(last_row + 1, np.bool_) for column in columns}
    for area in map(CellRange, merged):
        for column in columns:
            if area.min_col <= column <= area.max_col:
                hidden[column][area.min_row + (column == area.min_col) : area.max_row + 1] = True
    return hidden


def _edited(
    file: IO[bytes], extent: Extent, runs: Iterator[list[Edit]], styles: Styles | None, name: str
) -> Iterator[bytes]:
    run = next(runs, None)
    for index, cells in enumerate(places(file, is_checked=True)):
        block, rows = cells.block, cells.block.named("row", ROW_DEPTH)
        if not rows.size:
            yield widened_filter(block.xml, extent)
            continue
        start = 0 if index else int(block.elements["start"][rows[0]])
        if start:
            size = f"A1:{get_column_letter(extent.last_column)}{extent.last_row}".encode()
            yield with_columns(_DIMENSION.sub(rb"\1" + size, block.xml[:start], 1), extent.widths, extent.hidden)
        editor = _Editor(cells, styles, name)
        editor.widen_rows(extent.last_column)
        while run and (count := np.searchsorted(run[0].rows, cells.rows.max(initial=0), "right")):
            now, later = np.split(np.arange(len(run[0].rows)), [count])
            for edit in run:
                editor.make(edit.part(now) if later.size else edit)
            run = [edit.part(later) for edit in run] if later.size else next(runs, None)
        yield editor.xml(start)
    assert run is None, "Every row of the table comes before the sheet's last cell."


class _Editor:
    """Gathers the changes to one block of a sheet."""

    def __init__(self, cells: Places, styles: Styles | None, name: str) -> None:
        self._block, self._styles, self._name = cells.block, styles, name
        keys = _keys(cells.rows, cells.columns)
        order = np.argsort(keys, kind="stable")
        self._keys, self._rows, self._has_formula = keys[order], cells.rows[order], cells.has("f")[order]
        self._cells = self._block.elements.take(cells.elements[order])
        self._old_styles = self._block.attribute("s", cells.elements[order])
        self._last_column = int(cells.columns.max(initial=0))
        self._row_elements = self._block.named("row", ROW_DEPTH)
        row = self._block.elements[self._row_elements[0]]
        self._prefix = self._block.xml[row["start"] + 1 : row["name_end"]].decode().removesuffix("row")
        self._replacements: list[_Replacements] = []

    def widen_rows(self, last_column: int) -> None:
        """Correct each row's hint of which columns it has."""
        spans = self._block.attribute("spans", self._row_elements)
        spans, hint = spans[spans["start"] > 0], f"1:{max(last_column, self._last_column)}"
        self._replacements.append(_Replacements(spans["start"], spans["end"], text_array([hint] * len(spans))))

    def make(self, edit: Edit) -> None:
        """Write the cells of `edit` that have changed, and shade or unshade the others."""
        keys = _keys(edit.rows, edit.column)
        # The cell itself, or else the nearest one in its row
        at = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        at = (at - (self._rows[at] != edit.rows)).clip(min=0)
        exists, is_changed = self._keys[at] == keys, edit.is_changed
        assert (self._rows[at] == edit.rows)[is_changed].all(), "Only a row that has text gains cells."
        if (formulas := edit.rows[is_changed & exists & self._has_formula[at]]).size:
            raise _cannot_fill(self._name, formulas[0], edit.column, "holds a formula", "Clear it")
        old = np.where(exists, self._old_styles["number"][at], 0)
        styles = self._restyled(old, edit)
        is_restyled = exists & ~is_changed & (styles != old)
        self._set_styles(at[is_restyled], styles[is_restyled])
        starts = np.where(self._keys[at] < keys, self._cells["end"][at], self._cells["start"][at])
        ends = np.where(exists, self._cells["end"][at], starts)
        changed = np.flatnonzero(is_changed)
        texts = edit.contents.take(changed).xml(edit.rows[changed], edit.column, styles[changed], self._prefix)
        self._replacements.append(_Replacements(starts[changed], ends[changed], texts))

    def xml(self, start: int) -> bytes:
        """The block from `start` on, with its changes. New cells in one place stay in the order given."""
        starts, ends, texts = zip(*self._replacements, strict=True)
        stretches = np.column_stack([np.concatenate(starts), np.concatenate(ends)])
        order = np.argsort(stretches[:, 0], kind="stable")
        old = self._block.pieces(np.concatenate([[start], stretches[order].ravel(), [len(self._block.xml)]]))
        pieces = np.arange(len(old))  # Every second one is a stretch that is replaced.
        pieces[1::2] = len(old) + order
        return utf8(pa.concat_arrays([old, *texts]).take(pieces))[0].tobytes()

    def _restyled(self, old: Offsets, edit: Edit) -> Offsets:
        if (styles := self._styles) is None:
            return old
        is_date = edit.contents.is_date & edit.is_changed
        distinct, which = np.unique(4 * old + 2 * edit.is_shaded + is_date, return_inverse=True)
        return np.array([styles.restyled(key // 4, bool(key & 2), bool(key & 1)) for key in distinct.tolist()])[which]

    def _set_styles(self, cells: Offsets, styles: Offsets) -> None:
        old, name_ends = self._old_styles[cells], self._cells["name_end"][cells]
        had = old["start"] > 0
        texts = text_array(str(new) if has else f' s="{new}"' for new, has in zip(styles.tolist(), had, strict=True))
        self._replacements.append(
            _Replacements(np.where(had, old["start"], name_ends), np.where(had, old["end"], name_ends), texts)
        )


def _keys(rows: Offsets, columns: Offsets | int) -> Offsets:
    """A number for each cell, which puts cells in the order of a sheet."""
    return rows * (SHEET_COLUMNS + 1) + columns


def _cannot_fill(name: str, row: int, column: int, cause: str, remedy: str) -> FieldcutError:
    place = f"{name}, cell {get_column_letter(column)}{row}"
    return FieldcutError(f"{place}: it {cause}, so it cannot be filled in. {remedy}, or write a .csv file.")
