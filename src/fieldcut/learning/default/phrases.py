"""Where fields are likely to be cut, judged from punctuation and spacing alone."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Floats, Ints
from fieldcut.learning.default.corpus import Corpus
from fieldcut.text.attributes import NEW_LINE, SIZE, TOUCHING
from fieldcut.text.characters import IDEOGRAPH, PUNCTUATION, SYLLABLE, UPPER

_CUT_COST = 5.0  # Of a cut at a mere space, at most; and that much more inside a word.
_FIELDS_USED = 0.8  # The share of all fields that a record is taken to have.
_CHEAP = 2.5  # A phrase ends wherever a cut costs less than this.


class Phrasing(NamedTuple):
    """A cut is free on a new line, at a bracket and after punctuation, except an initial's full stop.

    At a mere space it is dear, unless the records have too few free places for their fields, as in "12 High St Leeds".
    """

    costs: Floats  # (tokens,) of starting a field there
    phrases: Ints  # (tokens,) the number of the token's phrase
    terseness: float  # From 0, where punctuation parts all the fields, to 1, where every word is one.

    @staticmethod
    def of(corpus: Corpus) -> Phrasing:
        tokens = corpus.tokens
        unspaced = np.isin(tokens.kinds, (IDEOGRAPH, SYLLABLE))
        in_word = (tokens.spacing == TOUCHING) & ~unspaced & ~np.roll(unspaced, 1)
        initial = (tokens.attributes[:, SIZE] == 1) & (tokens.kinds <= UPPER)
        after_mark = np.roll(tokens.kinds == PUNCTUATION, 1) & ~(np.roll(initial, 2) & np.roll(tokens.are("."), 1))
        free = (tokens.spacing >= NEW_LINE) | ((after_mark | tokens.are("(")) & ~in_word)
        lacking = max(_FIELDS_USED * corpus.fields * corpus.records - free.sum(), 0) / max((~free & ~in_word).sum(), 1)
        at_space = -np.log(min(lacking**2 + np.exp(-_CUT_COST), 1.0))
        costs = np.where(free, 0, at_space + _CUT_COST * in_word).astype(np.float32)
        return Phrasing(costs, (np.cumsum(costs < _CHEAP) - 1).astype(np.int32), float(min(lacking, 1.0)))
