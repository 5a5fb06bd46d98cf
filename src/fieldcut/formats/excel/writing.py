"""Writing a table as a new Excel workbook, or into a copy of the one that it came from."""

import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, count, repeat
from operator import ne
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from fieldcut import limits
from fieldcut.arrays import Bools, Offsets
from fieldcut.errors import FieldcutError
from fieldcut.formats.arrow_cells import python_cells
from fieldcut.formats.excel.cells import SHEET_COLUMNS, SHEET_ROWS, cells_xml, date_formats
from fieldcut.formats.excel.number_formats import GENERAL
from fieldcut.formats.excel.patching import Edit, patched
from fieldcut.formats.excel.ranges import Extent
from fieldcut.formats.excel.sheets import Origin, check_computed, damage_named
from fieldcut.formats.excel.styles import SHADE, width, with_columns
from fieldcut.formats.header import cell_text
from fieldcut.formats.output import Layout, Output, Table
from fieldcut.formats.source import Source
from fieldcut.formats.stamps import is_stamp_title

_OTHER_FORMATS = "Write .csv or .parquet instead."
_COMPRESSION = 3  # zlib's usual level, 6, takes twice as long, for a file that is a twelfth smaller.


class _Run(NamedTuple):
    """Some rows of the output, as columns."""

    columns: Sequence[Sequence[Any]]
    shaded: Sequence[Bools]
    given: Sequence[Sequence[Any]]  # The same rows of the source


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
    layout, runs = table.layout, _runs(table, source)
    header, first = next(runs), next(runs)
    runs, titles = chain([header, first], runs), zip(layout.kept(layout.header), first.columns, strict=True)
    widths = {at: width(title, cells) for at, (title, cells) in enumerate(titles, 1)}
    hidden = [at for at, title in enumerate(layout.kept(layout.header), 1) if is_stamp_title(title)]
    # Formulas and charts refer to cells by their place, so a copy must keep every row and column where it is.
    is_unmoved = layout.kept(range(len(layout.header)))[: len(source.header)] == list(range(len(source.header)))
    if source.keeps_workbook(output.suffix) and is_unmoved:
        _write_copy(file, source, layout, runs, widths, hidden)
        return
    if source.kind == "excel":
        check_computed(source)
    _write_new(file, runs, widths, hidden)


def _write_new(file: IO[bytes], runs: Iterable[_Run], widths: Mapping[int, int], hidden: Collection[int]) -> None:
    """Write a new workbook of one sheet. openpyxl makes every part but the sheet."""
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "fields", "A2"

    def saved() -> ZipFile:
        book.save(data := io.BytesIO())
        return ZipFile(data)

    @cache
    def style(code: str | None, is_quoted: bool, is_shaded: bool, is_bold: bool) -> int:
        cell: Any = WriteOnlyCell(sheet)
        cell.number_format, cell.quotePrefix = code or GENERAL, is_quoted
        if is_shaded:
            cell.fill = PatternFill("solid", SHADE)
        if is_bold:
            cell.font = Font(cell.font.name, cell.font.size, b=True)
        return int(cell.style_id) if code or is_quoted or is_shaded or is_bold else 0

    def column_xml(cells: Sequence[Any], shaded: Bools, column: int, first: int) -> list[str]:
        filled = [at for at, cell in enumerate(cells) if cell is not None]
        values = [cells[at] for at in filled]
        codes = map(date_formats(values).get, range(len(values)))
        # With a quote prefix, text stays text when someone edits it, too.
        quoted = [isinstance(value, str) and value.startswith(("=", "+", "-", "@")) for value in values]
        styles = map(style, codes, quoted, shaded[filled].tolist(), [first == 1] * len(values))
        elements = np.full(len(cells), "", object)
        elements[filled] = cells_xml(values, [first + at for at in filled], column, styles)
        return list(elements.tolist())

    def sheet_xml(empty: bytes) -> Iterator[bytes]:
        start, end = re.split(rb"<sheetData ?/>|<sheetData></sheetData>", re.sub(rb"<dimension [^>]*>", b"", empty))
        yield with_columns(start + b"<sheetData>", widths, hidden)
        height = 0
        for columns, shaded, _ in runs:
            first, height = height + 1, height + len(columns[0])
            check_fits(height, len(columns))
            rows = zip(*map(column_xml, columns, shaded, count(1), repeat(first)), strict=True)
            yield "".join([f'<row r="{at}">{"".join(row)}</row>' for at, row in enumerate(rows, first)]).encode()
        # A sort by the filter moves whole rows, with their hidden stamps.
        yield f'</sheetData><autoFilter ref="A1:{get_column_letter(len(widths))}{height}"/>'.encode() + end

    def parts() -> Iterator[tuple[str, Iterable[bytes]]]:
        empty, path = saved(), sheet.path.lstrip("/")
        for part in sorted(empty.namelist(), key=lambda part: part == "xl/styles.xml"):
            # The styles go last, since the sheet adds to them as it is written.
            yield part, sheet_xml(empty.read(part)) if part == path else [saved().read(part)]

    _write_parts(file, parts())


def _write_copy(
    file: IO[bytes],
    source: Source,
    layout: Layout,
    runs: Iterable[_Run],
    widths: Mapping[int, int],
    hidden: Collection[int],
) -> None:
    """Write a copy of the workbook of `source`, changing only those cells of the filled columns that differ."""
    origin: Origin = source.detail
    header, order = layout.kept(layout.header), layout.kept(range(len(layout.header)))
    filled = [place for place, at in enumerate(order) if at in layout.filled]
    top, columns = len(source.above) + 1, [at + 1 for at in filled]
    height, last = top + (source.size or 0), max(map(len, [header, *source.above]))
    check_fits(height, last)
    span, own_widths = range(min(columns), max(columns) + 1), {at: widths[at] for at in columns}
    extent = Extent(header, top, height, last, source.column + 1, span, own_widths, hidden)

    def edits() -> Iterator[list[Edit]]:
        first = top
        for new, shaded, old in runs:
            rows = np.arange(first, first := first + len(new[0]))
            yield [_edit(at + 1, rows, new[at], old[at] if at < len(old) else None, shaded[at]) for at in filled]

    with damage_named(source.name, OSError):
        _write_parts(file, patched(origin.book, origin.sheet, extent, edits(), source.name))


def _edit(column: int, rows: Offsets, new: Sequence[Any], old: Sequence[Any] | None, is_shaded: Bools) -> Edit:
    values = np.fromiter(new, object, len(rows))
    before = np.full(len(rows), None) if old is None else np.fromiter(old, object, len(rows))
    is_changed = values != before
    is_changed[is_changed] = list(map(ne, map(cell_text, values[is_changed]), map(cell_text, before[is_changed])))
    return Edit(column, rows, values, is_changed, is_shaded)


def _write_parts(file: IO[bytes], parts: Iterable[tuple[str, Iterable[bytes]]]) -> None:
    size = 0
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as archive:
        for path, blocks in parts:
            with archive.open(path, "w") as part:
                for block in blocks:
                    if (size := size + len(block)) > limits.WORKBOOK_BYTES:
                        raise FieldcutError(
                            f"The workbook would unpack to more than the limit of {limits.WORKBOOK_BYTES:,} bytes. "
                            + _OTHER_FORMATS
                        )
                    part.write(block)


def _runs(table: Table, source: Source) -> Iterator[_Run]:
    """The header, then each chunk."""
    kept = table.layout.kept(range(len(table.layout.header)))
    titles = [[table.layout.header[at]] for at in kept]
    yield _Run(titles, [np.zeros(1, np.bool_)] * len(kept), [[title] for title in source.header])
    for rows, columns, doubtful in table.chunks:
        unshaded = np.zeros(len(rows.texts), np.bool_)
        cells = [columns[at] if isinstance(columns[at], Sequence) else python_cells(columns[at]) for at in kept]
        yield _Run(cells, [doubtful.get(at, unshaded) for at in kept], rows.columns)
