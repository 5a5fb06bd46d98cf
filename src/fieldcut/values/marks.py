"""The value of a quantity, once it is settled whether "1,250" is over a thousand or under two."""

import re
from decimal import Decimal

from fieldcut import limits
from fieldcut.values.language import language_near
from fieldcut.values.lexicon import lexicon
from fieldcut.values.numerals import EXACT, decimal_mark_near, decimal_marks, scaled, value_of
from fieldcut.values.quantities import Quantity
from fieldcut.values.site import Site

_PER_VOLUME = re.compile(r" ?\S{0,5} ?(?:/ ?|per |pro |a |le |el )(?:l|lit[er]{2}|litro|gal|gallon)\b", re.IGNORECASE)


def total_of(
    site: Site, quantity: Quantity, currencies: tuple[str, ...], money: bool, is_led: bool = False
) -> tuple[Decimal | None, str, bool]:
    """The quantity's value or None, the decimal mark that it was read with, and whether another reading remains."""
    total, mark, doubtful = None, "", False
    for figure, power in quantity.terms if quantity.readable else ():
        if isinstance(figure, str):
            marks = decimal_marks(figure, site.conventions.group_size) if len(figure) <= 2 * limits.VALUE_DIGITS else ()
            if not marks:
                return None, "", False
            mark = marks[-1]
            if len(marks) > 1:
                is_decimal, doubtful = _is_decimal(site, quantity, figure, mark, currencies, money, is_led)
                mark = mark if is_decimal else ""
            figure = value_of(figure, mark)
        value = scaled(figure, power)
        total = value if total is None else EXACT.add(total, value)
    return total, mark, doubtful


def _is_decimal(
    site: Site, quantity: Quantity, numeral: str, mark: str, currencies: tuple[str, ...], money: bool, is_led: bool
) -> tuple[bool, bool]:
    """Whether the one mark of a numeral such as "1,250" is its decimal mark, and whether that is in doubt.

    The first evidence stands: the locale, a price of fuel, the currency, zeros, the record, the scale word, habit.
    """
    mark = {"．": ".", "，": ","}.get(mark, mark)
    if site.conventions.decimal:
        return mark == site.conventions.decimal or (money and mark == site.conventions.money_decimal), False
    if numeral[1] in ".," and _PER_VOLUME.match(site.text, quantity.end):
        return True, False
    known = lexicon()
    home = known.decimals.get(currencies[0], "") if currencies else ""
    if home and mark != home and not (quantity.scale and mark == "."):
        return False, False
    has_thousandths = bool(currencies) and currencies[0] in known.thousandths
    if money and numeral.endswith("000") and not has_thousandths and not quantity.scale:  # Nobody pads a price so.
        return False, currencies == ("GBP",) and is_led
    if shown := decimal_mark_near(site.text, quantity.start):
        return mark == shown, False
    if quantity.scale:
        return mark == (quantity.scale.decimal or "."), home != (quantity.scale.decimal or ".")
    if has_thousandths:
        return True, home != mark
    if mark != "." or not money:
        return mark == ".", True
    if home != "." or currencies[0] in known.no_decimals:
        return False, True
    # Prices with three decimals, as of shares, seldom end in a zero. But countries that group with a point rarely write
    # in English, or put a foreign symbol first unless it is the dollar's.
    is_at_home = is_led and (currencies[0] != "USD" or language_near(site.text, quantity.start) == "en")
    return is_at_home or not numeral.endswith("0"), True
