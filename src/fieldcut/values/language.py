"""A guess at the language around a number, for the few forms that English and Spanish read differently."""

import re

_REACH = 120  # Characters searched each way
# Common words that the other side lacks. Portuguese counts as Spanish, since it agrees on these forms.
_ENGLISH = re.compile(
    r"\b(?:the|of|and|to|in|for|is|was|are|it|at|on|with|by|from|about|over|each|worth|we|they|she|his|her|my|that"
    r"|only|per|an|[a-z]{3,}(?:ing|ed))\b",
    re.IGNORECASE,
)
_SPANISH = re.compile(
    r"\b(?:el|la|los|las|del?|en|em|por|para|con|com|que|un[ao]?s?|uma?|es|y|al|se|su|d[ao]s|hasta|desde|cada|s[oó]lo"
    r"|precio|pre[cç]o|vend[oe]|cuesta|custa|vale|pesos|\w*[áíóúñãõ]\w*|\w+(?:cion|dad|ado|ada|ero|mente))\b",
    re.IGNORECASE,
)


def language_near(text: str, at: int) -> str:
    """The language of the words around `at`: "en", "es", or "" if they favour neither."""
    window = max(0, at - _REACH), at + _REACH
    lead = len(_ENGLISH.findall(text, *window)) - len(_SPANISH.findall(text, *window))
    return "en" if lead > 0 else "es" if lead < 0 else ""
