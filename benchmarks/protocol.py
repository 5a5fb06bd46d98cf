"""The protocol for accuracy: which rows are examples, which are unlabelled, and how a run is scored and shared out."""

import argparse
import os
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context

import numpy as np
from common import as_dicts, read, reference, texts_of

import fieldcut
from fieldcut.text.encoder import Encoder

DRAWS = range(5)
read = cache(read)

warnings.simplefilter("ignore", fieldcut.FieldcutWarning)  # Random draws often have too few examples of a field.


def encode_once(encoder, records, encode=Encoder.encode, known={}):  # noqa: B006
    """Draws share most of their text, so each record is encoded once in a process."""
    if new := [record for record in records if record not in known]:
        known.update(zip(new, encode(encoder, new), strict=True))
    return [known[record] for record in records]


Encoder.named, Encoder.encode = staticmethod(cache(Encoder.named)), encode_once


def arguments(description, **switches):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--split", default="test", choices=("dev", "test"), help="tune on dev, report on test")
    for name, meaning in switches.items():
        parser.add_argument(f"--{name}", action="store_true", help=meaning)
    return parser.parse_args()


def drawn(name, size, draw):
    """The examples of one draw; all of `train` if `size` is None."""
    train = read(f"{name}/train")
    return train if size is None else reference.draw(train, size, draw)


def unlabelled(name):
    """`train` without its spans, and the set's unlabelled file. `learn` leaves out the rows that are examples."""
    return texts_of(read(f"{name}/train") + read(f"{name}/unlabeled"))


def learned(name, examples, **options):
    return fieldcut.learn(unlabelled(name), examples=examples, **options)


def scored(model, name, split, mapped=False, recase=str):
    """The reference scorer's figures for `model`. `recase` changes each character that keeps its length."""
    gold = read(f"{name}/{split}")
    texts = ["".join(new if len(new := recase(old)) == 1 else old for old in text) for text in texts_of(gold)]
    found = as_dicts(model.parse(texts, confidence=False, threads=1))
    return reference.score(gold, reference.map_states(gold, found) if mapped else found)


def mean_over_draws(run, *arguments):
    return np.mean([run(*arguments, draw) for draw in DRAWS], axis=0).tolist()


def for_each(function, names, *arguments):
    """`function(name, *arguments)` for each name, shared among the cores."""
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        jobs = {name: pool.submit(function, name, *arguments) for name in reversed(names)}  # The slowest are last.
        return [jobs[name].result() for name in names]


def with_mean(figures):
    """The six sets' figures and their mean, and then any others."""
    return [*figures[:6], float(np.mean(figures[:6])), *figures[6:]]
