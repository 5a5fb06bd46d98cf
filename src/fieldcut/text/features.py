"""The features of a token, as hashes. Learning and parsing both call `fill_context` and `describe`."""

import numpy as np

from fieldcut.arrays import Hashes, Offsets, Shorts
from fieldcut.compiled import kernel, step
from fieldcut.text.attributes import (
    BOUNDARIES,
    BOUNDARY,
    ENDING,
    ENTRY,
    FIRST,
    FREE,
    KIND,
    LETTER_BITS,
    LISTED,
    NESTING,
    PHRASE,
    PREFIX,
    SHAPE,
    SPACING,
    SPACING_ROOM,
    STEM,
    TOUCHING,
    WORD,
    mix,
)
from fieldcut.text.characters import DIGIT, IDEOGRAPH, NUMERAL, PUNCTUATION
from fieldcut.text.index import key_of
from fieldcut.text.lexicon import CATEGORY, FORM, MAIN, NO_LISTS, PLACE_BITS, PLACE_MASK, WHOLE, look_up, word_classes
from fieldcut.text.tokens import Tokens, drop_case

# Context features: what lies on one side of a token. `context` is (tokens, 2, CONTEXTS), BEFORE then AFTER.
WORD_1, WORD_2, SHAPE_1, SHAPE_2, SPACE = range(5)  # The next two tokens, and the spacing to the first.
NEAR = 5  # The stem of the next word of letters, past things like "$1,200/".
SEPARATOR = 6  # All the punctuation and spacing up to the next token that is not punctuation.
WIDEST_SPACE = 7  # The widest of that spacing or, if there is none, the kinds of the two tokens that touch.
CONTEXTS = 8
BEFORE, AFTER = range(2)

_OWN_FEATURES, _SIDE_FEATURES = 9, 7  # Of the token itself, and of what is on each side of it.
CLASS_FEATURES = _OWN_FEATURES + 2 * _SIDE_FEATURES  # Where the five from the word classes and the user's lists start.
CONSTRAINT = CLASS_FEATURES + 5  # The feature whose weights take the penalties that the examples imply.
FEATURES = CONSTRAINT + 1
OWN_WORD, OWN_PREFIX, OWN_ENDING = range(3)  # Where these stand among a token's features.
DIGITS, LETTERS, SIGNS = range(3)  # The sorts of token that constraints tell apart.
# Where the features stand that say whether a word is novel: the word, its shape with its spacing, and on each side the
# next token and the next word of letters. More are slower to weigh, and no better.
NOVELTY_FEATURES = (0, 6, 9, 13, 16, 20)
# Features that take few values together, so that parsing can remember each group's sum: the shapes before a token, the
# shapes after it, its place, and its classes. Any grouping gives the same scores. NOVELTY_FEATURES are in no group.
GROUPS = (4, 11, 12, 14, 15), (5, 18, 19, 21, 22), (7, 8, CONSTRAINT), tuple(range(CLASS_FEATURES, CLASS_FEATURES + 5))
POSITIONS = 6  # A record is cut into this many parts to say where a token is.


def features_of(tokens: Tokens, lists: Hashes = NO_LISTS, caseless: bool = False) -> tuple[Hashes, Hashes]:
    """The (tokens, FEATURES) hashes, and each token's context features. It looks the tokens up, in place.

    With `caseless`, they are the features that the texts would have in capitals or in lower case.
    """
    attributes = tokens.attributes.copy() if caseless else tokens.attributes
    keys, context = np.empty((len(attributes), FEATURES), np.int64), np.empty((len(attributes), 2, CONTEXTS), np.int64)
    _describe_all(attributes, tokens.offsets, caseless, *word_classes(), lists, context, keys)
    return keys, context


def constraint_keys() -> Hashes:
    """(BOUNDARIES, BOUNDARIES, 3): the key of CONSTRAINT for the boundaries before and after a token, and its sort."""
    values = np.arange(BOUNDARIES * BOUNDARIES * 3).reshape(BOUNDARIES, BOUNDARIES, 3)
    keys = np.empty_like(values)
    _key_all(values.ravel() + 1, CONSTRAINT, keys.ravel())
    return keys


@kernel
def _key_all(values: Hashes, template: int, keys: Hashes) -> None:
    for i in range(len(values)):
        keys[i] = key_of(values[i], template)


@kernel
def _describe_all(
    attributes: Hashes,
    offsets: Offsets,
    caseless: bool,
    general: Hashes,
    classes: Shorts,
    lists: Hashes,
    context: Hashes,
    keys: Hashes,
) -> None:
    if caseless:
        drop_case(attributes)
    for record in range(len(offsets) - 1):
        first, stop = offsets[record], offsets[record + 1]
        look_up(attributes[first:stop], general, lists)
        fill_context(attributes[first:stop], context[first:stop])
        for t in range(first, stop):
            describe(attributes[first:stop], context[first:stop], classes, t - first, keys[t])
            for f in range(FEATURES):
                keys[t, f] = feature_key(keys[t, f], f)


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
            separator, widest = mix(separator, own[SHAPE]) * mark, widest * mark
            word_kind = word_kind if mark else own[KIND]


@step
def describe(attributes: Hashes, context: Hashes, classes: Shorts, t: int, values: Hashes) -> None:
    """Write the value of each feature of token t of one record. Each one costs parsing time."""
    own, shape, kind = attributes[t], attributes[t, SHAPE], attributes[t, KIND]
    values[OWN_WORD] = own[WORD]
    values[OWN_PREFIX] = own[PREFIX] ^ (shape if kind == DIGIT else 0)  # For a number, its magnitude.
    values[OWN_ENDING] = own[ENDING] & ((1 << 2 * LETTER_BITS) - 1)  # The last two characters.
    values[3] = own[STEM]
    values[4] = kind
    values[5] = shape
    values[6] = mix(shape, SPACING_ROOM * context[t, BEFORE, SPACE] + context[t, AFTER, SPACE])
    values[7] = POSITIONS * t // len(attributes)
    values[8] = own[NESTING]
    for side in (BEFORE, AFTER):
        seen, f = context[t, side], _OWN_FEATURES + _SIDE_FEATURES * side
        values[f] = seen[WORD_1]
        values[f + 1] = seen[WORD_2]
        values[f + 2] = seen[SHAPE_1]
        values[f + 3] = mix(mix(seen[SHAPE_1], seen[SPACE]), shape)
        values[f + 4] = mix(seen[NEAR], kind)
        values[f + 5] = mix(seen[WIDEST_SPACE], kind == PUNCTUATION)
        values[f + 6] = mix(seen[SEPARATOR], shape)
    main, place, f = classes[own[PHRASE] >> PLACE_BITS, MAIN], own[PHRASE] & PLACE_MASK, CLASS_FEATURES
    values[f] = main
    values[f + 1] = (main << PLACE_BITS | place) * (place != WHOLE)
    values[f + 2] = classes[own[ENTRY], CATEGORY]
    values[f + 3] = classes[own[ENTRY], FORM]
    values[f + 4] = own[LISTED] * (own[LISTED] != WHOLE)
    following = attributes[t + 1, BOUNDARY] if t + 1 < len(attributes) else FREE
    sort = DIGITS if kind == DIGIT else LETTERS if kind < NUMERAL else SIGNS
    values[CONSTRAINT] = (own[BOUNDARY] * BOUNDARIES + following) * 3 + sort + 1


@step
def feature_key(value: int, f: int) -> int:
    """The key of feature f when it has this value. To have no class is no feature, and has the key 0."""
    return key_of(value, f) if value or f < CLASS_FEATURES else 0
