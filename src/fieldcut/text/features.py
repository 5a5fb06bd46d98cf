"""The features of a token, as hashes. Learning and parsing both call `describe`."""

import numpy as np

from fieldcut.arrays import Hashes, Offsets
from fieldcut.compiled import kernel, step
from fieldcut.text.characters import DIGIT, IDEOGRAPH
from fieldcut.text.tokens import ENDING, FIRST, KIND, NESTING, PREFIX, SHAPE, SPACING, STEM, WORD, Tokens, mix

FEATURES = 27
OWN_WORD, OWN_SHAPE = 1, 2  # Where these two stand among a token's features.
POSITIONS = 6  # A record is cut into this many parts to say where a token is.


def features_of(tokens: Tokens) -> Hashes:
    """(tokens, FEATURES) hashes."""
    keys = np.empty((len(tokens.traits), FEATURES), np.int64)
    _describe_all(tokens.traits, tokens.offsets, keys)
    return keys


@kernel
def _describe_all(traits: Hashes, offsets: Offsets, keys: Hashes) -> None:
    for record in range(len(offsets) - 1):
        first, stop = offsets[record], offsets[record + 1]
        for t in range(first, stop):
            describe(traits[first:stop], t - first, keys[t])


@step
def describe(traits: Hashes, t: int, keys: Hashes) -> None:
    """Write the features of token t of one record. None is zero."""
    word, shape, spacing, ending = traits[t, WORD], traits[t, SHAPE], traits[t, SPACING], traits[t, ENDING]
    word_2, word_1 = _at(traits, t - 2, WORD), _at(traits, t - 1, WORD)
    word1, word2 = _at(traits, t + 1, WORD), _at(traits, t + 2, WORD)
    shape_2, shape_1 = _at(traits, t - 2, SHAPE), _at(traits, t - 1, SHAPE)
    shape1, shape2 = _at(traits, t + 1, SHAPE), _at(traits, t + 2, SHAPE)
    spacing1 = _at(traits, t + 1, SPACING)
    values = (
        0,
        word,
        shape,
        traits[t, KIND],
        mix(shape, 8 * spacing + spacing1),
        traits[t, PREFIX] ^ (shape if traits[t, KIND] == DIGIT else 0),
        traits[t, STEM],
        ending & ((1 << 42) - 1),
        ending,
        POSITIONS * t // len(traits),
        traits[t, NESTING],
        word_2,
        word_1,
        word1,
        word2,
        shape_2,
        shape_1,
        shape1,
        shape2,
        mix(mix(shape_1, spacing), shape),
        mix(mix(shape1, spacing1), shape),
        mix(mix(shape_1, spacing), shape_2),
        mix(mix(shape1, spacing1), shape2),
        mix(word_1, word),
        mix(word, word1),
        _nearest_stem(traits, t, -1),
        _nearest_stem(traits, t, 1),
    )
    for f in range(FEATURES):
        keys[f] = mix(values[f], f << 56) | 1


@step
def _at(traits: Hashes, t: int, trait: int) -> int:
    return traits[t, trait] if 0 <= t < len(traits) else FIRST  # type: ignore[no-any-return]


@step
def _nearest_stem(traits: Hashes, t: int, direction: int) -> int:
    """The next word of letters on one side, past the digits and punctuation of something like "$1,200/"."""
    for near in range(t + direction, t + 6 * direction, direction):
        if not 0 <= near < len(traits):
            break
        if traits[near, KIND] <= IDEOGRAPH and traits[near, KIND] != DIGIT:
            return traits[near, STEM]  # type: ignore[no-any-return]
    return 0
