"""The labelling page, through real Chromium: how fast it answers, the model it ends with, and what a kill loses.

python benchmarks/labelling.py [speed] [accuracy] [kills] [--split dev] [--seeds 3]
python benchmarks/labelling.py picture      retakes docs/images/labelling.png
"""

import argparse
import json
import random
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from common import as_dicts, print_table, read, reference, texts_of
from playwright.sync_api import sync_playwright

import fieldcut

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "web"))
from labelling_driver import Command, Person, launch, saved

ROOT = Path(__file__).resolve().parents[1]
ROWS = 100_000
ANSWERS = 20
KILLS = 20
GLANCE = 0.55  # Seconds. The page takes no Enter until a row has been in view for half a second.

# Milliseconds from Enter going down to the end of the frame that draws the next row.
STOPWATCH = """() => {
  window.waits = [];
  const now = () => Performance.prototype.now.call(performance); // The driver moves the page's own clock on.
  let pressed = null;
  addEventListener("keydown", (event) => { pressed = event.key === "Enter" ? event.timeStamp : null; }, true);
  new MutationObserver(() => {
    const start = pressed;
    pressed = null;
    if (start) requestAnimationFrame(() => setTimeout(() => waits.push(now() - start)));
  }).observe(document.getElementById("record"), {childList: true});
}"""


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


@contextmanager
def labelling(*arguments, **screen):
    with Command(*arguments) as command, sync_playwright() as playwright:
        page = launch(playwright).new_page(**{"viewport": {"width": 1440, "height": 900}} | screen)
        yield command, Person(page, command.address)


def speed(folder, _):
    """100,000 different citations, each the start of one and the end of another, with 15 answers given already."""
    chance, texts = random.Random(0), texts_of(read("cora/train") + read("cora/unlabeled"))
    rows = set()
    while len(rows) < ROWS:
        first, second = (text.split() for text in chance.sample(texts, 2))
        rows.add(" ".join(first[: len(first) // 2] + second[len(second) // 2 :]))
    path = write(folder / "large.jsonl", [{"text": text} for text in sorted(rows)])
    examples = write(folder / "given.jsonl", reference.draw(read("cora/train"), 15, 0))
    with labelling(path, "--examples", examples) as (command, person):
        early = [lag(command, person) for _ in range(5)]
        person.page.evaluate(STOPWATCH)
        relearning = 0
        for _ in range(40):
            relearning += command.state["learning"]
            time.sleep(GLANCE)
            person.press("Enter")
        waits = person.page.evaluate("waits")
        late = [lag(command, person) for _ in range(2)]
    name = f"next row drawn, ms ({len(waits)} answers, {relearning} given while relearning)"
    timings = {name: waits, "answers 16-20 reach the proposals, s": early, "answers 61-62 reach the proposals, s": late}
    rows = [(name, *np.percentile(times, [50, 95, 100]).tolist()) for name, times in timings.items()]
    print_table((f"{ROWS:,} rows", "median", "95th percentile", "worst"), rows)


def lag(command, person):
    """Seconds from an answer until the model that makes the proposals has learned from it."""
    command.wait_until_learned()
    before, start = command.state["model"], time.perf_counter()
    person.accept()
    while command.state["model"] == before:
        time.sleep(0.03)
    return time.perf_counter() - start


def accuracy(folder, args):
    """The file is cora's training and unlabelled text. A row that has no reference labels is skipped."""
    gold = {r["text"]: [(s["start"], s["end"], s["label"]) for s in r["spans"]] for r in read("cora/train")}
    path = write(folder / "cora.jsonl", [{"text": text} for text in [*gold, *texts_of(read("cora/unlabeled"))]])
    test, rows = read(f"cora/{args.split}"), []
    for seed in range(args.first_seed, args.first_seed + args.seeds):
        with labelling(path, "-o", folder / f"{seed}.jsonl", "--seed", seed) as (command, person):
            fixes, skips = [], 0
            while len(fixes) < ANSWERS:
                if person.text not in gold:
                    person.skip()
                    skips += 1
                    continue
                if fixes:
                    person.wait_for_proposal()
                fixes.append(person.correct(gold[person.text]))
                command.wait_until_learned()  # A person takes longer over a row than the model does.
                person.accept()
            person.save_model(folder / "model")
        score = reference.score(test, as_dicts(fieldcut.load(folder / "model").parse(texts_of(test))))
        rows.append((seed, skips, sum(fixes[:10]), sum(fixes[10:]), score["f1"]))
    rows.append(("mean", *np.mean(rows, axis=0)[1:].tolist()))
    print_table(("seed", "rows skipped", "fixes in answers 1-10", "fixes in 11-20", f"span F1 on {args.split}"), rows)


def kills(folder, _):
    """SIGKILL at a random moment while answers stream in, again and again on one answers file."""
    chance, confirmed, lost = random.Random(0), set(), set()
    path = write(folder / "killed.jsonl", [{"text": text} for text in texts_of(read("grobid/train"))])
    for _ in range(KILLS):
        with Command(path) as command:
            confirmed.update(command.answer_until_killed(chance.uniform(0.05, 0.5)))
        lost |= confirmed - set(saved(folder / "killed.examples.jsonl"))
    print_table(("kills", "answers confirmed", "answers lost"), [(KILLS, len(confirmed), len(lost))])


def picture(folder, _):
    """The page as it opens on the sample citations, with their five examples."""
    arguments = ROOT / "examples/citations.txt", "--examples", ROOT / "examples/five.txt"
    screen = {"viewport": {"width": 1280, "height": 720}, "device_scale_factor": 1.5}
    with labelling(*arguments, "-o", folder / "citations.examples.jsonl", **screen) as (command, person):
        command.wait_until_learned()
        person.reload()
        person.wait_for_proposal()
        person.table()
        person.page.screenshot(path=ROOT / "docs/images/labelling.png")


if __name__ == "__main__":
    parts = {"speed": speed, "accuracy": accuracy, "kills": kills, "picture": picture}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["speed", "accuracy", "kills"])
    parser.add_argument("--split", default="test")
    parser.add_argument("--seeds", type=int, default=1, help="how many accuracy runs")
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in args.parts:
            parts[part](Path(folder), args)
