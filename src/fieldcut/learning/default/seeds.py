"""Seed words, and a user's own lists: where they occur, whatever their case, spacing and punctuation."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple
from unicodedata import category, normalize

import numpy as np

from fieldcut.arrays import Bools, Hashes
from fieldcut.errors import FieldcutWarning
from fieldcut.text.lexicon import NO_LISTS, table_of
from fieldcut.text.tokens import Tokens

_FEW = 20  # A field's seeds are each expected to occur if they are this few. More are a list of its possible values.


class Seeds(NamedTuple):
    """The seeds as the learner uses them."""

    found: Bools  # (tokens, fields) whether each token is part of a seed of each field
    lists: Hashes  # A table that gives each spelling of a seed its field, plus one


def find_seeds(
    labels: Sequence[str],
    seeds: Mapping[str, Sequence[str]],
    texts: Sequence[str],
    tokens: Tokens,
    known: Collection[str] = (),
) -> Seeds:
    """Find `seeds` in `texts`, whose `tokens` these are. Warns of seeds that never occur, other than `known` values."""
    found = np.zeros((len(tokens.starts), len(labels) if seeds else 0), np.bool_)
    if not seeds:
        return Seeds(found, NO_LISTS)
    fields_of: dict[str, list[int]] = {}
    spellings: dict[str, int] = {}
    for label, words in seeds.items():
        for seed in words:
            fields_of.setdefault(_key(seed), []).append(field := labels.index(label))
            spellings.setdefault(seed, field + 1)
            spellings.setdefault(_key(seed), field + 1)
    occurring = set()
    for first, stop, key, spelling in _occurrences(fields_of, texts, tokens):
        found[first:stop, fields_of[key]] = True
        spellings.setdefault(spelling, fields_of[key][0] + 1)
        occurring.add(key)
    few = {label: [seed for seed in words if seed not in known] for label, words in seeds.items() if len(words) <= _FEW}
    if missing := [
        f"{seed!r} ({label})" for label, words in few.items() for seed in words if _key(seed) not in occurring
    ]:
        message = f"These seeds never occur in the text learned from: {', '.join(missing)}. Choose commoner words."
        warnings.warn(message, FieldcutWarning, stacklevel=5)
    return Seeds(found, table_of(list(spellings), list(spellings.values())))


def _occurrences(
    keys: Mapping[str, object], texts: Sequence[str], tokens: Tokens
) -> Iterator[tuple[int, int, str, str]]:
    """Each run of tokens that spells a key: its first token, the one after its last, the key, and the run's text."""
    beginnings = {beginning for key in keys for beginning in accumulate(key)}
    starts, ends, key_of = tokens.starts.tolist(), tokens.ends.tolist(), cache(_key)
    for text, (low, high) in zip(texts, pairwise(tokens.offsets.tolist()), strict=True):
        for first in range(low, high):
            key = ""
            for last in range(first, high):
                part = key_of(text[starts[last] : ends[last]])
                if key and _is_punctuation(part[0]) and not _is_punctuation(key[0]):
                    continue
                if (key := key + part) not in beginnings:
                    break
                if key in keys:
                    yield first, last + 1, key, text[starts[first] : ends[last]]


def _key(phrase: str) -> str:
    """`phrase` in lower case with no spaces, and with no punctuation unless that is all that it has."""
    plain = "".join(normalize("NFKC", phrase).casefold().split())
    return "".join(character for character in plain if not _is_punctuation(character)) or plain or phrase


def _is_punctuation(character: str) -> bool:
    return category(character).startswith("P")
