"""Every feature through every interface, on made-up records: few and many, short and long, with 3 and 50 fields.

python benchmarks/everything.py [--rows N] [--only WORD]

Each cell is the seconds that one run takes, start-up included for a command. A size is cut down to `--rows`, and to
`--characters` in all, and its column says so. The labelling page and Spark need servers: see labelling.py for the page.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import warnings
from contextlib import chdir
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
from common import print_table, seconds

import fieldcut

SIZES = (1, 1_000, 1_000_000)
SHAPES = {
    "3 fields, short": (3, 2),
    "3 fields, long": (3, 100),
    "50 fields, short": (50, 1),
    "50 fields, long": (50, 6),
}
DISTINCT = 20_000  # Records that are made up. Larger inputs repeat them.
FEW_ROWS, FEW_CHARACTERS = 10_000, 1_000_000  # The most in a workbook or a set of gold records.
TYPES = {"f0": "money"}


class Domain:
    """Records of a price and then other fields, each with its own vocabulary and about `words` words."""

    def __init__(self, fields, words=2):
        self._random, self._words = random.Random(0), words
        syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
        self._vocabularies = [
            ["".join(self._random.choices(syllables, k=3)) for _ in range(200)] for _ in range(fields - 1)
        ]
        self.seeds = {"f0": ["$"]} | {f"f{k}": words[:3] for k, words in enumerate(self._vocabularies, 1)}

    def texts(self, rows):
        return list(islice(cycle([", ".join(self._values()) for _ in range(min(rows, DISTINCT))]), rows))

    def examples(self, rows):
        return [", ".join(f"[{value}](f{k})" for k, value in enumerate(self._values())) for _ in range(rows)]

    def _values(self):
        chance, usual = self._random, self._words
        lengths = (chance.randint((usual + 1) // 2, usual + usual // 2) for _ in self._vocabularies)
        phrases = (" ".join(chance.choices(words, k=n)) for words, n in zip(self._vocabularies, lengths, strict=True))
        return [f"${chance.uniform(1, 9999):,.2f}", *phrases]


def in_python(domain, model, texts, five, gold):
    typed, money, parsed = model.typed(TYPES), fieldcut.load("money"), model.parse(texts)
    in_pandas, in_polars, in_arrow = pd.Series(texts), pl.Series(texts), pa.array(texts, pa.large_string())
    learn = partial(fieldcut.learn, texts)
    return {
        "learn, examples": partial(learn, examples=five),
        "learn, seeds": partial(learn, seeds=domain.seeds),
        "learn, no labels": partial(learn, fields=len(model.labels)),
        "learn, method hmm": partial(learn, examples=five, method="hmm"),
        "learn, all labelled *": partial(fieldcut.learn, examples=gold),
        "suggest": partial(fieldcut.suggest, texts, 5, examples=five, model=model),
        "parse": partial(model.parse, texts),
        "parse, no confidences": partial(model.parse, texts, confidence=False),
        "parse, one string a call": lambda: all(map(model.parse, texts)),
        "parse, to records": lambda: all(model.parse(texts)),
        "parse, typed": partial(typed.parse, texts),
        "parse, money": partial(money.parse, texts),
        "parse, pandas": lambda: model.parse(in_pandas).to_pandas(),
        "parse, Polars": lambda: model.parse(in_polars).to_polars(),
        "parse, Arrow": lambda: model.parse(in_arrow).to_arrow(),
        "drift": partial(fieldcut.drift, model, parsed),
        "evaluate *": partial(fieldcut.evaluate, model, gold),
        "save and load": lambda: model.save("copy.fieldcut") or fieldcut.load("copy.fieldcut"),
    }


def as_commands(model, texts, five, gold):
    model.save("model")
    for name, lines in {"in.txt": texts, "five.txt": five, "gold.txt": gold}.items():
        Path(name).write_text("\n".join(lines), "utf-8")
    Path("in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), "utf-8")
    frame = pl.DataFrame({"text": texts})
    frame.write_csv("in.csv")
    frame.write_parquet("in.parquet")
    pd.DataFrame({"text": texts[: len(gold)]}).to_excel("in.xlsx", index=False)
    lines = [
        "cut in.txt --examples five.txt -o out.csv",
        "learn in.txt --examples five.txt -o out.fieldcut",
        "suggest in.txt -n 5 -o -",
        *(f"parse model in.{kind} -o out.{kind}" for kind in ("jsonl", "csv", "parquet")),
        "parse model in.xlsx -o out.xlsx *",
        "parse model in.txt -o out.csv --type f0=money",
        "parse model in.txt -o out.csv --report out.json",
        "parse money in.txt -o out.jsonl",
        "evaluate model gold.txt *",
        "convert gold.txt -o out.conll *",
        "inspect model",
    ]
    return {f"fieldcut {line}": partial(command, line.removesuffix(" *")) for line in lines}


def command(line):
    subprocess.run([sys.executable, "-m", "fieldcut", *line.split()], check=True, capture_output=True)


def measure(shape, args):
    domain = Domain(*SHAPES[shape])
    five, length = domain.examples(5), len(domain.texts(1)[0])
    model, columns = fieldcut.learn(domain.texts(100), examples=five), {}
    for rows in sorted({min(size, args.rows, args.characters // length) for size in SIZES}):
        texts, gold = domain.texts(rows), domain.examples(min(rows, FEW_ROWS, FEW_CHARACTERS // length))
        work = in_python(domain, model, texts, five, gold) | as_commands(model, texts, five, gold)
        repeats = 2 if rows == 1 else 1  # The very first run may compile.
        columns[rows] = {name: f"{seconds(run, repeats):.4f}" for name, run in work.items() if args.only in name}
    table = [[name, *(column[name] for column in columns.values())] for name in columns[1]]
    print_table([f"{shape}: about {length:,} characters", *(f"{rows:,} rows" for rows in columns)], table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=SIZES[-1], help="the most rows in an input")
    parser.add_argument("--characters", type=int, default=100_000_000, help="the most characters in an input")
    parser.add_argument("--only", default="", help="time only what has this in its name")
    parser.add_argument("--shapes", nargs="+", default=list(SHAPES), choices=SHAPES)
    args = parser.parse_args()
    warnings.simplefilter("ignore", fieldcut.FieldcutWarning)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for shape in args.shapes:
            measure(shape, args)
    print(f"\\* On at most {FEW_ROWS:,} rows, and about {FEW_CHARACTERS:,} characters.")
