import datetime
import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

SHOPS = ["WAL-MART", "Corner Deli", "WM SUPERCENTER", "Target"]


def line(row, date):
    return f"paid {SHOPS[row % 4]} on {date} ref {row}"


@pytest.fixture
def bank(run):
    """bank.fieldcut, which cuts a shop and a date."""
    dates = ["03/04/2024", "11/12/2023", "05/06", "21/01/2024", "07/08"]
    marked = [f"paid [{SHOPS[row % 4]}](shop) on [{date}](date) ref {row}\n" for row, date in enumerate(dates)]
    Path("five.txt").write_text("".join(marked))
    Path("rows.txt").write_text("".join(f"{line(row, dates[row % 5])}\n" for row in range(40)))
    Path("shops.txt").write_text("Walmart: WM Supercenter\nTarget\n")
    assert run("learn rows.txt --examples five.txt --type date=date --values shop=shops.txt -o bank.fieldcut").code == 0


@pytest.mark.parametrize("threads", [1, 2])
def test_the_last_row_settles_the_first_however_the_file_is_chunked(run, bank, monkeypatch, threads):
    monkeypatch.setattr("fieldcut.formats.source.CHUNK_ROWS", 7)
    Path("rows.txt").write_text("".join(f"{line(row, '03/04/2024')}\n" for row in range(30)) + line(30, "25/04/2024"))
    records = run(f"parse bank.fieldcut rows.txt --threads {threads}").records
    assert [record["spans"][1]["date"] for record in records] == ["2024-04-03"] * 30 + ["2024-04-25"]


def test_the_summary_shows_what_was_not_read_and_how_to_settle_it(run, bank):
    Path("rows.txt").write_text("\n".join(map(line, range(4), ["03/04/2024", "03/04/2024", "05/05", "01/01/2024"])))
    done = run("parse bank.fieldcut rows.txt")
    assert [record["spans"][0]["name"] for record in done.records] == ["Walmart", None, "Walmart", "Target"]
    assert 'No known value matches 1 value of shop: "Corner Deli"' in done.err
    assert 'Could not read 3 values of date. The text is kept: "03/04/2024" (2), "05/05"' in done.err
    assert "2 could be read in two orders" in done.err and "1 had no year or century" in done.err
    assert "Could not" not in run("parse bank.fieldcut rows.txt --date-order mdy --reference-date 2024").err


def test_a_column_supplies_the_year_and_tables_get_date_cells(run, bank, save, table):
    save("t.csv", [["text", "Posted"], [line(0, "30/12"), "2 Jan 2025"], [line(1, "05/06"), "2019-06-07"]])
    days = [datetime.date(2024, 12, 30), datetime.date(2019, 6, 5)]
    for name in ("out.csv", "out.xlsx", "out.parquet"):
        for source in ("t.csv", name):  # A second run, in place, finds its own columns.
            assert run(f"parse bank.fieldcut {source} --reference-date posted -o {name}").code == 0
    assert [row["date_value"] for row in table("out.csv")] == list(map(str, days))
    assert [row["date_value"].date() for row in table("out.xlsx")] == days
    assert pq.read_table("out.parquet")["date_value"].to_pylist() == days


def test_a_key_of_json_lines_supplies_the_year(run, bank):
    Path("rows.jsonl").write_text(json.dumps({"text": line(0, "30/12"), "year": 1999}))
    assert run("parse bank.fieldcut rows.jsonl --reference-date year").records[0]["spans"][1]["date"] == "1999-12-30"


def test_a_persons_own_rows_get_dates_and_names_too(run, bank):
    Path("rows.txt").write_text(f"{line(0, '03/04/2024')}\n{line(7, '21/01/2024')}\n")
    own, _ = run("cut rows.txt --examples five.txt --type date=date --values shop=shops.txt").records
    assert (own["confidence"], own["spans"][0]["name"], own["spans"][1]["date"]) == (1, "Walmart", "2024-04-03")


def test_a_reference_that_is_no_date_and_no_column_is_refused(run, bank, save):
    save("t.csv", [["text", "posted"], [line(0, "30/12"), "2025-01-02"]])
    refused = run("parse bank.fieldcut t.csv --reference-date psted -o out.csv")
    assert refused.code == 1 and "is not a date" in refused.err and "The columns are 'text', 'posted'" in refused.err
    assert not Path("out.csv").exists()


def test_a_date_that_a_spreadsheet_respelled_is_filled_afresh_and_one_typed_over_is_kept(run, bank, save, table):
    save("t.csv", [["text"], [line(0, "25/04/2024")], [line(1, "26/04/2024")]])
    assert run("parse bank.fieldcut t.csv -o out.csv").code == 0
    rows = table("out.csv")
    rows[0]["date_value"], rows[1]["date_value"] = "4/25/24", "4/27/24"
    save("out.csv", [list(rows[0]), *(row.values() for row in rows)])
    assert run("parse bank.fieldcut out.csv -o out.csv").code == 0
    assert [row["date_value"] for row in table("out.csv")] == ["2024-04-25", "4/27/24"]
