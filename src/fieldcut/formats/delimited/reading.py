"""Reading CSV and TSV."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pyarrow as pa

from fieldcut import limits
from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.formats.arrow_text import text_array
from fieldcut.formats.delimited.dialects import find_dialect
from fieldcut.formats.delimited.guards import unguarded
from fieldcut.formats.delimited.kernels import TEXT_AFTER_QUOTE, TOO_LONG, UNCLOSED
from fieldcut.formats.delimited.quotes import DOUBTFUL_LIKENESS, likely_joins
from fieldcut.formats.delimited.splitting import Dialect, Split, split
from fieldcut.formats.header import HEAD_ROWS, find_header, note_title, text_column
from fieldcut.formats.opening import Input
from fieldcut.formats.source import CHUNK_ROWS, Reading, Rows, Source
from fieldcut.formats.stamps import stamped_columns
from fieldcut.text.column import as_column

_QUOTING = 'Put the whole cell in quotes, and write a quote inside it as "".'


@dataclass(frozen=True)
class Original:
    """The dialect of the file that a table came from, and its header as it was written."""

    dialect: Dialect
    header: Sequence[str]


def read(file: Input, reading: Reading) -> Source:
    """The table in `file`, whichever separator it uses."""
    file.keep()
    dialect = find_dialect(file, reading.column)
    head = list(islice(chain.from_iterable(_checked(file, dialect)), HEAD_ROWS))
    at = find_header(head, reading.column)
    header = written = head[at] if head else []
    if stamped := bool(stamped_columns(header)):
        header = unguarded(text_array(header)).to_pylist()
    column = text_column(file.name, header, head[at + 1 :], reading.column)
    note_title(file.name, head[:at])

    def chunks() -> Iterator[Rows]:
        body = _unjoined(_after(at + 1, _checked(file, dialect)), file.name, dialect, len(header))
        first = 0
        for cells in _padded(body, len(header), source):
            columns = list(map(unguarded, cells)) if stamped else cells
            yield Rows(first, as_column(columns[column]), columns, done=file.done(), shown=cells.__getitem__)
            first += len(cells[0])

    original = Original(dialect, written)
    source = Source(
        file.name, "delimited", chunks, header=tuple(header), column=column, above=head[:at], detail=original
    )
    return source


def _checked(file: Input, dialect: Dialect) -> Iterator[Split]:
    """The rows of `file`, up to one whose quotes do not pair up or whose cell is past the limit."""
    for rows in split(file.blocks(), dialect):
        if (faulty := np.flatnonzero(rows.faults)).size:
            cause = {
                UNCLOSED: f"the quotes do not pair up, since one is never closed. {_QUOTING}",
                TEXT_AFTER_QUOTE: f"the quotes do not pair up, since text follows a closing one. {_QUOTING}",
                TOO_LONG: f"a quoted cell is longer than the limit of {limits.LINE_CHARACTERS:,} characters. "
                "Shorten it, or close its quote if that was left open.",
            }[rows.faults[faulty[0]]]
            raise FieldcutError(f"{file.name}, line {rows.lines[faulty[0]]}: {cause}")
        yield rows


def _after(count: int, chunks: Iterable[Split]) -> Iterator[Split]:
    """All but the first `count` rows."""
    for rows in chunks:
        if count < len(rows):
            yield rows.part(count, len(rows))
        count = max(0, count - len(rows))


def _unjoined(chunks: Iterable[Split], name: str, dialect: Dialect, width: int) -> Iterator[Split]:
    """`chunks`, unless two stray quotes have joined some rows. The first doubtful case gets a warning.

    With one column, every line looks like a row, so no case is more than doubtful.
    """
    has_warned = False
    for rows in chunks:
        for row, likeness in likely_joins(rows, dialect.separator, width):
            if likeness < (DOUBTFUL_LIKENESS if width > 1 else 1):
                continue
            found = f"{name}, lines {row.first} to {row.last}: these look like rows, but two quotes join them into one."
            if likeness >= 1 and width > 1:
                raise FieldcutError(f"{found} {_QUOTING} If they really are one row, save the table as .xlsx.")
            if not has_warned:
                warnings.warn(f"{found} If that is wrong, correct the quotes.", FieldcutWarning, stacklevel=2)
            has_warned = True
        yield rows


def _padded(chunks: Iterable[Split], width: int, source: Source) -> Iterator[list[pa.Array]]:
    """The `width` columns of each chunk. If there are several columns, empty lines at the end are dropped."""
    first = waiting = 0
    for rows in chunks:
        widths = np.diff(rows.starts)
        for row, cells in rows.rows(np.flatnonzero(widths > width)):
            if "".join(cells[width:]).strip():
                raise FieldcutError(
                    f"{source.place(first + row)}: {len(cells)} cells under {width} column names. Name every column, "
                    "and put quotes round a cell that holds the separator. If each line is just a text, name the file "
                    ".txt."
                )
        if stop := len(np.trim_zeros(widths, "b")) if width > 1 else len(rows):
            for start in range(0, waiting, CHUNK_ROWS):
                yield [text_array([""] * min(CHUNK_ROWS, waiting - start))] * width
            yield rows.part(0, stop).columns(width)
            waiting = 0
        first, waiting = first + len(rows), waiting + len(rows) - stop
