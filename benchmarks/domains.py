"""The default method beside CRFsuite and its own supervised CRF, on made-up domains and on awkward training data."""

from random import Random

import numpy as np
from ablation import without
from common import as_dicts, print_table, reference, texts_of
from made_up import DOMAINS, records
from peer_crfsuite import Peer
from protocol import DRAWS, arguments, drawn, for_each, read, unlabelled

import fieldcut

AWKWARD = ("cora, noisy", "cora, two fields", "cora, 30 rows", "ingredients, noisy", "bookings, 30 rows")


def noisy(examples, rng):
    """One span in seven takes another's label."""
    labels = [span["label"] for record in examples for span in record["spans"]]
    relabel = lambda span: {**span, "label": rng.choice(labels)} if rng.random() < 1 / 7 else span  # noqa: E731
    return [{**record, "spans": list(map(relabel, record["spans"]))} for record in examples]


def two_fields(labelled):
    return [{**r, "spans": [span for span in r["spans"] if span["label"] in ("title", "date")]} for r in labelled]


def material(case, size, draw, split):
    """Examples, unlabelled texts and gold records."""
    if case in DOMAINS:
        return records(case, size, draw), texts_of(records(case, 1500, 100)), records(case, 400, split)
    name, twist = case.split(", ")
    examples, gold = drawn(name, size, draw), read(f"{name}/{split}")
    texts = [text for text in unlabelled(name) if text not in texts_of(examples)]
    if twist == "two fields":
        return two_fields(examples), texts, two_fields(gold)
    return (noisy(examples, Random(draw)), texts, gold) if twist == "noisy" else (examples, texts[:30], gold)


def run(examples, texts, gold):
    peer, found = Peer(examples), []
    found.append([peer.parse(text) for text in texts_of(gold)])
    for part in ("the generative model", "nothing"):
        with without(part):
            found.append(as_dicts(fieldcut.learn(texts, examples=examples).parse(texts_of(gold))))
    return [reference.score(gold, predicted)["f1"] for predicted in found]


def row_of(case, split):
    figures = [np.mean([run(*material(case, size, draw, split)) for draw in DRAWS], axis=0) for size in (5, 20)]
    return [case, *np.concatenate(figures).tolist()]


if __name__ == "__main__":
    header = [f"{size}: {learner}" for size in (5, 20) for learner in ("CRFsuite", "supervised CRF", "fieldcut")]
    print_table(["", *header], for_each(row_of, (*DOMAINS, *AWKWARD), arguments(__doc__).split))
