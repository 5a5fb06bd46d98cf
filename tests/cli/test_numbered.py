"""The numbers of a list are no part of any field."""

from pathlib import Path

import pytest

STYLES = ["[{}]", "{}.", "({})", "{})", "{}", "[Key{:02}]"]


def save_list(style, stock, heading=""):
    lines = [f"{style.format(number)} {text}" for number, (text, *_) in enumerate(stock, 1)]
    Path("list.txt").write_text("\n".join([heading, *lines]), "utf-8")


@pytest.mark.parametrize("style", STYLES)
def test_the_number_has_a_column_of_its_own(run, model, table, stock, style):
    save_list(style, stock)
    assert run("parse stock.fieldcut list.txt --records numbered -o out.csv").code == 0
    assert [(row["text"], row["item"], row["town"], row["year"]) for row in table("out.csv")] == stock
    assert table("out.csv")[11]["marker"] == style.format(12).strip("[]().")


def test_examples_that_were_copied_with_their_numbers_are_their_rows(run, files, table, stock):
    save_list("[{}]", stock)
    lines = Path("five.txt").read_text("utf-8").splitlines()
    Path("five.txt").write_text("\n".join(f"[{number}] {line}" for number, line in enumerate(lines, 1)), "utf-8")
    assert run("cut list.txt --records numbered --examples five.txt -o out.csv").code == 0
    assert [(row["text"], row["item"], row["town"], row["year"]) for row in table("out.csv")] == stock
    assert sum(row["checked"] == "yes" for row in table("out.csv")) == 5


@pytest.mark.parametrize("heading", ["References", "7. Works cited"])
def test_a_heading_is_no_record(run, files, stock, heading):
    save_list("[{}]", stock, heading)
    done = run("cut list.txt --records numbered --examples five.txt")
    assert [record["text"] for record in done.records] == [text for text, *_ in stock]
    assert done.err.count("as a heading") == 1
