"""Drift: false alarms on each set's own test texts, alarms when a fifth are another set's, and what it all costs.

python benchmarks/drift.py [--split dev] [--cost] [SET ...]
"""

import argparse
import random
import warnings

from common import SETS, print_table, read, reference, seconds, texts_of

import fieldcut
from fieldcut.models.statistics import summarise

SMALL_RUNS, LARGE_ROWS = 100, 100_000


def learned(name, examples):
    train = read(f"{name}/train")
    drawn = reference.draw(train, examples, 0)
    texts = texts_of([record for record in train if record not in drawn] + read(f"{name}/unlabeled")[:2000])
    return fieldcut.learn(texts, examples=drawn), texts, drawn


def verdict(model, texts):
    names = [measure.name for measure in fieldcut.drift(model, model.parse(texts)).measures if measure.drifted]
    return f"alarm ({', '.join(names)})" if names else "quiet"


def alarms(names, split):
    rows, chance = [], random.Random(0)
    for name in names:
        own, other = texts_of(read(f"{name}/{split}")), "cora" if name == "addresses" else "addresses"
        fifth = len(own) // 5
        swapped = own[fifth:] + chance.sample(texts_of(read(f"{other}/{split}")), fifth)
        for examples in (5, 20, 100):
            model = learned(name, examples)[0]
            small = (chance.sample(own, chance.randint(1, 20)) for _ in range(SMALL_RUNS))
            false = sum(verdict(model, texts) != "quiet" for texts in small)
            large = fieldcut.drift(model, [model.parse(own * (5000 // len(own)))] * (LARGE_ROWS // 5000))
            large_verdict = "; ".join(large.reasons) or "quiet"
            rows.append((name, examples, verdict(model, own), false, large_verdict, verdict(model, swapped)))
    small_runs = f"alarms in {SMALL_RUNS} runs of 1 to 20 rows"
    print_table(("set", "examples", f"own {split}", small_runs, f"repeated to {LARGE_ROWS:,}", "a fifth swapped"), rows)


def cost():
    model, texts, examples = learned("cora", 20)
    records = [fieldcut.Record(example["text"]) for example in examples]
    chunks = [(texts_of(read("grobid/train")) * 3)[:8192]] * 25
    parsed = [model.parse(chunk) for chunk in chunks]
    work = {
        "learn cora, summary included": lambda: fieldcut.learn(texts, examples=examples),
        "its summary": lambda: summarise(model, texts, records),
        "parse 204,800 citations, one thread": lambda: [model.parse(chunk, threads=1) for chunk in chunks],
        "their drift": lambda: fieldcut.drift(model, parsed),
    }
    print_table(("work", "ms"), [(name, round(1000 * seconds(job, 2))) for name, job in work.items()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--split", default="test")
    parser.add_argument("--cost", action="store_true", help="only time the summary and the report")
    args = parser.parse_args()
    warnings.simplefilter("ignore", fieldcut.FieldcutWarning)
    cost() if args.cost else alarms(args.sets, args.split)
