"""The features of a token, as hashes. Learning and parsing both call `fill_context` and `describe`."""

import numpy as np

from fieldcut.arrays import Hashes, Offsets
from fieldcut.compiled import kernel, step
from fieldcut.text.attributes import (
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
    mix,
)
from fieldcut.text.characters import DIGIT, IDEOGRAPH, PUNCTUATION
from fieldcut.text.index import key_of
from fieldcut.text.tokens import Tokens

# Context features: what lies on one side of a token. `context` is (tokens, 2, CONTEXTS), BEFORE then AFTER.
WORD_1, WORD_2, SHAPE_1, SHAPE_2, SPACE = range(5)  # The next two tokens, and the spacing to the first.
NEAR = 5  # The stem of the next word of letters, past things like "$1,200/".
SEPARATOR = 6  # All the punctuation and spacing up to the next token that is not punctuation.
WIDEST_SPACE = 7  # The widest of that spacing or, if there is none, the kinds of the two tokens that touch.
CONTEXTS = 8
BEFORE, AFTER = range(2)

_OWN_FEATURES, _SIDE_FEATURES = 9, 7  # Of the token itself, and of what is on each side of it.
FEATURES = _OWN_FEATURES + 2 * _SIDE_FEATURES
OWN_WORD, OWN_PREFIX, OWN_ENDING = range(3)  # Where these stand among a token's features.
POSITIONS = 6  # A record is cut into this many parts to say where a token is.


def features_of(tokens: Tokens) -> tuple[Hashes, Hashes]:
    """The (tokens, FEATURES) hashes, and each token's context features."""
    keys = np.empty((len(tokens.attributes), FEATURES), np.int64)
    context = np.empty((len(tokens.attributes), 2, CONTEXTS), np.int64)
    _describe_all(tokens.attributes, tokens.offsets, context, keys)
    return keys, context


@kernel
def _describe_all(attributes: Hashes, offsets: Offsets, context: Hashes, keys: Hashes) -> None:
    for record in range(len(offsets) - 1):
        first, stop = offsets[record], offsets[record + 1]
        fill_context(attributes[first:stop], context[first:stop])
        for t in range(first, stop):
            describe(attributes[first:stop], context[first:stop], t - first, keys[t])


@step
def fill_context(attributes: Hashes, context: Hashes) -> None:
    """Fill `context` for one record, by a walk in each direction."""
    for side in (BEFORE, AFTER):
        word_1 = word_2 = shape_1 = shape_2 = near = separator = word_kind = 0
        space = widest = FIRST
        for i in range(len(attributes)):
            t = len(attributes) - 1 - i if side == AFTER else i
            own, seen = attributes[t], context[t, side]
            space = space if side == AFTER else own[SPACING]
            separator, widest = mix(separator, space), max(widest, space)
            seen[WORD_1], seen[WORD_2], seen[SHAPE_1], seen[SHAPE_2] = word_1, word_2, shape_1, shape_2
            seen[SPACE], seen[NEAR], seen[SEPARATOR] = space, near, separator
            seen[WIDEST_SPACE] = widest if widest != TOUCHING else mix(word_kind + 1, own[KIND])
            word_1, word_2, shape_1, shape_2, space = own[WORD], word_1, own[SHAPE], shape_1, own[SPACING]
            near = own[STEM] if (own[KIND] <= IDEOGRAPH) & (own[KIND] != DIGIT) else near
            mark = own[KIND] == PUNCTUATION
            separator, widest, word_kind = (
                mix(separator, own[SHAPE]) * mark,
                widest * mark,
                (word_kind if mark else own[KIND]),
            )


@step
def describe(attributes: Hashes, context: Hashes, t: int, keys: Hashes) -> None:
    """Write the features of token t of one record. Each one costs parsing time."""
    own, shape, kind = attributes[t], attributes[t, SHAPE], attributes[t, KIND]
    keys[OWN_WORD] = own[WORD]
    keys[OWN_PREFIX] = own[PREFIX] ^ (shape if kind == DIGIT else 0)  # For a number, its magnitude.
    keys[OWN_ENDING] = own[ENDING] & ((1 << 2 * LETTER_BITS) - 1)  # The last two characters.
    keys[3] = own[STEM]
    keys[4] = kind
    keys[5] = shape
    keys[6] = mix(shape, SPACING_ROOM * context[t, BEFORE, SPACE] + context[t, AFTER, SPACE])
    keys[7] = POSITIONS * t // len(attributes)
    keys[8] = own[NESTING]
    for side in (BEFORE, AFTER):
        seen, f = context[t, side], _OWN_FEATURES + _SIDE_FEATURES * side
        keys[f] = seen[WORD_1]
        keys[f + 1] = seen[WORD_2]
        keys[f + 2] = seen[SHAPE_1]
        keys[f + 3] = mix(mix(seen[SHAPE_1], seen[SPACE]), shape)
        keys[f + 4] = mix(seen[NEAR], kind)
        keys[f + 5] = mix(seen[WIDEST_SPACE], kind == PUNCTUATION)
        keys[f + 6] = mix(seen[SEPARATOR], shape)
    for f in range(FEATURES):
        keys[f] = key_of(keys[f], f)
