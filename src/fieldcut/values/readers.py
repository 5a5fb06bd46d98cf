"""One reader for each numeric type. Each gives the span's one value or range, or None if it holds none or several."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import pairwise

from fieldcut.values.amounts import Amount
from fieldcut.values.context import SpanContext
from fieldcut.values.conventions import conventions_of
from fieldcut.values.marks import total_of
from fieldcut.values.numerals import EXACT, bounded
from fieldcut.values.ranges import as_range, joins, one_or_range
from fieldcut.values.scaled_numbers import Figure, ScaledNumber, first_figure, scaled_number_from
from fieldcut.values.scales import is_abbreviation
from fieldcut.values.signs import sign_before
from fieldcut.values.spans import amounts_in, share_across_range
from fieldcut.values.words import fraction, ratio

_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d|(?<=0)['’]?s\b)")  # "1990s" is a decade.
_YEARS = range(1000, 3000)
_YEAR_RANGE = re.compile(r"(?<!\d)(\d{4})(\D{1,9})(\d{4}|\d\d)(?!\d|s\b)")
_DIGITS = re.compile(r"\d+")
_DOZEN = re.compile(r" ?(?:dozen|dutzend|douzaines?|docenas?)\b", re.IGNORECASE)
_POWER = re.compile(r"[⁰¹²³⁴-⁹]")
_MAY_BE_A_SCALE = re.compile(r"M|(?<=\.\d)B")  # "2.5M" is likelier millions than metres, but "12B" is a flat.
_SQUARED = re.compile(r"(?:(?<=[^\W\d_])|(?<=\^))[23]\b")  # The digit of "m2"


def read_money(context: SpanContext) -> Amount | None:
    """The amount in the likes of "$1,200/mo" and "1.2k". A bare number gives way to one with a currency."""
    amounts = amounts_in(context)
    for low, high in pairwise(amounts):
        share_across_range(context.text, low, high)
    amounts = [amount for amount in amounts if amount.start < context.end and context.start < amount.end]
    amounts = [amount for amount in amounts if amount.currencies] or amounts
    if len(amounts) == 2:
        return as_range(context.text, *amounts)
    return amounts[0] if len(amounts) == 1 else None


def read_number(context: SpanContext) -> Amount | None:
    """The number in the likes of "2br", "two", "5 1/3", "½" and "1.5 million"."""
    return one_or_range(context, _one_number)


def read_quantity(context: SpanContext) -> Amount | None:
    """The amount and unit in the likes of "16 OZ", "1½ cups" and "5 ft 11 in"."""
    from fieldcut.values.measures import one_quantity  # Only quantities need Babel's names for units.

    return one_or_range(context, partial(one_quantity, read_number=_one_number))


def _one_number(context: SpanContext) -> Amount | None:
    figure = first_figure(context, context.start)
    if figure is None:
        return None
    number = _count_from(context, figure)
    value, _, doubtful = total_of(context, number, (), money=False)
    if value is None:
        return None
    start, end = number.start, number.end
    if dozen := _DOZEN.match(context.text, end):
        value, end = ratio(*EXACT.multiply(value, 12).as_integer_ratio()), dozen.end()
    if value and (sign := sign_before(context, start, end)):
        value, start, doubtful = value.copy_negate(), sign.start, doubtful or sign.doubtful
    context.floor = end
    other = first_figure(context, end)
    if (other and not _SQUARED.match(context.text, other.start)) or _POWER.match(context.text, end, context.end):
        return None
    return Amount(start, end, bounded(value), doubtful=doubtful or number.doubtful, power=number.terms[-1][1])


def read_year(context: SpanContext) -> Amount | None:
    """The year in the likes of "1971b" and "(May 1998)". Two digits do not say their century."""
    return _range_of_years(context) or _one_year(context)


def _range_of_years(context: SpanContext) -> Amount | None:
    """The range in "1998-2001" or "1998–99". In "1998-06", the second number is a month."""
    years = _YEAR_RANGE.search(context.text, context.start, context.end)
    if not years or len(_DIGITS.findall(context.text, context.start, context.end)) > 2:
        return None
    low, high = int(years[1]), int(years[1][: 4 - len(years[3])] + years[3])
    if len(years[3]) == 2:
        high += 100 * (high < low)
        if years[2] in ("-", "/") and 1 <= int(years[3]) <= 12 and high != low + 1:
            return None
    is_range = low < high and (years[2] == "/" or joins(context.text, years.start(), *years.span(2)))
    is_range &= low in _YEARS and high in _YEARS
    return Amount(context.start, context.end, Decimal(low), high=Decimal(high)) if is_range else None


def _one_year(context: SpanContext) -> Amount | None:
    found = _YEAR.finditer(context.text, context.start, context.end + len("'s "))
    years = {int(year[0]) for year in found if year.end() <= context.end and int(year[0]) in _YEARS}
    return Amount(context.start, context.end, Decimal(years.pop())) if len(years) == 1 else None


READERS = {"money": read_money, "number": read_number, "year": read_year, "quantity": read_quantity}


def values_in(text: str, kind: str, locale: str | None = None) -> Iterator[tuple[int, int, Decimal]]:
    """The start, end and value of everything in `text` that can be read as this type."""
    conventions, at = conventions_of(locale), 0
    while figure := first_figure(SpanContext(text, at, len(text), conventions, at), at):
        start, end = figure.start, max(figure.end, figure.start + 1)
        if kind == "number" and (part := fraction(text, end) or fraction(text, start)) and part[0] < 1:
            end = max(end, part[1])
        amount = READERS[kind](SpanContext(text, start, end, conventions, at))
        if amount and amount.value is not None and amount.high is None:
            yield amount.start, amount.end, amount.value
        at = max(end, amount.end if amount else 0)


def _count_from(context: SpanContext, figure: Figure) -> ScaledNumber:
    start, end, value = figure.start, figure.end, figure.value
    if isinstance(value, str) and (part := fraction(context.text, start)) and part[1] <= context.end:
        return ScaledNumber(start, part[1], [(part[0], 0)])
    number = scaled_number_from(context, figure)
    if number.scale and _MAY_BE_A_SCALE.fullmatch(context.text, end, number.end):
        number.doubtful = True
    elif number.scale and is_abbreviation(number.scale) and context.text[end : number.end].lower() not in ("k", "bn"):
        return ScaledNumber(start, end, [(value, 0)])  # After a plain number, "m", "mm" and "t" are units.
    return number
