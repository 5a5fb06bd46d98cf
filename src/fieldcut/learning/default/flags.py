"""Word classes and the user's lists as dense features, so that one example of a city says much about all cities."""

import numpy as np

from fieldcut.arrays import Floats, Ints
from fieldcut.learning.default.corpus import Corpus
from fieldcut.text.attributes import ENTRY, PHRASE
from fieldcut.text.lexicon import FORM, LIST, NAME, OTHER_SENSE, PLACE_BITS, SENSE, word_classes

# The kinds of class of the token alone, with their weights.
_OWN = {OTHER_SENSE: 0.5, SENSE: 1.0, FORM: 0.7, NAME: 0.7}
_WEIGHTS = (*_OWN.values(), 1.0, 1.0)  # And then the sense and the list of its phrase.


def class_flags(corpus: Corpus, examples: Corpus) -> Floats:
    """(tokens, flags): a flag for each class that some token of the examples has, and one for each field's seeds."""
    shown = np.setdiff1d(_classes(examples), [0])
    column_of = np.zeros(word_classes().classes.max() + 1, np.int32)
    column_of[shown] = np.arange(1, len(shown) + 1)
    flags = np.zeros((len(corpus.rows), len(shown) + 1), np.float32)
    for classes, weight in zip(_classes(corpus).T, _WEIGHTS, strict=True):
        flags[np.arange(len(flags)), column_of[classes]] = weight
    return np.hstack([flags[:, 1:], corpus.seeded], dtype=np.float32)


def _classes(corpus: Corpus) -> Ints:
    attributes, classes = corpus.tokens.attributes, word_classes().classes
    alone, phrase = classes[attributes[:, ENTRY]], classes[attributes[:, PHRASE] >> PLACE_BITS]
    return np.column_stack(
        [alone[:, list(_OWN)], phrase[:, SENSE], np.where(phrase[:, LIST], phrase[:, LIST], alone[:, LIST])]
    )
