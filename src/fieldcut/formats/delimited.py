"""CSV and TSV."""

from __future__ import annotations

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO, Any

from fieldcut import limits
from fieldcut.errors import FieldcutError
from fieldcut.formats.header import HEAD_ROWS, cell_text, find_header, folded, note_title, text_column
from fieldcut.formats.opening import Input, write_text
from fieldcut.formats.source import Reading, Rows, Source, chunked
from fieldcut.formats.stamps import stamped_columns

_SEPARATORS = ",;\t|"

# What a spreadsheet would run. A signed number, or a telephone number in spaced digits, is not run.
_FORMULA = re.compile(r"[\t\r]|\s*(?:[=@]|[+-](?![\d., ]*(?:[eE][+-]?\d+|%)?\Z))")
_FORMULA_STARTS = frozenset("=@+- \t\r\n")


@dataclass(frozen=True)
class Dialect:
    """How a file parts its cells."""

    separator: str = ","
    spaced: bool = False  # A space follows each separator.
    quoted: bool = True
    signed: bool = False  # It starts with a byte-order mark, which is how Excel knows UTF-8.

    def reader(self, lines: Iterable[str], strict: bool = True) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.spaced, quoting=quoting, strict=strict)


def read_delimited(file: Input, reading: Reading) -> Source:
    """The table in `file`, whichever separator it uses."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    file.keep()
    dialect = _dialect(file, reading.column)
    head = list(islice(_rows(file, dialect), HEAD_ROWS))
    at = find_header(head, reading.column)
    header = head[at] if head else []
    if stamped := bool(stamped_columns(header)):
        header = _unguarded(header)
    column = text_column(file.name, header, head[at + 1 :], reading.column)
    note_title(file.name, head[:at])

    def chunks() -> Iterator[Rows]:
        body = _even(islice(_rows(file, dialect), at + 1, None), len(header), source)
        for first, chunk in chunked(body, lambda row: len("".join(row))):
            columns: list[Sequence[str]] = list(zip(*chunk, strict=True))
            if stamped:
                columns = list(map(_unguarded, columns))
            yield Rows(first, columns[column], columns, done=file.done())

    source = Source(
        file.name, "delimited", chunks, header=tuple(header), column=column, above=head[:at], detail=dialect
    )
    return source


def write_delimited(
    file: IO[bytes], head: Iterable[Sequence[Any]], chunks: Iterable[Sequence[Sequence[Any]]], dialect: Dialect
) -> None:
    """Write the rows of `head`, then each chunk of columns. No cell will run as a formula."""

    def write(rows: Iterable[Sequence[Any]]) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=dialect.separator).writerows(rows)
        write_text(file, text.getvalue())

    write_text(file, "\ufeff" * dialect.signed)
    write(map(_guarded, head))
    for columns in chunks:
        write(zip(*map(_guarded, columns), strict=True))


def _guarded(cells: Sequence[Any]) -> Sequence[Any]:
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {int, float}:
        return cells
    if kinds != {str}:
        cells = list(map(cell_text, cells))
    return [f"'{cell}" if cell and cell[0] in _FORMULA_STARTS and _FORMULA.match(cell) else cell for cell in cells]


def _unguarded(cells: Sequence[str]) -> list[str]:
    return [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell for cell in cells]


def _dialect(file: Input, column: str | None) -> Dialect:
    """The dialect that finds `column`, parts the header, and fits most rows under it. The extension settles a tie."""
    signed = file.needs_mark()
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
    options = [Dialect(separator, _is_spaced(lines, separator), signed=signed) for separator in separators]
    dialect = max(options, key=fit)
    if dialect.separator == "\t":
        try:  # Spreadsheets quote cells in TSV, while databases and scripts leave a quote as it is.
            deque(dialect.reader(file.lines()), maxlen=0)
        except csv.Error:
            return replace(dialect, quoted=False)
    return dialect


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
        raise FieldcutError(
            f"{file.name}, line {line + 1}: the quotes do not pair up ({error}). "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        ) from None


def _even(rows: Iterable[list[str]], width: int, source: Source) -> Iterator[list[str]]:
    """`rows`, each as wide as the header. Empty lines after the last row of several columns are not rows."""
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
