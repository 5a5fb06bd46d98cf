"""Finding a table's header, and the column that holds its text, from its first rows."""

from __future__ import annotations

import datetime
import json
import re
import unicodedata
import warnings
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.formats.repeats import SEPARATOR
from fieldcut.formats.stamps import read_title, stamped_columns

# The rows that are looked at. More see past a longer run of typed examples, and take longer to read.
HEAD_ROWS = 200
# The rows that a title and export details may take up. More make a data row likelier to pass for the header.
TITLE_ROWS = 20

_Row = Sequence[Any]
_NUMBER = re.compile(r"[\d\s.,:/+-]+")
_PROSE = re.compile(r"[^\W\d_].*[\s,;]|[\s,;].*[^\W\d_]|[\u2e80-\ud7ff]{4}")  # Words, or a script with no spaces.


class NoSuchColumn(FieldcutError):
    """A file lacks the column or key that was asked for."""


def cell_text(value: Any) -> str:
    """A cell as a person would read it."""
    if isinstance(value, str):
        return value
    if value is None or value != value:  # Only NaN differs from itself.
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time() and value.tzinfo is None:
        return value.date().isoformat()
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    return format(value, "f") if isinstance(value, Decimal) else str(value)


def folded(name: str) -> str:
    """A column's name, less what people do not notice: case, outer spaces and how accents are stored."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def find_header(head: Sequence[_Row], column: str | None) -> int:
    """The index of the header: the first row that names `column`, or else the first that is not a mere title."""
    filled = [[text for cell in row if (text := cell_text(cell).strip())] for row in head]
    used = [row for row, cells in enumerate(filled) if cells]
    if not used:
        return 0
    widest = max(map(len, filled))
    wide = [row for row in used[:TITLE_ROWS] if 2 * len(filled[row]) > widest]
    for row in used[:TITLE_ROWS] if column else wide[:1]:
        if folded(column or "text") in map(folded, filled[row]):
            return row
    is_one_name = used[:2] == [0, 1] and len(head[0]) == 1 and filled[0][0].isidentifier()
    return wide[0] if wide and not is_one_name and all(map(_could_be_name, filled[wide[0]])) else used[0]


def find_column(name: str, header: Sequence[str], wanted: str) -> int:
    """The index of the column that the user calls `wanted`."""
    exact = [at for at, title in enumerate(header) if title == wanted]
    found = exact or [at for at, title in enumerate(header) if folded(title) == folded(wanted)]
    if len(found) > 1:
        raise FieldcutError(f"{name}: {len(found)} columns are called {wanted!r}. Rename all but one of them.")
    if not found:
        raise NoSuchColumn(f"{name}: no column is called {wanted!r}. The columns are {listed(header)}.")
    return found[0]


def text_column(name: str, header: Sequence[str], rows: Sequence[_Row], column: str | None) -> int:
    """The index of the column of text: `column`, one called "text", or the only one that it could be."""
    if not any(header):
        raise FieldcutError(f"{name}: the table is empty. Give it a row of column names, then a row for each record.")
    if column is not None or "text" in map(folded, header):
        return find_column(name, header, column or "text")
    ours = stamped_columns(header)
    others = [at for at, title in enumerate(header) if title and title not in ours]
    if odd := [header[at] for at in others if not _could_be_name(header[at])]:
        raise FieldcutError(
            f"{name}: the first row has {odd[0][:60]!r}, which does not look like a column name. "
            "Add a row of names above the records, or if it is a name, choose the text with --column."
        )
    if len(others) > 1:
        cells = {at: [cell_text(row[at]) if at < len(row) else "" for row in rows] for at in others}
        prose = [at for at in others if _is_prose(cells[at])]
        others = [at for at in prose if not any(_is_cut_from(cells[at], cells[whole]) for whole in prose)]
    if len(others) != 1:
        cause = "which column holds the text?" if rows else "there are no rows to tell the text column by."
        raise FieldcutError(f"{name}: {cause} Choose with --column from {listed(header)}.")
    return others[0]


def note_title(name: str, above: Sequence[_Row]) -> None:
    """Warn that the rows above the header are not records, unless they are empty."""
    if any(cell_text(cell).strip() for row in above for cell in row):
        message = f"{name}: took row {len(above) + 1} as the header. The rows above it are not records."
        warnings.warn(message, FieldcutWarning, stacklevel=2)


def listed(header: Sequence[str]) -> str:
    """Column names for a message."""
    return ", ".join(repr(title[:60]) for title in header[:100] if title) + (", ..." if len(header) > 100 else "")


def _could_be_name(title: str) -> bool:
    words = title.split()
    return bool(read_title(title)) or (len(words) <= 5 and not _NUMBER.fullmatch(title) and ", " not in title)


def _is_prose(cells: Sequence[str]) -> bool:
    filled = [cell.strip()[:200] for cell in cells if cell.strip()]
    return 2 * sum(1 for cell in filled if _PROSE.search(cell)) > len(filled)


def _is_cut_from(parts: Sequence[str], wholes: Sequence[str]) -> bool:
    pairs = [
        (folded(part.split(SEPARATOR)[0]), folded(whole)) for part, whole in zip(parts, wholes, strict=True) if part
    ]
    return 2 * sum(part in whole and part != whole for part, whole in pairs) > len(pairs)
