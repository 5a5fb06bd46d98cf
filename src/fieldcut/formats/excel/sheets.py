"""Excel workbooks. A workbook that is read and written keeps all but the cells that are filled in."""

import io
import pickle
import re
import tempfile
import warnings
import weakref
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate, chain, count, islice, repeat
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from fieldcut import limits
from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.formats.excel.number_formats import GENERAL, is_identifier, shown, unambiguous
from fieldcut.formats.excel.patching import Edit, patched
from fieldcut.formats.excel.ranges import Extent
from fieldcut.formats.excel.styles import SHADE, width, with_columns
from fieldcut.formats.excel.workbook import SHEET_COLUMNS, SHEET_ROWS, Formatted, Sheet, Workbook, cell_xml, date_format
from fieldcut.formats.header import HEAD_ROWS, cell_text, find_column, find_header, note_title, text_column
from fieldcut.formats.opening import Input
from fieldcut.formats.output import Output, Table
from fieldcut.formats.source import Reading, Rows, Source, chunked
from fieldcut.formats.stamps import is_stamp_title

_OTHER_FORMATS = "Write .csv or .parquet instead."


@dataclass(frozen=True)
class Origin:
    """The workbook and sheet that a table came from."""

    file: Input
    book: Workbook
    sheet: Sheet


def read(file: Input, reading: Reading) -> Source:
    """The table on the sheet that is asked for, or else on the fullest sheet that has the text column."""
    file.keep()
    with _damage_named(file.name):
        book = _workbook(file)
        sheet = _choose_sheet(file.name, book, reading)
        rows = book.rows(sheet)
        head = list(islice(rows, HEAD_ROWS))
        at, header, column = _layout(file.name, head, reading.column)
        body = _Spool(file.name, chain(head[at + 1 :], rows), max(map(len, head[at:])))
    header += [""] * (body.width - len(header))
    above = [list(map(_value, row)) for row in head[:at]]
    note_title(file.name, above)

    def chunks() -> Iterator[Rows]:
        for first, chunk in body:
            cells = list(zip(*(row + [None] * (body.width - len(row)) for row in chunk), strict=True))
            texts, columns = list(map(_text, cells[column])), [list(map(_value, each)) for each in cells]
            done = (first + len(chunk)) / body.height
            yield Rows(first, texts, columns, done=done, shown=partial(_shown_column, cells))

    source = Source(
        file.name,
        "excel",
        chunks,
        header=tuple(header),
        column=column,
        above=above,
        size=body.height,
        detail=Origin(file, book, sheet),
    )
    check_computed(source, [column])
    return source


def shown_rows(file: Input) -> list[list[str]]:
    """What the cells of a workbook's first sheet show."""
    file.keep()
    with _damage_named(file.name):
        book = _workbook(file)
        return [list(map(_shown, row)) for row in book.rows(book.sheets[0])]


def check_computed(source: Source, columns: Iterable[int] | None = None) -> None:
    """Refuse a sheet whose `columns`, or any of them, have a formula with no stored result."""
    cells = source.detail.sheet.uncomputed
    if missing := [cells[at] for at in (cells if columns is None else columns) if at in cells]:
        raise FieldcutError(
            f"{source.name}, cell {missing[0]}: its formula has no stored result. "
            "Open the workbook in a spreadsheet, recalculate it, and save it."
        )


def check_fits(rows: int, columns: int) -> None:
    """Refuse to write a sheet that Excel would not open, or that fieldcut would not read back."""
    sizes = (
        (rows, SHEET_ROWS, "rows"),
        (columns, SHEET_COLUMNS, "columns"),
        (rows * columns, limits.SHEET_CELLS, "cells"),
    )
    for size, most, what in sizes:
        if size > most:
            raise FieldcutError(f"A sheet holds at most {most:,} {what}, and the output has more. {_OTHER_FORMATS}")


def check_room(source: Source) -> None:
    """Refuse a source that is too large for a sheet, before any work is done on it."""
    if source.size is None:
        source.keep()
    for size in accumulate(len(rows.texts) for rows in source.chunks()) if source.size is None else [source.size]:
        check_fits(1 + size, len(source.header))


def write(file: IO[bytes], output: Output) -> None:
    """Write a table, into a copy of the source's workbook if it has one."""
    source, table = output.source, output.table()
    layout, chunks = table.layout, iter(table.chunks)
    first = next(chunks)
    table = replace(table, chunks=chain([first], chunks))
    titles = zip(layout.kept(layout.header), layout.kept(first.columns), strict=True)
    widths = {at: width(title, cells) for at, (title, cells) in enumerate(titles, 1)}
    hidden = [at for at, title in enumerate(layout.kept(layout.header), 1) if is_stamp_title(title)]
    # Formulas and charts refer to cells by their place, so a copy must keep every row and column where it is.
    is_unmoved = (order := layout.kept(range(len(layout.header)))) == list(range(max(len(order), len(source.header))))
    if source.keeps_workbook(output.suffix) and is_unmoved:
        _write_copy(file, source, table, widths, hidden)
        return
    if source.kind == "excel":
        check_computed(source)
    _write_new(file, table, widths, hidden)


def _write_new(file: IO[bytes], table: Table, widths: Mapping[int, int], hidden: Collection[int]) -> None:
    """Write a new workbook of one sheet. openpyxl makes every part but the sheet."""
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "fields", "A2"

    def saved() -> ZipFile:
        book.save(data := io.BytesIO())
        return ZipFile(data)

    @cache
    def style(code: str | None, is_quoted: bool, is_shaded: bool, is_bold: bool) -> str | None:
        cell: Any = WriteOnlyCell(sheet)
        cell.number_format, cell.quotePrefix = code or GENERAL, is_quoted
        if is_shaded:
            cell.fill = PatternFill("solid", SHADE)
        if is_bold:
            cell.font = Font(cell.font.name, cell.font.size, b=True)
        return str(cell.style_id) if code or is_quoted or is_shaded or is_bold else None

    def cell(value: Any, row: int, column: int, is_shaded: bool) -> str:
        if isinstance(value, str):  # With a quote prefix, it stays text when someone edits it, too.
            return cell_xml(value, row, column, style(None, value.startswith(tuple("=+-@")), is_shaded, row == 1))
        return "" if value is None else cell_xml(value, row, column, style(date_format(value), False, is_shaded, False))

    def sheet_xml(empty: bytes) -> Iterator[bytes]:
        start, end = re.split(rb"<sheetData ?/>|<sheetData></sheetData>", re.sub(rb"<dimension [^>]*>", b"", empty))
        yield with_columns(start + b"<sheetData>", widths, hidden)
        for number, (row, shaded) in enumerate(_table_rows(table), 1):
            check_fits(number, len(row))
            cells = "".join(map(cell, row, repeat(number), count(1), shaded))
            yield f'<row r="{number}">{cells}</row>'.encode()
        # A sort by the filter moves whole rows, with their hidden stamps.
        yield f'</sheetData><autoFilter ref="A1:{get_column_letter(len(row))}{number}"/>'.encode() + end

    def parts() -> Iterator[tuple[str, Iterable[bytes]]]:
        empty, path = saved(), sheet.path.lstrip("/")
        for part in sorted(empty.namelist(), key=lambda part: part == "xl/styles.xml"):
            # The styles go last, since the sheet adds to them as it is written.
            yield part, sheet_xml(empty.read(part)) if part == path else [saved().read(part)]

    _write_parts(file, parts())


def _write_copy(
    file: IO[bytes], source: Source, table: Table, widths: Mapping[int, int], hidden: Collection[int]
) -> None:
    """Write a copy of the workbook of `source`, changing only those cells of the filled columns that differ."""
    origin: Origin = source.detail
    header, filled = table.layout.kept(table.layout.header), table.layout.filled
    top, columns = len(source.above) + 1, [at + 1 for at in filled]
    height, last = top + (source.size or 0), max(map(len, [header, *source.above]))
    check_fits(height, last)
    span, own_widths = range(min(columns), max(columns) + 1), {at: widths[at] for at in columns}
    extent = Extent(header, top, height, last, source.column + 1, span, own_widths, hidden)

    def edits() -> Iterator[Edit]:
        before = chain([source.header], (row for rows in source.chunks() for row in zip(*rows.columns, strict=True)))
        for number, (old, (new, shaded)) in enumerate(zip(before, _table_rows(table), strict=True), top):
            changed = (at for at in filled if cell_text(new[at]) != cell_text(old[at] if at < len(old) else None))
            yield Edit(number, {at + 1: new[at] for at in changed}, {at + 1: shaded[at] for at in filled})

    with _damage_named(source.name, OSError):
        _write_parts(file, patched(origin.book, origin.sheet, extent, columns, edits(), source.name))


def _write_parts(file: IO[bytes], parts: Iterable[tuple[str, Iterable[bytes]]]) -> None:
    size = 0
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for path, blocks in parts:
            with archive.open(path, "w") as part:
                for block in blocks:
                    if (size := size + len(block)) > limits.WORKBOOK_BYTES:
                        raise FieldcutError(
                            f"The workbook would unpack to more than the limit of {limits.WORKBOOK_BYTES:,} bytes. "
                            + _OTHER_FORMATS
                        )
                    part.write(block)


def _table_rows(table: Table) -> Iterator[tuple[Sequence[Any], Sequence[bool]]]:
    """The header and each row, with whether each of its cells is shaded."""
    header = table.layout.kept(table.layout.header)
    yield header, [False] * len(header)
    for rows, columns, doubtful in table.chunks:
        shaded = np.zeros((len(rows.texts), len(columns)), np.bool_)
        for at, marks in doubtful.items():
            shaded[:, at] = marks
        kept = shaded[:, table.layout.kept(range(len(columns)))].tolist()
        yield from zip(zip(*table.layout.kept(columns), strict=True), kept, strict=True)


class _Spool:
    """A sheet's rows in a temporary file that has no name, so that its XML is parsed once and memory stays small."""

    def __init__(self, name: str, rows: Iterable[list[Any]], width: int) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts: list[int] = []
        self.height, self.width = 0, width
        for first, chunk in chunked(rows, lambda row: sum(len(cell) if type(cell) is str else 1 for cell in row)):
            self.height, self.width = first + len(chunk), max(self.width, *map(len, chunk))
            if self.height * self.width > limits.SHEET_CELLS:
                raise FieldcutError(
                    f"{name}: the sheet spans more than the limit of {limits.SHEET_CELLS:,} cells. "
                    "Clear stray cells far from the table, or save the sheet as CSV."
                )
            self._starts.append(self._file.tell())
            pickle.dump((first, chunk), self._file)

    def __iter__(self) -> Iterator[tuple[int, list[list[Any]]]]:
        for start in self._starts:
            self._file.seek(start)
            yield pickle.load(self._file)


def _workbook(file: Input) -> Workbook:
    archive = ZipFile(file.rewound())
    if (size := sum(part.file_size for part in archive.infolist())) > limits.WORKBOOK_BYTES:
        raise FieldcutError(
            f"{file.name}: unpacks to {size:,} bytes and the limit is {limits.WORKBOOK_BYTES:,}. "
            "Save the sheet as CSV, which has no limit."
        )
    return Workbook(archive)


def _choose_sheet(name: str, book: Workbook, reading: Reading) -> Sheet:
    titles = [sheet.title for sheet in book.sheets]
    if reading.sheet is not None:
        try:
            return book.sheets[find_column(name, titles, reading.sheet)]
        except FieldcutError:
            raise FieldcutError(f"{name}: no sheet is called {reading.sheet!r}. The sheets are {titles}.") from None
    visible = [sheet for sheet in book.sheets if sheet.is_visible] or book.sheets
    heads = [(sheet, list(islice(book.rows(sheet), HEAD_ROWS))) for sheet in visible]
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
    values = [list(map(_value, row)) for row in head]
    at = find_header(values, column)
    header = list(map(_shown, head[at])) if head else []
    return at, header, text_column(name, header, values[at + 1 :], column)


def _value(cell: Any) -> Any:
    """What a cell holds. Digits that are formatted as a postcode or the like are text."""
    if type(cell) is not Formatted:
        return cell
    return shown(*cell) if type(cell.value) is int and is_identifier(cell.code) else cell.value


def _shown(cell: Any) -> str:
    """What a cell shows."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return shown(cell, GENERAL)
    return shown(*cell) if type(cell) is Formatted else cell_text(cell)


def _shown_column(cells: Sequence[Sequence[Any]], column: int) -> list[str]:
    return list(map(_shown, cells[column]))


def _text(cell: Any) -> str | None:
    """A cell as the text to cut."""
    if type(value := _value(cell)) in (int, float):
        return unambiguous(value, cell.code if type(cell) is Formatted else GENERAL)
    return None if cell is None else _shown(cell)


@contextmanager
def _damage_named(name: str, passed: type[Exception] = FieldcutError) -> Iterator[None]:
    try:
        yield
    except (FieldcutError, MemoryError, passed):
        raise
    except Exception as error:  # A damaged workbook surfaces as whatever the zip, XML or cell parser happens to raise.
        raise FieldcutError(
            f"{name}: not a readable .xlsx workbook ({error}). Open it in a spreadsheet, and save it again as .xlsx "
            "with no password."
        ) from error
