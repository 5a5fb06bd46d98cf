"""The teacher's feature templates, such as a token's word, its shape or what precedes it."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

import numpy as np

from fieldcut.arrays import Hashes, Ints, owners
from fieldcut.learning.default.corpus import Corpus
from fieldcut.text.attributes import ENDING, KIND, LISTED, NESTING, PHRASE, PREFIX, SHAPE, STEM, WORD, mix
from fieldcut.text.characters import DIGIT, PUNCTUATION, SYMBOL
from fieldcut.text.features import (
    AFTER,
    BEFORE,
    NEAR,
    POSITIONS,
    SEPARATOR,
    SHAPE_1,
    SHAPE_2,
    SPACE,
    WIDEST_SPACE,
    WORD_1,
)
from fieldcut.text.index import Index
from fieldcut.text.lexicon import MAIN, PLACE_BITS, PLACE_MASK, word_classes

SIDES = {"before": BEFORE, "after": AFTER}

# Each template's columns, from a token's attributes and from its context features on the side that is asked for.
_TEMPLATES: dict[str, Callable[[Hashes, Hashes], tuple[Hashes, ...]]] = {
    "word": lambda own, _: (own[WORD],),
    "stem": lambda own, _: (own[STEM],),
    "ending": lambda own, _: (own[ENDING],),
    "shape": lambda own, _: (own[SHAPE],),
    "magnitude": lambda own, _: (own[SHAPE], own[PREFIX] * (own[KIND] == DIGIT)),
    "nesting": lambda own, _: (own[NESTING],),
    "class": lambda own, _: (word_classes().classes[own[PHRASE] >> PLACE_BITS, MAIN], own[KIND]),
    "all classes": lambda own, _: (own[PHRASE],),
    "place in phrase": lambda own, _: (own[PHRASE] & PLACE_MASK,),
    "list": lambda own, _: (own[LISTED],),
    "neighbour": lambda _, seen: (seen[WORD_1],),
    "pair": lambda own, seen: (own[WORD], seen[WORD_1]),
    "near word": lambda _, seen: (seen[NEAR],),
    "neighbour's shape": lambda _, seen: (seen[SHAPE_1], seen[SPACE]),
    "spacing": lambda own, seen: (own[KIND], seen[SPACE]),
    "two shapes": lambda own, seen: (np.where(own[KIND] >= SYMBOL, own[SHAPE], own[KIND]), seen[SPACE], seen[SHAPE_1]),
    "three shapes": lambda own, seen: (own[SHAPE], seen[SPACE], seen[SHAPE_1], seen[SHAPE_2]),
    "separator": lambda own, seen: (own[KIND] == PUNCTUATION, seen[SEPARATOR]),
    "widest space": lambda own, seen: (own[KIND] == PUNCTUATION, seen[WIDEST_SPACE]),
}


def classes_by(corpus: Corpus, name: str) -> Ints:
    """Each token's class, numbered from 1, under a template such as "shape", "position" or "neighbour before"."""
    if name == "position":
        records = owners(corpus.offsets)
        places = np.arange(len(records)) - corpus.offsets[records]
        return classes(POSITIONS * places // np.diff(corpus.offsets)[records])
    sided, _, side = name.rpartition(" ")
    seen = corpus.context[:, SIDES.get(side, BEFORE)].T
    return classes(*_TEMPLATES[sided if side in SIDES else name](corpus.tokens.attributes.T, seen))


def classes(*columns: Hashes) -> Ints:
    """Numbers from 1 that are equal where all of `columns` are."""
    keys = reduce(mix.py_func, columns, np.ones(len(columns[0]), np.int64))  # type: ignore[attr-defined]
    return Index.of(keys | 1)[1]
