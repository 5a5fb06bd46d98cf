"""A fast path for the usual amount in prose, such as "US$4.6 million" between words that cannot change its value.

It gives what `amounts_in` would, several times as fast, and declines everything else.
"""

import re
from decimal import Decimal
from functools import lru_cache

from fieldcut.values.amounts import Amount
from fieldcut.values.context import SpanContext
from fieldcut.values.currencies import codes_of
from fieldcut.values.lexicon import Unit, lexicon, matches
from fieldcut.values.marks import total_of
from fieldcut.values.numerals import scaled
from fieldcut.values.scaled_numbers import ScaledNumber
from fieldcut.values.scales import UNKNOWN_SCALE
from fieldcut.values.words import may_open_a_number

_SIMPLE = re.compile(
    r"(?:(?<=[a-z,;:] )(?<!minus )(?<!negative )(?<!moins )(?<!menos )(?<!Dr )"  # No sign or prefix comes before
    r"([A-Z]{0,3}[$£¥\u20a0-\u20bf]|[A-Z][A-Za-z]{0,2}) ?)?"  # a symbol or code.
    r"((?:0|[1-9][0-9]{0,8})(?:\.[0-9][0-9]?)?|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3})"
    r"([ -]?(?:[mb]illion|trillion|crore|lakh)|m|bn?|k)?"
    r"( [A-Za-z][A-Za-z ]+)?"  # A name
)
_NEXT_WORD = re.compile(
    r"[,.]?(?:\Z| (?:(?:to|and|or|of|with|per) )?(?:an? )?(?:“|\((?!D)|[$£]\d|([A-Za-z]+)(?![\w'’])))"
)
_REACH = 24  # Characters that hold the word before
# The words that the reader's patterns name, beside number words and the lexicon's
_GRAMMAR = frozenset(
    """and or to with per percent minus negative und oder bis et ou y o con hasta de d pro le el liter litre litro gal
    gallon moins menos dr db debit s""".split()  # noqa: SIM905
)


def simple_amount(context: SpanContext) -> Amount | None:
    """The amount that the span holds exactly, if it has one currency and nothing around it can affect it."""
    text, start, end = context.text, context.start, context.end
    if not (simple := _SIMPLE.fullmatch(text, start, end)) or start < context.floor:
        return None
    symbol, numeral, scale_word, name = simple.groups()
    after = _NEXT_WORD.match(text, end)
    if (
        not after
        or UNKNOWN_SCALE.match(text, end)
        or bool(symbol) == bool(name)
        or (after[1] and not _is_inert(after[1].lower(), context))
    ):
        return None
    if symbol and text[start - 4 : start - 1].lower() in lexicon().after:  # "brl $120"
        return None
    unit = _symbol(symbol) if symbol else _name(context, simple.start(4))
    if not unit or unit.power or unit.weak:
        return None
    currencies = codes_of(unit, context.conventions)
    scale = context.conventions.scales[scale_word.lstrip(" -")][""] if scale_word else None
    power = scale.power if scale else 0
    if "," in numeral:
        number = ScaledNumber(simple.start(2), max(simple.end(2), simple.end(3)), [(numeral, power)], scale)
        value, mark, doubtful = total_of(context, number, currencies, money=True, is_led=bool(symbol))
    else:
        value, mark, doubtful = scaled(Decimal(numeral), power), ".", False
    return Amount(start, end, value, currencies, doubtful, power, (*simple.span(2), mark))


@lru_cache(maxsize=1024)
def _symbol(written: str) -> Unit | None:
    found = matches(lexicon().before, written[::-1], 0)
    return found[0][0] if found and found[0][2] == len(written) else None


def _name(context: SpanContext, at: int) -> Unit | None:
    """The currency that fills the span from `at`, unless the word before the span may be part of the amount."""
    *_, word, gap = "", *context.text[max(0, context.start - _REACH) : context.start].lower().split(" ")
    if gap or not word.isalpha() or not word.isascii() or not _is_inert(word, context):
        return None
    found = matches(lexicon().after, context.text, at)
    is_whole = found and found[0][2] == context.end and not matches(context.conventions.scales, context.text, at)
    return found[0][0] if is_whole else None


def _is_inert(word: str, context: SpanContext) -> bool:
    return not (
        word in _GRAMMAR or word in lexicon().after or word in context.conventions.scales or may_open_a_number(word)
    )
