"""Changing some cells of a workbook, and leaving the rest of it as it was.

A library that loads and saves a whole workbook drops what it does not model: charts, pictures, the stored results of
formulas. So the new cells are written into the sheet's XML as it streams past, and the other parts are copied.
"""

import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from fieldcut.errors import FieldcutError
from fieldcut.formats.excel.ranges import Extent, widened_filter, widened_filter_name, widened_tables
from fieldcut.formats.excel.styles import Styles, with_columns
from fieldcut.formats.excel.workbook import Sheet, Workbook, cell_xml, column_number, date_format, row_number
from fieldcut.formats.header import cell_text

_BLOCK = 1 << 16
_DIMENSION = re.compile(rb'(<(?:\w+:)?dimension ref=")[^"]*')
_STYLE = re.compile(rb"""(<[\w:]+)([^>]*?)(?:\ss=["']\d+["']|(?=/?>))""")
_CALCULATION = re.compile(rb'(<(?:\w+:)?calcPr)([^>]*?)(?: fullCalcOnLoad="\w+"|(?=/?>))')


class Edit(NamedTuple):
    """What changes in a row. Rows and columns count from 1."""

    row: int
    values: dict[int, Any]  # By column
    shaded: Mapping[int, bool]  # For each column that fieldcut fills


@dataclass(slots=True)
class _Cell:
    column: int
    start: int
    style: str | None
    has_formula: bool = False


@dataclass
class _Row:
    """Where a row's element, and each element in it, starts in the XML. Each runs up to the next."""

    number: int
    tag: str
    attributes: dict[str, str]
    start: int
    cells: list[_Cell] = field(default_factory=list)
    cells_end: int = 0
    end: int = 0


def patched(
    book: Workbook, sheet: Sheet, extent: Extent, columns: Collection[int], edits: Iterator[Edit], name: str
) -> Iterator[tuple[str, Iterable[bytes]]]:
    """Each part of `book`, in blocks, with `edits` made to the `columns` of `sheet`. The first edit is the header's."""
    changed, titles = widened_tables(book, sheet, extent, name)
    workbook = widened_filter_name(book.archive.read(book.part), sheet, extent)
    changed[book.part] = _CALCULATION.sub(rb'\1\2 fullCalcOnLoad="1"', workbook, 1)  # Formulas may use the new cells.
    hidden = _hidden_by_merging(sheet.merged, {*columns, *titles}, extent.last_row)
    styles = None
    with suppress(ValueError):  # A workbook with no styles to add to is filled in unshaded.
        styles = Styles(book.archive.read(book.styles)) if book.styles else None

    def checked() -> Iterator[Edit]:
        for row, values, shaded in edits:
            values = values | titles if row == extent.header_row else values
            for column in values if hidden else ():
                if (row, column) in hidden:
                    raise _cannot_fill(name, row, column, "is merged with another", "Unmerge it")
            if book.is_1904 or styles is None:  # There a date is written as text.
                values = {at: cell_text(value) if date_format(value) else value for at, value in values.items()}
            yield Edit(row, values, shaded)

    # The styles go last, since the sheet adds to them as it is written.
    for part in sorted(dict.fromkeys(book.archive.namelist()), key=lambda part: part == book.styles):
        with book.archive.open(part) as file:
            blocks = iter(partial(file.read, _BLOCK), b"")
            if part == sheet.part:
                yield part, _edited(blocks, extent, checked(), styles, name)
            elif part == book.styles and styles is not None:
                yield part, [styles.xml()]
            else:
                yield part, [changed[part]] if part in changed else blocks


def _hidden_by_merging(merged: Sequence[str], columns: Collection[int], last_row: int) -> set[tuple[int, int]]:
    return {
        (row, column)
        for area in map(CellRange, merged)
        for column in columns
        if area.min_col <= column <= area.max_col
        for row in range(area.min_row + (column == area.min_col), min(area.max_row, last_row) + 1)
    }


def _edited(
    blocks: Iterable[bytes], extent: Extent, edits: Iterator[Edit], styles: Styles | None, name: str
) -> Iterator[bytes]:
    size = f"A1:{get_column_letter(extent.last_column)}{extent.last_row}".encode()
    scanner, edit = _Scanner(), next(edits, None)
    xml, offset = bytearray(), 0  # What is not yet written, and where in the part it starts
    for block in blocks:
        if b"\0" in block:
            raise FieldcutError(
                f"{name}: its sheet is not stored as UTF-8. Open it in a spreadsheet, and save it again."
            )
        xml += block
        for row in scanner.feed(block):
            if not offset:
                head = _DIMENSION.sub(rb"\1" + size, bytes(xml[: row.start]), 1)
                yield with_columns(head, extent.widths, extent.hidden)
                del xml[: row.start]
            element, offset = bytes(xml[: row.end - row.start]), row.end
            del xml[: len(element)]
            while edit and edit.row < row.number and not edit.values:  # The sheet has no element for an empty row.
                edit = next(edits, None)
            if edit and edit.row == row.number:
                element, edit = _edited_row(element, row, edit, styles, name), next(edits, None)
            yield element
    assert edit is None, "Only a row that has text gains cells."
    yield widened_filter(bytes(xml), extent)


def _edited_row(xml: bytes, row: _Row, edit: Edit, styles: Styles | None, name: str) -> bytes:
    ends = [*(cell.start for cell in row.cells[1:]), row.cells_end]
    cells = {
        cell.column: xml[cell.start - row.start : end - row.start] for cell, end in zip(row.cells, ends, strict=False)
    }
    old, prefix = {cell.column: cell for cell in row.cells}, row.tag.removesuffix("row")
    is_changed = bool(edit.values)
    for column in {*edit.values, *edit.shaded}:
        cell, value = old.get(column), edit.values.get(column)
        style = was = cell.style if cell else None
        if styles is not None and column in edit.shaded:
            style = styles.restyled(was, edit.shaded[column], date_format(value) is not None)
        if column in edit.values:
            if cell and cell.has_formula:
                raise _cannot_fill(name, row.number, column, "holds a formula", "Clear it")
            cells[column] = cell_xml(value, row.number, column, style, prefix).encode()
        elif cell and style != was:
            cells[column], is_changed = _STYLE.sub(rb'\1\2 s="%d"' % int(style or 0), cells[column], 1), True
    if not is_changed:
        return xml
    # "spans" is a hint of which columns the row has, and may no longer hold.
    attributes = "".join(f" {key}={quoteattr(value)}" for key, value in row.attributes.items() if key != "spans")
    return b"".join(
        [f"<{row.tag}{attributes}>".encode(), *map(cells.__getitem__, sorted(cells)), f"</{row.tag}>".encode()]
    )


def _cannot_fill(name: str, row: int, column: int, cause: str, remedy: str) -> FieldcutError:
    place = f"{name}, cell {get_column_letter(column)}{row}"
    return FieldcutError(f"{place}: it {cause}, so it cannot be filled in. {remedy}, or write a .csv file.")


class _Scanner:
    """Finds where the rows and cells of a sheet lie in its XML."""

    def __init__(self) -> None:
        self._path: list[str] = [""]
        self._row = _Row(0, "", {}, 0)
        self._complete: list[_Row] = []
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end

    def feed(self, block: bytes) -> list[_Row]:
        """The rows that `block` completes."""
        self._complete = []
        self._parser.Parse(block, len(block) < _BLOCK)
        return self._complete

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        parent, kind, at = self._path[-1], tag.rpartition(":")[2], self._parser.CurrentByteIndex
        self._path.append(kind)
        cells = self._row.cells
        if parent == "sheetData":
            self._end_row()
            self._row = _Row(row_number(attributes.get("r"), self._row.number), tag, attributes, at)
        elif parent == "row":
            column = column_number(attributes.get("r"), cells[-1].column if cells else 0)
            cells.append(_Cell(column if kind == "c" else sys.maxsize, at, attributes.get("s")))
        elif parent == "c" and kind == "f":
            cells[-1].has_formula = True

    def _end(self, _: str) -> None:
        kind = self._path.pop()
        if kind == "row" and self._path[-1] == "sheetData":
            self._row.cells_end = self._parser.CurrentByteIndex
        elif kind == "sheetData":
            self._end_row()

    def _end_row(self) -> None:
        if self._row.number:
            self._row.end = self._parser.CurrentByteIndex
            self._complete.append(self._row)
