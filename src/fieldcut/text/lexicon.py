"""Tables of words and phrases, and the longest match in them for each token.

The general table ships with the package, and `scripts/word_classes.py` rebuilds it. A user's lists make another.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Hashes, Offsets, Shorts
from fieldcut.compiled import kernel, step
from fieldcut.compiled.memory import prefetch
from fieldcut.text.attributes import ENTRY, KIND, LISTED, NEXT_START, PHRASE, SHAPE, WORD, mix
from fieldcut.text.batch import Batch
from fieldcut.text.characters import DIGIT, KIND_BITS, PUNCTUATION
from fieldcut.text.tokens import tokenise

WORD_CLASSES = Path(__file__).with_name("word_classes.npz")

# A table is open addressing with linear probing, in one array. An entry is the high bits of a phrase's hash, then
# whether a longer phrase starts so, then its value. Zero is an empty slot, and there always is one.
_CONTINUES = 1 << 20
_VALUE, _HASH = _CONTINUES - 1, -2 * _CONTINUES
_MOST_FULL = 0.65  # A fuller table is smaller, and slower to search.
_USUAL_PROBES = 3  # Most searches end within so many slots after the first.
_INNER_MARKS = sum(1 << ord(mark) for mark in "-.'&/")  # These are ignored between the words of a phrase.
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
    classes: Shorts  # (values, kinds of class), where 0 is no class


@cache
def word_classes() -> WordClasses:
    """The general table."""
    with np.load(WORD_CLASSES) as file:
        return WordClasses(file["table"], file["classes"].astype(np.int16))


def table_of(phrases: Sequence[str], values: Sequence[int]) -> Hashes:
    """The table that gives each phrase its value, which is positive. Of two alike, the first counts."""
    tokens = tokenise(Batch.of(phrases))
    keys = np.zeros(len(tokens.attributes), np.int64)
    _hash_prefixes(tokens.attributes, tokens.offsets, keys)
    table = np.zeros(1 << int(len(np.unique(keys)) / _MOST_FULL).bit_length(), np.int64)
    _enter(keys, tokens.offsets, np.array(values, np.int64), table)
    return table


@step
def prefetch_words(tokens: Hashes, table: Hashes) -> None:
    """Start to read the slots of each word and each pair of words, so that other work can be done before `look_up`."""
    following = 0
    for t in range(len(tokens) - 1, -1, -1):
        _prefetch_search(tokens[t, WORD], table)
        _prefetch_search(mix(tokens[t, WORD], following) * (tokens[t, KIND] < DIGIT), table)
        following = following if _is_inner_mark(tokens, t) else tokens[t, WORD]


@step
def _prefetch_search(key: int, table: Hashes) -> None:
    slot = _first_slot(key, table)
    prefetch(table, slot)
    prefetch(table, min(slot + _USUAL_PROBES, len(table) - 1))


@step
def look_up(tokens: Hashes, general: Hashes, lists: Hashes) -> None:
    """Fill one record's ENTRY, PHRASE and LISTED."""
    for t in range(len(tokens)):
        tokens[t, LISTED] = WHOLE
    if len(lists) > 1:
        _match(tokens, lists, LISTED)
    _match(tokens, general, PHRASE)


@step
def _match(tokens: Hashes, table: Hashes, column: int) -> None:
    """Phrases are taken from the left, longest first, and do not overlap. Each word's own value goes to ENTRY.

    The first loop links the words that a phrase may start with, and the second visits only those.
    """
    start = len(tokens)
    for t in range(len(tokens) - 1, -1, -1):
        entry = table[_slot(tokens[t, WORD], table)]
        tokens[t, ENTRY], tokens[t, column] = entry & _VALUE, (entry & _VALUE) << PLACE_BITS | WHOLE
        tokens[t, NEXT_START] = start
        start += (t - start) * (entry & _CONTINUES != 0)  # A branch would be hard to predict.
    free = 0
    while start < len(tokens):
        if start >= free:
            free = _take_phrase(tokens, start, table, column)
        start = tokens[start, NEXT_START]


@step
def _take_phrase(tokens: Hashes, first: int, table: Hashes, column: int) -> int:
    """Mark the longest phrase that goes on from the token `first`, if there is one. Return the token after it."""
    key, stop = tokens[first, WORD], first + 1
    for last in range(first + 1, min(len(tokens), first + _LONGEST)):
        if _is_inner_mark(tokens, last):
            continue
        key = mix(key, tokens[last, WORD])
        entry = table[_slot(key, table)]
        if entry & _VALUE:
            stop = last + 1
            for t in range(first, stop):
                tokens[t, column] = (entry & _VALUE) << PLACE_BITS | STARTS * (t == first) | ENDS * (t == last)
        if not entry & _CONTINUES:
            break
    return stop


@step
def _is_inner_mark(tokens: Hashes, t: int) -> bool:
    mark = min(tokens[t, SHAPE] >> KIND_BITS, 63)
    return bool((tokens[t, KIND] == PUNCTUATION) & _INNER_MARKS >> mark)


@step
def _slot(key: int, table: Hashes) -> int:
    """Where `key` is, or the empty slot where it would be."""
    slot = _first_slot(key, table)
    while min(np.uint64(table[slot]), np.uint64((table[slot] ^ key) & _HASH)) != 0:  # One branch tests both.
        slot = (slot + 1) & (len(table) - 1)
    return slot


@step
def _first_slot(key: int, table: Hashes) -> int:
    return (key >> 40) & (len(table) - 1)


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
