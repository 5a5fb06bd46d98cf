import csv
import json
import random
from dataclasses import dataclass
from pathlib import Path

import openpyxl
import pytest

from fieldcut.cli import main

ITEMS = ["oak table", "red bicycle", "wool coat", "desk lamp", "steel kettle", "pine shelf", "garden hose", "toy train"]
TOWNS = ["Leeds", "York", "Bath", "Köln", "Truro", "Derby", "Hull"]


@dataclass(frozen=True)
class Run:
    code: int
    out: str
    err: str

    @property
    def records(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    """Run a command line in this process."""

    def run(line):
        code = main(line.split() if isinstance(line, str) else line)
        return Run(code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def stock():
    """Sixty rows of text, each with its item, town and year."""
    chance = random.Random(0)
    fields = [(chance.choice(ITEMS), chance.choice(TOWNS), str(1950 + row)) for row in range(60)]
    return [(f"{item}; {town} ({year})", item, town, year) for item, town, year in fields]


@pytest.fixture
def files(stock):
    """stock.txt, and five.txt, which marks its first rows."""
    Path("stock.txt").write_text("".join(f"{text}\n" for text, *_ in stock), encoding="utf-8")
    marked = [f"[{item}](item); [{town}](town) ([{year}](year))\n" for _, item, town, year in stock[:5]]
    Path("five.txt").write_text("".join(marked), encoding="utf-8")


@pytest.fixture
def model(run, files):
    """stock.fieldcut, beside the files that it learned from."""
    assert run("learn stock.txt --examples five.txt -o stock.fieldcut").code == 0


@pytest.fixture
def save():
    """Write rows to a CSV file or a workbook."""

    def save(name, rows):
        if name.endswith(".xlsx"):
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append([None if cell == "" else cell for cell in row])
            book.save(name)
        else:
            with Path(name).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)

    return save


@pytest.fixture
def table():
    """Read a CSV file or a workbook as a dictionary for each row."""

    def table(name):
        if name.endswith(".xlsx"):
            header, *rows = openpyxl.load_workbook(name).active.values
            return [{key: "" if cell is None else cell for key, cell in zip(header, row, strict=True)} for row in rows]
        with Path(name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return table


@pytest.fixture
def rows(stock):
    """The stock as a table whose first five rows are filled in."""
    body = [[f"{n:03}", text, *(fields if n < 5 else ["", "", ""])] for n, (text, *fields) in enumerate(stock)]
    return [["id", "raw", "item", "town", "year"], *body]
