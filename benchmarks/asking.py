"""`--ask`: accuracy against rows asked, fieldcut's own time on a large file, and a real server as the labeller.

python benchmarks/asking.py accuracy [--plot]
python benchmarks/asking.py scale [--rows N]
python benchmarks/asking.py real --url URL --model NAME
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from common import DOCS, SHARED, print_table, reference, texts_of
from tables import COMMAND, PEAK

sys.path.append(str(SHARED / "llm"))

import standin

SHARES = (0, 0.05, 0.1, 0.2, 0.3)


@contextmanager
def serving(answers):
    """The options that ask a local server which replays `answers`, and the texts that it has been sent."""
    with standin.server(answers) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield ["--ask", "recorded", "--ask-url", f"http://127.0.0.1:{server.server_port}/v1"], server.asked
        server.shutdown()


def saved(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def cut(folder, name, *options):
    """The reference scores of one recorded table, cut from its twenty examples, and the output's records."""
    examples, gold = standin.table(name)
    rows = saved(folder / "rows.jsonl", ({"text": text} for text in texts_of(gold)))
    output = Path(tempfile.mkdtemp(dir=folder)) / "out.jsonl"  # A new folder has no earlier answers.
    command = [*COMMAND, "cut", rows, "--examples", saved(folder / "examples.jsonl", examples), "-o", output, *options]
    subprocess.run(command, check=True)
    found = reference.load(output)
    scores = reference.score(gold, found)
    return [scores["f1"], scores["record"]], found


def print_scores(header, titles, figures):
    """`figures` are (titles, sets, 2): F1 and rows wholly right."""
    cells = ([f"{f1:.1f} / {right:.1f}" for f1, right in (*row, row.mean(axis=0))] for row in figures)
    print_table([*header, "mean"], [[title, *row] for title, row in zip(titles, cells, strict=True)])


def accuracy(folder, args):
    answers, figures, asked = standin.recorded(), [], []
    for name in standin.SETS:
        gold, row = standin.table(name)[1], []
        for share in SHARES:
            with serving(answers) as (options, sent):
                budget = int(share * len(gold))
                scores, found = cut(folder, name, *([*options, "--budget", str(budget)] if budget else []))
            assert len(sent) <= budget
            row.append(scores)
        pairs = ((truth, guess) for truth, guess in zip(gold, found, strict=True) if guess.get("asked"))
        asked += [(guess["confidence"], reference.score([truth], [guess])["record"] / 100) for truth, guess in pairs]
        alone = reference.score(gold, [standin.placed(text, answers[text]) for text in texts_of(gold)])
        figures.append([*row, [alone["f1"], alone["record"]]])
    figures = np.array(figures).swapaxes(0, 1)
    print_scores(["Budget", *standin.SETS], [*(f"{share:.0%}" for share in SHARES), "The model alone"], figures)
    asked, bands = np.array(asked), ((0, 0.5), (0.5, 0.9), (0.9, 1))
    parts = (asked[(low <= asked[:, 0]) & (asked[:, 0] < high)] for low, high in bands)
    rows = [[f"{a} to {b}", len(part), *(100 * part.mean(axis=0))] for (a, b), part in zip(bands, parts, strict=True)]
    print_table([f"Confidence of answers, at {SHARES[-1]:.0%}", "rows", "mean", "wholly right"], rows)
    if args.plot:
        plot(figures)


def plot(figures):
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    means, shares = figures.mean(axis=1).T, [100 * share for share in SHARES]
    for axis, title, (*line, alone) in zip(axes, ("span F1", "rows wholly right (%)"), means, strict=True):
        axis.axhline(alone, color="grey", linestyle="--", label="the language model, on every row")
        axis.plot(shares, line, "o-", label="fieldcut with --ask")
        axis.set(title=title, xlabel="budget (% of the rows)")
        axis.grid(alpha=0.3)
    axes[0].legend(loc="lower right")
    figure.savefig(DOCS / "images" / "asking.png", dpi=90)


def children_seconds():
    """The CPU time of every command that has ended."""
    times = os.times()
    return times.children_user + times.children_system


def scale(folder, args):
    """The whole command on citations that are nearly all distinct. The server replies at once."""
    (examples, gold), recorded = standin.table("grobid"), standin.recorded()

    class Renumbered(dict):
        """Each row is a recorded one after a number of its own, which is in no field."""

        def get(self, text, default):
            return recorded.get(text) or recorded.get(text.partition(" ")[2], default)

    results, chance = [], random.Random(0)
    for rows in (args.rows // 4, args.rows):
        with (folder / "rows.txt").open("w", encoding="utf-8") as file:
            file.writelines(f"[{row}] {chance.choice(gold)['text']}\n" for row in range(rows))
        command = [*COMMAND, "cut", folder / "rows.txt", "--examples", saved(folder / "examples.jsonl", examples)]
        with serving(Renumbered()) as (options, sent):
            start, used = time.perf_counter(), children_seconds()
            peak = subprocess.check_output(
                [sys.executable, "-c", PEAK, *command, *options, "-o", folder / f"{rows}.parquet"]
            )
        seconds = time.perf_counter() - start, children_seconds() - used
        results.append([f"{rows:,}", len(sent), *seconds, round(float(peak))])
    print_table(["citations", "asked", "seconds", "CPU seconds", "peak MB"], results)


def real(folder, args):
    asking = ["--ask", args.model, "--ask-url", args.url, "--budget", "60"]
    figures = [[cut(folder, name, *options)[0] for name in args.sets] for options in ([], asking)]
    print_scores(["Labeller", *args.sets], ["None", args.model], np.array(figures))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, scale, real)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--plot", action="store_true", help="redraw docs/images/asking.png")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--sets", nargs="+", default=standin.SETS, help="the tables for a real server")
    parser.add_argument("--url")
    parser.add_argument("--model")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        parts[args.part](Path(folder), args)
