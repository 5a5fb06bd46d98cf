"""Finding a table's header, and the column that holds its text, from its first rows."""

import datetime
import json
import re
import unicodedata
import warnings
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.formats.stamps import is_stamp_title, stamped_columns
from fieldcut.records import SEPARATOR

# The rows that are looked at. More help where many examples come first, and take longer to read.
HEAD_ROWS = 200
# The rows that a title and export details may take up. More make a data row likelier to pass for the header.
TITLE_ROWS = 20

_Row = Sequence[Any]
_NUMBER = re.compile(r"[\d\s.,:/+-]+")
_DIGIT, _YEAR = re.compile(r"\d"), re.compile(r"(?:19|20)\d\d")
_PROSE = re.compile(r"[^\W\d_].*[\s,;]|[\s,;].*[^\W\d_]|[\u2e80-\ud7ff]{4}")  # Words, or a script with no spaces.
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WORD, _DAY = r"[^\W\d_]{3,12}\.?", r"\d\d?(?:st|nd|rd|th|er|\.)?"
_TIME = r"\d\d?[:.h]\d\d[\d:.]*(?: ?[ap]\.?m\.?)?(?: ?(?-i:[A-Z]{1,4}))?(?: ?[+-][\d:]+)?"
# A date or a time in words. Between a day and a year, any word is taken for a month, so that every language is read.
_DATE = re.compile(
    rf"(?:{_WORD},? )?(?:{_DAY}[ -](?:de |of )?{_WORD}[ ,-]+(?:de )?(?:19|20)\d\d(?: г\.)?"
    rf"|{_DAY}[ -]{_MONTH}(?:[ -]\d\d)?"
    rf"|{_MONTH} +{_DAY}(?:,? \d{{4}})?|{_MONTH} \d{{4}}|\d{{1,4}}[./-]\d\d?[./-]\d{{1,4}})"
    rf"(?:(?:T|,? (?:at )?){_TIME}(?: \d{{4}})?)?|{_TIME}",
    re.IGNORECASE,
)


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
    """A column's name in the form that is compared: normalised, case-folded and stripped."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def find_header(head: Sequence[_Row], column: str | None) -> int:
    """The index of the header: the first row that names `column`, or else the first that is not a mere title."""
    filled = [[text for cell in row if (text := cell_text(cell).strip())] for row in head]
    used = [row for row, cells in enumerate(filled) if cells]
    if not used:
        return 0
    widest = max(map(len, filled))
    wide = [row for row in used[:TITLE_ROWS] if 2 * len(filled[row]) > widest]
    # A title is narrower than the header, so the header is wider than every row above it.
    widening = [row for row in wide if all(len(above) < len(filled[row]) for above in filled[:row])]
    clear = [row for row in widening if _heads_columns(head[row], [head[below] for below in used if below > row])]
    for row in clear[-1:] + (used[:TITLE_ROWS] if column else wide[:1]):
        if folded(column or "text") in map(folded, filled[row]):
            return row
    if clear:
        return clear[-1]
    # One name above wider rows may head a single column, whose texts hold commas that nobody quoted.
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
    cells = [[cell_text(row[at]) if at < len(row) else "" for row in rows] for at in range(len(header))]
    if len(others) > 1:
        prose = [at for at in others if _is_prose(cells[at])]
        prose = [at for at in prose if not _is_mostly(_DATE.fullmatch, cells[at])] or prose
        others = [at for at in prose if not any(_is_cut_from(cells[at], cells[whole]) for whole in prose)]
    elif others and not _is_prose(cells[others[0]]) and _has_unnamed_prose(header, rows):
        raise FieldcutError(
            f"{name}: {header[others[0]]!r} is the only column name, and another column seems to hold the text. "
            "Name every column, delete any title above the names, or choose the text with --column."
        )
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
    return is_stamp_title(title) or (len(words) <= 5 and not _NUMBER.fullmatch(title) and ", " not in title)


def _heads_columns(row: _Row, below: Sequence[_Row]) -> bool:
    """Whether `row` reads as names, and one of them is of another kind than every cell under it."""
    names = [cell_text(cell).strip()[:200] for cell in row]
    table = [[cell_text(cell).strip()[:200] for cell in cells] for cells in below]
    if not all(_could_be_name(name) or _YEAR.fullmatch(name) for name in names):
        return False
    if any(any(cells[len(names) :]) for cells in table):
        return False
    for at, name in enumerate(names):
        column = [cells[at] for cells in table if at < len(cells) and cells[at]]
        if name and 2 * len(column) > len(table):
            for has in (_DIGIT.search, _PROSE.search, lambda text: text[0].isupper()):
                if not has(name) and all(map(has, column)):
                    return True
    return False


def _has_unnamed_prose(header: Sequence[str], rows: Sequence[_Row]) -> bool:
    unnamed = (at for at in range(max(map(len, rows), default=0)) if at >= len(header) or not header[at])
    return any(
        2 * sum(bool(_PROSE.search(cell_text(row[at])[:200])) for row in rows if at < len(row)) > len(rows)
        for at in unnamed
    )


def _is_prose(cells: Sequence[str]) -> bool:
    return _is_mostly(_PROSE.search, cells)


def _is_mostly(matches: Callable[[str], object], cells: Sequence[str]) -> bool:
    filled = [" ".join(cell[:200].split()) for cell in cells if cell.strip()]
    return 2 * sum(1 for cell in filled if matches(cell)) > len(filled)


def _is_cut_from(parts: Sequence[str], wholes: Sequence[str]) -> bool:
    pairs = [
        (folded(part.split(SEPARATOR)[0]), folded(whole)) for part, whole in zip(parts, wholes, strict=True) if part
    ]
    return 2 * sum(part in whole and part != whole for part, whole in pairs) > len(pairs)
