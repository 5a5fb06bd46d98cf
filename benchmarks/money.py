"""The built-in `money` and `price` models: accuracy on public sets, and speed beside spaCy and price-parser.

python benchmarks/money.py [accuracy] [speed] [--spacy PYTHON]

PYTHON is an interpreter that has spaCy and en_core_web_sm, if this one does not.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import time
from functools import partial

from common import print_table, read, reference, seconds, texts_of
from score_money import score_money

import fieldcut
from fieldcut.values import refinement, words

SETS = ("money/news", "money/dialogue", "loans/all", "money/recognizers", "money/prices", "money/traps")
CACHES = (refinement.shapes_seen, words.may_open_a_number, words._whole)
PRICE_STRINGS = 1_000_000

SPACY = """
import json, sys, time, spacy
texts = json.load(sys.stdin)
nlp = spacy.load("en_core_web_sm", enable=["ner"])
times = []
for _ in range(3):
    start = time.process_time()
    [[entity for entity in doc.ents if entity.label_ == "MONEY"] for doc in nlp.pipe(texts)]
    times.append(time.process_time() - start)
print(len(texts) / min(times))
"""


def predictions(model, records):
    """What the reference scorers read. A record's language, where it has one, is its locale."""
    parsed = (model.parse(record["text"], locale=record.get("language")) for record in records)
    keys = ("start", "end", "label", "amount", "currency", "candidates")
    return [{"spans": [{key: getattr(span, key) for key in keys} for span in record.spans]} for record in parsed]


def accuracy():
    """The score on each set."""
    rows = []
    for name in SETS:
        gold = read(name)
        found = predictions(fieldcut.load("price" if name == "money/prices" else "money"), gold)
        rows.append([name, float(score_money(gold, found))])
        if name == "money/news":
            rows.append([f"{name}, exact spans", reference.score(gold, found)["f1"]])
    print_table(["Set", "Score"], rows)


def false_finds():
    """How often `money` finds something in text that is full of numbers, and has next to no money."""
    rows = []
    for name in ("grobid", "addresses", "ingredients", "bookings"):
        parsed = fieldcut.load("money").parse(texts_of(read(f"{name}/test")))
        rows.append([f"{name}/test", len(parsed), 100 * sum(bool(record.spans) for record in parsed) / len(parsed)])
    print_table(["Text without money", "Records", "With a find, %"], rows)


def with_new_digits(texts, count):
    """`count` texts like these, with their digits redrawn so that few are the same. Leading digits stay above zero."""
    rng = random.Random(0)

    def redrawn(run):
        return str(rng.randrange(10 ** (len(run[0]) - 1), 10 ** len(run[0]))) if run[0][0] != "0" else run[0]

    return [re.sub("[0-9]+", redrawn, text) for text in rng.choices(texts, k=count)]


def speed(spacy_python):
    """Records a CPU second on one thread, with values and confidences."""
    from price_parser import Price

    def afresh(model, texts):
        for cache in CACHES:  # No run gains from the one before.
            cache.cache_clear()
        model.parse(texts, threads=1)

    def by_price_parser(texts):
        return [Price.fromstring(text).amount for text in texts]

    money, price = fieldcut.load("money"), fieldcut.load("price")
    news = texts_of(read("money/news"))
    cold = len(news) / seconds(partial(afresh, money, news), 10, time.process_time)
    run = subprocess.run([spacy_python, "-c", SPACY], input=json.dumps(news), capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"spaCy did not run. Give --spacy an interpreter that has it and en_core_web_sm.\n{run.stderr}")
    rows = [[f"news, {len(news)} paragraphs read once", "spaCy, entities only", cold, float(run.stdout)]]

    real = texts_of(read("money/prices"))
    million = with_new_digits(real, PRICE_STRINGS)
    for name, prices, repeats in (("a million prices", million, 3), (f"{len(real)} prices read once", real, 20)):
        ours = len(prices) / seconds(partial(afresh, price, prices), repeats, time.process_time)
        theirs = len(prices) / seconds(partial(by_price_parser, prices), repeats, time.process_time)
        rows.append([name, "price-parser", ours, theirs])
    print_table(
        ["Text", "Peer", "fieldcut, records/s", "Peer, records/s", "Times as fast"],
        [[text, peer, f"{ours:,.0f}", f"{theirs:,.0f}", ours / theirs] for text, peer, ours, theirs in rows],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["accuracy", "speed"])
    parser.add_argument("--spacy", metavar="PYTHON", default=sys.executable)
    args = parser.parse_args()
    if "accuracy" in args.parts:
        accuracy()
        false_finds()
    if "speed" in args.parts:
        speed(args.spacy)
