import csv
import json
from pathlib import Path

import pytest

import fieldcut
from fieldcut.jobs.examples import read_examples

pytestmark = pytest.mark.usefixtures("files")


@pytest.fixture
def hmm(run):
    assert run("learn stock.txt --examples five.txt --method hmm -o hmm.fieldcut").code == 0


def test_the_report_has_a_row_for_each_field_and_shows_wrong_rows_harmlessly(run, hmm):
    Path("gold.txt").write_text("[oak table](town); \x1b[31m\n" + Path("five.txt").read_text("utf-8"), "utf-8")
    out = run("evaluate hmm.fieldcut gold.txt --worst 1").out
    assert [line.split()[0] for line in out.splitlines()[:5]] == ["field", "town", "item", "year", "(all)"]
    assert "record 1: oak table; \\x1b[31m" in out
    assert "missed    [oak table](town)" in out


def test_json_holds_what_the_function_returns(run, hmm):
    Path("gold.txt").write_text("[oak table](a); [York](b) ([1950](c))\n", "utf-8")
    report = json.loads(run("evaluate hmm.fieldcut --json gold.txt --map").out)
    result = fieldcut.evaluate(fieldcut.load("hmm.fieldcut"), ["[oak table](a); [York](b) ([1950](c))"], map=True)
    assert (report["f1"], report["mapping"]) == (result.f1, {"item": "a", "town": "b", "year": "c"})
    assert report["fields"]["a"] == {"precision": 100, "recall": 100, "f1": 100, "right": 1, "gold": 1, "predicted": 1}


@pytest.mark.parametrize("split", ["--folds 2", "--leave-one-out"])
def test_cross_validation_takes_the_options_for_learning(run, split):
    def f1(method):
        return json.loads(run(f"evaluate five.txt {split} --texts stock.txt --method {method} --json").out)["f1"]

    assert f1("hmm") > 50 > f1("majority")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("five.txt", "Give a MODEL"),
        ("hmm.fieldcut five.txt --folds 2", "scored as it is"),
        ("hmm.fieldcut five.txt --method hmm", "scored as it is"),
        ("five.txt --folds 2 --map", "nothing to map"),
        ("hmm.fieldcut guesses.jsonl", "not gold"),
    ],
)
def test_a_request_that_makes_no_sense_is_explained(run, hmm, line, message):
    run("parse hmm.fieldcut stock.txt -o guesses.jsonl")
    result = run(f"evaluate {line}")
    assert result.code == 1
    assert message in result.err


@pytest.mark.parametrize("line", ["hmm.fieldcut gold.csv", "gold.csv --folds 2 --examples five.txt --method hmm"])
def test_a_field_that_the_gold_table_has_no_column_for_is_not_scored(run, hmm, line):
    gold = read_examples("five.txt")
    rows = [(each.text + " ", *(each.text[s.start : s.end] for s in each.spans if s.label == "year")) for each in gold]
    with Path("gold.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "year"), *rows])
    done = run(f"evaluate {line} --json")
    assert list(json.loads(done.out)["fields"]) == ["year"] and json.loads(done.out)["f1"] == 100
    assert "did not score" in done.err and "'town'" in done.err
