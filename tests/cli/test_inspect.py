import json
from pathlib import Path

import pytest

import fieldcut


def test_inspect_shows_each_fields_words_and_successor(run, model):
    lines = {line.split()[0]: line.split() for line in run("inspect stock.fieldcut").out.splitlines()}
    assert lines["town"][2:5] == ["100%", "year", "100%"]
    assert "Truro" in lines["town"] and "Truro" not in lines["item"]


def test_a_rename_may_be_in_place_and_a_merge_goes_where_it_is_told(run, model):
    assert run("inspect stock.fieldcut --rename item=lot town=lot -o merged.fieldcut --html page.html").code == 0
    assert fieldcut.load("merged.fieldcut").parse("wool coat; York (1971)").spans[0].text == "wool coat; York"
    assert ">lot<" in Path("page.html").read_text(encoding="utf-8")
    assert run("inspect stock.fieldcut --rename year=made").code == 0
    assert fieldcut.load("stock.fieldcut").labels == ("item", "town", "made")


def test_an_html_output_is_the_page(run, model):
    assert run("inspect stock.fieldcut -o page.html").code == 0
    assert Path("page.html").read_text(encoding="utf-8").startswith("<!doctype html>")


@pytest.mark.parametrize(
    "line",
    [
        "inspect stock.fieldcut --html stock.fieldcut",
        "inspect stock.fieldcut --rename price=cost",
        "inspect stock.fieldcut --rename item=a item=b",
        "inspect stock.fieldcut --rename item=town",
        "inspect stock.fieldcut -o stock.txt",
        "parse stock.fieldcut stock.txt --report stock.fieldcut",
        "parse stock.fieldcut stock.txt --report stock.txt",
        "parse stock.fieldcut stock.txt --report -",
    ],
)
def test_a_slip_is_refused_and_loses_nothing(run, model, line):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert run(line).code == 1
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_drift_fails_a_run_only_when_asked_and_the_output_is_still_written(run, model):
    assert run("parse stock.fieldcut stock.txt --report report.json --fail-on-drift").code == 0
    assert json.loads(Path("report.json").read_text())["drifted"] is False
    Path("other.txt").write_text("".join(f"Please call back about invoice {row} before Friday\n" for row in range(80)))
    warned = run("parse stock.fieldcut other.txt --report report.json")
    report = json.loads(Path("report.json").read_text())
    assert warned.code == 0 and report["drifted"] and report["reasons"][0] in warned.err
    assert run("parse stock.fieldcut other.txt -o out.jsonl --fail-on-drift").code == 3
    assert len(Path("out.jsonl").read_text().splitlines()) == 80
