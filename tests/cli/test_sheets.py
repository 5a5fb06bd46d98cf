"""What a sheet's cells mean, and what a workbook that is written can hold."""

import datetime as dt
import re
from decimal import Decimal
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.worksheet.table import Table

from fieldcut import limits
from fieldcut.cli import training
from fieldcut.formats.excel import writing
from fieldcut.formats.registry import read_texts
from fieldcut.jobs.examples import write_examples

TEXT = "oak table; Hull £5"


def workbook(rows):
    """A workbook of `rows`, in which a cell may be a value and its number format."""
    book = openpyxl.Workbook()
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row, 1):
            value, code = cell if isinstance(cell, tuple) else (cell, "General")
            book.active.cell(number, column, value).number_format = code
    return book


@pytest.mark.parametrize("locale", ["", "--locale en_GB", "--locale de", "--locale fr"])
def test_a_numeric_cell_is_its_number_in_any_locale(run, locale):
    cells = [
        (1299.5, '"£"#,##0.00'),
        (1.125, "#,##0.000 [$€-407]"),
        (2.499, "0.00"),
        2.499,
        1250.125,
        1e-5,
        (1250, "# ##0"),
        -3.5,
    ]
    workbook([["text"], *([cell] for cell in cells)]).save("in.xlsx")
    spans = [record["spans"][0] for record in run(f"parse price in.xlsx {locale}").records]
    assert [float(span["amount"]) for span in spans] == [1299.5, 1.125, 2.499, 2.499, 1250.125, 1e-5, 1250, -3.5]
    assert [span["currency"] for span in spans[:2]] == ["GBP", "EUR"]


def test_csv_has_what_the_sheet_shows_and_typed_formats_have_the_number(run, table):
    cells = [(21340001, "00000-0000"), (0.15, "0%"), (-1.1, '"$"0.00'), (1.5, "[h]:mm"), (45000, "mm-dd-yy"), True]
    workbook([["text", *"abcdef"], [TEXT, *cells]]).save("in.xlsx")
    run("parse price in.xlsx -o out.csv")
    assert [table("out.csv")[0][key] for key in "abcdef"] == [
        "02134-0001",
        "15%",
        "-$1.10",
        "36:00",
        "2023-03-15",
        "TRUE",
    ]
    assert [run("parse price in.xlsx").records[0][key] for key in "abc"] == ["02134-0001", 0.15, -1.1]


def test_a_formula_with_no_stored_result_is_named_wherever_it_would_be_lost(run):
    workbook([["text", "total"], [TEXT, "=1+1"]]).save("in.xlsx")
    for output in ("out.csv", "out.parquet", "-"):
        assert "cell B2: its formula has no stored result" in run(f"parse price in.xlsx -o {output}").err
    assert run("parse price in.xlsx -o out.xlsx").code == 0
    workbook([["text"], [TEXT], ['=A2&""']]).save("in.xlsx")
    assert "cell A3" in run("parse price in.xlsx -o out.xlsx").err


def test_the_zero_that_a_script_stores_for_every_formula_is_no_result(run):
    workbook([["text", "total"], [TEXT, "=1+1"]]).save("in.xlsx")
    with ZipFile("in.xlsx") as old, ZipFile("zero.xlsx", "w") as new:
        for part in old.namelist():
            new.writestr(part, re.sub(rb"<v ?/>|<v></v>", b"<v>0</v>", old.read(part)))
    assert "cell B2" in run("parse price zero.xlsx").err


def test_a_table_takes_in_the_new_columns_and_those_between(run):
    book = workbook([["id", "text", None, "note"], [1, TEXT, None, "a"], [2, TEXT]])
    book.active.add_table(Table(displayName="T", ref="A1:B3"))
    book.save("in.xlsx")
    for _ in range(2):
        assert run("parse price in.xlsx -o in.xlsx").code == 0
        sheet = openpyxl.load_workbook("in.xlsx").active
        table = sheet.tables["T"]
        assert table.ref == table.autoFilter.ref == sheet.dimensions
        assert table.column_names == [cell.value for cell in sheet[1]] and "money" in table.column_names
        assert len({column.id for column in table.tableColumns}) == sheet.max_column


def test_a_table_that_cannot_be_widened_is_refused(run):
    book = workbook([["id", "text", "code"], [1, TEXT, "a"]])
    book.active.add_table(Table(displayName="T", ref="A1:B2"))
    book.active.add_table(Table(displayName="U", ref="C1:C2"))
    book.save("in.xlsx")
    assert "'T' has another Table beside it" in run("parse price in.xlsx -o out.xlsx").err


@pytest.mark.parametrize(("header", "criterion"), [(["id", "text"], 0), (["money", "text"], 1)])
def test_a_filter_takes_in_the_new_columns_and_keeps_its_criteria(run, header, criterion):
    book = workbook([header, [None, TEXT], [None, TEXT]])
    book.active.auto_filter.ref = "B1:B3"
    book.active.auto_filter.add_filter_column(0, [TEXT])
    book.save("in.xlsx")
    run("parse price in.xlsx -o out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    last = sheet.cell(3, sheet.max_column)
    assert sheet.auto_filter.ref == f"{'BA'[criterion]}1:{last.coordinate}"
    assert sheet.auto_filter.filterColumn[0].colId == criterion
    with ZipFile("out.xlsx") as archive:
        assert f":${last.column_letter}$3<".encode() in archive.read("xl/workbook.xml")


@given(
    st.lists(
        st.sampled_from(["_x000D_", "_x005F_", "x005F_", "_x0020", "_", "\r", "\x01", "<&", " ", "é", "\uffff"]),
        min_size=1,
    )
)
def test_any_text_comes_back_from_a_workbook(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.xlsx"
    write_examples(["".join(pieces)], path)
    assert read_texts(path) == ["".join(pieces)]


def test_what_a_spreadsheet_cannot_hold_exactly_is_text(run, table):
    columns = {
        "born": [dt.date(1850, 3, 1), dt.date(1899, 12, 31), dt.date(1900, 3, 1)],
        "at": [dt.datetime(2024, 1, 2, 3, 4, 5, micro) for micro in (0, 6000, 7)],
        "size": [0.1 + 0.2, float("inf"), 1e300],
        "id": [2**60, 10**15 - 1, None],
        "sum": [Decimal("1.10"), Decimal("1234567890123456.78"), None],
    }
    pq.write_table(pa.table({"text": [TEXT] * 3, **columns}), "in.parquet")
    run("parse price in.parquet -o out.xlsx")
    assert {key: [row[key] for row in table("out.xlsx")] for key in columns} == {
        "born": ["1850-03-01", "1899-12-31", dt.datetime(1900, 3, 1)],
        "at": [*columns["at"][:2], "2024-01-02 03:04:05.000007"],
        "size": [0.1 + 0.2, "Infinity", 1e300],
        "id": [str(2**60), 10**15 - 1, ""],
        "sum": [1.1, "1234567890123456.78", ""],
    }


def test_too_many_rows_for_a_sheet_are_refused_before_learning(run, files, monkeypatch):
    monkeypatch.setattr(writing, "SHEET_ROWS", 60)
    monkeypatch.setattr(training, "learn_from", pytest.fail)
    assert "at most 60 rows" in run("cut stock.txt --examples five.txt -o out.xlsx").err


@pytest.mark.parametrize(("limit", "most"), [("WORKBOOK_BYTES", 30_000), ("SHEET_CELLS", 200)])
def test_no_workbook_is_written_that_would_be_refused_when_read(run, model, monkeypatch, limit, most):
    monkeypatch.setattr(limits, limit, most)
    assert f"{most:,}" in run("parse stock.fieldcut stock.txt -o out.xlsx").err and not Path("out.xlsx").exists()


def test_a_sheet_of_many_chunks_and_blocks_is_patched_in_place(run, model, stock):
    texts = [text for text, *_ in stock] * 140
    write_examples(texts, "in.xlsx")
    assert run("parse stock.fieldcut in.xlsx -o in.xlsx").code == 0
    assert read_texts("in.xlsx", column="year") == [year for *_, year in stock] * 140


def test_a_string_of_several_runs_is_read_without_its_guide_to_pronunciation(run):
    workbook([["text"], ["plain"]]).save("in.xlsx")
    runs = b'<r><t>oak </t></r><r><rPr><b/></rPr><t>&amp; ash</t></r><rPh sb="0" eb="1"><t>oku</t></rPh>'
    with ZipFile("in.xlsx") as old, ZipFile("runs.xlsx", "w") as new:
        for part in old.namelist():
            new.writestr(part, old.read(part).replace(b"<t>plain</t>", runs))
    assert read_texts("runs.xlsx") == ["oak & ash"]


def test_rows_keep_their_places_across_gaps_longer_than_a_chunk(run):
    book = workbook([["text"], [TEXT]])
    book.active["A20000"] = "lamp £7"
    book.save("in.xlsx")
    assert run("parse price in.xlsx -o out.xlsx").code == 0
    assert read_texts("out.xlsx", column="money") == ["£5", *[""] * 19_997, "£7"]


def test_a_sheet_with_only_a_header_gains_the_names_of_the_new_columns(run):
    workbook([["id", "text"]]).save("in.xlsx")
    for _ in range(2):
        assert run("parse price in.xlsx -o in.xlsx").code == 0
        [header] = openpyxl.load_workbook("in.xlsx").active.values
        assert header[:3] == ("id", "text", "money")


def test_two_escapes_of_one_emoji_are_one_character():
    workbook([["text"], ["oak _xD83D__xDE00_"]]).save("in.xlsx")
    assert read_texts("in.xlsx") == ["oak 😀"]
