"""Text that is one amount and nothing else, such as a cell of a table. Finding it needs no model."""

import re

from fieldcut.values.conventions import Conventions
from fieldcut.values.lexicon import INVISIBLE, form_of, lexicon, matches

_SIDE = r"([^\d−-]{0,16})"
_NUMERAL = r"\d(?:(?:[^\w /:-]| (?=\d{3}))?\d){0,40}"
_STANDALONE = re.compile(rf"(?:[{INVISIBLE}]?[−-])?{_SIDE}[−-]?\s?{_NUMERAL}-?{_SIDE}")


def is_standalone_amount(text: str, conventions: Conventions) -> bool:
    """Whether `text` is only a numeral and a symbol or code. A model cannot know that "66 S" is money in Somalia."""
    found = _STANDALONE.fullmatch(text)
    symbol = (found[1] + found[2]).strip() if found else ""
    if not symbol:
        return False
    form = form_of(symbol)
    if form in conventions.symbols:
        return True
    is_bound_code = bool(conventions.language) and " " not in text and symbol.isupper() and len(form) == 3
    known = matches(lexicon().before, form[::-1], 0)
    return any(unit.form == form and (is_bound_code or not unit.weak) for unit, _, _ in known)
