"""Tables: accuracy from a filled-in table, and the speed and memory of the command from file to file.

python benchmarks/tables.py [filled] [speed] [wide] [memory] [exploded] [start] [--rows N]
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from common import as_dicts, print_table, read, reference, seconds, texts_of
from peer_crfsuite import Peer

import fieldcut
from fieldcut.formats.repeats import join_values
from fieldcut.jobs.examples import read_examples

COMMAND = [sys.executable, "-m", "fieldcut"]
TYPED = ["--type", "date=year", "--type", "volume=number"]
PEER_ROWS = 10_000  # CRFsuite is timed on an even sample, since all the rows would take it minutes.

# A process's peak counts its parent's memory at the fork, so a small process in between starts the command.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))"""


def training_data(seed):
    """Twenty cora examples, and the unlabelled text."""
    train = read("cora/train")
    examples = reference.draw(train, 20, seed)
    return examples, texts_of([record for record in train if record not in examples] + read("cora/unlabeled"))


def filled(folder, rows):
    """Twenty examples as spans, and as cells that leave out each field's edge punctuation."""
    test, scores = read("cora/test"), {"spans": [], "a filled-in table": []}
    for seed in range(5):
        examples, texts = training_data(seed)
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


def write_json_lines(table, path):
    with path.open("w", encoding="utf-8") as file:
        for batch in table.to_batches(1000):
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in batch.to_pylist())


WRITERS = {".parquet": pq.write_table, ".csv": pyarrow.csv.write_csv, ".jsonl": write_json_lines}


def saved(folder, suffix, rows):
    """A file of citations, each with a number."""
    path, table = folder / f"in{suffix}", pa.table({"id": range(rows), "text": pa.array(citations(rows), "large_utf8")})
    WRITERS[suffix](table, path)
    return path


def parse(folder, path, suffix, *options):
    return [*COMMAND, "parse", folder / "cora.fieldcut", path, "-o", folder / f"out{suffix}", *options]


def timed(command, repeats=1):
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True), repeats)


def peak(command):
    return float(subprocess.check_output([sys.executable, "-c", PEAK, *command]))


def speed(folder, rows):
    """Whole commands, start-up included, beside CRFsuite on texts that are in memory already."""
    model, texts, peer = fieldcut.load(folder / "cora.fieldcut"), citations(rows), Peer(read("cora/train"))
    files = {suffix: saved(folder, suffix, rows) for suffix in (".csv", ".jsonl", ".parquet")}
    sample = texts[:: max(1, rows // PEER_ROWS)]

    def command(suffix, *options):
        def run(threads):
            (folder / f"out{suffix}").unlink(missing_ok=True)  # Or it would be read, for corrections.
            return timed(parse(folder, files[suffix], suffix, "--threads", str(threads), *options))

        return run

    routes = {
        "Model.parse": lambda threads: seconds(lambda: model.parse(texts, threads=threads), 1),
        "CSV to CSV": command(".csv"),
        "CSV to CSV, a year and a number typed": command(".csv", *TYPED),
        "JSON Lines to JSON Lines": command(".jsonl"),
        "Parquet to Parquet": command(".parquet"),
    }
    peer_rate, results = len(sample) / seconds(lambda: list(map(peer.parse, sample))), []
    for name, route in routes.items():
        one, two = rows / route(1), rows / route(2)
        results.append([name, f"{one:,.0f}", one / peer_rate, f"{two:,.0f}", f"{two / one:.2f}"])
    print_table([f"{rows:,} citations", "rows a second", "times CRFsuite", "on two threads", "times one"], results)


def wide(folder, rows):
    """Peak resident memory, for 10,000 citations that each have another 100 KB in a column beside them."""
    pages = [random.Random(row).randbytes(50_000).hex() for row in range(10_000)]
    table, results = pa.table({"text": citations(len(pages)), "page": pages}), []
    for suffix, write in WRITERS.items():
        write(table, path := folder / f"wide{suffix}")
        results.append([f"{suffix} to {suffix}", peak(parse(folder, path, suffix))])
        path.unlink()
        (folder / f"out{suffix}").unlink()
    print_table(["10,000 rows of 100 KB", "peak MB"], results)


def memory(folder, rows):
    """Peak resident memory, at half of `rows` and at five times `rows`."""
    sizes, results = (rows // 2, rows * 5), []
    for suffix in (".parquet", ".csv"):
        commands = (parse(folder, saved(folder, suffix, size), suffix) for size in sizes)
        small, large = map(peak, commands)
        results.append([f"{suffix} to {suffix}", small, large, f"{large / small:.2f}"])
    print_table(["peak MB", *(f"{size:,} rows" for size in sizes), "ratio"], results)


def exploded(folder, rows):
    """Peak resident memory with typed fields and a row for each goal, at a fifth of `rows` and at twice `rows`."""
    recipes, model = Path(__file__).parents[1] / "examples/recipes", folder / "matches.fieldcut"
    texts, types = (recipes / "matches.txt").read_text("utf-8").splitlines(), {"date": "date", "home_goals": "number"}
    fieldcut.learn(texts, examples=read_examples(recipes / "matches-marked.txt"), types=types).save(model)
    options, sizes, results = ["--explode", "scorer,minute,note", "--reference-date", "2022"], (rows // 5, rows * 2), []

    def peak_for(suffix, size):
        table, path = pa.table({"text": (texts * (size // len(texts) + 1))[:size]}), folder / f"matches{suffix}"
        WRITERS[suffix](table, path)
        command = [*COMMAND, "parse", model, path, "-o", folder / f"goals{suffix}", *options]
        return peak(command)

    for suffix in (".parquet", ".csv"):
        _, small, large = (peak_for(suffix, size) for size in (1000, *sizes))  # The first run compiles the kernels.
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
    parts = {part.__name__: part for part in (filled, speed, wide, memory, exploded, start)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--rows", type=int, default=600_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, (examples, texts) = Path(name), training_data(0)
        model = fieldcut.learn(texts, examples=examples)
        model.save(folder / "cora.fieldcut")
        model.parse(texts)
        for suffix in WRITERS:  # Compile every kernel before any clock starts.
            timed(parse(folder, saved(folder, suffix, 1000), suffix, *TYPED))
        for part in args.parts:
            parts[part](folder, args.rows)
