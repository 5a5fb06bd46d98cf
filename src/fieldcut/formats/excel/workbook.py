"""The parts of an .xlsx archive, and the values of its cells.

openpyxl's reader drops `x005F_` from text, and calamine gives no number formats. Both read a formula that has no stored
result as a blank.
"""

import math
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from fieldcut.arrays import Offsets
from fieldcut.formats.arrow_text import TEXT, containing
from fieldcut.formats.excel.cells import ROW_DEPTH, SHEET_ROWS, Places, places
from fieldcut.formats.excel.contents import unescaped
from fieldcut.formats.excel.elements import Block, blocks, letters
from fieldcut.formats.excel.number_formats import GENERAL, Moment

# A cell's attribute t says what it stores. Any other kind, such as an error, is text.
_NUMBER, _SHARED, _INLINE, _BOOLEAN, _DATE = map(letters, ("n", "s", "inlineStr", "b", "d"))
# Built-in dates that each computer shows in its own way are read as ISO 8601. openpyxl has two others wrong.
_FORMATS = {
    **BUILTIN_FORMATS,
    **dict.fromkeys([14, *range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd"),
    22: "yyyy-mm-dd hh:mm",
    44: '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',
    47: "mm:ss.0",
}


class Formatted(NamedTuple):
    """A number, date or time, and the code of its number format."""

    value: float | Moment
    code: str


class Cells(NamedTuple):
    """Cells that hold values, in order of row. Rows and columns count from 1."""

    rows: Offsets
    columns: Offsets
    values: NDArray[np.object_]

    def part(self, start: int, stop: int) -> "Cells":
        """The cells in the rows from `start` up to `stop`."""
        first, last = np.searchsorted(self.rows, [start, stop])
        return Cells(self.rows[first:last], self.columns[first:last], self.values[first:last])


@dataclass
class Sheet:
    """A worksheet. Reading its cells fills in the last two attributes."""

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
        self._strings = np.array([*self._shared_strings()], object)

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

    def cells(self, sheet: Sheet) -> Iterator[Cells]:
        """The cells that hold values, in runs of whole rows."""
        last = 0
        with self.archive.open(sheet.part) as file:
            for found in places(file):
                merged = found.block.attribute("ref", found.block.named("mergeCell", ROW_DEPTH))
                sheet.merged += [
                    found.block.xml[start:end].decode() for start, end in merged[["start", "end"]].tolist()
                ]
                if found.elements.size and (cells := self._cells(found, sheet)).rows.size:
                    if (astray := (np.diff(cells.rows, prepend=last + 1) < 0) | (cells.rows > SHEET_ROWS)).any():
                        raise ValueError(f"row {cells.rows[astray][0]} is out of place")
                    last = cells.rows[-1]
                    yield cells

    def rows(self, sheet: Sheet) -> Iterator[list[Any]]:
        """Each row from the first to the last that holds a value, without the empty cells at its end."""
        row: list[Any] = []
        number = 1
        for cells in self.cells(sheet):
            for at, column, value in zip(*(each.tolist() for each in cells), strict=True):
                while number < at:
                    yield row
                    row, number = [], number + 1
                row += [None] * (column - len(row))
                row[column - 1] = value
        if row:
            yield row

    def _shared_strings(self) -> Iterator[str]:
        for part in self.related(self.part, "sharedStrings").values():
            with self.archive.open(part) as file:
                for block in blocks(file, "si", 1):
                    yield from _joined(block, _runs(block), block.named("si", 1))

    def _formats(self, part: str) -> list[str]:
        root = fromstring(self.archive.read(part))
        custom = {int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in root.iterfind("{*}numFmts/*")}
        codes = _FORMATS | custom
        return [codes.get(int(style.get("numFmtId", 0)), GENERAL) for style in root.iterfind("{*}cellXfs/*")]

    def _cells(self, found: Places, sheet: Sheet) -> Cells:
        block, elements, rows, columns = found
        kinds, styles = block.attribute("t", elements)["letters"], block.attribute("s", elements)["number"]
        kinds[kinds == 0] = _NUMBER
        is_inline, runs, results = kinds == _INLINE, _runs(block), found.children("v")
        pieces = np.sort(np.append(runs[is_inline[found.owners(runs)]], results[~is_inline[found.owners(results)]]))
        values = _joined(block, pieces, elements)
        is_blank = values == ""
        is_missing = ~found.has("v") | ((kinds == _NUMBER) & (is_blank | (values == self._placeholder)))
        uncomputed = np.flatnonzero(is_missing & ~is_inline & found.has("f"))
        for at in uncomputed[np.unique(columns[uncomputed], return_index=True)[1]].tolist():
            sheet.uncomputed.setdefault(int(columns[at]) - 1, f"{get_column_letter(columns[at])}{rows[at]}")
        is_blank[uncomputed] = True
        shared, numbers, booleans, dates = ((kinds == kind) & ~is_blank for kind in (_SHARED, _NUMBER, _BOOLEAN, _DATE))
        values[shared] = self._strings[values[shared].astype(np.int64)]
        values[numbers] = np.fromiter(map(self._number, values[numbers], styles[numbers].tolist()), object)
        values[booleans] = [stored in ("1", "true") for stored in values[booleans]]
        values[dates] = list(map(from_ISO8601, values[dates]))
        return Cells(rows[~is_blank], columns[~is_blank], values[~is_blank])

    def _number(self, stored: str, style: int) -> Any:
        number = int(stored) if stored.lstrip("-").isdecimal() else float(stored)
        code = self._codes[style] if style < len(self._codes) else GENERAL
        if not math.isfinite(number):
            return stored
        if code not in self._dates:
            return number if code == GENERAL else Formatted(number, code)
        with suppress(OverflowError, ValueError):  # A number that is no date stays a number.
            return Formatted(from_excel(number, self._epoch, self._dates[code]), code)
        return number


def _runs(block: Block) -> Offsets:
    """The elements that hold the text of strings, without any guide to pronunciation."""
    texts = block.named("t")
    return texts[~np.isin(block.elements["parent"][texts], block.named("rPh"))]


def _joined(block: Block, pieces: Offsets, owners: Offsets) -> NDArray[np.object_]:
    """The text of each of `owners`, which is that of the `pieces` inside it."""
    lists = pa.LargeListArray.from_arrays(np.append(np.searchsorted(pieces, owners), len(pieces)), block.texts(pieces))
    stored = pc.binary_join(lists, pa.scalar("", TEXT))
    texts, escaped = stored.to_numpy(zero_copy_only=False), containing(stored, b"_")
    texts[escaped] = list(map(unescaped, texts[escaped]))
    return np.asarray(texts)
