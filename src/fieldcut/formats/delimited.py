"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import IO, Any

from fieldcut import limits
from fieldcut.errors import FieldcutError
from fieldcut.formats.header import HEAD_ROWS, cell_text, find_header, folded, note_title, text_column
from fieldcut.formats.opening import Input, write_text
from fieldcut.formats.output import Layout, Output
from fieldcut.formats.source import Reading, Rows, Source, chunked
from fieldcut.formats.stamps import stamped_columns

_SEPARATORS = ",;\t|"
# Spreadsheets quote cells between these too, while databases and scripts leave a quote as it is.
_SOMETIMES_UNQUOTED = "\t|"

# The start of a cell that a spreadsheet would run as a formula.
# A signed number, or a telephone number in spaced digits, is not run.
_FORMULA = re.compile(r"[\t\r]|\s*(?:[=@]|[+-](?![\d., ]*(?:[eE][+-]?\d+|%)?\Z))")
_AMOUNT = re.compile(r"-[\d., $£€¥₹]+")  # A spreadsheet reads it as a number, so it needs no guard.
_FORMULA_STARTS = frozenset("=@+- \t\r\n")


@dataclass(frozen=True)
class Dialect:
    """How a file separates and quotes its cells."""

    separator: str = ","
    spaced: bool = False  # A space follows each separator.
    quoted: bool = True
    has_bom: bool = False  # It starts with a byte-order mark, which is how Excel knows UTF-8.

    def reader(self, lines: Iterable[str], strict: bool = True) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.spaced, quoting=quoting, strict=strict)


@dataclass(frozen=True)
class Original:
    """The dialect of the file that a table came from, and its header as it was written."""

    dialect: Dialect
    header: Sequence[str]


def read(file: Input, reading: Reading) -> Source:
    """The table in `file`, whichever separator it uses."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    file.keep()
    dialect = _dialect(file, reading.column)
    head = list(islice(_rows(file, dialect), HEAD_ROWS))
    at = find_header(head, reading.column)
    header = written = head[at] if head else []
    if stamped := bool(stamped_columns(header)):
        header = _unguarded(header)
    column = text_column(file.name, header, head[at + 1 :], reading.column)
    note_title(file.name, head[:at])

    def chunks() -> Iterator[Rows]:
        body = _padded(islice(_rows(file, dialect), at + 1, None), len(header), source)
        for first, chunk in chunked(body, lambda row: len("".join(row))):
            cells: list[Sequence[str]] = list(zip(*chunk, strict=True))
            columns = list(map(_unguarded, cells)) if stamped else cells
            yield Rows(first, columns[column], columns, done=file.done(), shown=cells.__getitem__)

    original = Original(dialect, written)
    source = Source(
        file.name, "delimited", chunks, header=tuple(header), column=column, above=head[:at], detail=original
    )
    return source


def write(file: IO[bytes], output: Output) -> None:
    """Write a table. A file that replaces its own source keeps its dialect, and the rows above its header."""
    source, table = output.source, output.table()
    header = table.layout.kept(table.layout.header)
    dialect, titles = Dialect("\t" if output.suffix == ".tsv" else ",", has_bom=source.kind == "excel"), guarded(header)
    if source.kind == "delimited":
        dialect = source.detail.dialect if output.in_place else replace(dialect, has_bom=source.detail.dialect.has_bom)
        titles = guarded_if_changed(header, source.header, source.detail.header)
    is_quoted = dialect.quoted or dialect.separator != "\t"  # A repeated field has bars in it.
    quoting: Any = {} if is_quoted else {"quoting": csv.QUOTE_NONE, "quotechar": None}

    def add(rows: Iterable[Sequence[Any]]) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=dialect.separator, **quoting).writerows(rows)
        write_text(file, text.getvalue())

    write_text(file, "\ufeff" * dialect.has_bom)
    add([*(source.above if output.in_place else ()), titles])
    for rows, columns, _ in table.chunks:
        add(zip(*table.layout.kept(_as_delimited(columns, rows, source, table.layout)), strict=True))


def _as_delimited(columns: Sequence[Any], rows: Rows, source: Source, layout: Layout) -> list[Sequence[Any]]:
    """One chunk, as CSV holds it. Cells that came from CSV go back as they were, and a sheet's as it shows them."""

    def as_text(at: int, cells: Sequence[Any]) -> Sequence[Any]:
        if rows.shown is None or at >= len(rows.columns):
            return guarded(cells)
        if source.kind == "delimited":
            return guarded_if_changed(cells, rows.columns[at], rows.shown(at))
        if at in layout.places.values() or cells is not rows.columns[at]:  # A field must still match its stamp.
            return guarded(cells)
        shown = rows.shown(at)
        return [text if _AMOUNT.fullmatch(text) else safe for text, safe in zip(shown, guarded(shown), strict=True)]

    return [as_text(at, cells) for at, cells in enumerate(columns)]


def guarded(cells: Sequence[Any]) -> Sequence[Any]:
    """`cells` as they are written, with a leading ' on any that a spreadsheet would run as a formula."""
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {int, float, date}:
        return cells
    if kinds == {Decimal}:
        return [cell if cell is None else format(cell, "f") for cell in cells]
    if kinds != {str}:
        cells = list(map(cell_text, cells))
    return [f"'{cell}" if cell and cell[0] in _FORMULA_STARTS and _FORMULA.match(cell) else cell for cell in cells]


def guarded_if_changed(cells: Sequence[Any], read: Sequence[str], written: Sequence[str]) -> Sequence[Any]:
    """`cells`, guarded, except that one which is still as it was `read` goes back as it was `written`."""
    if cells is read:
        return written
    as_text = list(guarded(cells))
    for at, (new, old) in enumerate(zip(cells, read, strict=False)):
        if new == old:
            as_text[at] = written[at]
    return as_text


def _unguarded(cells: Sequence[str]) -> list[str]:
    return [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell for cell in cells]


def _dialect(file: Input, column: str | None) -> Dialect:
    """The dialect that finds `column`, splits the header, and gives most rows its width. The extension breaks a tie."""
    has_bom = file.needs_mark()
    lines = list(islice(file.lines(), HEAD_ROWS))

    def fit(dialect: Dialect) -> tuple[bool, bool, float, int]:
        try:
            rows = list(dialect.reader(lines, strict=False))
        except csv.Error:
            rows = []
        at = find_header(rows, column)
        if not any(rows):
            return False, False, 0, 0
        width, widths = len(rows[at]), [len(row) for row in rows[at:] if row]
        share = sum(min(2, width) <= each <= width for each in widths) / sum(map(bool, rows))
        is_named = column is not None and folded(column) in map(folded, rows[at])
        return is_named, width > 1 and (at == 0 or (len(widths) > 1 and share >= 0.5)), share, width

    separators = "\t" + _SEPARATORS if file.suffix == ".tsv" else _SEPARATORS
    options = [Dialect(separator, _is_spaced(lines, separator), has_bom=has_bom) for separator in separators]
    dialect = max(options, key=fit)
    if dialect.separator in _SOMETIMES_UNQUOTED and _has_stray_quote(file, dialect):
        return replace(dialect, quoted=False)
    return dialect


def _has_stray_quote(file: Input, dialect: Dialect) -> bool:
    """Whether the quotes do not pair up, or a pair would join lines that are each a whole row."""
    separators: list[int] = []  # In each line of the current row

    def lines() -> Iterator[str]:
        for line in file.lines():
            separators.append(line.count(dialect.separator))
            yield line

    try:
        for row in dialect.reader(lines()):
            if len(separators) > 1 and min(separators[0], separators[-1]) >= max(1, len(row) - 1):
                return True
            separators.clear()
    except csv.Error as error:
        return not _is_too_long(error) or min(separators) > 0
    return False


def _is_too_long(error: csv.Error) -> bool:
    return "field limit" in str(error)


def _is_spaced(lines: Sequence[str], separator: str) -> bool:
    first = next((line for line in lines if separator in line), "").rstrip(f"{separator} \r\n")
    return bool(first) and first.count(separator) == first.count(separator + " ")


def _rows(file: Input, dialect: Dialect) -> Iterator[list[str]]:
    reader, line = dialect.reader(file.lines()), 0
    try:
        for row in reader:
            line = reader.line_num
            yield row
    except csv.Error as error:
        if _is_too_long(error):
            raise FieldcutError(
                f"{file.name}, line {line + 1}: a quoted cell is longer than the limit of {limits.LINE_CHARACTERS:,} "
                "characters. Shorten it, or close its quote if that was left open."
            ) from None
        raise FieldcutError(
            f"{file.name}, line {line + 1}: the quotes do not pair up ({error}). "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        ) from None


def _padded(rows: Iterable[list[str]], width: int, source: Source) -> Iterator[list[str]]:
    """`rows`, each as wide as the header. If there are several columns, empty lines at the end are dropped."""
    waiting = 0
    for index, row in enumerate(rows):
        if not row and width > 1:
            waiting += 1
            continue
        while waiting:
            waiting -= 1
            yield [""] * width
        if len(row) != width:
            if "".join(row[width:]).strip():
                raise FieldcutError(
                    f"{source.place(index)}: {len(row)} cells under {width} column names. Name every column, and put "
                    "quotes round a cell that holds the separator. If each line is just a text, name the file .txt."
                )
            row = row[:width] + [""] * (width - len(row))
        yield row
