"""The stretches of a long record that bear on its amounts.

The reader looks outwards from a span only as far as the first word that means nothing to it. Between two such words,
prose repeats itself ("$4.6 million", "US$1.2 billion"), so an excerpt need seldom be parsed afresh.
"""

from collections.abc import Iterator
from functools import cache, lru_cache

from fieldcut.values.lexicon import Trie, listed
from fieldcut.values.words import may_open_a_number

_STAND_IN = "xx"  # It takes the place of the words at an excerpt's ends.
# The words that the reader's patterns name, beside number words and the lexicon's
_GRAMMAR = """
    and or to of with a an per each percent between is was at minus negative point few several many multi couple dozen
    und oder bis zwischen komma mehrere einige paar et ou à entre virgule plusieurs quelques y o con hasta coma punto
    pro le el liter litre litro gal gallon
"""


def excerpts(text: str, edges: list[int], scales: Trie) -> Iterator[tuple[str, int, list[int]]]:
    """Each excerpt, its offset in `text`, and the starts and ends of its spans. `edges` holds those of `text`.

    `scales` are the locale's, which the lexicon may lack.
    """
    first, floor = 0, 0
    while first < len(edges):
        start = max(0, text.rfind(" ", floor, edges[first]))
        while start > floor:
            before = text.rfind(" ", floor, start)
            if _is_inert(text[max(before + 1, floor) : start]):
                break
            start = before
        start, stop, end = max(start, floor), first + 2, text.find(" ", edges[first + 1])
        while end >= 0:
            after = text.find(" ", end + 1)
            if after < 0 or stop == len(edges) or after <= edges[stop]:
                if after >= 0 and _is_inert(word := text[end + 1 : after]) and word.rstrip(",.").lower() not in scales:
                    break
                end = after
            else:
                stop, end = stop + 2, text.find(" ", max(end, edges[stop + 1]))
        opening = _STAND_IN if start else ""
        offset = start - len(opening)
        if end < 0:
            yield opening + text[start:], offset, [edge - offset for edge in edges[first:]]
            return
        yield f"{opening}{text[start:end]} {_STAND_IN}", offset, [edge - offset for edge in edges[first:stop]]
        first, floor = stop, end + 1


@lru_cache(maxsize=1 << 14)
def _is_inert(word: str) -> bool:
    word = word.rstrip(",.;").lower()
    return word.isalpha() and word.isascii() and word not in _known_words() and not may_open_a_number(word)


@cache
def _known_words() -> frozenset[str]:
    data = listed()
    forms = [form for kind in ("symbols", "names") for _, _, forms in data[kind] for form in forms]
    return frozenset(" ".join([*forms, *(form for form, _, _ in data["scales"]), _GRAMMAR]).split())
