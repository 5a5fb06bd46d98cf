"""From one workbook to another, only the cells that are filled in change."""

import re
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference

from fieldcut.formats.excel import elements

SHEET = "xl/worksheets/sheet1.xml"
CUT = "cut in.xlsx --column raw -o in.xlsx"


@pytest.fixture
def book(save, rows):
    save("in.xlsx", rows)
    return openpyxl.load_workbook("in.xlsx")


def parts():
    with ZipFile("in.xlsx") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(pattern, replacement):
    """Change the sheet's XML, to what another program would have written."""
    contents = parts()
    contents[SHEET], count = re.subn(pattern, replacement, contents[SHEET])
    assert count
    with ZipFile("in.xlsx", "w") as archive:
        for name, data in contents.items():
            archive.writestr(name, data)


def test_charts_sheets_formats_formulas_and_their_results_are_kept(run, book):
    sheet, chart = book.active, BarChart()
    sheet["F1"], sheet["F30"] = "size", "=LEN(B30)"
    sheet["E30"].font = openpyxl.styles.Font(bold=True)
    chart.add_data(Reference(sheet, 6, 1, 6, 30))
    sheet.add_chart(chart)
    book.create_sheet("notes").merged_cells.add("A1:XFD1048576")
    book.save("in.xlsx")
    rewrite(rb"</f><v ?/>|</f><v></v>", b"</f><v>22</v>")
    before = parts()
    assert run(CUT).code == 0
    after = parts()
    assert set(after) == set(before) and {name for name in before if before[name] != after[name]} == {SHEET}
    for data_only, size in ((True, 22), (False, "=LEN(B30)")):
        with Path("in.xlsx").open("rb") as file:
            row = list(openpyxl.load_workbook(file, read_only=True, data_only=data_only).active.rows)[29]
            assert (row[4].value, row[4].font.bold, row[5].value, len(row)) == ("1978", True, size, 9)


@pytest.mark.parametrize(
    "changes",
    [
        [(rb' r="\w+"', b"")],
        [(rb"<(/?)(?=\w)", rb"<\1x:"), (rb"xmlns=", b"xmlns:x=")],
        [(rb"(</c>|</row>)", rb"\1\n  "), (rb"</sheetData>", b'<row r="99"/></sheetData>')],
        [(rb'="([^"]*)"', rb" = '\1'"), (rb"<row ", rb"<!-- <row r='1'/> --><row spans='1:2' ")],
        [(rb"(?s).+", lambda xml: xml[0].decode().encode("utf-16"))],
    ],
    ids=["no places", "a prefix", "indented", "comments and other quotes", "UTF-16"],
)
def test_any_programs_way_of_writing_a_sheet_is_filled_in(run, save, table, rows, stock, changes, monkeypatch):
    monkeypatch.setattr(elements, "BLOCK_BYTES", 700)
    save("in.xlsx", [[cell for cell in row if cell] for row in rows])
    for change in changes:
        rewrite(*change)
    assert run(CUT).code == 0
    assert [(row["raw"], row["item"], row["town"], row["year"]) for row in table("in.xlsx")[:60]] == stock


def test_a_row_that_the_sheet_leaves_out_stays_blank(run, save, table, rows):
    save("in.xlsx", rows)
    rewrite(rb'<row r="20".*?</row>', b"")
    assert run(CUT).code == 0
    assert not any(table("in.xlsx")[18].values()) and table("in.xlsx")[19]["year"] == "1969"


def test_a_field_that_looks_like_markup_or_a_formula_stays_text(run, save, rows):
    rows[30][1] = "=oak <&\x01 table; York (1999)"
    save("in.xlsx", [[cell.replace("\x01", "_x0001_").replace("=", " =") for cell in row] for row in rows])
    assert run(CUT).code == 0
    cells = openpyxl.load_workbook("in.xlsx").active[31][2:5]
    assert "<&_x0001_" in cells[0].value and {cell.data_type for cell in cells} == {"s"}
    assert "with 5 rows" in run(CUT).err


@pytest.mark.parametrize("cause", ["holds a formula", "is merged"])
def test_a_cell_that_cannot_be_filled_is_named(run, book, cause):
    if cause == "is merged":
        book.active.merge_cells("D30:E30")
    else:
        book.active["E30"] = '=""'
    book.save("in.xlsx")
    before = parts()
    assert f"cell E30: it {cause}" in run(CUT).err and parts() == before


@pytest.mark.parametrize(
    "damage", [(rb"</worksheet>", b""), (rb"</c>", b""), (rb'r="B9"', b'r="ZZZZ9"'), (rb'<row r="9"', b'<row r="3"')]
)
def test_a_damaged_sheet_is_refused(run, book, damage):
    rewrite(*damage)
    assert "in.xlsx: not a readable .xlsx workbook" in run(CUT).err
