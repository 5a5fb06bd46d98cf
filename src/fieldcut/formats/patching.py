"""Changing some cells of a workbook, and leaving every other byte of it as it was.

A library that loads and saves a whole workbook drops what it does not model: charts, pictures, the stored results of
formulas. So the new cells are written into the sheet's XML, and the other parts are copied.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import IO, NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.utils import get_column_letter
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.worksheet.cell_range import CellRange

from fieldcut.errors import FieldcutError

Value = str | int | float | Decimal | None
Edits = Mapping[int, Mapping[int, Value]]  # By row and then column, both counted from 1

_BLOCK = 1 << 16
_DIMENSION = re.compile(rb'(<(?:\w+:)?dimension ref=")[^"]*')
_CALCULATION = re.compile(rb'(<(?:\w+:)?calcPr)([^>]*?)(?: fullCalcOnLoad="\w+"|(?=/?>))')


class _Cell(NamedTuple):
    column: int
    start: int
    style: str | None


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


def patch(book: ZipFile, sheet: str, edits: Edits, size: tuple[int, int], file: IO[bytes], name: str) -> None:
    """Copy `book` to `file`, with `edits` made in the part `sheet`, which then has `size` rows and columns."""
    extent = f"A1:{get_column_letter(size[1])}{size[0]}".encode()
    with ZipFile(file, "w", ZIP_DEFLATED) as copy:
        for part in dict.fromkeys(book.namelist()):
            data = book.read(part)
            if part == sheet:
                data = _DIMENSION.sub(rb"\1" + extent, b"".join(_edited(data, edits, name)), 1)
            elif part == "xl/workbook.xml":  # Formulas may depend on the new cells.
                data = _CALCULATION.sub(rb'\1\2 fullCalcOnLoad="1"', data, 1)
            copy.writestr(part, data)


def _edited(xml: bytes, edits: Edits, name: str) -> Iterator[bytes]:
    if b"sheetData" not in xml:
        raise FieldcutError(f"{name}: its sheet is not stored as UTF-8. Open it in a spreadsheet, and save it again.")
    done, missing = 0, set(edits)
    for row in _Scanner(edits, name).rows(xml):
        missing.discard(row.number)
        if row.number in edits:
            yield xml[done : row.start]
            yield _edited_row(xml, row, edits[row.number])
            done = row.end
    assert not missing, "Only a row that has text gains cells."
    yield xml[done:]


def _edited_row(xml: bytes, row: _Row, values: Mapping[int, Value]) -> bytes:
    ends = [*(cell.start for cell in row.cells[1:]), row.cells_end]
    cells = {cell.column: xml[cell.start : end] for cell, end in zip(row.cells, ends, strict=False)}
    styles, prefix = {cell.column: cell.style for cell in row.cells}, row.tag.removesuffix("row")
    for column, value in values.items():
        cells[column] = _cell(prefix, f"{get_column_letter(column)}{row.number}", styles.get(column), value).encode()
    # "spans" is a hint of which columns the row has, and may no longer hold.
    attributes = "".join(f" {key}={quoteattr(value)}" for key, value in row.attributes.items() if key != "spans")
    return b"".join(
        [f"<{row.tag}{attributes}>".encode(), *map(cells.__getitem__, sorted(cells)), f"</{row.tag}>".encode()]
    )


def _cell(prefix: str, place: str, style: str | None, value: Value) -> str:
    """Text is an inline string, which is never run as a formula."""
    start = f'<{prefix}c r="{place}"' + (f" s={quoteattr(style)}" if style else "")
    if value is None:
        return f"{start}/>"
    if isinstance(value, str):
        text = f'<{prefix}t xml:space="preserve">{escape(value)}</{prefix}t>'
        return f'{start} t="inlineStr"><{prefix}is>{text}</{prefix}is></{prefix}c>'
    return f"{start}><{prefix}v>{value}</{prefix}v></{prefix}c>"


class _Scanner:
    """Finds the rows of a sheet, and refuses an edit that would replace a formula or lie hidden in a merged range."""

    def __init__(self, edits: Edits, name: str) -> None:
        self._edits, self._name, self._last = edits, name, max(edits, default=0)
        self._path: list[str] = [""]
        self._rows: list[_Row] = []
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end

    def rows(self, xml: bytes) -> Iterator[_Row]:
        for at in range(0, len(xml), _BLOCK):
            self._parser.Parse(xml[at : at + _BLOCK], at + _BLOCK >= len(xml))
            yield from self._rows[:-1]
            del self._rows[:-1]
        yield from self._rows

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        parent, kind, at = self._path[-1], tag.rpartition(":")[2], self._parser.CurrentByteIndex
        self._path.append(kind)
        row = self._rows[-1] if self._rows else _Row(0, "", {}, 0)
        if parent == "sheetData":  # A row or a cell that gives no place follows the one before.
            row.end = at
            self._rows.append(_Row(int(float(attributes.get("r", row.number + 1))), tag, attributes, at))
        elif parent == "row":
            column = row.cells[-1].column + 1 if row.cells else 1
            column = coordinate_to_tuple(attributes["r"])[1] if "r" in attributes else column
            row.cells.append(_Cell(column if kind == "c" else sys.maxsize, at, attributes.get("s")))
        elif (parent, kind) == ("c", "f") and row.cells[-1].column in self._edits.get(row.number, ()):
            self._refuse(row.number, row.cells[-1].column, "holds a formula", "Clear it")
        elif kind == "mergeCell":
            self._check_merged(CellRange(attributes["ref"]))

    def _end(self, _: str) -> None:
        kind = self._path.pop()
        if kind == "row" and self._path[-1] == "sheetData":
            self._rows[-1].cells_end = self._parser.CurrentByteIndex
        elif kind == "sheetData" and self._rows:
            self._rows[-1].end = self._parser.CurrentByteIndex

    def _check_merged(self, merged: CellRange) -> None:
        for row in range(merged.min_row, min(merged.max_row, self._last) + 1):
            for column in self._edits.get(row, ()):
                if merged.min_col <= column <= merged.max_col and (row, column) != (merged.min_row, merged.min_col):
                    self._refuse(row, column, "is merged with another", "Unmerge it")

    def _refuse(self, row: int, column: int, cause: str, remedy: str) -> None:
        place = f"{self._name}, cell {get_column_letter(column)}{row}"
        raise FieldcutError(f"{place}: it {cause}, so it cannot be filled in. {remedy}, or write a .csv file.")
