"""How a workbook stores the values of a column."""

from __future__ import annotations

import datetime as dt
import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel

from fieldcut.arrays import Bools, Offsets
from fieldcut.errors import FieldcutError
from fieldcut.formats.arrow_cells import cell_texts, distinct_cells, python_cells
from fieldcut.formats.arrow_text import TEXT, bools, containing, joined, replaced, strings, text_array
from fieldcut.formats.excel.number_formats import EXACT_DIGITS, Moment

CELL_CHARACTERS = 32_767  # Excel's own limit

# A workbook writes a character that XML cannot hold as _xHHHH_, and so also an underscore that would start one.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_FIRST_DAY = dt.date(1900, 3, 1)  # Spreadsheets disagree about earlier days, or have none.
_MAYBE_ESCAPED = bytes(range(0x20)) + b"&<>_\xef"  # The first bytes of all that is escaped


class Contents(NamedTuple):
    """The values of some cells. What Excel would round or refuse is text, which never runs as a formula."""

    texts: pa.Array  # Each as a person would read it
    numbers: pa.Array  # What is stored for a number, a date or a Boolean, and null for text
    is_boolean: Bools
    date_formats: NDArray[np.object_]  # None for what is no date

    @staticmethod
    def of(cells: Any, is_filled: bool = False) -> Contents:
        """The contents for Python or Arrow `cells`. A column that `is_filled` is one of a model's table."""
        if isinstance(cells, Sequence):
            values = cells
        elif cells.type in (TEXT, pa.string()):
            return Contents.of_texts(cell_texts(cells))
        elif is_filled:
            values, which = distinct_cells(cells)
            return Contents.of(values).take(which)
        else:
            values = python_cells(cells)
        if set(map(type, values)) <= {str, type(None)}:
            return Contents.of_texts(cell_texts(values))
        texts = replaced(cell_texts(values), {at: None for at, value in enumerate(values) if value is None})
        numbers = text_array(None if number is None else str(number) for number in map(_number, values))
        is_boolean = np.array([type(value) is bool for value in values])
        return Contents(texts, numbers, is_boolean, np.fromiter(map(_date_format, values), object))

    @staticmethod
    def of_texts(texts: pa.Array) -> Contents:
        """Cells that hold nothing but `texts`."""
        return Contents(texts, pa.nulls(len(texts), TEXT), np.zeros(len(texts), np.bool_), np.full(len(texts), None))

    @property
    def is_date(self) -> Bools:
        return self.date_formats.astype(np.bool_)

    def take(self, cells: NDArray[np.integer]) -> Contents:
        """Some of these cells."""
        return Contents._make(each.take(cells) for each in self)

    def without_dates(self) -> Contents:
        """The same, with each date as text."""
        numbers = pc.if_else(self.is_date, None, self.numbers)
        return self._replace(numbers=numbers, date_formats=np.full(len(numbers), None))

    def xml(self, rows: Offsets, column: int, styles: Offsets, prefix: str = "") -> pa.Array:
        """The element of each cell."""
        texts = self.texts.fill_null("")
        if (lengths := pc.utf8_length(texts).to_numpy()).max(initial=0) > CELL_CHARACTERS:
            raise FieldcutError(
                f"Row {rows[lengths.argmax()]} has a cell of {lengths.max():,} characters, and Excel holds at most "
                f"{CELL_CHARACTERS:,}. Write .csv, .jsonl or .parquet instead."
            )
        special = containing(texts, _MAYBE_ESCAPED)
        stored = [escape(escaped(text)) for text in strings(texts.take(special))]
        has_padding = bools(pc.not_equal(pc.ascii_trim_whitespace(texts), texts))
        number, end = f"><{prefix}v>", f"</{prefix}v></{prefix}c>"
        string, string_end = f' t="inlineStr"><{prefix}is><{prefix}t', f"</{prefix}t></{prefix}is></{prefix}c>"
        # Each cell takes the first form that applies: the cells that it is for, and what goes round their values.
        forms: list[tuple[Bools, str, str]] = [
            (self.is_boolean, f' t="b"{number}', end),
            (bools(self.numbers.is_valid()), number, end),
            (lengths == 0, "/>", ""),
            (has_padding, f'{string} xml:space="preserve">', string_end),
            (~has_padding, f"{string}>", string_end),
        ]
        applies, starts, ends = zip(*forms, strict=True)
        form = np.argmax(applies, axis=0)
        distinct, which = np.unique(styles, return_inverse=True)
        return joined(
            f'<{prefix}c r="{get_column_letter(column)}',
            pa.array(rows).cast(TEXT),
            text_array(f'" s="{style}"' if style else '"' for style in distinct.tolist()).take(which),
            text_array(starts).take(form),
            pc.coalesce(self.numbers, replaced(texts, dict(zip(special.tolist(), stored, strict=True)))),
            text_array(ends).take(form),
        )


def escaped(text: str) -> str:
    """`text` as a workbook stores it."""
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def unescaped(stored: str) -> str:
    """The text that `escaped` was given."""
    if "_x" not in stored:
        return stored
    units = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), stored)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")  # An emoji takes two escapes.


def _date_format(value: Any) -> str | None:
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


def _number(value: Any) -> float | Decimal | None:
    """The number that a workbook stores for `value`, if it can hold that exactly."""
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, int | Decimal):
        is_short = isinstance(value, int) or Decimal(f"{value:.{EXACT_DIGITS}g}") == value
        return value if is_short and abs(value) < 10**EXACT_DIGITS else None
    return to_excel(value) if _date_format(value) else None  # type: ignore[no-untyped-call]
