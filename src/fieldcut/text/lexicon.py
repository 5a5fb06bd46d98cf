"""Tables of words and phrases, and the longest match in them for each token.

The general table ships with the package, and `scripts/word_classes.py` rebuilds it. A user's lists make another.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Hashes, Ints, Offsets
from fieldcut.compiled import kernel, step
from fieldcut.text.attributes import ENTRY, KIND, LISTED, PHRASE, SHAPE, WORD, mix
from fieldcut.text.batch import Batch
from fieldcut.text.characters import KIND_BITS, PUNCTUATION
from fieldcut.text.tokens import tokenise

WORD_CLASSES = Path(__file__).with_name("word_classes.npz")

# A table is open addressing with linear probing, in one array. An entry is the high bits of a phrase's hash, then
# whether a longer phrase starts so, then its value. Zero is an empty slot, and there always is one.
_CONTINUES = 1 << 20
_VALUE, _HASH = _CONTINUES - 1, -2 * _CONTINUES
_MOST_FULL = 0.65  # A fuller table is smaller, and slower to search.
_INNER_MARKS = tuple(map(ord, "-.'&/"))  # These may stand between the words of a phrase, and are ignored.
_LONGEST = 12  # The most tokens in a phrase.

PLACE_BITS, STARTS, ENDS = 2, 1, 2  # A token's place in its phrase.
PLACE_MASK = WHOLE = STARTS | ENDS
NO_LISTS = np.zeros(1, np.int64)  # An empty table.

# The kinds of class that a word has:
#   SENSE, OTHER_SENSE  WordNet's lexicographer files for its two commonest senses, such as food or colour
#   CATEGORY            for a noun, a finer class among its hypernyms
#   FORM                its part of speech and inflection
#   LIST                a closed list that it is on, such as cities, months or units
#   NAME                whether it is a given name, a family name or both
#   MAIN                its LIST, or else its SENSE, or else its NAME
SENSE, OTHER_SENSE, CATEGORY, FORM, LIST, NAME, MAIN = range(7)


class WordClasses(NamedTuple):
    """General knowledge of words: a table whose values are rows of `classes`."""

    table: Hashes
    classes: Ints  # (values, kinds of class), where 0 is no class


@cache
def word_classes() -> WordClasses:
    """The general table."""
    with np.load(WORD_CLASSES) as file:
        return WordClasses(file["table"], file["classes"].astype(np.int32))


def table_of(phrases: Sequence[str], values: Sequence[int]) -> Hashes:
    """The table that gives each phrase its value, which is positive. Of two alike, the first counts."""
    tokens = tokenise(Batch.of(phrases))
    keys = np.zeros(len(tokens.attributes), np.int64)
    _hash_prefixes(tokens.attributes, tokens.offsets, keys)
    table = np.zeros(1 << int(len(np.unique(keys)) / _MOST_FULL).bit_length(), np.int64)
    _enter(keys, tokens.offsets, np.array(values, np.int64), table)
    return table


@step
def look_up(tokens: Hashes, general: Hashes, lists: Hashes) -> None:
    """Fill one record's ENTRY, PHRASE and LISTED."""
    _match(tokens, general, PHRASE)
    _match(tokens, lists, LISTED)


@step
def _match(tokens: Hashes, table: Hashes, column: int) -> None:
    """Phrases are taken from the left, longest first, and do not overlap."""
    free = 0
    for t in range(len(tokens)):
        key = tokens[t, WORD]
        entry = table[_slot(key, table)]
        if column == PHRASE:
            tokens[t, ENTRY] = entry & _VALUE
        if t < free:
            continue
        value, free, u = entry & _VALUE, t + 1, t + 1
        while entry & _CONTINUES and u < min(len(tokens), t + _LONGEST):
            if not _is_inner_mark(tokens, u):
                key = mix(key, tokens[u, WORD])
                entry = table[_slot(key, table)]
                if entry & _VALUE:
                    value, free = entry & _VALUE, u + 1
            u += 1
        for u in range(t, free):
            tokens[u, column] = value << PLACE_BITS | STARTS * (u == t) | ENDS * (u == free - 1)


@step
def _is_inner_mark(tokens: Hashes, t: int) -> bool:
    return bool(tokens[t, KIND] == PUNCTUATION and tokens[t, SHAPE] >> KIND_BITS in _INNER_MARKS)


@step
def _slot(key: int, table: Hashes) -> int:
    """Where `key` is, or the empty slot where it would be."""
    mask = len(table) - 1
    slot = (key >> 40) & mask
    while table[slot] != 0 and (table[slot] ^ key) & _HASH != 0:
        slot = (slot + 1) & mask
    return slot


@kernel
def _hash_prefixes(tokens: Hashes, offsets: Offsets, keys: Hashes) -> None:
    """Give each token the hash of its phrase so far."""
    for phrase in range(len(offsets) - 1):
        key = 0
        for t in range(offsets[phrase], offsets[phrase + 1]):
            if not _is_inner_mark(tokens, t):
                key = mix(key, tokens[t, WORD]) if key else tokens[t, WORD]
            keys[t] = key


@kernel
def _enter(keys: Hashes, offsets: Offsets, values: Offsets, table: Hashes) -> None:
    for phrase in range(len(offsets) - 1):
        for t in range(offsets[phrase], offsets[phrase + 1]):
            slot = _slot(keys[t], table)
            if keys[t] != keys[offsets[phrase + 1] - 1]:
                table[slot] |= keys[t] & _HASH | _CONTINUES
            elif not table[slot] & _VALUE:
                table[slot] |= keys[t] & _HASH | values[phrase]
