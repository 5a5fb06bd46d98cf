"""Labelling a table that is also edited elsewhere, in a real browser: what the export then holds."""

import csv

import openpyxl
import pytest
from labelling_driver import Person, saved

from fieldcut.cli import main

STREETS = ["Mill Lane", "High Street", "Oak Road", "Church Way", "Park Avenue"]
ROWS = [(f"{row + 1} {STREETS[row % 5]}", f"LS{row + 10} 4AB") for row in range(30)]


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def addresses():
    """Postcode is filled in every third row."""
    rows = [[f"{street}, {code}", None if row % 3 else code] for row, (street, code) in enumerate(ROWS)]
    return [["Address", "Postcode"], *rows]


def both_fields(text, postcode="Postcode"):
    return [(0, text.index(","), "street"), (text.index(",") + 2, len(text), postcode)]


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "stock.csv", addresses())


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.csv"


def test_a_partly_filled_column_is_named_and_leaves_other_fields_unknown(visit, tmp_path, out):
    book = openpyxl.Workbook()
    for row in addresses():
        book.active.append(row)
    book.save(tmp_path / "stock.xlsx")
    person = visit(tmp_path / "stock.xlsx", "--column", "Address")
    assert "10 filled-in rows" in person.page.inner_text("#notice") and person.page.is_checked("#taken [name=Postcode]")
    for _ in range(2):
        person.correct(both_fields(person.text))
        person.accept()
    assert person.page.inner_text("#progress .figure").split() == ["2", "answered,", "10", "partly"]
    person.page.click("#export")
    person.page.wait_for_selector("dialog[open] #format")
    assert person.page.input_value("#format") == ".xlsx"
    person.answer_dialog("")
    person.export(out)
    assert [(row["street"], row["Postcode"]) for row in read(out)] == ROWS


def test_a_filled_column_can_be_declined_for_good(serve, visit, table, answers):
    person = visit(table, "--column", "Address")
    person.click("#taken [name=Postcode]")
    assert (saved(answers), person.spans) == ({}, [])
    assert "Postcode" not in person.page.inner_text("#fields")
    assert serve(table, "--column", "Address").state["columns"] == [["Postcode", False]]
    person.click("#taken [name=Postcode]")
    assert len(saved(answers)) == 10


def test_the_later_of_a_cell_and_an_answer_is_exported(serve, new_tab, visit, table, out):
    with serve(table, "--column", "Address") as served:
        person = Person(new_tab(), served.address)
        for number in (2, 5):
            person.open(number)
            street, (start, end, label) = both_fields(person.text)
            person.correct([street, (start, end - 4 * (number == 5), label)])
            person.accept()
    rows = addresses()
    rows[1][1] = rows[7][1] = "4AB"
    person = visit(write(table, rows), "--column", "Address")
    assert "2 answers took the changes" in person.page.inner_text("#notice")
    person.export(out)
    assert [row["Postcode"] for row in read(out)[:7:3]] == ["4AB", "LS13", "4AB"]
    assert read(out)[0]["street"] == ROWS[0][0]


def test_a_row_deleted_while_the_page_is_open_shifts_no_fields(visit, answer, answers, stock, tmp_path, out):
    answer(*range(30))
    marked = answers.rename(tmp_path / "marked.jsonl")
    person = visit(marked)
    marked.write_text(marked.read_text().partition("\n")[2])
    person.export(out)
    assert [f"🚲 {row['item']}, {row['price']}, {row['town']}" for row in read(out)] == list(stock)[1:]


def test_an_export_that_failed_is_forgotten_once_one_succeeds(visit, table, out):
    person = visit(table, "--column", "Address")
    table.unlink()
    person.page.click("#export")
    person.answer_dialog("export")
    person.page.wait_for_selector("#alert:has-text('cannot be read')")
    write(table, [row for at, row in enumerate(addresses()) if at != 1])
    person.export(out)
    assert [row["Postcode"] for row in read(out)] == [code for _, code in ROWS[1:]]
    assert person.page.is_hidden("#alert")


def test_rows_that_differ_by_a_space_keep_their_own_answers(visit, tmp_path, out):
    person = visit(write(tmp_path / "stock.csv", [["text"], ["red bike"], ["red bike "]]))
    for number, span in [(2, (0, 3, "word")), (3, (4, 8, "word"))]:
        person.open(number)
        person.correct([span])
        person.accept()
    person.export(out)
    assert [row["word"] for row in read(out)] == ["red", "bike"]


def test_each_column_has_answers_of_its_own(visit, serve, tmp_path, answers):
    table = write(tmp_path / "stock.csv", [["Billing", "Ship to"], *[[", ".join(row)] * 2 for row in ROWS]])
    for column in ("Billing", "Ship to"):
        person = visit(table, "--column", column)
        assert (person.page.inner_text("#answered"), person.spans) == ("0", [])
        person.correct(both_fields(person.text, column))
        person.accept()
    assert "Ship to" not in answers.read_text() and len(saved(tmp_path / "stock.ship_to.examples.jsonl")) == 1
    assert serve(table, "--column", "billing").session.answers.path == answers


@pytest.mark.parametrize("change", ["rename", "merge", "decline"])
def test_the_export_can_be_cut_again_whatever_became_of_a_filled_column(visit, serve, table, out, change):
    person = visit(table, "--column", "Address")
    if change == "decline":
        person.click("#taken [name=Postcode]")
    for _ in range(2):
        person.correct(both_fields(person.text, "Postcode" if change == "rename" else "zip"))
        person.accept()
    if change != "decline":
        person.rename("Postcode", "zip")
    person.export(out)
    assert main(["cut", str(out), "--column", "Address", "-o", str(out)]) == 0
    assert [row["zip"] for row in read(out)] == [code for _, code in ROWS]
    assert dict(serve(table, "--column", "Address").state["fields"]).keys() == {"street", "zip"}


def test_rows_that_were_filled_in_only_for_a_deleted_field_are_guessed(visit, table, out):
    person = visit(table, "--column", "Address")
    for _ in range(2):
        person.correct(both_fields(person.text))
        person.accept()
    person.rename("Postcode", None)
    person.export(out)
    assert [row["street"] for row in read(out)] == [street for street, _ in ROWS]
    assert [row["Postcode"] or None for row in read(out)] == [code for _, code in addresses()[1:]]
    assert sum(row["checked"] == "yes" for row in read(out)) == 2


def test_the_finished_table_has_values_and_says_which_were_not_read(visit, texts, answer, out):
    answer(*range(4))
    person = visit(texts)
    person.export(out, final=True, price="money", town="date")
    first = read(out)[0]
    assert (first["price_amount"], first["price_currency"], list(first)[-1]) == ("40", "GBP", "confidence")
    person.page.wait_for_selector("#alert:has-text('Could not read 30 values of town')")
