"""What the benchmarks share: the data sets, the reference scorer and peers, and a stopwatch."""

import sys
import time
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
DOCS = Path(__file__).resolve().parents[1] / "docs"
SETS = ("cora", "grobid", "addresses", "ingredients", "bookings", "ads")

if not (SHARED / "bench").is_dir():
    sys.exit("The benchmarks need the data sets and scorers in ../shared, which are not part of the project.")
sys.path.append(str(SHARED / "bench"))

import score as reference  # noqa: E402


def read(name):
    """The records of a file such as "cora/test", or none if the set has no such file."""
    path = SHARED / "data" / f"{name}.jsonl"
    return reference.load(path) if path.exists() else []


def texts_of(records):
    return [record["text"] for record in records]


def as_dicts(records):
    """Parsed records in the form that the reference scorer reads."""
    return [{"spans": [{"start": s.start, "end": s.end, "label": s.label} for s in r.spans]} for r in records]


def seconds(work, repeats=3, clock=time.perf_counter):
    """The shortest of several runs."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def print_table(header, rows):
    """Print a Markdown table, with floats to one decimal place."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
    print(flush=True)
