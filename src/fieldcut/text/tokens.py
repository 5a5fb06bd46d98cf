"""The tokeniser, for any script.

A token is a run of letters, a run of digits, or any other visible character, with the combining marks that follow.
A capital after a small letter starts a new one, so a field can end anywhere in "2014;37(2):211", "400g" or "DryerCall".
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Bools, Characters, Hashes, Ints, Offsets
from fieldcut.compiled import kernel, step
from fieldcut.text.attributes import (
    ATTRIBUTES,
    BOUNDARY,
    CLOSE_ROUND,
    CLOSE_SQUARE,
    END,
    ENDING,
    FIRST,
    FREE,
    KIND,
    LETTER_BITS,
    NESTING,
    NEW_LINE,
    OPEN_ROUND,
    OPEN_SQUARE,
    PREFIX,
    QUOTE,
    SHAPE,
    SIZE,
    SPACED,
    SPACING,
    START,
    STEM,
    TOUCHING,
    WIDE,
    WORD,
    mix,
)
from fieldcut.text.batch import Batch
from fieldcut.text.characters import (
    CASELESS,
    DIGIT,
    KATAKANA,
    KIND_BITS,
    LOWER,
    MARK,
    NEWLINE,
    PUNCTUATION,
    SPACE,
    SYLLABLE,
    SYMBOL,
    TAB,
    TABLE,
    UPPER,
)
from fieldcut.text.compounds import HIDDEN, mark_compounds

# A model names the version that it was learned with. Version 1 keeps a run of katakana whole, parts flags and a few
# other graphemes, knows no compounds, and takes case as it comes.
TOKENISER = 2
SPLIT = 1 << 31  # Set on a code point, this starts a token there whatever comes before.

_BLANK, _COMMA, _FULL_STOP, _ZERO, _ONE, _TWO, _NINE = map(ord, " ,.0129")
# The shape of a number is its count of digits, up to _LONG; or _YEAR; or _DECIMAL plus the digits before its point.
_LONG, _YEAR, _DECIMAL = 6, 7, 8
_JOINER = 0x200D  # The zero-width joiner, which makes one emoji of two.
_FLAG_LETTERS = 0x1F1E6, 0x1F1FF  # The first and last regional indicators, which come in pairs.
_MARKS_FILED_AS_LETTERS = 0x0E33, 0x0EB3, 0xFF9E, 0xFF9F  # Thai and Lao AM, and the half-width voicing marks.
_STACKERS = 0x1039, 0x17D2  # In Myanmar and Khmer, these put the next consonant under the last.
_RUNS = 1 << LOWER | 1 << UPPER | 1 << CASELESS | 1 << DIGIT  # A bit for each kind of character that forms runs.
_LETTER_MASK = (1 << LETTER_BITS) - 1
_KIND_MASK = (1 << KIND_BITS) - 1


class Tokens(NamedTuple):
    """The tokens of many texts. Text i owns the rows `offsets[i]:offsets[i + 1]`."""

    attributes: Hashes  # (tokens, ATTRIBUTES)
    offsets: Offsets

    @property
    def starts(self) -> Offsets:
        """Code points from the start of the token's own text."""
        return self.attributes[:, START]

    @property
    def ends(self) -> Offsets:
        return self.attributes[:, END]

    @property
    def words(self) -> Hashes:
        """A hash of the token, whatever its case."""
        return self.attributes[:, WORD]

    @property
    def kinds(self) -> Offsets:
        """The kind of the token's first character."""
        return self.attributes[:, KIND]

    @property
    def spacing(self) -> Offsets:
        return self.attributes[:, SPACING]

    @property
    def hidden(self) -> Bools:
        """Whether each token is part of a long number or an e-mail address, and so is known by its shape alone."""
        return np.asarray(self.attributes[:, ENDING] == HIDDEN)

    def are(self, mark: str) -> Bools:
        """Whether each token is this punctuation mark."""
        return np.asarray(self.attributes[:, SHAPE] == ord(mark) << KIND_BITS | PUNCTUATION)


def tokenise(batch: Batch, version: int = TOKENISER) -> Tokens:
    """The tokens of every text."""
    attributes = np.zeros((len(batch.characters), ATTRIBUTES), np.int64)  # Unused pages are never touched.
    offsets = np.zeros(len(batch.offsets), np.int64)
    characters = batch.characters.view()
    characters.flags.writeable = False  # Numba would compile again for a writeable array.
    _tokenise(characters, batch.offsets, TABLE, version, attributes, offsets)
    return Tokens(attributes[: offsets[-1]], offsets)


@kernel
def _tokenise(
    characters: Characters, edges: Offsets, table: Ints, version: int, attributes: Hashes, offsets: Offsets
) -> None:
    for i in range(len(edges) - 1):
        offsets[i + 1] = offsets[i] + scan(
            characters[edges[i] : edges[i + 1]], table, version, attributes[offsets[i] :]
        )


@step
def scan(text: Characters, table: Ints, version: int, attributes: Hashes) -> int:
    """Write the attributes of one text's tokens, and return their number."""
    count, at, spacing, brackets, quoted = 0, 0, FIRST, 0, 0
    runs = _RUNS | (version == 1) << KATAKANA
    while at < len(text):
        kind, letter = _looked_up(text[at], table)
        start, at = at, at + 1
        if kind >= SPACE:
            wide = kind == TAB or spacing == SPACED
            spacing = max(spacing, NEW_LINE if kind == NEWLINE else WIDE if wide else SPACED)
            continue
        word = prefix = stem = mix(1, letter)
        first, ending, length, last, run = letter, letter, 1, kind, (runs & 1 << kind) | (kind == UPPER) << LOWER
        while at < len(text) and text[at] < SPLIT:
            following, letter = _looked_up(text[at], table)
            if run >> following & 1:
                last, length, run = following, length + 1, run & ~((following == LOWER) << UPPER)
            elif following != MARK and not _in_grapheme(text, start, at, following, version):
                break
            word, ending, at = mix(word, letter), (ending << LETTER_BITS) | letter, at + 1
            prefix = word if length <= 3 and kind != DIGIT else prefix
            stem = word if length <= 4 else stem
        if kind == DIGIT:
            second = (ending >> 2 * LETTER_BITS) & _LETTER_MASK
            year = length == 4 and ((first == _ONE and second == _NINE) or (first == _TWO and second == _ZERO))
            shape = _YEAR if year else min(length, _LONG)
        else:
            shape = first if kind >= SYMBOL else 4 * last + min(length, 3)
        brackets += (first == OPEN_ROUND) | (first == OPEN_SQUARE)
        own = attributes[count]
        own[START], own[END], own[KIND], own[SPACING], own[SIZE], own[BOUNDARY] = start, at, kind, spacing, length, FREE
        own[WORD], own[PREFIX], own[STEM], own[ENDING] = word, prefix, stem, ending & ((1 << 3 * LETTER_BITS) - 1)
        own[SHAPE], own[NESTING] = shape << KIND_BITS | kind, 2 * (brackets > 0) + quoted
        brackets -= brackets > 0 and (first == CLOSE_ROUND) | (first == CLOSE_SQUARE)
        quoted ^= first == QUOTE
        # Passing one blank here saves a branch that is hard to predict.
        is_spaced = text[min(at, len(text) - 1)] == _BLANK
        count, at, spacing = count + 1, at + is_spaced, SPACED if is_spaced else TOUCHING
        if kind == DIGIT and count > 2:
            _join_number(attributes, count - 1)
    if version > 1:
        mark_compounds(attributes[:count])
        _drop_uniform_case(attributes[:count])
    return count


@step
def _drop_uniform_case(tokens: Hashes) -> None:
    """In a text that is all capitals or has none, case tells nothing: give its words the shapes of a script without."""
    has_capital = has_small = False
    for t in range(len(tokens)):
        has_capital |= tokens[t, KIND] == UPPER
        has_small |= tokens[t, KIND] <= UPPER and tokens[t, SHAPE] >> KIND_BITS + 2 == LOWER
    if not (has_capital and has_small):
        drop_case(tokens)


@step
def drop_case(tokens: Hashes) -> None:
    """Give these tokens the attributes that they would have in a text of one case."""
    for t in range(len(tokens)):
        if tokens[t, KIND] <= UPPER:
            tokens[t, KIND], tokens[t, SHAPE] = LOWER, (4 * CASELESS + min(tokens[t, SIZE], 3)) << KIND_BITS | LOWER


@step
def _in_grapheme(text: Characters, start: int, at: int, kind: int, version: int) -> bool:
    """Whether the character at `at`, of this `kind`, is drawn as one with the token from `start`."""
    before, character = text[at - 1] & (SPLIT - 1), text[at]
    if version == 1 or character < _MARKS_FILED_AS_LETTERS[0]:
        return bool((before == _JOINER) & (kind == SYMBOL))
    is_flag = (
        at == start + 1 and min(before, character) >= _FLAG_LETTERS[0] and max(before, character) <= _FLAG_LETTERS[1]
    )
    is_joined = (before == _JOINER and SYMBOL <= kind <= PUNCTUATION) or (before in _STACKERS and kind == SYLLABLE)
    return bool(is_flag or is_joined or character in _MARKS_FILED_AS_LETTERS)


@step
def _join_number(attributes: Hashes, t: int) -> None:
    """If digits at t go on from "1," or "2.", mark the three tokens as parts of one number, and give them its size.

    They stay three tokens, since a volume and a page can look the same, but this "1" is no longer the word "1".
    """
    mark = attributes[t - 1, SHAPE] >> KIND_BITS
    if attributes[t - 2, KIND] != DIGIT or attributes[t - 1, SPACING] != TOUCHING or attributes[t, SPACING] != TOUCHING:
        return
    grouped = mark == _COMMA and attributes[t, SIZE] == 3
    if attributes[t - 1, KIND] == PUNCTUATION and (grouped or mark == _FULL_STOP) and attributes[t - 2, SIZE] <= 9:
        size = attributes[t - 2, SIZE] + 3 * grouped
        shape = (min(size, _LONG) if grouped else _DECIMAL + min(size, 3)) << KIND_BITS | DIGIT
        for part in range(t - 2, t + 1):
            attributes[part, SIZE], attributes[part, PREFIX] = size, attributes[t - 2, PREFIX]
            attributes[part, WORD] = attributes[part, STEM] = mix(attributes[part, WORD], 3 * mark + t - part)
        attributes[t - 2, SHAPE] = attributes[t, SHAPE] = shape


@step
def _looked_up(character: int, table: Ints) -> tuple[int, int]:
    """The kind of a character, and the code point that it folds to."""
    point = np.int64(character) & (SPLIT - 1)
    return table[point] & _KIND_MASK, point + (table[point] >> KIND_BITS)
