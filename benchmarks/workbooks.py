"""Workbook to workbook: the CPU time and peak memory of the whole command, on one thread.

python benchmarks/workbooks.py [--rows N] [--beside COMMAND]

COMMAND is another version's `fieldcut`. It learns the model, so that both can read it.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import xlsxwriter
from common import print_table, read, texts_of

# A process's peak counts its parent's memory at the fork, so a small process in between starts the command.
USAGE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))"""


def save(path, rows):
    """A workbook of distinct citations, with shared strings as Excel stores them."""
    texts = texts_of(read("grobid/train") + read("grobid/test"))
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "text"])
        for row in range(rows):
            sheet.write_number(row + 1, 0, row)
            sheet.write_string(row + 1, 1, f"{texts[row % len(texts)]} {row // len(texts)}")


def measured(command, folder, name):
    """Seconds and megabytes for each job, or None where the command refuses it."""
    shutil.copy(folder / name, folder / "own.xlsx")
    jobs = {
        "parse to another workbook": ["parse", "cora.fieldcut", name, "-o", "out.xlsx"],
        "parse that output in place": ["parse", "cora.fieldcut", "out.xlsx", "-o", "out.xlsx"],
        "cut in place": ["cut", "own.xlsx", "--examples", "twenty.jsonl", "-o", "own.xlsx"],
    }
    results = {}
    for job, arguments in jobs.items():
        line = [sys.executable, "-c", USAGE, *command, *arguments, "--threads", "1"]
        done = subprocess.run(line, cwd=folder, capture_output=True, check=False)
        results[job] = None if done.returncode else tuple(map(float, done.stdout.split()))
    (folder / "out.xlsx").unlink()
    return results


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--beside", metavar="COMMAND")
    args = parser.parse_args()
    commands = {"this version": [sys.executable, "-m", "fieldcut"]} | ({"beside": [args.beside]} if args.beside else {})
    with tempfile.TemporaryDirectory() as name:
        folder, train, rows = Path(name), read("cora/train"), []
        (folder / "twenty.jsonl").write_text("\n".join(map(json.dumps, train[:20])), encoding="utf-8")
        (folder / "texts.txt").write_text("\n".join(texts_of(train[20:])), encoding="utf-8")
        learn = ["learn", "texts.txt", "--examples", "twenty.jsonl", "-o", "cora.fieldcut"]
        subprocess.run([*[*commands.values()][-1], *learn], cwd=folder, check=True, capture_output=True)
        save(folder / "small.xlsx", 100)
        save(folder / "large.xlsx", args.rows)
        for version, command in commands.items():
            measured(command, folder, "small.xlsx")  # Compile every kernel before any clock starts.
            results = measured(command, folder, "large.xlsx")
            rows += [[job, version, *(usage or ("refused", ""))] for job, usage in results.items()]
    print_table([f"{args.rows:,} citations", "version", "CPU seconds", "peak MB"], sorted(rows))
