"""Speed beside the peers, each as a ratio in one run.

python benchmarks/speed.py [parsing] [addresses] [learning] [training] [start] [growth] [--records N]

`training` takes as long as the peer does, which is minutes. `--records` shortens it, and `parsing`, for a trial.
"""

import argparse
import os
import pickle
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import usaddress
from common import print_table, reference, seconds, texts_of
from everything import Domain
from peer_crfsuite import Peer
from protocol import drawn, learned, read, scored

import fieldcut

COMMAND = [sys.executable, "-m", "fieldcut"]
EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def each(parse, texts):
    return lambda: [parse(text) for text in texts]


def race(title, texts, runners, rounds=3):
    """Print each runner's best rate and its ratio to the first's. They take turns, so that all meet the same noise."""
    laps = [[seconds(run, 1) for run in runners.values()] for _ in range(rounds)]
    best = dict(zip(runners, map(min, zip(*laps, strict=True)), strict=True))
    peer = next(iter(best.values()))
    rows = [[name, f"{len(texts) / taken:,.0f}", peer / taken] for name, taken in best.items()]
    print_table([f"{len(texts):,} {title}", "records a second", "times the peer"], rows)


def routes(model, texts):
    return {
        "fieldcut, no confidences": partial(model.parse, texts, confidence=False, threads=1),
        "fieldcut": partial(model.parse, texts, threads=1),
        "fieldcut, one string a call": each(model.parse, texts),
    }


def first_sight(model, texts, rounds=3):
    """Each call parses with a copy of `model` that has parsed nothing yet, and so has no sums in its cache."""
    copies = [pickle.loads(pickle.dumps(model)) for _ in range(rounds)]
    for copy in copies:
        copy.parse("")
    unused = iter(copies)
    return lambda: next(unused).parse(texts, confidence=False, threads=1)


def parsing(records):
    """grobid's texts, with models that learned from all of cora's `train`."""
    examples, texts = read("cora/train"), texts_of(read("grobid/train") + read("grobid/test"))[:records]
    model = learned("cora", examples)
    runners = {"CRFsuite": each(Peer(examples).parse, texts), **routes(model, texts)}
    runners["fieldcut, no confidences, texts new to it"] = first_sight(model, texts)
    race("citations, one thread", texts, runners)
    many, rows = texts * 10, []
    for confidence in (False, True):
        one, two = (seconds(partial(model.parse, many, confidence=confidence, threads=n)) for n in (1, 2))
        rows.append(["yes" if confidence else "no", f"{len(many) / two:,.0f}", f"{one / two:.2f}"])
    print_table(["confidences", "records a second on two threads", "times one thread"], rows)


def addresses(records):
    """The addresses' own texts, with a model that learned from all of their `train`."""
    model, texts = learned("addresses", read("addresses/train")), texts_of(read("addresses/test")) * 10
    race("addresses, one thread", texts, {"usaddress.parse": each(usaddress.parse, texts), **routes(model, texts)})


def learning(records):
    """From twenty examples and the unlabelled text, beside the peer's training on all the examples."""
    train = read("cora/train")
    peer, own = seconds(partial(Peer, train)), seconds(partial(learned, "cora", drawn("cora", 20, 0)))
    rows = [[f"CRFsuite, {len(train)} examples", peer], ["fieldcut, 20 examples and the unlabelled text", own]]
    print_table(["cora", "seconds", "times as fast"], [[name, f"{t:.2f}", f"{peer / t:.2f}"] for name, t in rows])


def training(records):
    """Both learn from all of grobid's `train`, and from nothing else."""
    train, test = read("grobid/train")[:records], read("grobid/test")
    fieldcut.learn(examples=train[:5])  # Loads the kernels.
    (peer, peer_time), (model, own_time) = timed(Peer, train), timed(fieldcut.learn, examples=train)
    rows = [
        ["CRFsuite", peer_time, 1.0, reference.score(test, [peer.parse(text) for text in texts_of(test)])["f1"]],
        ["fieldcut", own_time, peer_time / own_time, scored(model, "grobid", "test")["f1"]],
    ]
    print_table([f"{len(train):,} grobid examples", "seconds", "times as fast", "F1"], rows)


def timed(function, *arguments, **options):
    begun = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - begun


def start(records):
    """Whole commands, from an empty kernel cache on, beside the import of Numba."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "NUMBA_CACHE_DIR": folder, "PYTHONDONTWRITEBYTECODE": ""}
        run = partial(subprocess.run, check=True, capture_output=True, text=True, env=environment, cwd=folder)
        inputs = [EXAMPLES / "citations.txt", "--examples", EXAMPLES / "five.txt"]
        cut = partial(run, [*COMMAND, "cut", *inputs, "-o", "out.csv"])
        first, first_time = timed(cut)
        run([*COMMAND, "learn", *inputs, "-o", "model"])
        citation = (EXAMPLES / "citations.txt").read_text("utf-8").splitlines()[-1]
        commands = {
            "import numba": partial(run, [sys.executable, "-c", "import numba"]),
            "--help": partial(run, [*COMMAND, "--help"]),
            "parse, one line": partial(run, [*COMMAND, "parse", "model", "-"], input=citation),
            "parse money, one line": partial(run, [*COMMAND, "parse", "money", "-"], input="was £30, now £19.99"),
            "cut, the example file": cut,
        }
        times = {name: seconds(command, 5) for name, command in commands.items()}
    times[f"the first cut, which {'says' if 'Compiling' in first.stderr else 'does not say'} it compiles"] = first_time
    rows = [[name, f"{taken:.3f}", f"{taken / times['import numba']:.2f}"] for name, taken in times.items()]
    print_table(["command", "seconds", "times the import"], rows)


def growth(records):
    """Ten times the input, in made-up records of ten fields. Learning stays under the size at which it samples."""
    domain, long, longer = Domain(10), Domain(10, words=30), Domain(10, words=300)
    model = fieldcut.learn(domain.texts(200), examples=domain.examples(5))

    def parse(texts):
        return partial(model.parse, texts, threads=1)

    def learn(source, texts, examples):
        return partial(fieldcut.learn, source.texts(texts), examples=source.examples(examples))

    pairs = {
        "parsing, 10,000 and 100,000 rows": [parse(domain.texts(n)) for n in (10_000, 100_000)],
        "parsing, a record of 100,000 and 1,000,000 characters": [
            parse([" ".join(domain.texts(10_000))[:n]]) for n in (100_000, 1_000_000)
        ],
        "learning, 400 and 4,000 rows": [learn(domain, n, 5) for n in (400, 4_000)],
        "learning, 300 and 3,000 examples": [learn(domain, 0, n) for n in (300, 3_000)],
        "learning, records of 300 and 3,000 words": [learn(source, 30, 5) for source in (long, longer)],
    }
    times = {name: [seconds(work, 2) for work in pair] for name, pair in pairs.items()}
    rows = [[name, f"{small:.3f}", f"{large:.3f}", large / small] for name, (small, large) in times.items()]
    print_table(["work", "seconds", "seconds for ten times as much", "ratio"], rows)


if __name__ == "__main__":
    sections = {part.__name__: part for part in (parsing, addresses, learning, training, start, growth)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", default=list(sections))
    parser.add_argument("--records", type=int, help="use only so many of grobid's records")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(sections):
        parser.error(f"there is no section {', '.join(unknown)}")
    for name in args.sections:
        sections[name](args.records)
