"""`--ask` through the commands, against a local server."""

import csv
import json
import random
import subprocess
import sys
import threading
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import fieldcut
from fieldcut.cli import main
from fieldcut.jobs.examples import read_examples, write_examples

pytest.importorskip("openai", reason="needs the llm extra")

KEY = "sk-not-a-real-key"


def read(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)


@pytest.fixture
def run(sales, server, capsys, monkeypatch):
    """Run a command beside sales.csv, six.jsonl and fields.txt, and return what it said."""
    write("sales.csv", [{"text": text, "seller": "private"} for text in sales.texts])
    write_examples(sales.examples, "six.jsonl")
    Path("fields.txt").write_text("# The fields\nitem: what is sold\ntown: where it is\n\nyear: when it was made\n")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    def run(line, code=0):
        found = main(line.split())
        said = capsys.readouterr().err
        assert found == code, said
        return said

    return run


def test_cut_says_what_it_sends_marks_the_asked_rows_and_sends_nothing_twice(run, sales, server):
    line = "cut sales.csv --examples six.jsonl --ask m --budget 19 -o out.csv"
    said, rows = run(line), read("out.csv")
    assert f"Sending at most 19 rows of sales.csv, and some of your examples, to m at {server.url[7:-3]}." in said
    assert "Asked m about 19 rows" in said and "Asking about every row would take about" in said
    assert "leaves out mistakes learned from the language model" in said
    asked = [row for row in rows if row["checked"]]
    assert {row["text"] for row in asked} == set(sales.asked[3:])
    assert all(row["checked"] == "asked" and 0 < float(row["confidence"]) < 1 for row in asked)
    assert "private" not in str(server.requests)
    assert all(KEY not in text for text in [said, *(path.read_text("utf-8") for path in Path().iterdir())])
    assert "Sending" not in run(line) and len(sales.asked) == 19 and read("out.csv") == rows


def test_without_ask_nothing_is_sent(run, server):
    run("cut sales.csv --examples six.jsonl -o out.csv")
    assert "Name one with --ask" in run("cut sales.csv --describe fields.txt -o out.csv", code=1)
    assert server.requests == []


def test_learn_saves_a_model_from_descriptions_and_asks_afresh_when_they_change(run, sales, server):
    line = "learn sales.csv --describe fields.txt --ask m --budget 24 -o sales.fieldcut"
    run(line)
    assert fieldcut.evaluate(fieldcut.load("sales.fieldcut"), sales.records).record_accuracy > 90
    assert "when it was made" in server.requests[0]["messages"][0]["content"]
    Path("fields.txt").write_text("item: the thing\ntown: the place\nyear: the year\n")
    run(line.replace("24", "8"))
    assert sorted(len(read_examples(path)) for path in Path().glob("sales.m.*.jsonl")) == [8, 24]


def test_json_lines_and_parquet_mark_the_asked_rows(run, sales):
    for name in ("out.jsonl", "out.parquet"):
        run(f"cut sales.csv --describe fields.txt --ask m --budget 8 -o {name}")
    lines = map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
    for rows in (lines, pq.read_table("out.parquet").to_pylist()):
        assert sorted(row["text"] for row in rows if row.get("asked")) == sorted(sales.asked)


def test_a_table_that_is_cut_again_keeps_its_answers_and_a_correction_outranks_one(run):
    run("cut sales.csv --describe fields.txt --ask m --budget 16 -o out.csv")
    rows = read("out.csv")
    corrected, *others = [row for row in rows if row["checked"] == "asked"]
    corrected["year"] = ""
    write("out.csv", rows)
    for options in ("", "--describe fields.txt --ask m --budget 16"):
        assert "1 as you labelled them, 15 as the language model answered" in run(f"cut out.csv -o out.csv {options}")
        again = {row["text"]: row for row in read("out.csv")}
        assert [again[corrected["text"]][name] for name in ("year", "checked", "confidence")] == ["", "edited", "1"]
        assert all(again[row["text"]]["item"] == row["item"] for row in others)


def test_an_answer_that_the_model_doubts_comes_first_in_the_review(run, sales, server):
    slips = []

    def slip(number, request):
        if number == 5:
            slips.append(json.loads(request["messages"][-1]["content"])["rows"][0]["text"])
            return sales.expert(request["messages"]).replace('"year"', '"town"', 1)
        return None

    server.fault = slip
    run("cut sales.csv --describe fields.txt --ask m --budget 48 --review check.csv -o out.csv")
    review = read("check.csv")
    assert (review[0]["text"], review[0]["year"], len(review)) == (slips[0], "", 20)


def test_a_poor_labeller_leaves_the_table_as_it_would_be_without_one(run, sales, server):
    server.fault = lambda _, request: sales.muddler(request["messages"])
    run("cut sales.csv --examples six.jsonl -o alone.csv")
    assert "Going on without it" in run("cut sales.csv --examples six.jsonl --ask m -o out.csv")
    assert read("out.csv") == read("alone.csv")


def test_a_server_that_goes_down_costs_none_of_the_finished_work(run, server):
    server.fault = lambda number, _: (503, {}, {"Retry-After-Ms": "1"}) if number > 1 else None
    assert "The requests for 24 rows failed" in run(
        "cut sales.csv --describe fields.txt --ask m --budget 80 -o out.csv"
    )
    assert sum(row["checked"] == "asked" for row in read("out.csv")) == 8


def test_having_nothing_to_learn_from_is_an_error_that_names_the_cause(run, server):
    line = "cut {} --describe fields.txt --ask m --budget 8 -o out.csv"
    Path("empty.txt").touch()
    assert "empty.txt has no row to ask about" in run(line.format("empty.txt"), code=1)
    server.fault = lambda *_: (503, {}, {"Retry-After-Ms": "1"})
    assert "Check the server" in run(line.format("sales.csv"), code=1)
    server.fault = lambda *_: "I cannot."
    assert "ask another model" in run(line.format("sales.csv"), code=1)


def test_a_kill_at_a_random_moment_loses_no_answer(run, sales, server):
    line, chance = "cut sales.csv --describe fields.txt --ask m --budget 32 -o out.csv", random.Random(1)
    fatal, delay = chance.randint(2, 3), chance.uniform(0, 0.1)
    server.fault = lambda number, _: threading.Timer(delay, process.kill).start() if number == fatal else None
    with subprocess.Popen([sys.executable, "-m", "fieldcut", *line.split()], stderr=subprocess.DEVNULL) as process:
        assert process.wait() != 0
    [path] = Path().glob("out.m.*.jsonl")
    kept = {example.text for example in read_examples(path)}
    assert kept >= set(sales.asked[: 8 * (len(server.requests) - 1)])  # Only the last request can have been under way.
    sales.asked.clear()
    run(line)
    assert kept.isdisjoint(sales.asked) and len(kept) + len(sales.asked) == 32


@pytest.mark.parametrize(
    ("lines", "remedy"),
    [("item, town", "line 1: no field name"), ("a: x\na: y", "line 2: 'a' is described twice"), ("", "no fields")],
)
def test_a_slip_in_the_descriptions_is_named(run, lines, remedy):
    Path("fields.txt").write_text(lines)
    assert remedy in run("cut sales.csv --describe fields.txt --ask m", code=1)
