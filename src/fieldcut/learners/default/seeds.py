"""Seed words and phrases: where they occur, and the pull that they have there."""

import warnings

import numpy as np

from fieldcut.arrays import Bools, owners
from fieldcut.errors import FieldcutWarning
from fieldcut.lattice.scores import INSIDE, Scores
from fieldcut.learners.default.corpus import Corpus
from fieldcut.learners.lesson import Lesson
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import Tokens, tokenise

_PULL = 4.5  # A seed's bonus. More holds fields to their names, but lets a stray seed drag its neighbours along.


def find_seeds(lesson: Lesson, tokens: Tokens) -> Bools:
    """(tokens, fields): whether each token is part of a seed of each field. Warns of seeds that never occur."""
    seeded, records = np.zeros((len(tokens.traits), len(lesson.labels)), np.bool_), owners(tokens.offsets)
    words, missing = np.ascontiguousarray(tokens.words), []
    for label, seeds in lesson.seeds.items():
        for seed in seeds:
            phrase = tokenise(Batch.of([seed])).words
            starts = np.flatnonzero(np.isin(words[: max(0, len(words) - len(phrase) + 1)], phrase[:1]))
            places = starts[:, None] + np.arange(len(phrase))
            places = places[((words[places] == phrase) & (records[places] == records[starts, None])).all(axis=1)]
            seeded[places, lesson.labels.index(label)] = True
            if not len(places):
                missing.append(f"{seed!r} ({label})")
    if missing:
        message = f"These seeds never occur in the text learned from: {', '.join(missing)}. Choose commoner words."
        warnings.warn(message, FieldcutWarning, stacklevel=5)
    return seeded


def seed_scores(corpus: Corpus) -> Scores:
    """The seeds' bonuses."""
    scores = Scores.zeros(len(corpus.rows), corpus.fields)
    scores.tokens[:, INSIDE, : corpus.seeded.shape[1]] = _PULL * corpus.seeded
    return scores
