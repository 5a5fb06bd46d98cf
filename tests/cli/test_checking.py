import json
from pathlib import Path

import pytest

from fieldcut.jobs.examples import read_examples

pytestmark = pytest.mark.filterwarnings("ignore::fieldcut.errors.FieldcutWarning")

CUT = "cut stock.txt --examples five.txt"


def lines_of(name):
    return Path(name).read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("suffix", ["txt", "jsonl", "csv", "xlsx", "parquet"])
def test_files_that_nobody_has_checked_hold_no_examples_and_measure_nothing(run, model, suffix):
    said = run(f"parse stock.fieldcut stock.txt --review check.{suffix} --spot-check spot.{suffix}").err
    assert "Wrote 20 rows to check" in said and "Wrote 30 random rows to check" in said
    assert read_examples(f"check.{suffix}") == read_examples(f"spot.{suffix}") == []
    assert "Spot check" not in run(f"{CUT} --examples spot.{suffix}").err


def test_corrected_and_accepted_review_lines_come_back_as_examples(run, files):
    run(f"{CUT} --review check.txt")
    lines = lines_of("check.txt")
    lines[:2] = lines[0].replace("(town)", "(item)"), lines[1].split(" ", 1)[1]
    Path("check.txt").write_text("\n".join(lines), encoding="utf-8")
    result = run(f"{CUT} --examples check.txt")
    assert "skipped 18 lines of unchecked guesses" in result.err and "7 as you labelled them" in result.err
    assert "Spot check" not in result.err


def test_a_review_covers_each_kind_of_doubtful_row(run, files):
    calls = [f"call 555-01{i:02} after {i % 9 + 1} pm" for i in range(40)]
    orders = [f"Order #{i}7 <shipped>" for i in range(40)]
    Path("stock.txt").write_text("\n".join([*lines_of("stock.txt"), *calls, *orders]), encoding="utf-8")
    run(f"{CUT} --review check.jsonl")
    starts = [json.loads(line)["text"].split()[0] for line in lines_of("check.jsonl")]
    assert {"call", "Order"} <= set(starts[:4])


def test_no_row_to_check_is_an_example_or_is_in_both_files(run, files, stock):
    run(f"{CUT} --review check.jsonl --spot-check spot.jsonl")
    texts = {json.loads(line)["text"] for line in lines_of("check.jsonl") + lines_of("spot.jsonl")}
    assert len(texts) == 50 and texts.isdisjoint(text for text, *_ in stock[:5])


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_spot_check_in_a_table_is_measured(run, files, table, save, suffix):
    run(f"{CUT} --spot-check spot.{suffix}")
    rows = table(f"spot.{suffix}")
    rows = [row | {"town": ""} for row in rows[:6]] + [row | {"checked": "x"} for row in rows[6:]]
    save(f"done.{suffix}", [list(rows[0]), *(list(row.values()) for row in reversed(rows))])
    said = run(f"{CUT} --examples done.{suffix}").err
    assert "24 of 30 random rows wholly right, which is 80%. So 63% to 90%" in said and "did not take" not in said


def test_a_spot_check_in_json_lines_is_measured(run, files):
    run(f"{CUT} --spot-check spot.jsonl")
    records = [json.loads(line) | {"confidence": None} for line in lines_of("spot.jsonl")]
    records[0]["spans"].pop()
    Path("spot.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    assert "29 of 30 random rows wholly right" in run(f"{CUT} --examples spot.jsonl").err


def test_rows_of_a_spot_check_that_are_left_alone_could_be_right_or_wrong(run, files):
    run(f"{CUT} --spot-check spot.txt")
    lines = lines_of("spot.txt")
    lines[:3] = [line.replace("(town)", "(item)") for line in lines[:3]]
    lines[3] = lines[3].split(" ", 1)[1]
    Path("spot.txt").write_text("\n".join(lines), encoding="utf-8")
    said = run(f"{CUT} --examples spot.txt").err
    assert "1 of 30 random rows wholly right, and 26 unchecked. So 1% to 97%" in said and "nothing marked" not in said
