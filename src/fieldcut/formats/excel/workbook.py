"""The parts of an .xlsx archive, and the XML of its cells.

openpyxl's own reader is not used for cells, since it drops `x005F_` from text, and reads a formula that has no stored
result as a blank.
"""

import datetime as dt
import math
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse
from xml.sax.saxutils import escape
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601, to_excel

from fieldcut.errors import FieldcutError
from fieldcut.formats.excel.number_formats import EXACT_DIGITS, GENERAL, Moment
from fieldcut.formats.header import cell_text

# Excel's own limits.
SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767

# A workbook writes a character that XML cannot hold as _xHHHH_, and so also an underscore that would start one.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
# Built-in dates that each computer shows in its own way are read as ISO 8601. openpyxl has two others wrong.
_FORMATS = {
    **BUILTIN_FORMATS,
    **dict.fromkeys([14, *range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd"),
    22: "yyyy-mm-dd hh:mm",
    44: '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',
    47: "mm:ss.0",
}
_FIRST_DAY = dt.date(1900, 3, 1)  # Spreadsheets disagree about earlier days, or have none.


class Formatted(NamedTuple):
    """A number, date or time, and the code of its number format."""

    value: float | Moment
    code: str


@dataclass
class Sheet:
    """A worksheet. Reading its rows fills in the last two attributes."""

    title: str
    position: int
    part: str  # Its path in the archive
    is_visible: bool
    merged: list[str] = field(default_factory=list)  # Ranges, such as A1:C1
    uncomputed: dict[int, str] = field(default_factory=dict)  # By column, the first formula that has no stored result


class Workbook:
    """An archive that is open for reading. Damage raises whatever the zip or XML parser raises."""

    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        (self.part,) = self.related("", "officeDocument").values()
        root, parts = fromstring(archive.read(self.part)), self.related(self.part, "worksheet")
        self._namespace = root.tag.removesuffix("workbook")
        self.sheets = [
            Sheet(unescaped(sheet.attrib["name"]), at, parts[link], sheet.get("state", "visible") == "visible")
            for at, sheet in enumerate(root.iterfind("{*}sheets/*"))
            for key, link in sheet.items()
            if key.endswith("}id") and link in parts
        ]
        self.is_1904 = any(each.get("date1904") in ("1", "true") for each in root.iterfind("{*}workbookPr"))
        self._epoch = MAC_EPOCH if self.is_1904 else WINDOWS_EPOCH
        # XlsxWriter, which pandas uses, marks its files so, and stores 0 as the result of every formula.
        self._placeholder = "0" if root.find("{*}calcPr[@calcId='124519'][@fullCalcOnLoad]") is not None else None
        self.styles = next(iter(self.related(self.part, "styles").values()), None)  # The path of that part
        self._codes = self._formats(self.styles) if self.styles else []
        self._dates = {code: is_timedelta_format(code) for code in set(self._codes) if is_date_format(code)}
        self._strings = [
            self._text(item)
            for part in self.related(self.part, "sharedStrings").values()
            for item in self._each(part, "si")
        ]

    def related(self, part: str, kind: str) -> dict[str, str]:
        """The paths of the parts of one `kind` that `part` links to, by the link's id."""
        folder, name = posixpath.split(part)
        if (links := posixpath.join(folder, "_rels", f"{name}.rels")) not in self.archive.namelist():
            return {}
        return {
            link.attrib["Id"]: posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            for link in fromstring(self.archive.read(links))
            if link.attrib["Type"].endswith(f"/{kind}")
        }

    def rows(self, sheet: Sheet) -> Iterator[list[Any]]:
        """Each row from the first to the last that holds a value, without the empty cells at its end."""
        number = given = 0
        for element in self._each(sheet.part, "row", "mergeCell"):
            if element.tag.endswith("mergeCell"):
                sheet.merged.append(element.attrib["ref"])
                continue
            number = row_number(element.get("r"), number)
            if cells := self._cells(element, number, sheet):
                if not given < number <= SHEET_ROWS:
                    raise ValueError(f"row {number} is out of place")
                yield from ([] for _ in range(number - given - 1))
                yield cells
                given = number

    def _each(self, part: str, *names: str) -> Iterator[Element]:
        tags = {self._namespace + name for name in names}
        with self.archive.open(part) as xml:
            for _, element in iterparse(xml):
                if element.tag in tags:
                    yield element
                    element.clear()

    def _formats(self, part: str) -> list[str]:
        root = fromstring(self.archive.read(part))
        custom = {int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in root.iterfind("{*}numFmts/*")}
        codes = _FORMATS | custom
        return [codes.get(int(style.get("numFmtId", 0)), GENERAL) for style in root.iterfind("{*}cellXfs/*")]

    def _cells(self, row: Element, number: int, sheet: Sheet) -> list[Any]:
        cells: list[Any] = []
        column, namespace = 0, self._namespace
        for cell in row.findall(namespace + "c"):
            column = column_number(cell.get("r"), column)
            kind, stored = cell.get("t", "n"), cell.findtext(namespace + "v")
            is_missing = stored is None or (kind == "n" and stored in ("", self._placeholder))
            if kind == "inlineStr":
                value = "".join(map(self._text, cell.findall(namespace + "is"))) or None
            elif is_missing and cell.find(namespace + "f") is not None:
                sheet.uncomputed.setdefault(column - 1, f"{get_column_letter(column)}{number}")
                continue
            else:
                value = self._value(kind, stored, int(cell.get("s") or 0)) if stored else None
            if value is not None:
                cells += [None] * (column - len(cells))
                cells[column - 1] = value
        return cells

    def _text(self, item: Element) -> str:
        """A string's own text and that of its runs, without any guide to pronunciation."""
        tag = self._namespace + "t"
        runs = (run.findtext(tag, "") for run in item.findall(self._namespace + "r"))
        return unescaped(item.findtext(tag, "") + "".join(runs))

    def _value(self, kind: str, stored: str, style: int) -> Any:
        if kind == "s":
            return self._strings[int(stored)]
        if kind == "b":
            return stored in ("1", "true")
        if kind == "d":
            return from_ISO8601(stored)
        if kind != "n":
            return unescaped(stored)
        number = int(stored) if stored.lstrip("-").isdecimal() else float(stored)
        code = self._codes[style] if style < len(self._codes) else GENERAL
        if not math.isfinite(number):
            return stored
        if code not in self._dates:
            return number if code == GENERAL else Formatted(number, code)
        with suppress(OverflowError, ValueError):  # A number that is no date stays a number.
            return Formatted(from_excel(number, self._epoch, self._dates[code]), code)
        return number


def row_number(given: str | None, previous: int) -> int:
    """The number of a row with the attribute r=`given`. Without one, it follows the `previous` row."""
    return int(float(given)) if given else previous + 1


def column_number(given: str | None, previous: int) -> int:
    """The column, counted from 1, of a cell with the attribute r=`given`. Without one, it follows the `previous`."""
    return column_index_from_string(given.rstrip("0123456789")) if given else previous + 1


def escaped(text: str) -> str:
    """`text` as a workbook stores it."""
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


def cell_xml(value: Any, row: int, column: int, style: str | None, prefix: str = "") -> str:
    """The element of one cell. What Excel would round or refuse is an inline string, which never runs as a formula."""
    start = f'<{prefix}c r="{get_column_letter(column)}{row}"' + (f' s="{int(style)}"' if style else "")
    if not isinstance(value, str):
        if isinstance(value, bool):
            return f'{start} t="b"><{prefix}v>{value:d}</{prefix}v></{prefix}c>'
        number = to_excel(value) if date_format(value) else value  # type: ignore[no-untyped-call]
        if _is_exact(number):
            return f"{start}><{prefix}v>{number}</{prefix}v></{prefix}c>"
    if not (text := cell_text(value)):
        return f"{start}/>"
    if len(text) > CELL_CHARACTERS:
        raise FieldcutError(
            f"Row {row} has a cell of {len(text):,} characters, and Excel holds at most {CELL_CHARACTERS:,}. "
            "Write .csv, .jsonl or .parquet instead."
        )
    string = f'<{prefix}t xml:space="preserve">{escape(escaped(text))}</{prefix}t>'
    return f'{start} t="inlineStr"><{prefix}is>{string}</{prefix}is></{prefix}c>'


def _is_exact(value: Any) -> bool:
    if isinstance(value, int | Decimal):
        return abs(value) < 10**EXACT_DIGITS and Decimal(f"{Decimal(value):.{EXACT_DIGITS}g}") == value
    return isinstance(value, float) and math.isfinite(value)
