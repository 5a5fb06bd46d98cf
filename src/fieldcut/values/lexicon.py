"""The currency and scale words of every locale, and how to find them in text.

Deriving them from Babel takes seconds, so `fieldcut.money.rebuild` writes them to a file that ships.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

LEXICON_FILE = Path(__file__).with_name("lexicon.json")

ZERO_WIDTH = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
INVISIBLE = ZERO_WIDTH + "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # With direction marks, for a regex class
GAP = rf"[\s{INVISIBLE}]{{0,8}}"
UNSPACED = "\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af"  # Scripts in which a word may end at any letter
_LETTER = rf"[^\W\d_¼-¾⅐-⅞{UNSPACED}]"
# A piece is a word or one other character. A hyphen that joins words counts as a space.
_PIECE = re.compile(rf"(?:-(?={_LETTER})|{GAP})({_LETTER}+|[^\s\d{INVISIBLE}])")

Trie = dict[str, Any]  # Lower-case pieces lead to tries, and "" to the entry of the form that ends there.


class Unit(NamedTuple):
    """What a symbol, code or name stands for."""

    form: str  # See `form_of`.
    codes: tuple[str, ...]  # ISO 4217, likeliest first
    power: int  # of ten: -2 for "cents", 6 for "MUSD"
    weak: bool  # It is also an everyday word or letter, such as "ALL" or "R".


class Scale(NamedTuple):
    """A word such as "million"."""

    form: str
    power: int | None  # of ten, or None where languages disagree
    decimal: str  # The decimal mark of the word's language, or "" if it has several
    doubtful: bool = False  # Here the word could mean something else.


@dataclass(frozen=True)
class Lexicon:
    """What is known without a locale."""

    before: Trie  # Units that may lead a number, spelled backwards
    after: Trie  # Units that may follow one
    scales: Trie
    decimals: Mapping[str, str]  # For each currency whose countries agree on one, their decimal mark
    thousandths: frozenset[str]  # Currencies that are written with three decimals
    no_decimals: frozenset[str]


def form_of(spelling: str) -> str:
    """A spelling as the lexicon lists it: its pieces in lower case, parted by spaces."""
    return " ".join(piece.lower() for piece in _PIECE.findall(spelling))


def matches(trie: Trie, text: str, at: int) -> list[tuple[Any, int, int]]:
    """Each entry that `text` spells from `at`, after any gap, with its start and end. The longest is first."""
    found: list[tuple[Any, int, int]] = []
    start = -1
    while (piece := _PIECE.match(text, at)) and (word := piece[1].lower()) in trie:
        trie = trie[word]
        if start < 0:
            start = piece.start(1)
        at = piece.end()
        if "" in trie:
            found.insert(0, (trie[""], start, at))
            if len(trie) == 1:
                break
    return found


def trie_of(entries: Iterable[Unit | Scale], backwards: bool = False) -> Trie:
    """A trie of `entries`. Of two with the same form, the later wins."""
    root: Trie = {}
    for entry in entries:
        node = root
        for piece in (entry.form[::-1] if backwards else entry.form).split():
            node = node.setdefault(piece, {})
        node[""] = entry
    return root


@cache
def listed() -> Mapping[str, Any]:
    """The contents of the lexicon's file."""
    return dict(json.loads(LEXICON_FILE.read_bytes()))


@cache
def lexicon() -> Lexicon:
    """The lexicon that ships."""
    data = listed()
    weak = set(data["weak"])

    def units(kind: str) -> list[Unit]:
        groups = ((tuple(codes.split()), power, forms) for codes, power, forms in data[kind])
        return [Unit(form, codes, power, form in weak) for codes, power, forms in groups for form in forms]

    symbols, names = units("symbols"), units("names")
    leading_names = [name._replace(weak=True) for name in names if " " not in name.form and not name.power]
    return Lexicon(
        before=trie_of(leading_names + symbols, backwards=True),
        after=trie_of(symbols + names),
        scales=trie_of(Scale(*row) for row in data["scales"]),
        decimals=data["decimals"],
        thousandths=frozenset(data["thousandths"]),
        no_decimals=frozenset(data["no_decimals"]),
    )
