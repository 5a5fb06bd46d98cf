import csv
from pathlib import Path

import pytest

from fieldcut.cli import main
from fieldcut.formats.inline import parse_inline, to_inline
from fieldcut.formats.registry import open_source
from fieldcut.formats.source import Reading
from fieldcut.jobs.examples import combined, read_examples
from fieldcut.jobs.job import learning_job, respaced, sample_texts, text_key

STOCK = [
    (f"{item} {size}", str(1950 + 7 * n + size)) for n, item in enumerate(["oak", "ash", "elm"]) for size in range(7)
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """A table with a year in a few rows and no column for the item, and examples that have both."""
    monkeypatch.chdir(tmp_path)
    rows = [f"{item}; {year},{year if n % 4 == 0 else ''}" for n, (item, year) in enumerate(STOCK)]
    Path("stock.csv").write_text("\n".join(["text,year", *rows]))
    Path("five.txt").write_text("\n".join(f"[{item}](item); [{year}](year)" for item, year in STOCK[::5]))


def fields_in(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return [(row["item"], row["year"]) for row in csv.DictReader(file)]


def test_a_field_with_no_column_is_unknown_in_a_filled_row():
    examples = map(parse_inline, Path("five.txt").read_text().splitlines())
    marked = learning_job(open_source("stock.csv", Reading()), list(examples)).marked
    assert to_inline(marked[4]) == "oak 4; [1954](year) [](item?)"
    assert to_inline(marked[0]) == "[oak 0](item); [1950](year)"  # An example of the same text completes it.


@pytest.mark.parametrize(
    "lines",
    [
        ["cut stock.csv --examples five.txt -o a.csv", "cut a.csv --examples five.txt -o a.csv"],
        ["learn stock.csv --examples five.txt -o a.fieldcut", "parse a.fieldcut stock.csv -o a.csv"],
    ],
)
def test_a_field_with_no_column_is_filled_in_every_row(lines):
    assert [main(line.split()) for line in lines] == [0, 0]
    assert fields_in("a.csv") == STOCK


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u3000", "\t", "  ", " \u200b"])
def test_an_example_is_matched_to_a_row_with_other_spaces(space):
    example, row = parse_inline(" [oak 1](item); [1951](year)"), f"oak{space}1;{space}1951{space}"
    assert text_key(row) == text_key(example.text) != text_key("oak1; 1951")
    assert [row[span.start : span.end] for span in respaced(example, row).spans] == [f"oak{space}1", "1951"]
    Path("a.txt").write_text(f"{row}\nelm", encoding="utf-8")
    assert sample_texts(learning_job(open_source("a.txt", Reading()), [example]), seed=0) == ["elm"]


def test_an_example_with_exactly_the_rows_text_wins():
    examples = [parse_inline("[oak](item) 1"), parse_inline("oak [1](size) ")]
    job = learning_job(open_source("five.txt", Reading()), examples)
    assert [job.given_for(example.text) for example in examples] == job.examples == examples


def test_a_table_of_examples_says_nothing_of_fields_that_it_has_no_column_for():
    Path("years.csv").write_text("text,year,Town\nash 9; 1999,1999,\n")
    examples = combined([read_examples("years.csv"), read_examples("five.txt")], ["town", "size"])
    assert [example.unknown for example in examples[:2]] == [("item", "size"), ()]


def test_two_tables_with_different_columns_teach_both_fields():
    Path("items.csv").write_text("\n".join(["text,item", *(f"{item}; {year},{item}" for item, year in STOCK[1::2])]))
    assert main(["cut", "stock.csv", "--examples", "items.csv", "--field-columns", "year", "-o", "a.csv"]) == 0
    assert fields_in("a.csv") == STOCK
