"""--final and --explode."""

import json
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest

from fieldcut.formats.source import CHUNK_ROWS

ORDERS = [
    "2 x mug £8; tea towel £4 to Leeds",
    "desk lamp £20; 3 x bulb £6; 2 x fuse £1 to York",
    "4 x plate £12 to Bath",
    "nothing to Hull",
]
MARKED = """\
[2](count) x [mug](item) [£8](price); [tea towel](item) [£4](price) to [Leeds](town)
[desk lamp](item) [£20](price); [3](count) x [bulb](item) [£6](price); [2](count) x [fuse](item) [£1](price) to [York](town)
[4](count) x [plate](item) [£12](price) to [Bath](town)
nothing to [Hull](town)
"""  # noqa: E501
EXPLODE = "--explode count,item,price"
GROUPS = [
    ("1", "001", "2", "mug", "8", "Leeds"),
    ("1", "001", "", "tea towel", "4", "Leeds"),
    ("2", "002", "", "desk lamp", "20", "York"),
    ("2", "002", "3", "bulb", "6", "York"),
    ("2", "002", "2", "fuse", "1", "York"),
    ("3", "003", "4", "plate", "12", "Bath"),
    ("4", "004", "", "", "", "Hull"),
]


@pytest.fixture
def cut(run, save):
    Path("marked.txt").write_text(MARKED, encoding="utf-8")
    for kind in ("csv", "xlsx"):
        save(f"orders.{kind}", [["id", "raw"], *([f"{n:03}", text] for n, text in enumerate(ORDERS, 1))])
    return lambda rest: run(f"cut {rest} --column raw --examples marked.txt --type price=money")


def groups_in(rows):
    def shown(cell):
        return "" if cell is None else cell if isinstance(cell, str) else f"{float(cell):g}"

    return [tuple(shown(row[name]) for name in ("row", "id", "count", "item", "price_amount", "town")) for row in rows]


@pytest.mark.parametrize("given", ["csv", "xlsx"])
@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
def test_each_group_gets_a_row_with_the_rest_of_its_record(cut, table, given, kind):
    assert cut(f"orders.{given} {EXPLODE} -o out.{kind}").code == 0
    rows = pq.read_table("out.parquet").to_pylist() if kind == "parquet" else table(f"out.{kind}")
    assert groups_in(rows) == GROUPS
    ranges = "price_low price_high " * (kind == "parquet")
    assert " ".join(rows[0]) == f"row id raw count item price price_amount price_currency {ranges}town confidence"


@pytest.mark.parametrize("given", ["csv", "xlsx"])
@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_column_for_ranges_or_lists_is_kept_if_even_the_last_row_fills_it(run, save, table, given, kind):
    Path("marked.txt").write_text("box of [2](size)\nbox of [3 to 4](size)\n")
    for last, extras in (("box of 2", []), ("box of 3 to 4", ["size_low", "size_high"])):
        save(f"in.{given}", [["raw"], *[["box of 2"]] * (CHUNK_ROWS + 1), [last]])
        assert run(f"cut in.{given} --examples marked.txt --type size=number --final -o out.{kind}").code == 0
        rows = table(f"out.{kind}")
        assert list(rows[-1]) == ["raw", "size", "size_value", *extras, "confidence"]
        assert [float(rows[-1][name]) for name in extras] == [3, 4][: len(extras)] and len(rows) == CHUNK_ROWS + 2


def test_json_lines_get_a_record_for_each_group(cut):
    Path("orders.jsonl").write_text("".join(json.dumps({"raw": text, "row": "A"}) + "\n" for text in ORDERS))
    for given, key in (("csv", "row"), ("jsonl", "row (cut)")):
        records = cut(f"orders.{given} {EXPLODE}").records
        assert [record[key] for record in records] == [1, 1, 2, 2, 2, 3, 4]
        assert [span["text"] for span in records[1]["spans"]] == ["tea towel", "£4", "Leeds"]
        assert records[1]["spans"][1]["amount"] == "4"


def test_row_numbers_run_on_from_chunk_to_chunk(cut, table, monkeypatch):
    monkeypatch.setattr("fieldcut.formats.source.CHUNK_ROWS", 1)
    cut(f"orders.csv {EXPLODE} -o out.csv")
    assert groups_in(table("out.csv")) == GROUPS


def test_a_value_that_was_typed_over_is_kept_or_else_refused(cut, save, table):
    cut("orders.csv -o done.csv")
    for row, amount in ((2, "13"), (0, "12")):
        done = table("done.csv")
        done[row]["price_amount"] = amount
        save("done.csv", [list(done[0]), *(each.values() for each in done)])
        result = cut(f"done.csv {EXPLODE} -o out.csv")
    assert [row["price_amount"] for row in table("out.csv")] == ["8", "4", "20", "6", "1", "13", ""]
    assert "done.csv, row 2: you typed over 'price_amount'" in result.err


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("--explode cost -o out.csv", "no field 'cost' to explode"),
        (f"{EXPLODE} -o out.bib", "needs a table or JSON Lines"),
        (f"{EXPLODE} -o orders.csv", "would lose it"),
        ("--final -o orders.csv", "would lose it"),
    ],
)
def test_what_cannot_be_finished_is_refused(cut, table, rest, message):
    assert message in cut(f"orders.csv {rest}").err
    assert len(table("orders.csv")[0]) == 2 and not list(Path().glob("out*"))


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_final_table_has_the_corrections_and_no_stamps(run, save, table, rows, stock, kind):
    save(f"in.{kind}", rows)
    run(f"cut in.{kind} -o done.{kind}")
    done = table(f"done.{kind}")
    done[11]["town"] = ""
    save(f"done.{kind}", [list(done[0]), *(row.values() for row in done)])
    for name, town in (("in", stock[11][2]), ("done", "")):
        assert run(f"cut {name}.{kind} --final -o final.{kind}").code == 0
        final = table(f"final.{kind}")
        assert list(final[0]) == [*rows[0], "confidence"] and final[11]["town"] == town
    assert "may be guesses" in run(f"cut final.{kind} -o again.{kind}").err


def test_a_final_copy_of_a_workbook_keeps_its_other_sheets(cut):
    book = openpyxl.load_workbook("orders.xlsx")
    book.create_sheet("notes")["A1"] = "keep me"
    book.save("orders.xlsx")
    cut("orders.xlsx --final -o out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    assert book["notes"]["A1"].value == "keep me" and book.active[1][-1].value == "confidence"


def test_a_table_with_no_rows_explodes_to_its_header(cut, save):
    save("none.csv", [["id", "raw"]])
    assert cut(f"none.csv {EXPLODE} -o out.csv").code == 0
    assert Path("out.csv").read_text().startswith("row,id,raw,count,")
