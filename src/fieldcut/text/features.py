"""The features of a token, as hashes. Learning and parsing both call `surround` and `describe`."""

import numpy as np

from fieldcut.arrays import Hashes, Offsets
from fieldcut.compiled import kernel, step
from fieldcut.text.characters import DIGIT, IDEOGRAPH, PUNCTUATION
from fieldcut.text.index import key_of
from fieldcut.text.tokens import (
    ENDING,
    FIRST,
    KIND,
    LETTER_BITS,
    NESTING,
    PREFIX,
    SHAPE,
    SPACING,
    SPACING_ROOM,
    STEM,
    TOUCHING,
    WORD,
    Tokens,
    mix,
)

# What lies on one side of a token. `around` is (tokens, 2, SIGHTS): the side before, then the side after.
WORD_1, WORD_2, SHAPE_1, SHAPE_2, SPACE = range(5)  # The next two tokens, and the spacing to the first.
NEAR = 5  # The stem of the next word of letters, past things like "$1,200/".
JOINT, GLUE = 6, 7  # All the punctuation and spacing up to the next solid token; only the widest of that spacing.
SIGHTS = 8
BEFORE, AFTER = range(2)

_OWN_FEATURES, _SIDE_FEATURES = 9, 7  # Of the token itself, and of what is on each side of it.
FEATURES = _OWN_FEATURES + 2 * _SIDE_FEATURES
OWN_WORD, OWN_PREFIX, OWN_ENDING = range(3)  # Where these stand among a token's features.
POSITIONS = 6  # A record is cut into this many parts to say where a token is.


def features_of(tokens: Tokens) -> tuple[Hashes, Hashes]:
    """The (tokens, FEATURES) hashes, and what is around each token."""
    keys = np.empty((len(tokens.traits), FEATURES), np.int64)
    around = np.empty((len(tokens.traits), 2, SIGHTS), np.int64)
    _describe_all(tokens.traits, tokens.offsets, around, keys)
    return keys, around


@kernel
def _describe_all(traits: Hashes, offsets: Offsets, around: Hashes, keys: Hashes) -> None:
    for record in range(len(offsets) - 1):
        first, stop = offsets[record], offsets[record + 1]
        surround(traits[first:stop], around[first:stop])
        for t in range(first, stop):
            describe(traits[first:stop], around[first:stop], t - first, keys[t])


@step
def surround(traits: Hashes, around: Hashes) -> None:
    """Fill `around` for one record, by a walk in each direction."""
    for side in (BEFORE, AFTER):
        word_1 = word_2 = shape_1 = shape_2 = near = joint = solid = 0
        space = widest = FIRST
        for i in range(len(traits)):
            t = len(traits) - 1 - i if side == AFTER else i
            own, seen = traits[t], around[t, side]
            space = space if side == AFTER else own[SPACING]
            joint, widest = mix(joint, space), max(widest, space)
            seen[WORD_1], seen[WORD_2], seen[SHAPE_1], seen[SHAPE_2] = word_1, word_2, shape_1, shape_2
            seen[SPACE], seen[NEAR], seen[JOINT] = space, near, joint
            seen[GLUE] = widest if widest != TOUCHING else mix(solid + 1, own[KIND])
            word_1, word_2, shape_1, shape_2, space = own[WORD], word_1, own[SHAPE], shape_1, own[SPACING]
            near = own[STEM] if (own[KIND] <= IDEOGRAPH) & (own[KIND] != DIGIT) else near
            mark = own[KIND] == PUNCTUATION
            joint, widest, solid = mix(joint, own[SHAPE]) * mark, widest * mark, (solid if mark else own[KIND])


@step
def describe(traits: Hashes, around: Hashes, t: int, keys: Hashes) -> None:
    """Write the features of token t of one record. Each costs parsing time, and more were no more accurate."""
    own, shape, kind = traits[t], traits[t, SHAPE], traits[t, KIND]
    keys[OWN_WORD] = own[WORD]
    keys[OWN_PREFIX] = own[PREFIX] ^ (shape if kind == DIGIT else 0)  # For a number, its magnitude.
    keys[OWN_ENDING] = own[ENDING] & ((1 << 2 * LETTER_BITS) - 1)  # The last two characters.
    keys[3] = own[STEM]
    keys[4] = kind
    keys[5] = shape
    keys[6] = mix(shape, SPACING_ROOM * around[t, BEFORE, SPACE] + around[t, AFTER, SPACE])
    keys[7] = POSITIONS * t // len(traits)
    keys[8] = own[NESTING]
    for side in (BEFORE, AFTER):
        seen, f = around[t, side], _OWN_FEATURES + _SIDE_FEATURES * side
        keys[f] = seen[WORD_1]
        keys[f + 1] = seen[WORD_2]
        keys[f + 2] = seen[SHAPE_1]
        keys[f + 3] = mix(mix(seen[SHAPE_1], seen[SPACE]), shape)
        keys[f + 4] = mix(seen[NEAR], kind)
        keys[f + 5] = mix(seen[GLUE], kind == PUNCTUATION)
        keys[f + 6] = mix(seen[JOINT], shape)
    for f in range(FEATURES):
        keys[f] = key_of(keys[f], f)
