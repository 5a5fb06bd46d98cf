"""Seed words and phrases: where they occur, and the bonus that they give there."""

import warnings
from typing import Final
from unicodedata import normalize

import numpy as np

from fieldcut.arrays import Bools, Hashes, Offsets, owners
from fieldcut.errors import FieldcutWarning
from fieldcut.lattice.scores import INSIDE, Scores
from fieldcut.learning.data import TrainingData
from fieldcut.learning.default.corpus import Corpus
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import Tokens, tokenise

_FORMS: Final = ("NFC", "NFD")
_BONUS = 4.5  # A seed's bonus. More keeps fields true to their names, but lets a stray seed mislabel its neighbours.


def find_seeds(data: TrainingData, tokens: Tokens) -> Bools:
    """(tokens, fields): whether each token is part of a seed of each field. Warns of seeds that never occur."""
    words, records = np.ascontiguousarray(tokens.words), owners(tokens.offsets)
    seeded, missing = np.zeros((len(words), len(data.labels)), np.bool_), []
    for label, seeds in data.seeds.items():
        for seed in seeds:
            # An accent may be one character or two, in the seed or in the text.
            places = np.concatenate([_places(normalize(form, seed), words, records) for form in _FORMS])
            seeded[places, data.labels.index(label)] = True
            if not len(places):
                missing.append(f"{seed!r} ({label})")
    if missing:
        message = f"These seeds never occur in the text learned from: {', '.join(missing)}. Choose commoner words."
        warnings.warn(message, FieldcutWarning, stacklevel=4)
    elif not (seeded.any() or data.examples):
        message = "The seeds have no words, so names fall on fields by chance. Give a few words for each field."
        warnings.warn(message, FieldcutWarning, stacklevel=4)
    return seeded


def _places(seed: str, words: Hashes, records: Offsets) -> Offsets:
    """The tokens of every occurrence of `seed` that lies within one record."""
    phrase = tokenise(Batch.of([seed])).words
    starts = np.flatnonzero(np.isin(words[: max(0, len(words) - len(phrase) + 1)], phrase[:1]))
    places = starts[:, None] + np.arange(len(phrase))
    whole = ((words[places] == phrase) & (records[places] == records[starts, None])).all(axis=1)
    return np.ravel(places[whole])


def seed_scores(corpus: Corpus) -> Scores:
    """The seeds' bonuses."""
    scores = Scores.zeros(len(corpus.rows), corpus.fields)
    scores.tokens[:, INSIDE, : corpus.seeded.shape[1]] = _BONUS * corpus.seeded
    return scores
