"""Joining the lines of a wrapped record, where a word, a range or a link may have been broken."""

import re
from functools import lru_cache

from fieldcut.text.attributes import ENTRY
from fieldcut.text.batch import Batch
from fieldcut.text.features import features_of
from fieldcut.text.tokens import tokenise

_SOFT_HYPHEN = "\xad"
_HYPHENATED = re.compile(r"([^\W\d_]{2,30})[-‐] ([a-z]{2,30})\b")
_OPEN_LINK = re.compile(r"(?:https?:|www\.|doi:|10\.\d{4,9}/)(?:\S*[/=_])?$")


def line_end(line: str, following: str) -> str:
    """`line`, ending as it should for `following` to be added to it."""
    last = line.rpartition(" ")[2]
    if last.endswith(_SOFT_HYPHEN):
        return line[:-1]
    if not re.fullmatch(r"\w[-‐–]", last[-2:]):
        # A link that ends in a slash may be whole, and then a capital or a bracket is likely to follow it.
        return line if _OPEN_LINK.search(last[-300:]) and re.match(r"[a-z\d/]", following) else line + " "
    halves = _HYPHENATED.search(f"{last[-31:]} {following[:31].partition(' ')[0]}")
    is_one_word = halves and "/" not in last and _is_word(halves[1] + halves[2])
    return line[:-1] if is_one_word else line  # "meth-" loses its hyphen, while "self-" and "211-" keep theirs.


@lru_cache(maxsize=1 << 12)
def _is_word(letters: str) -> bool:
    tokens = tokenise(Batch.of([letters.lower()]))
    features_of(tokens)  # This looks the word up among the word classes.
    return bool(tokens.attributes[0, ENTRY])
