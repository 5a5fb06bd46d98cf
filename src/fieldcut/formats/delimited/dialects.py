"""Finding how a file separates and quotes its cells."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from fieldcut.formats.header import HEAD_ROWS, find_header, folded
from fieldcut.formats.opening import Input

_SEPARATORS = ",;\t|"
# Spreadsheets quote cells between these too, while databases and scripts leave a quote as it is.
_SOMETIMES_UNQUOTED = "\t|"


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


def find_dialect(file: Input, column: str | None) -> Dialect:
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
        return not is_too_long(error) or min(separators) > 0
    return False


def is_too_long(error: csv.Error) -> bool:
    """Whether `error` is for a cell past the limit."""
    return "field limit" in str(error)


def _is_spaced(lines: Sequence[str], separator: str) -> bool:
    first = next((line for line in lines if separator in line), "").rstrip(f"{separator} \r\n")
    return bool(first) and first.count(separator) == first.count(separator + " ")
