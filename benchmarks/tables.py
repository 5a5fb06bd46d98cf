"""Tables: accuracy from a filled-in table, and the speed and memory of the command from file to file.

python benchmarks/tables.py [filled] [speed] [memory] [exploded] [start] [--rows N]
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from common import as_dicts, print_table, read, reference, seconds, texts_of

import fieldcut
from fieldcut.formats.repeats import join_values
from fieldcut.jobs.examples import read_examples

COMMAND = [sys.executable, "-m", "fieldcut"]

# A process's peak counts its parent's memory at the fork, so a small process in between starts the command.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))"""


def lesson(seed):
    """Twenty cora examples, and the unlabelled text."""
    train = read("cora/train")
    examples = reference.draw(train, 20, seed)
    return examples, texts_of([record for record in train if record not in examples] + read("cora/unlabeled"))


def filled(folder, rows):
    """Twenty examples as spans, and as cells that leave out each field's edge punctuation."""
    test, scores = read("cora/test"), {"spans": [], "a filled-in table": []}
    for seed in range(5):
        examples, texts = lesson(seed)
        labels = sorted({span["label"] for example in examples for span in example["spans"]})
        with (folder / "filled.csv").open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file)
            table.writerow(["text", *labels])
            for example in examples:
                text = example["text"]
                spans = sorted(reference.trimmed(text, example["spans"]))
                table.writerow([text, *(join_values(text[a:b] for a, b, k in spans if k == label) for label in labels)])
        for form, given in zip(scores, (examples, read_examples(folder / "filled.csv")), strict=True):
            parsed = fieldcut.learn(texts, examples=given).parse(texts_of(test))
            scores[form].append(reference.score(test, as_dicts(parsed))["f1"])
    print_table(["20 cora examples as", "F1, mean of 5 draws"], [[form, fmean(f1)] for form, f1 in scores.items()])


def citations(rows):
    texts = texts_of(read("grobid/train") + read("grobid/test"))
    return (texts * (rows // len(texts) + 1))[:rows]


def saved(folder, suffix, rows):
    """A file of citations, each with a number."""
    path, table = folder / f"in{suffix}", pa.table({"id": range(rows), "text": pa.array(citations(rows), "large_utf8")})
    (pq.write_table if suffix == ".parquet" else pyarrow.csv.write_csv)(table, path)
    return path


def parse(folder, path, suffix, *options):
    return [*COMMAND, "parse", folder / "cora.fieldcut", path, "-o", folder / f"out{suffix}", *options]


def timed(command, repeats=1):
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True), repeats)


def speed(folder, rows):
    """The whole command, start-up included, beside `Model.parse` on a list of the same texts."""
    model, texts, results = fieldcut.load(folder / "cora.fieldcut"), citations(rows), []
    files = {suffix: saved(folder, suffix, rows) for suffix in (".parquet", ".csv")}
    for threads in sorted({1, os.cpu_count()}):
        alone = seconds(lambda threads=threads: model.parse(texts, threads=threads), 1)
        results.append(["Model.parse", threads, f"{rows / alone:,.0f}", ""])
        for source, target in ((".parquet", ".parquet"), (".csv", ".csv"), (".csv", ".jsonl")):
            taken = timed(parse(folder, files[source], target, "--threads", str(threads)))
            results.append([f"{source} to {target}", threads, f"{rows / taken:,.0f}", f"{alone / taken:.2f}"])
    print_table([f"{rows:,} citations", "threads", "rows a second", "share of Model.parse"], results)


def memory(folder, rows):
    """Peak resident memory, at half of `rows` and at five times `rows`."""
    sizes, results = (rows // 2, rows * 5), []
    for suffix in (".parquet", ".csv"):
        commands = (parse(folder, saved(folder, suffix, size), suffix) for size in sizes)
        small, large = (float(subprocess.check_output([sys.executable, "-c", PEAK, *each])) for each in commands)
        results.append([f"{suffix} to {suffix}", small, large, f"{large / small:.2f}"])
    print_table(["peak MB", *(f"{size:,} rows" for size in sizes), "ratio"], results)


def exploded(folder, rows):
    """Peak resident memory with typed fields and a row for each goal, at a fifth of `rows` and at twice `rows`."""
    recipes, model = Path(__file__).parents[1] / "examples/recipes", folder / "matches.fieldcut"
    texts, types = (recipes / "matches.txt").read_text("utf-8").splitlines(), {"date": "date", "home_goals": "number"}
    fieldcut.learn(texts, examples=read_examples(recipes / "matches-marked.txt"), types=types).save(model)
    options, sizes, results = ["--explode", "scorer,minute,note", "--reference-date", "2022"], (rows // 5, rows * 2), []

    def peak(suffix, size):
        table, path = pa.table({"text": (texts * (size // len(texts) + 1))[:size]}), folder / f"matches{suffix}"
        (pq.write_table if suffix == ".parquet" else pyarrow.csv.write_csv)(table, path)
        command = [*COMMAND, "parse", model, path, "-o", folder / f"goals{suffix}", *options]
        return float(subprocess.check_output([sys.executable, "-c", PEAK, *command]))

    for suffix in (".parquet", ".csv"):
        _, small, large = (peak(suffix, size) for size in (1000, *sizes))  # The first run compiles the kernels.
        results.append([f"{suffix} to {suffix}, exploded", small, large, f"{large / small:.2f}"])
    print_table(["peak MB", *(f"{size:,} rows" for size in sizes), "ratio"], results)


def start(folder, rows):
    """The shortest of five runs, beside the import of Numba."""
    (folder / "one.txt").write_text(citations(1)[0], encoding="utf-8")
    commands = {
        "import numba": [sys.executable, "-c", "import numba"],
        "fieldcut --help": [*COMMAND, "--help"],
        "fieldcut cut --help": [*COMMAND, "cut", "--help"],
        "fieldcut parse, one line": parse(folder, folder / "one.txt", ".jsonl"),
        "fieldcut parse, one line to CSV": parse(folder, folder / "one.txt", ".csv"),
    }
    times = {name: timed(command, 5) for name, command in commands.items()}
    results = [[name, round(1000 * taken), f"{taken / times['import numba']:.2f}"] for name, taken in times.items()]
    print_table(["command", "ms", "times the import"], results)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (filled, speed, memory, exploded, start)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--rows", type=int, default=1_000_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, (examples, texts) = Path(name), lesson(0)
        fieldcut.learn(texts, examples=examples).save(folder / "cora.fieldcut")
        for suffix in (".parquet", ".csv"):  # Compile every kernel before any clock starts.
            timed(parse(folder, saved(folder, suffix, 1000), suffix))
        for part in args.parts:
            parts[part](folder, args.rows)
