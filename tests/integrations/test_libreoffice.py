"""A real spreadsheet opens what fieldcut writes, and is the oracle for what a sheet shows."""

import csv
import datetime as dt
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

from fieldcut.cli import main

pytestmark = pytest.mark.skipif(not shutil.which("localc"), reason="needs LibreOffice Calc")

FILLED = Path(__file__).parents[2] / "examples" / "filled.csv"
NUMBERS = [0, 7, -5, 0.15, 2.675, -1299.5, 21340001, 2025550100]
NUMBER_FORMATS = [
    *["General", "0", "0.00", "00000", "00000-0000", "000-00-0000", "0%", "0.0%", "#,##0", '"£"#,##0.00', "0.00E+00"],
    *["##0.0E+0", "#,##0.00 [$€-409]", '0.0,,"M"', 'General" kg"', "# ??/??", "# ?/8", "#,##0.00;[Red](#,##0.00)"],
    "[<=9999999]###-####;(###) ###-####",
    '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',
]
DATE_FORMATS = [
    "dd/mm/yyyy",
    "d mmm yy",
    "dddd, mmmm d, yyyy",
    "h:mm AM/PM",
    "yyyy-mm-dd hh:mm:ss",
    "mm:ss.0",
    "[h]:mm",
]


@pytest.fixture(scope="module")
def save_as(tmp_path_factory):
    profile = tmp_path_factory.mktemp("profile").as_uri()

    def save_as(path, kind):
        folder = path.parent / "saved"
        command = ["localc", f"-env:UserInstallation={profile}", "--headless", "--convert-to", kind, "--outdir", folder]
        subprocess.run([*command, path], check=True, capture_output=True, timeout=120)
        return next(folder.iterdir())

    return save_as


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_a_workbook_comes_back_from_a_spreadsheet_for_a_second_run(save_as, tmp_path, capsys):
    book, rows, done = openpyxl.Workbook(), read_csv(FILLED), tmp_path / "done.xlsx"
    for row in rows:
        book.active.append([cell or None for cell in row])
    book.active.add_table(Table(displayName="Citations", ref=book.active.dimensions))
    book.save(done)
    assert main(["cut", str(done), "--column", "citation", "-o", str(done)]) == 0
    examples, first = capsys.readouterr().err.splitlines()[0], list(openpyxl.load_workbook(done).active.values)
    saved = save_as(done, "xlsx")
    assert main(["cut", str(saved), "--column", "citation", "-o", str(saved)]) == 0
    assert examples in (said := capsys.readouterr().err) and "and 0 changed" in said
    sheet = openpyxl.load_workbook(saved).active
    assert list(sheet.values) == first and sheet.tables["Citations"].ref == sheet.dimensions


def test_cells_reach_csv_as_a_spreadsheet_shows_them(save_as, tmp_path):
    cases = [(number, code) for number in NUMBERS for code in NUMBER_FORMATS]
    cases += [(dt.datetime(2024, 3, 9, hour, 5, 7), code) for hour in (0, 15) for code in DATE_FORMATS]
    book, given, output = openpyxl.Workbook(), tmp_path / "formats.xlsx", tmp_path / "out.csv"
    book.active.append(["text", "cell"])
    for row, (value, code) in enumerate(cases, 2):
        book.active.append([f"{code} of {value}".replace("_", ""), value])
        book.active.cell(row, 2).number_format = code
    book.save(given)
    assert main(["parse", "price", str(given), "-o", str(output)]) == 0
    shown = save_as(given, "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033")
    ours, theirs = (
        {row[0]: row[1].replace(" ", "").lstrip("'") for row in read_csv(path)[1:]} for path in (output, shown)
    )
    assert ours == theirs
