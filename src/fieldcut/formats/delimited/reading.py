"""Reading CSV and TSV. Arrow's own reader would drop a stray quote silently, and cannot pad a short row."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from fieldcut import limits
from fieldcut.errors import FieldcutError
from fieldcut.formats.arrow_text import text_array
from fieldcut.formats.delimited.dialects import Dialect, find_dialect, is_too_long
from fieldcut.formats.delimited.guards import unguarded
from fieldcut.formats.header import HEAD_ROWS, find_header, note_title, text_column
from fieldcut.formats.opening import Input
from fieldcut.formats.source import Reading, Rows, Source, chunked
from fieldcut.formats.stamps import stamped_columns
from fieldcut.text.column import as_column


@dataclass(frozen=True)
class Original:
    """The dialect of the file that a table came from, and its header as it was written."""

    dialect: Dialect
    header: Sequence[str]


def read(file: Input, reading: Reading) -> Source:
    """The table in `file`, whichever separator it uses."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    file.keep()
    dialect = find_dialect(file, reading.column)
    head = list(islice(_rows(file, dialect), HEAD_ROWS))
    at = find_header(head, reading.column)
    header = written = head[at] if head else []
    if stamped := bool(stamped_columns(header)):
        header = unguarded(text_array(header)).to_pylist()
    column = text_column(file.name, header, head[at + 1 :], reading.column)
    note_title(file.name, head[:at])

    def chunks() -> Iterator[Rows]:
        body = _padded(islice(_rows(file, dialect), at + 1, None), len(header), source)
        for first, chunk in chunked(body, lambda row: len("".join(row))):
            cells = list(map(text_array, zip(*chunk, strict=True)))
            columns = list(map(unguarded, cells)) if stamped else cells
            yield Rows(first, as_column(columns[column]), columns, done=file.done(), shown=cells.__getitem__)

    original = Original(dialect, written)
    source = Source(
        file.name, "delimited", chunks, header=tuple(header), column=column, above=head[:at], detail=original
    )
    return source


def _rows(file: Input, dialect: Dialect) -> Iterator[list[str]]:
    reader, line = dialect.reader(file.lines()), 0
    try:
        for row in reader:
            line = reader.line_num
            yield row
    except csv.Error as error:
        if is_too_long(error):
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
