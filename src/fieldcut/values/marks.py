"""The value of a scaled number, which for "1,250" depends on whether the comma is a decimal mark."""

import re
from decimal import Decimal

from fieldcut.values.context import SpanContext
from fieldcut.values.language import language_near
from fieldcut.values.lexicon import lexicon
from fieldcut.values.nearby_marks import decimal_mark_near
from fieldcut.values.numerals import EXACT, decimal_marks, scaled, value_of
from fieldcut.values.scaled_numbers import ScaledNumber

_LONG_GROUP = re.compile(r"[1-9]\d{0,2},\d{4,}")
_PER_VOLUME = re.compile(r" ?\S{0,5} ?(?:/ ?|per |pro |a |le |el )(?:l|lit[er]{2}|litro|gal|gallon)\b", re.IGNORECASE)


def total_of(
    context: SpanContext, number: ScaledNumber, currencies: tuple[str, ...], money: bool, is_led: bool = False
) -> tuple[Decimal | None, str, bool]:
    """The number's value or None, the decimal mark that it was read with, and whether another reading remains."""
    total, mark, doubtful = None, "", False
    for figure, power in number.terms if number.readable else ():
        if isinstance(figure, str):
            marks = decimal_marks(figure, context.conventions.group_size)
            if not marks:
                return None, "", False
            mark = marks[-1]
            if len(marks) > 1:
                is_decimal, doubtful = _is_decimal(context, number, figure, mark, currencies, money, is_led)
                mark = mark if is_decimal else ""
            elif mark == "," and _may_be_mistyped(context, figure, currencies):
                if is_led and figure.endswith("000"):  # "$1,0000" is a thousand or ten thousand, and not one.
                    return None, "", False
                doubtful = True
            figure = value_of(figure, mark)
        value = scaled(figure, power)
        total = value if total is None else EXACT.add(total, value)
    return total, mark, doubtful


def _may_be_mistyped(context: SpanContext, numeral: str, currencies: tuple[str, ...]) -> bool:
    """Whether more than three digits follow a comma, where the locale or else the currency groups with commas."""
    usual = context.conventions.decimal or (currencies and lexicon().decimals.get(currencies[0]))
    return usual == "." and bool(_LONG_GROUP.fullmatch(numeral))


def _is_decimal(
    context: SpanContext,
    number: ScaledNumber,
    numeral: str,
    mark: str,
    currencies: tuple[str, ...],
    money: bool,
    is_led: bool,
) -> tuple[bool, bool]:
    """Whether the one mark of a numeral such as "1,250" is its decimal mark, and whether that is in doubt.

    The first of these decides: the locale, a price of fuel, the currency, zeros, nearby numerals, the scale word.
    """
    mark = {"．": ".", "，": ","}.get(mark, mark)
    if context.conventions.decimal:
        return mark == context.conventions.decimal or (money and mark == context.conventions.money_decimal), False
    if numeral[1] in ".," and _PER_VOLUME.match(context.text, number.end):
        return True, False
    known = lexicon()
    home = known.decimals.get(currencies[0], "") if currencies else ""
    if home and mark != home and not (number.scale and mark == "."):
        return False, False
    has_thousandths = bool(currencies) and currencies[0] in known.thousandths
    if money and numeral.endswith("000") and not has_thousandths and not number.scale:  # Not 2.000 for 2
        return False, currencies == ("GBP",) and is_led
    if shown := decimal_mark_near(context, number.start):
        return mark == shown, False
    if number.scale:
        return mark == (number.scale.decimal or "."), home != (number.scale.decimal or ".")
    if has_thousandths:
        return True, home != mark
    if mark != "." or not money:
        return mark == ".", True
    if home != "." or currencies[0] in known.no_decimals:
        return False, True
    # Prices with three decimals, as of shares, seldom end in a zero. But countries that group with a point rarely write
    # in English, or put a foreign symbol first unless it is the dollar's.
    is_at_home = is_led and (currencies[0] != "USD" or language_near(context.record(), number.start) == "en")
    return not numeral.endswith("00" if is_at_home else "0"), True
