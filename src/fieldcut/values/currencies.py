"""The currency that stands before or after a number, and the ISO codes that it allows."""

import re

from fieldcut.values.context import SpanContext
from fieldcut.values.conventions import Conventions
from fieldcut.values.lexicon import Unit, lexicon, matches

LEADS_A_NUMBER = re.compile(r" ?\d")
_WORD_ENDING = re.compile(r"[\d'’.][a-z]+ ")  # "it's $5" and "2br $900" are not in Singapore and Brazil.
_TWICE = re.compile(r"(\D{1,3})[\d.,]{1,20}\s?\1(?! ?\d)")  # "9,99 €14,99 €", two prices run together
_TWO_DIGITS = re.compile(r"\d\d?(?![.,]?\d)")
_UNSEEN_SYMBOL = "\u00a0\u200b"  # How CLDR writes the escudo
_LONGEST_LEAD = 24  # Characters of a symbol or name that leads a number, with the gap after it


def unit_before(context: SpanContext, at: int) -> tuple[Unit, int] | None:
    """The currency that ends at `at` or a gap before it, and its start."""
    backwards = context.text[max(context.floor, at - _LONGEST_LEAD) : at][::-1]
    for unit, near, far in matches(lexicon().before, backwards, 0):
        start = at - far
        ends_a_word = " " in unit.form and start and _WORD_ENDING.match(context.text, start - 1)
        if not ends_a_word and _is_meant(context, unit, start, at - near, backwards[:near]):
            return unit, start
    return None


def unit_after(context: SpanContext, at: int) -> tuple[Unit, int] | None:
    """The currency that starts at `at` or a gap after it, and its end."""
    text = context.text
    if "" in context.conventions.symbols and text.startswith(_UNSEEN_SYMBOL, at):
        return Unit("", context.conventions.symbols[""], 0, False), at + len(_UNSEEN_SYMBOL)
    for unit, start, end in matches(lexicon().after, text, at):
        leads_the_next = text[end : end + 1].isdecimal() and _leads_the_next(text, at, start, end)
        parts_the_cents = unit.form == "€" and context.start < at and context.end == end + 2  # "12 €50"
        if (parts_the_cents or not leads_the_next) and _is_meant(context, unit, start, end, text[at:start]):
            ends_a_sentence = unit.form.endswith(" .") and unit.form.count(".") == 1 and end > context.end
            return unit, end - ends_a_sentence
    return None


def codes_of(unit: Unit, conventions: Conventions) -> tuple[str, ...]:
    """The codes that `unit` allows in a locale."""
    if not conventions.language:
        return unit.codes
    codes = unit.codes if unit.power else conventions.symbols.get(unit.form, unit.codes)
    return tuple(code for code in codes if code in conventions.tender) or codes


def _leads_the_next(text: str, at: int, start: int, end: int) -> bool:
    """Whether a symbol that touches the digits after it belongs to them, as in "3 $5 vouchers" but not in "4€90"."""
    return not _TWICE.match(text, start) and (start > at or not _TWO_DIGITS.match(text, end))


def _is_meant(context: SpanContext, unit: Unit, start: int, end: int, gap: str) -> bool:
    """Whether a form that could be something else is a currency here, `gap` away from its number."""
    if not unit.weak and " " not in unit.form:
        return True
    written = context.text[start:end]
    inside = start < context.end and context.start < end
    if "$" in written and ("\n" in written or written[1:] == "-$"):  # "Studio B", then "$750"; "Plan A-$500"
        return False
    if " " in written and not set(written).isdisjoint("$£¥"):  # "send us $5", "A $5 bill"
        letters = written.strip("$£¥ ")
        begins = start + written.index(letters)
        code = lexicon().after.get(letters.lower(), {}).get("") if len(letters) == 3 else None
        is_code = (len(letters) > 1 and letters.isupper()) or bool(code and not code.weak)
        return is_code or (context.start <= begins < context.end and written != "a $")
    if not unit.weak or unit.form in context.conventions.symbols:
        return True
    touches = set(gap).isdisjoint(" \n\t-")  # A non-breaking space binds a symbol to its number.
    if unit.power < 0:  # "50p"
        return written.islower() and (touches or inside)
    return (touches or inside) and not (len(written) <= 3 and written.isascii() and written.islower())
