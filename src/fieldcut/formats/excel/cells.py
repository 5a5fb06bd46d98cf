"""The cells of a sheet's XML: where they lie, and how a value is written as one."""

import datetime as dt
import math
import re
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from typing import IO, Any, NamedTuple
from xml.sax.saxutils import escape

import numpy as np
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel

from fieldcut.arrays import Bools, Offsets
from fieldcut.errors import FieldcutError
from fieldcut.formats.excel.elements import Block, blocks
from fieldcut.formats.excel.number_formats import EXACT_DIGITS, Moment
from fieldcut.formats.header import cell_text

# Excel's own limits.
SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767
ROW_DEPTH = 2  # A row is in the sheetData element, which is in the worksheet.

# A workbook writes a character that XML cannot hold as _xHHHH_, and so also an underscore that would start one.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_FIRST_DAY = dt.date(1900, 3, 1)  # Spreadsheets disagree about earlier days, or have none.


class Places(NamedTuple):
    """The cells in a block of a sheet's XML, in order. Rows and columns count from 1."""

    block: Block
    elements: Offsets
    rows: Offsets
    columns: Offsets

    def owners(self, elements: Offsets) -> Offsets:
        """The cell that each of `elements` is in."""
        return np.searchsorted(self.elements, elements) - 1

    def children(self, name: str) -> Offsets:
        """The elements with this `name` that are directly inside cells."""
        found = self.block.named(name, ROW_DEPTH + 2)
        return found[np.isin(self.block.elements["parent"][found], self.elements)]

    def has(self, name: str) -> Bools:
        """Whether each cell has such a child."""
        return np.bincount(self.owners(self.children(name)), minlength=len(self.elements)) > 0


def places(file: IO[bytes]) -> Iterator[Places]:
    """The blocks of a sheet. Each ends with a row, but the last has what follows the rows."""
    last = 0
    for block in blocks(file, "row", ROW_DEPTH):
        rows, cells = block.named("row", ROW_DEPTH), block.named("c", ROW_DEPTH + 1)
        numbers = _counted_on(np.append(last, block.attribute("r", rows)["number"]))[1:]
        last = numbers[-1] if len(rows) else last
        owners, columns = np.searchsorted(rows, cells) - 1, block.attribute("r", cells)["letters"]
        columns[(np.diff(owners, prepend=-1) != 0) & (columns == 0)] = 1
        columns = _counted_on(columns)
        if ((columns < 1) | (columns > SHEET_COLUMNS)).any():
            raise ValueError("a cell is beyond the last column")
        yield Places(block, cells, numbers[owners], columns)


def _counted_on(given: Offsets) -> Offsets:
    """The numbers of rows or cells. One that is not `given` is 0 there, and follows the one before it."""
    at = np.arange(len(given))
    anchors = np.maximum.accumulate(np.where(given != 0, at, 0))
    return np.asarray(given[anchors] + at - anchors)


def escaped(text: str) -> str:
    """`text` as a workbook stores it."""
    if text.isprintable() and "_x" not in text:
        return text
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def unescaped(stored: str) -> str:
    """The text that `escaped` was given."""
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), stored) if "_x" in stored else stored


def date_format(value: Any) -> str | None:
    """The number format for a date or time that a workbook can hold exactly, and None for anything else."""
    if not isinstance(value, Moment) or getattr(value, "tzinfo", None):
        return None
    microseconds = value.microseconds if isinstance(value, dt.timedelta) else getattr(value, "microsecond", 0)
    clock = "mm:ss.000" if microseconds else "mm:ss"
    if microseconds % 1000:
        return None
    if isinstance(value, dt.timedelta):
        return f"[h]:{clock}" if value.days >= 0 else None
    if isinstance(value, dt.time):
        return f"hh:{clock}"
    if value.toordinal() < _FIRST_DAY.toordinal():
        return None
    return f"yyyy-mm-dd hh:{clock}" if isinstance(value, dt.datetime) else "yyyy-mm-dd"


def date_formats(values: Collection[Any]) -> dict[int, str]:
    """The `date_format` of those `values` that have one, by index."""
    if not any(issubclass(kind, Moment) for kind in set(map(type, values))):
        return {}
    return {at: code for at, code in enumerate(map(date_format, values)) if code}


def cells_xml(
    values: Iterable[Any], rows: Iterable[int], column: int, styles: Iterable[int], prefix: str = ""
) -> list[str]:
    """Some cells of a column. What Excel would round or refuse is an inline string, which never runs as a formula."""
    start, elements = f'<{prefix}c r="{get_column_letter(column)}', []
    before_number, after_number = f"><{prefix}v>", f"</{prefix}v></{prefix}c>"
    before_text = f' t="inlineStr"><{prefix}is><{prefix}t xml:space="preserve">'
    after_text = f"</{prefix}t></{prefix}is></{prefix}c>"
    for value, row, style in zip(values, rows, styles, strict=True):
        tag = f'{start}{row}" s="{style}"' if style else f'{start}{row}"'
        if type(value) is bool:
            elements.append(f'{tag} t="b"{before_number}{value:d}{after_number}')
        elif type(value) is not str and (number := _number(value)) is not None:
            elements.append(f"{tag}{before_number}{number}{after_number}")
        elif not (text := cell_text(value)):
            elements.append(f"{tag}/>")
        elif len(text) <= CELL_CHARACTERS:
            elements.append(f"{tag}{before_text}{escape(escaped(text))}{after_text}")
        else:
            raise FieldcutError(
                f"Row {row} has a cell of {len(text):,} characters, and Excel holds at most {CELL_CHARACTERS:,}. "
                "Write .csv, .jsonl or .parquet instead."
            )
    return elements


def _number(value: Any) -> float | Decimal | None:
    """The number that a workbook stores for `value`, if it can hold that exactly."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, int | Decimal):
        is_short = isinstance(value, int) or Decimal(f"{value:.{EXACT_DIGITS}g}") == value
        return value if is_short and abs(value) < 10**EXACT_DIGITS else None
    return to_excel(value) if date_format(value) else None  # type: ignore[no-untyped-call]
