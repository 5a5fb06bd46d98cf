"""Text without the differences that people pay no heed to."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")  # Of Latin, Greek and Cyrillic. The marks of other scripts tell words apart.


def folded(text: str) -> str:
    """`text` in lower case, without accents, and with one form of each space, digit and ligature."""
    return text.lower() if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
