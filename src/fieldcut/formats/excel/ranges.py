"""Widening a sheet's Excel Table and its filter over new columns, so that a sort moves each text with its fields."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from xml.dom import minidom

from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.worksheet.cell_range import CellRange

from fieldcut.errors import FieldcutError
from fieldcut.formats.excel.contents import escaped, unescaped
from fieldcut.formats.excel.workbook import Sheet, Workbook

_NAME_CHARACTERS = 255  # Excel's limit for the name of a Table's column
_FILTER = re.compile(rb'(<(?:\w+:)?(?:autoFilter|sortState)\b[^>]*? ref=")([^"]*)')
_FILTER_NAME = re.compile(rb"(<(?:\w+:)?definedName\b[^>]*>)([^<]*!)([$A-Z0-9:]+)(?=<)")


@dataclass(frozen=True)
class Extent:
    """Where the output lies on its sheet. Rows and columns count from 1."""

    header: Sequence[str]
    header_row: int
    last_row: int
    last_column: int
    text_column: int
    filled: range  # From the first column that fieldcut fills to the last
    widths: Mapping[int, int]  # Of the new columns
    hidden: Collection[int]

    def widened(self, area: str) -> str:
        """A range such as A1:B9, with the filled columns too if it holds texts."""
        left, top, right, bottom = range_boundaries(area)
        if not (left and right and left <= self.text_column <= right and (bottom or self.last_row) >= self.header_row):
            return area
        left, right, mark = min(left, self.filled[0]), max(right, self.filled[-1]), "$" * ("$" in area)
        corners = ((left, top), (right, bottom))
        return ":".join(f"{mark}{get_column_letter(column)}{f'{mark}{row}' if row else ''}" for column, row in corners)


def widened_filter(xml: bytes, extent: Extent) -> bytes:
    """The XML after a sheet's rows, with its filter and its last sort widened."""

    def shifted(found: re.Match[bytes]) -> bytes:  # A filter's criteria count their columns from its left edge.
        old = found[2].decode()
        shift = _columns(old).start - _columns(extent.widened(old)).start
        return re.sub(rb'(?<= colId=")\d+', lambda index: b"%d" % (int(index[0]) + shift), found[0])

    xml = re.sub(_FILTER.pattern + rb'"[^>]*(?<!/)>.*?</(?:\w+:)?(?:autoFilter|sortState)>', shifted, xml, flags=re.S)
    return _FILTER.sub(lambda found: found[1] + extent.widened(found[2].decode()).encode(), xml)


def widened_filter_name(xml: bytes, sheet: Sheet, extent: Extent) -> bytes:
    """The workbook's XML, in which a hidden name repeats the range of the sheet's filter."""

    def widened(found: re.Match[bytes]) -> bytes:
        if b"_FilterDatabase" not in found[1] or b'localSheetId="%d"' % sheet.position not in found[1]:
            return found[0]
        return found[1] + found[2] + extent.widened(found[3].decode()).encode()

    return _FILTER_NAME.sub(widened, xml)


def widened_tables(book: Workbook, sheet: Sheet, extent: Extent, name: str) -> tuple[dict[str, bytes], dict[int, str]]:
    """The new XML of the Table that holds the texts, by its path, and the header cells that must match its names."""
    tables = {
        part: minidom.parseString(book.archive.read(part)).getElementsByTagNameNS("*", "table")[0]
        for part in book.related(sheet.part, "table").values()
    }
    for part, table in tables.items():
        area = table.getAttribute("ref")
        header_row = (range_boundaries(area)[1] or 1) - (table.getAttribute("headerRowCount") == "0")
        if header_row != extent.header_row or extent.text_column not in (old := _columns(area)):
            continue
        new = _columns(extent.widened(area))
        titles = {at: extent.header[at - 1] or f"Column{at}" for at in new}
        others = [other.getAttribute("ref") for other in tables.values() if other is not table]
        if new != old and table.getAttribute("tableType") not in ("", "worksheet"):
            cause = "is filled by a query"
        elif any(_overlap(extent.widened(area), other) for other in others):
            cause = "has another Table beside it"
        elif len({title.casefold() for title in titles.values()}) < len(titles):
            cause = "would have two columns of one name"
        elif max(map(len, titles.values())) > _NAME_CHARACTERS:
            cause = f"would have a column name of more than {_NAME_CHARACTERS} characters"
        else:
            _name_columns(table, old, titles)
            table.setAttribute("ref", extent.widened(area))
            return {part: widened_filter(table.toxml("utf-8"), extent)}, {at: titles[at] for at in new if at not in old}
        raise FieldcutError(
            f"{name}: the Table {table.getAttribute('displayName')!r} {cause}, so it cannot take in the new columns, "
            "and a sort would part texts from their fields. Convert it to a range, or write a .csv file."
        )
    return {}, {}


def _name_columns(table: minidom.Element, old: range, titles: dict[int, str]) -> None:
    (listing,) = table.getElementsByTagNameNS("*", "tableColumns")
    columns = dict(zip(old, listing.getElementsByTagNameNS("*", "tableColumn"), strict=True))
    last_id = max(int(column.getAttribute("id")) for column in columns.values())
    for at, title in titles.items():
        if at not in columns:
            columns[at] = minidom.Document().createElement(listing.tagName.removesuffix("s"))
            columns[at].setAttribute("id", str(last_id + at))
        if unescaped(columns[at].getAttribute("name")) != title:
            columns[at].setAttribute("name", escaped(title).replace("\n", "_x000a_"))
        listing.appendChild(columns[at])
    listing.setAttribute("count", str(len(titles)))


def _columns(area: str) -> range:
    left, _, right, _ = range_boundaries(area)
    return range(left or 1, (right or 0) + 1)


def _overlap(one: str, other: str) -> bool:
    return not CellRange(one).isdisjoint(CellRange(other))
