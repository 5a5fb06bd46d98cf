"""Each recipe gives what its page shows."""

import re
import shlex
import shutil
from collections import Counter
from pathlib import Path

import pytest

import fieldcut
from fieldcut.cli import main
from fieldcut.formats.header import cell_text
from fieldcut.formats.registry import open_source
from fieldcut.formats.source import Reading

ROOT = Path(__file__).parents[1]
RECIPES = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", (ROOT / "docs/recipes.md").read_text("utf-8"), re.M | re.S))


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Run a recipe's commands."""
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/recipes", tmp_path / "recipes"))

    def follow(title):
        for command in re.findall(r"^fieldcut (.*)", RECIPES[title].replace("\\\n", ""), re.M):
            assert main(shlex.split(command)) == 0
        return RECIPES[title]

    return follow


def checked_table(path, column, recipe):
    """The rows of an output, which must include those that the recipe shows."""
    source = open_source(path, Reading(column))
    cells = (map(cell_text, row) for rows in source.chunks() for row in zip(*rows.columns, strict=True))
    rows = [dict(zip(source.header, row, strict=True)) for row in cells]
    names, _, *shown = ([cell.strip() for cell in line.split("|")] for line in re.findall(r"^\|(.*)\|$", recipe, re.M))
    assert [row for row in shown if row not in [[each[name] for name in names] for each in rows]] == []
    assert source.header[-1] == "confidence"
    return rows


def test_a_bank_statement(follow):
    rows = checked_table("spending.csv", "description", follow("A bank statement"))
    assert all("2023-12" < row["date_value"] <= row["posted"] for row in rows)
    assert sum(bool(row["merchant_name"]) for row in rows) >= 0.9 * len(rows)


def test_product_titles(follow):
    rows = checked_table("catalogue.xlsx", "title", follow("Product titles"))
    assert sum(bool(row["size_unit"] and (row["size_amount"] or row["size_low"])) for row in rows) >= 0.9 * len(rows)


def test_a_pasted_bibliography(follow):
    (shown,) = re.findall(r"```text\n(.*?)```", follow("A pasted bibliography"), re.S)
    written = Path("references.ris").read_text("utf-8")
    assert shown in written and written.count("TY  - ") == written.count("PY  - ") == 18
    assert "TY  - BOOK" in written and "[" not in written


@pytest.mark.filterwarnings("ignore::fieldcut.FieldcutWarning")
def test_a_pasted_bibliography_from_python(follow):
    follow("A pasted bibliography")
    texts = fieldcut.read_texts("bibliography.txt", records="numbered")
    model = fieldcut.learn(texts, examples=fieldcut.read_texts("bibliography-marked.txt"))
    fieldcut.write_references(model.parse(texts), "python.ris")
    assert Path("python.ris").read_text("utf-8") == Path("references.ris").read_text("utf-8")


def test_match_results(follow):
    rows = checked_table("goals.csv", "text", follow("Match results"))
    goals = Counter(row["text"] for row in rows if row["scorer"] and row["minute"])
    assert len({row["row"] for row in rows}) == 28
    assert all(goals[row["text"]] == int(row["home_goals"]) + int(row["away_goals"]) for row in rows)
