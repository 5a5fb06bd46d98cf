import csv
from pathlib import Path

import openpyxl


def test_parse_money_writes_amounts_as_decimal_strings(run):
    Path("notes.txt").write_text("lunch was £12.50\n\nthey raised $1.2 million\n", encoding="utf-8")
    lunch, blank, raised = (record["spans"] for record in run("parse money notes.txt").records)
    assert (lunch[0]["amount"], lunch[0]["currency"], blank) == ("12.50", "GBP", [])
    assert (raised[0]["amount"], raised[0]["currency"], raised[0]["candidates"][0]) == ("1200000", None, "USD")
    assert run("parse money notes.txt --locale en_AU").records[2]["spans"][0]["currency"] == "AUD"


def test_a_workbook_gets_numeric_cells_and_unread_values_are_counted(run):
    Path("prices.txt").write_text("1.299,50 €\n€4,000,00\n", encoding="utf-8")
    assert "Could not read 1 value of money" in run("parse price prices.txt -o out.xlsx").err
    header, *rows = openpyxl.load_workbook("out.xlsx").active.values
    assert [row[header.index("money_amount")] for row in rows] == [1299.5, None]
    assert rows[1][header.index("money")] == "€4,000,00"


def test_types_given_to_learn_are_kept_by_the_model(run, files, stock):
    assert run("learn stock.txt --examples five.txt --type year=year --one year,town -o typed.fieldcut").code == 0
    assert run("parse typed.fieldcut stock.txt -o out.csv").code == 0
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["year_value"] for row in csv.DictReader(file)] == [year for *_, year in stock]


def test_a_persons_own_rows_get_values_too(run, files, stock):
    records = run("cut stock.txt --examples five.txt --type year=number").records
    assert [record["spans"][-1]["amount"] for record in records] == [year for *_, year in stock]


def test_a_type_for_a_missing_field_is_refused(run, model):
    refused = run("parse stock.fieldcut stock.txt --type rent=money")
    assert refused.code and "no field 'rent'" in refused.err


def test_an_unknown_type_is_refused_before_any_cell_is_read_as_one(run, save):
    save("t.csv", [["text", "date"], ["SHELL 0207", "207"], ["TESCO 0308", ""], ["ALDI 0409", ""]])
    for line in ("cut t.csv", "evaluate t.csv --folds 2"):
        result = run(f"{line} --type date=colour")
        assert result.code == 1 and "'colour'. Use money, number, year" in result.err
