"""Writing a table as a new Excel workbook, or into a copy of the one that it came from."""

import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, count, repeat
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.compute as pc
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from fieldcut import limits
from fieldcut.arrays import Bools, Offsets
from fieldcut.errors import FieldcutError
from fieldcut.formats.arrow_cells import cell_texts
from fieldcut.formats.arrow_text import TEXT, bools, joined, utf8
from fieldcut.formats.excel.cells import SHEET_COLUMNS, SHEET_ROWS
from fieldcut.formats.excel.contents import Contents
from fieldcut.formats.excel.number_formats import GENERAL
from fieldcut.formats.excel.patching import Edit, patched
from fieldcut.formats.excel.ranges import Extent
from fieldcut.formats.excel.sheets import Origin, check_computed, damage_named
from fieldcut.formats.excel.styles import SHADE, width, with_columns
from fieldcut.formats.output import Layout, Output, Table
from fieldcut.formats.source import Source
from fieldcut.formats.stamps import is_stamp_title

_OTHER_FORMATS = "Write .csv or .parquet instead."
_COMPRESSION = 1  # zlib's usual level, 6, takes over twice as long, for a file that is a seventh smaller.


class _Run(NamedTuple):
    """Some rows of the output, as columns."""

    columns: Sequence[Contents]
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
    widths = {at: width(title, cells.texts) for at, (title, cells) in enumerate(titles, 1)}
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

    def column_xml(contents: Contents, is_shaded: Bools, column: int, first: int) -> pa.Array:
        is_filled = bools(contents.texts.is_valid())
        contents = contents.take(filled := np.flatnonzero(is_filled))
        # With a quote prefix, text stays text when someone edits it, too.
        is_quoted = bools(pc.and_(contents.numbers.is_null(), pc.match_substring_regex(contents.texts, "^[-=+@]")))
        looks = (each.tolist() for each in (contents.date_formats, is_quoted, is_shaded[filled]))
        styles = np.fromiter(map(style, *looks, repeat(first == 1)), np.int64)
        return contents.xml(first + filled, column, styles).take(pa.array(np.cumsum(is_filled) - 1, mask=~is_filled))

    def sheet_xml(empty: bytes) -> Iterator[bytes]:
        start, end = re.split(rb"<sheetData ?/>|<sheetData></sheetData>", re.sub(rb"<dimension [^>]*>", b"", empty))
        yield with_columns(start + b"<sheetData>", widths, hidden)
        height = 0
        for columns, shaded, _ in runs:
            first, height = height + 1, height + len(shaded[0])
            check_fits(height, len(columns))
            numbers = pa.array(np.arange(first, height + 1)).cast(TEXT)
            cells = map(column_xml, columns, shaded, count(1), repeat(first))
            yield utf8(joined('<row r="', numbers, '">', *cells, "</row>"))[0].tobytes()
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
            rows = np.arange(first, first := first + len(shaded[0]))
            yield [_edit(at + 1, rows, new[at], old[at] if at < len(old) else None, shaded[at]) for at in filled]

    with damage_named(source.name, OSError):
        _write_parts(file, patched(origin.book, origin.sheet, extent, edits(), source.name))


def _edit(column: int, rows: Offsets, new: Contents, old: Sequence[Any] | None, is_shaded: Bools) -> Edit:
    before = "" if old is None else cell_texts(old).fill_null("")
    return Edit(column, rows, new, bools(pc.not_equal(new.texts.fill_null(""), before)), is_shaded)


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
    titles = [Contents.of([table.layout.header[at]]) for at in kept]
    yield _Run(titles, [np.zeros(1, np.bool_)] * len(kept), [[title] for title in source.header])
    for rows, columns, doubtful in table.chunks:
        unshaded = np.zeros(len(rows.texts), np.bool_)
        cells = [Contents.of(columns[at], at in table.layout.filled) for at in kept]
        yield _Run(cells, [doubtful.get(at, unshaded) for at in kept], rows.columns)
