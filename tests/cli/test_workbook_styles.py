"""How a working table looks in a workbook, whether that is new or a copy."""

import datetime as dt
import re
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.styles import Font, PatternFill

from fieldcut.formats.excel.styles import SHADE
from fieldcut.jobs.tables import DOUBTFUL

ODD = ["1999 Hull", "kettle", "Leeds York; Bath 12 (oak)", "(((", "steel 7 hose Truro"]
both = pytest.mark.parametrize("kind", ["csv", "xlsx"])


@pytest.fixture
def odd_rows(rows):
    return [*rows, *(["", text] for text in ODD)]


def shaded(name):
    sheet = openpyxl.load_workbook(name).active
    cells = (cell for row in sheet for cell in row if cell.fill.fgColor.rgb == SHADE)
    return {(cell.row, sheet.cell(1, cell.column).value) for cell in cells}


@both
def test_the_stamps_are_hidden_and_the_fields_have_room(run, save, rows, kind):
    save(f"in.{kind}", rows)
    for given in (f"in.{kind}", "done.xlsx"):
        assert run(f"cut {given} -o done.xlsx").code == 0
        sheet = openpyxl.load_workbook("done.xlsx").active
        hidden = [(each.min, each.max) for each in sheet.column_dimensions.values() if each.hidden]
        assert hidden == [(8, 8)] and sheet["H1"].value.startswith("fieldcut ")
        assert sheet.column_dimensions["C"].width > len("steel kettle")


@both
def test_doubtful_cells_are_shaded_until_their_row_is_checked(run, save, odd_rows, kind):
    save(f"in.{kind}", odd_rows)
    doubtful = set()
    for row, record in enumerate(run(f"cut in.{kind}").records, 2):
        parts = [*record["spans"], {**record, "label": "confidence"}]
        doubtful |= {(row, part["label"]) for part in parts if part["confidence"] < DOUBTFUL}
    run(f"cut in.{kind} -o done.xlsx")
    assert shaded("done.xlsx") == doubtful and len({label for _, label in doubtful}) > 1
    book = openpyxl.load_workbook("done.xlsx")
    for row in range(2, len(odd_rows) + 1):
        book.active.cell(row, 7, "x")
    book.save("done.xlsx")
    assert run("cut done.xlsx -o done.xlsx").code == 0 and shaded("done.xlsx") == set()
    assert run(f"cut in.{kind} --final -o final.xlsx").code == 0 and shaded("final.xlsx") == set()


def test_a_persons_own_widths_fills_and_fonts_are_kept(run, save, odd_rows):
    save("in.xlsx", odd_rows)
    book = openpyxl.load_workbook("in.xlsx")
    sheet = book.active
    sheet.column_dimensions["B"].width, sheet.column_dimensions["B"].max = 33, 16384
    sheet.column_dimensions["B"].min = 2
    for row in range(1, len(odd_rows) + 1):
        sheet.cell(row, 3).fill, sheet.cell(row, 6).font = PatternFill("solid", "FF00FF00"), Font(i=True)
    book.save("in.xlsx")
    run("cut in.xlsx -o done.xlsx")
    sheet = openpyxl.load_workbook("done.xlsx").active
    ranges = [(each.min, each.max, each.width, each.hidden) for each in sheet.column_dimensions.values()]
    assert ranges == [(2, 7, 33, False), (8, 8, 33, True), (9, 16384, 33, False)]
    assert {cell.fill.fgColor.rgb for cell in sheet["C"]} == {"FF00FF00"}
    assert all(cell.font.i for cell in sheet["F"]) and "confidence" in {name for _, name in shaded("done.xlsx")}


@both
def test_a_date_is_a_real_date_and_no_correction(run, save, table, kind):
    save(f"in.{kind}", [["raw"], *([f"paid 2024-06-{day}"] for day in range(10, 20))])
    Path("one.txt").write_text("paid [2024-06-10](day)\n")
    for given in (f"in.{kind}", "done.xlsx"):
        assert run(f"cut {given} --column raw --examples one.txt --type day=date -o done.xlsx").code == 0
        assert table("done.xlsx")[3]["day_value"] == dt.datetime(2024, 6, 13)
        assert not any(".x" in list(row.values())[-1] for row in table("done.xlsx"))


def test_a_workbook_with_no_list_of_fills_is_filled_in_unshaded(run, save, odd_rows):
    save("whole.xlsx", odd_rows)
    with ZipFile("whole.xlsx") as whole, ZipFile("in.xlsx", "w") as bare:
        for part in whole.namelist():
            bare.writestr(part, re.sub(rb"<fills.*</fills>", b"", whole.read(part)))
    assert "Cut 65 rows" in run("cut in.xlsx -o done.xlsx").err
    assert "with 5 rows" in run("cut done.xlsx -o again.csv").err
