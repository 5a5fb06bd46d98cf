"""Excel workbooks. A workbook that is read and written keeps all but the cells that are filled in."""

from __future__ import annotations

import datetime
import math
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import IO, Any

import openpyxl
from openpyxl.cell import WriteOnlyCell

from fieldcut import limits
from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.formats.header import HEAD_ROWS, cell_text, find_column, find_header, note_title, text_column
from fieldcut.formats.opening import Input
from fieldcut.formats.source import Reading, Rows, Source, chunked
from fieldcut.formats.patching import patch

# Excel's own limits.
SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS, EXACT_DIGITS = 1_048_576, 16_384, 32_767, 15

# XML cannot hold these characters, so a workbook spells each as _xHHHH_.
_UNSPELLED = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_SPELLED = re.compile("_x(00[01][0-9A-F]|D[89A-F][0-9A-F]{2}|FFF[EF])_")


@dataclass(frozen=True)
class Origin:
    """The workbook and sheet that a table came from."""

    file: Input
    part: str  # The sheet's path in the archive


def read_excel(file: Input, reading: Reading) -> Source:
    """The table on the sheet that is asked for, or else on the fullest sheet that has the text column."""
    file.keep()
    with _damage_named(file.name):
        parts = zipfile.ZipFile(file.rewound()).infolist()
        if (size := sum(part.file_size for part in parts)) > limits.WORKBOOK_BYTES:
            raise FieldcutError(
                f"{file.name}: unpacks to {size:,} bytes and the limit is {limits.WORKBOOK_BYTES:,}. "
                "Save the sheet as CSV, which has no limit."
            )
        book = openpyxl.load_workbook(file.rewound(), read_only=True, data_only=True)
        sheet = _choose_sheet(file.name, book, reading)
        rows = list(_values(file.name, sheet, SHEET_ROWS))
    while rows and not rows[-1]:
        rows.pop()
    at, header, column = _layout(file.name, rows[:HEAD_ROWS], reading.column)
    header += [""] * (max(map(len, rows[at:])) - len(header))
    _check_cells(file.name, len(rows) * len(header))
    note_title(file.name, rows[:at])

    def chunks() -> Iterator[Rows]:
        for first, chunk in chunked(rows[at + 1 :], lambda row: sum(len(cell) for cell in row if type(cell) is str)):
            columns = list(zip(*(row + [None] * (len(header) - len(row)) for row in chunk), strict=True))
            texts = [None if cell is None else cell_text(cell) for cell in columns[column]]
            yield Rows(first, texts, columns, done=(first + len(chunk)) / len(rows))

    origin = Origin(file, sheet._worksheet_path)
    return Source(file.name, "excel", chunks, header=tuple(header), column=column, above=rows[:at], detail=origin)


def write_excel(file: IO[bytes], header: Sequence[str], chunks: Iterable[Sequence[Sequence[Any]]]) -> None:
    """Write a new workbook of one sheet."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("fields")
    sheet.freeze_panes = "A2"
    try:
        for number, row in enumerate(_table_rows(header, chunks), 1):
            if number > SHEET_ROWS:
                raise FieldcutError(f"A sheet holds at most {SHEET_ROWS:,} rows. Write .csv or .parquet instead.")
            sheet.append([None if cell is None else _new_cell(sheet, _stored(cell, number)) for cell in row])
    finally:
        sheet.close()
    book.save(file)


def update_excel(
    file: IO[bytes],
    source: Source,
    header: Sequence[str],
    chunks: Iterable[Sequence[Sequence[Any]]],
    filled: Collection[int],
) -> None:
    """Write a copy of the workbook of `source`, changing only those cells of the `filled` columns that differ."""
    origin: Origin = source.detail
    before = _table_rows(source.header, (rows.columns for rows in source.chunks()))
    edits, number = {}, 0
    for number, (old, new) in enumerate(zip(before, _table_rows(header, chunks), strict=True), len(source.above) + 1):
        changed = [at for at in filled if cell_text(new[at]) != cell_text(old[at] if at < len(old) else None)]
        if changed:
            edits[number] = {at + 1: _stored(new[at], number) for at in changed}
    size = number, max(map(len, [header, *source.above]))
    if size[1] > SHEET_COLUMNS:
        raise FieldcutError(f"{source.name}: its sheet has no room for more columns. Write .csv or .parquet instead.")
    with _damage_named(source.name, OSError):
        patch(zipfile.ZipFile(origin.file.rewound()), origin.part, edits, size, file, source.name)


def _table_rows(header: Sequence[str], chunks: Iterable[Sequence[Sequence[Any]]]) -> Iterator[Sequence[Any]]:
    yield header
    for columns in chunks:
        yield from zip(*columns, strict=True)


def _stored(value: Any, row: int) -> Any:
    """`value` as a workbook holds it. Anything that Excel would round or refuse becomes text."""
    if value is None or value == "" or _is_native(value):
        return None if value == "" else value
    text = _UNSPELLED.sub(lambda found: f"_x{ord(found[0]):04X}_", cell_text(value))
    if len(text) > CELL_CHARACTERS:
        raise FieldcutError(
            f"Row {row} has a cell of {len(text):,} characters, and Excel holds at most {CELL_CHARACTERS:,}. "
            "Write .csv, .jsonl or .parquet instead."
        )
    return text


def _new_cell(sheet: Any, value: Any) -> Any:
    cell: Any = WriteOnlyCell(sheet, value)
    if isinstance(value, str):
        cell.data_type = "s"
        if value.startswith(("=", "+", "-", "@")):
            cell.quotePrefix = True  # It stays text when someone edits it, too.
    return cell


def _is_native(value: Any) -> bool:
    if isinstance(value, int | Decimal):
        return len(Decimal(value).normalize().as_tuple().digits) <= EXACT_DIGITS
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return getattr(value, "tzinfo", None) is None
    return isinstance(value, float) and math.isfinite(value)


def _choose_sheet(name: str, book: Any, reading: Reading) -> Any:
    titles = [sheet.title for sheet in book.worksheets]
    if reading.sheet is not None:
        try:
            return book.worksheets[find_column(name, titles, reading.sheet)]
        except FieldcutError:
            raise FieldcutError(f"{name}: no sheet is called {reading.sheet!r}. The sheets are {titles}.") from None
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"] or book.worksheets
    heads = [(sheet, list(_values(name, sheet, HEAD_ROWS))) for sheet in shown]
    heads.sort(key=lambda pair: -sum(map(len, pair[1])))
    usable = [sheet for sheet, head in heads if _has_text(head, reading.column)]
    chosen = usable[0] if usable and reading.column else heads[0][0]
    if chosen in usable and len(usable) > 1:
        message = f"{name}: read the sheet {chosen.title!r}. Choose another with --sheet."
        warnings.warn(message, FieldcutWarning, stacklevel=2)
    return chosen


def _has_text(head: list[list[Any]], column: str | None) -> bool:
    try:
        _layout("", head, column)
    except FieldcutError:
        return False
    return True


def _layout(name: str, head: list[list[Any]], column: str | None) -> tuple[int, list[str], int]:
    at = find_header(head, column)
    header = list(map(cell_text, head[at])) if head else []
    return at, header, text_column(name, header, head[at + 1 :], column)


def _values(name: str, sheet: Any, most: int) -> Iterator[list[Any]]:
    """Up to `most` rows, each without the empty cells at its end."""
    sheet.reset_dimensions()  # Some programs write the wrong size, and the rows past it would be lost.
    cells = 0
    for _, row in zip(range(most), sheet.iter_rows(), strict=False):
        cells += len(row)
        _check_cells(name, cells)
        values = list(map(_value, row))
        while values and values[-1] is None:
            values.pop()
        yield values


def _check_cells(name: str, cells: int) -> None:
    if cells > limits.SHEET_CELLS:
        raise FieldcutError(
            f"{name}: the sheet spans more than the limit of {limits.SHEET_CELLS:,} cells. "
            "Clear stray cells far from the table, or save the sheet as CSV."
        )


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _SPELLED.sub(lambda found: chr(int(found[1], 16)), value)
    if type(value) is int and len(cell.number_format) > 1 and not cell.number_format.strip("0"):
        return str(value).zfill(len(cell.number_format))  # The format 000 shows 7 as 007.
    return value


@contextmanager
def _damage_named(name: str, passed: type[Exception] = FieldcutError) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            yield
    except (FieldcutError, MemoryError, passed):
        raise
    except Exception as error:  # A damaged workbook surfaces as whatever the zip, XML or cell parser happens to raise.
        raise FieldcutError(
            f"{name}: not a readable .xlsx workbook ({error}). Open it in a spreadsheet, and save it again as .xlsx "
            "with no password."
        ) from error
