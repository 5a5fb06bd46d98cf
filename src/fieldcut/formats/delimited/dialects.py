"""Finding how a file separates and quotes its cells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from fieldcut.formats.delimited.kernels import TOO_LONG
from fieldcut.formats.delimited.quotes import joins_whole_rows
from fieldcut.formats.delimited.splitting import Dialect, split
from fieldcut.formats.header import HEAD_ROWS, find_header, folded
from fieldcut.formats.opening import Input

_SEPARATORS = ",;\t|"
# Spreadsheets quote cells between these too, while databases and scripts leave a quote as it is.
_SOMETIMES_UNQUOTED = "\t|"


def find_dialect(file: Input, column: str | None) -> Dialect:
    """The dialect that finds `column`, splits the header, and gives most rows its width. The extension breaks a tie."""
    has_bom = file.needs_mark()
    lines = list(islice(file.lines(), HEAD_ROWS))

    def fit(dialect: Dialect) -> tuple[bool, bool, float, int]:
        rows = list(chain.from_iterable(split(lines, dialect)))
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
    for rows in split(file.blocks(), dialect):
        for row, cells in rows.rows(np.flatnonzero(rows.faults)[:1]):
            # A cell past the limit is the work of a stray quote only if its lines have separators.
            lines = rows.lines[row + 1] - rows.lines[row]
            return bool(rows.faults[row] != TOO_LONG or 2 * "".join(cells).count(dialect.separator) > lines)
        if joins_whole_rows(rows, dialect.separator):
            return True
    return False


def _is_spaced(lines: Sequence[str], separator: str) -> bool:
    outside_quotes = (re.sub(r'"[^"]*"?', '""', line) for line in lines)
    first = next((line for line in outside_quotes if separator in line), "").rstrip(f"{separator} \r\n")
    return bool(first) and first.count(separator) == first.count(separator + " ")
