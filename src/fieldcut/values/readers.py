"""One reader for each type of field. Each gives the span's one value, or None if it holds none or several."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import pairwise

from fieldcut.values.amounts import Amount, amounts_in, share_across_range, signed
from fieldcut.values.conventions import conventions_of
from fieldcut.values.marks import total_of
from fieldcut.values.numerals import EXACT, bounded
from fieldcut.values.quantities import Quantity, figures, quantity_from
from fieldcut.values.site import Site
from fieldcut.values.words import fraction

_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_DOZEN = re.compile(r" ?(?:dozen|dutzend|douzaines?|docenas?)\b", re.IGNORECASE)
_SQUARED = re.compile(r"(?<=[^\W\d_])\^?[23]\b")  # The digit of "m2"


def read_money(site: Site) -> Amount | None:
    """ "$1,200/mo", "1.2k", "twelve hundred euros". A bare number gives way to one with a currency."""
    amounts = amounts_in(site)
    for low, high in pairwise(amounts):
        share_across_range(site.text, low, high)
    amounts = [amount for amount in amounts if amount.start < site.end]
    amounts = [amount for amount in amounts if amount.currencies] or amounts
    return amounts[0] if len(amounts) == 1 else None


def read_number(site: Site) -> Amount | None:
    """ "2br", "two", "5 1/3", "½", "1.5 million"."""
    text = site.text
    first = next(figures(site, site.start), None)
    if first is None:
        return None
    quantity = _count_from(site, *first)
    value, _, doubtful = total_of(site, quantity, (), money=False)
    if value is None:
        return None
    if dozen := _DOZEN.match(text, quantity.end):
        value, quantity.end = EXACT.multiply(value, 12), dozen.end()
    if value and (sign := signed(site, quantity.start)) is not None:
        value, quantity.start = value.copy_negate(), sign
    site.floor = quantity.end
    if any(not _SQUARED.match(text, other) for other, _, _ in figures(site, quantity.end)):
        return None
    return Amount(quantity.start, quantity.end, bounded(value), (), doubtful)


def read_year(site: Site) -> Amount | None:
    """ "1971b", "(May 1998)". Two digits do not say their century."""
    found = _YEAR.finditer(site.text, site.start, site.end + 1)
    years = {int(year[0]) for year in found if year.end() <= site.end}
    return Amount(site.start, site.end, Decimal(years.pop()), (), False) if len(years) == 1 else None


READERS: dict[str, Callable[[Site], Amount | None]] = {"money": read_money, "number": read_number, "year": read_year}


def values_in(text: str, kind: str, locale: str | None = None) -> Iterator[tuple[int, int, Decimal]]:
    """The start, end and value of everything in `text` that can be read as this type."""
    conventions, at = conventions_of(locale), 0
    while figure := next(figures(Site(text, at, len(text), conventions, at), at), None):
        start, end, _ = figure
        if kind == "number" and (part := fraction(text, end) or fraction(text, start)) and part[0] < 1:
            end = max(end, part[1])
        amount = READERS[kind](Site(text, start, max(end, start + 1), conventions, at))
        if amount and amount.value is not None:
            yield amount.start, amount.end, amount.value
        at = max(end, start + 1, amount.end if amount else 0)


def _count_from(site: Site, start: int, end: int, figure: str | Decimal) -> Quantity:
    if isinstance(figure, str) and (part := fraction(site.text, start)) and part[1] <= site.end:
        return Quantity(start, part[1], [(part[0], 0)])
    quantity = quantity_from(site, start, end, figure)
    form = quantity.scale.form if quantity.scale else ""
    if 0 < len(form) < 3 and form.isascii() and site.text[end : quantity.end].lower() != "k":
        return Quantity(start, end, [(figure, 0)])  # After a plain number, "m", "mm" and "t" are units.
    return quantity
