"""One quantity: a number with its unit, or two that add up, as in "5 ft 11 in"."""

import re
from collections.abc import Callable
from dataclasses import replace

from fieldcut.values.amounts import Amount
from fieldcut.values.context import SpanContext
from fieldcut.values.numerals import EXACT
from fieldcut.values.scaled_numbers import first_figure
from fieldcut.values.units import units_of

Reader = Callable[[SpanContext], Amount | None]

_LONGEST = 120  # Characters in a quantity. Each place where its number might end costs a look for a unit.
_NUMBER_END = re.compile(r"(?<=[\d¼-¾⅐-⅞])(?![.,]?\d)|(?<=[^\W\d_])\b|(?<=[万億亿만千])")
# For units that are followed by a smaller one: that unit, and how many of it make one
_PARTS = {
    "foot": ("inch", 12),
    "pound": ("ounce", 16),
    "stone": ("pound", 14),
    "hour": ("minute", 60),
    "minute": ("second", 60),
    "year": ("month", 12),
    "kilogram": ("gram", 1000),
    "meter": ("centimeter", 100),
}
_AND = re.compile(r"\.?[ ,-]*(?:(?:and|und|et|y) )?", re.IGNORECASE)
_IN_OTHER_UNITS = re.compile(r"\.? ?(?:\([^()]*\)?\.?|/ ?\d[^/]*)\Z")  # "12 oz (340 g)", "12 oz / 340 g"


def one_quantity(context: SpanContext, read_number: Reader) -> Amount | None:
    """The span's quantity. Where its unit is missing or unknown, its number stands alone."""
    amount = _with_unit(context, read_number) if context.end - context.start <= _LONGEST else None
    if not amount:
        return read_number(context.until(context.end))
    rest = replace(context, start=amount.end, floor=amount.end)
    if not first_figure(rest, amount.end) or _IN_OTHER_UNITS.match(context.text, amount.end, context.end):
        return amount
    return _with_part(rest, amount, read_number)


def _with_unit(context: SpanContext, read_number: Reader) -> Amount | None:
    """The first number that a unit follows. The unit is found first, since "5 m" and "3千克" hold scale words too."""
    text, units = context.text, units_of(context.conventions.name)
    if not (figure := first_figure(context, context.start)):
        return None
    before = text[context.start : figure.start].rstrip("-−+")
    for end in _NUMBER_END.finditer(text, figure.start + 1, context.end):
        at = end.start()
        if found := units.around(before, text, at, context.end):
            number = read_number(context.until(at))
            if number and number.end == at and not (text[at : at + 1] in "'’" and at + 3 < figure.end):  # "1'250"
                number.unit, number.end = found
                return number
    return None


def _with_part(rest: SpanContext, whole: Amount, read_number: Reader) -> Amount | None:
    """`whole` and the smaller quantity that follows it, in the smaller unit."""
    unit, size = _PARTS.get(whole.unit or "", ("", 0))
    joint = _AND.match(rest.text, rest.start, rest.end)
    part = one_quantity(replace(rest, floor=joint.end()), read_number) if unit and joint else None
    if not part or not joint or part.start != joint.end() or whole.value is None or part.value is None:
        return None
    is_bare = part.end == rest.end and not part.unit and whole.unit in ("foot", "hour", "stone")  # 5'11, 1h30
    if not (part.unit == unit or is_bare) or not 0 <= part.value < size or whole.value < 0:
        return None
    return Amount(whole.start, part.end, EXACT.fma(whole.value, size, part.value), unit=unit, compared=True)
