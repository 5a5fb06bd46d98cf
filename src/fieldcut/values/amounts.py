"""The amounts of money in a span.

amount = [sign] [currency] [sign] quantity [["of"] currency] [["and"] minor units] [sign]
"""

import re
from dataclasses import dataclass
from decimal import Decimal

from fieldcut.values.currencies import agreed, codes_of, unit_after, unit_before
from fieldcut.values.lexicon import GAP, INVISIBLE, Unit
from fieldcut.values.marks import total_of
from fieldcut.values.numerals import EXACT, bounded, numeral_around, scaled
from fieldcut.values.quantities import Quantity, figure_at, figures, quantity_from, take_late_scale
from fieldcut.values.site import Site

_MINUSES = "-−–‒﹣－"
_MINUS = re.compile(rf"[{_MINUSES}][{INVISIBLE}]*\u00a0?$")
_OPENS_A_SIGN = re.compile(rf"[\s(\[:=,;{INVISIBLE}]")
_MINUS_WORD = re.compile(r"(?:minus|negative|moins|menos) ", re.IGNORECASE)
_CLOSING_MINUS = re.compile(r"[-−](?=[ \t]*(?:\n|$))")
_NO_CENTS = re.compile(r"[.,:][-–—]{1,2}(?!\d)")
_OF = re.compile(r"\.? (?:de |of |d ?['’] ?)|\.", re.IGNORECASE)
_AND = re.compile(r",? (?:and|und|et|y|con|with|&) |,? |", re.IGNORECASE)
_RANGE = re.compile(rf"{GAP}([-–—~〜]){GAP}|[ -](?:(to|bis|à|a|hasta)|and|or|und|oder|et|ou|y|o)[ -]", re.IGNORECASE)
_PERCENT = re.compile(r" ?(?:%|per ?cent\b)", re.IGNORECASE)
_LEADS_A_NUMBER = re.compile(r" ?\d")
_EARLIER = re.compile(r"\d\D+$")
_REACH = 40  # Characters before a span in which its amount may begin
_RUNS_ON = re.compile(r"[-/:.]\d|[^\W_]")


@dataclass(slots=True)
class Amount:
    """An amount and exactly where it is written."""

    start: int
    end: int
    value: Decimal | None
    currencies: tuple[str, ...]
    doubtful: bool  # Its marks allow another value.
    power: int = 0  # of its last scale word
    numeral: tuple[int, int, str] | None = None  # If one numeral is the whole value: its start, end and decimal mark


def amounts_in(site: Site) -> list[Amount]:
    """Each amount that reaches into the span, and the far end of a range that the last one opens."""
    amounts: list[Amount] = []
    at = max(site.start, site.floor)
    if begun := _begun_earlier(site):
        amounts.append(begun)
        at = site.floor = begun.end
    while at < site.end and (figure := next(figures(site, at), None)):
        amount = _amount_from(site, *figure)
        at = site.floor = max(amount.end, at + 1)
        if amount.currencies or not _PERCENT.match(site.text, at):
            amounts.append(amount)
    if amounts and (far := _far_end(site, amounts[-1])):
        amounts.append(far)
        site.floor = far.end
    return amounts


def share_across_range(text: str, low: Amount, high: Amount) -> None:
    """If two amounts are the ends of a range, give each the currency or scale that is written only on the other."""
    if not _RANGE.fullmatch(text, low.end, high.start):
        return
    if low.currencies and high.currencies and not set(low.currencies) & set(high.currencies):
        return
    low.currencies = high.currencies = min(filter(None, (low.currencies, high.currencies)), key=len, default=())
    if high.power and not low.power and low.value and high.value:
        low.numeral = None
        if 0 < (raised := scaled(low.value, high.power)) < high.value:  # Not so in "$900 to $1.2 million"
            low.value = raised


def signed(site: Site, start: int) -> int | None:
    """The start of a minus sign before `start`. A dash that stands apart, or parts a range, is not one."""
    text = site.text
    minus = _MINUS.search(text, max(site.floor, start - 3), start)
    if not minus or (site.floor and not text[site.floor : minus.start()].strip()):
        return None
    return minus.start() if not minus.start() or _OPENS_A_SIGN.match(text, minus.start() - 1) else None


def _begun_earlier(site: Site) -> Amount | None:
    """An amount whose first numeral the span has missed, as in "5 [million euros]" or "1億[2000万円]"."""
    if site.start <= site.floor or not site.text[site.start].isalnum():
        return None
    numeral = _EARLIER.search(site.text, max(site.floor, site.start - _REACH), site.start)
    if not numeral:
        return None
    start, end = numeral_around(site, numeral.start())
    amount = _amount_from(site, start, end, site.text[start:end])
    return amount if amount.end > site.start else None


def _amount_from(site: Site, start: int, end: int, figure: str | Decimal) -> Amount:
    text = site.text
    lead, first, negative = _lead(site, start)
    quantity = quantity_from(site, start, end, figure, lead.codes if lead else ())
    unit, last = _trail(site, quantity, lead)
    currencies = codes_of(unit, site.conventions) if unit else ()
    value, mark, doubtful = total_of(site, quantity, currencies, money=True)
    alone = isinstance(figure, str) and quantity.end == end
    if value is not None:
        if unit and unit.power:
            value, alone = scaled(value, unit.power), False
        elif unit and not mark and not quantity.scale and (minor := _minor_units(site, last, last > quantity.end)):
            value, last, alone = EXACT.add(value, minor[0]), minor[1], False
        if last == end and lead and (mark or site.conventions.language) and _CLOSING_MINUS.match(text, last):
            negative, last = True, last + 1
        value = bounded(value.copy_negate() if negative and value else value)
    numeral = (start, end, mark) if alone and value is not None and not negative else None
    return Amount(first, last, value, currencies, doubtful, quantity.terms[-1][1], numeral)


def _lead(site: Site, start: int) -> tuple[Unit | None, int, bool]:
    """The currency before a quantity, where the amount starts, and whether it is negative."""
    text = site.text
    minus = _MINUS.search(text, max(site.floor, start - 3), start)
    if minus and (found := unit_before(site, minus.start())):  # "€-5"
        return *found, True
    unit, start = unit_before(site, start) or (None, start)
    if (sign := signed(site, start)) is not None:
        return unit, sign, True
    if site.floor <= site.start < start and _MINUS_WORD.fullmatch(text, site.start, start):
        return unit, site.start, True
    return unit, start, False


def _trail(site: Site, quantity: Quantity, lead: Unit | None) -> tuple[Unit | None, int]:
    """The amount's currency, given what follows its quantity, and where the amount ends."""
    text, end = site.text, quantity.end
    if no_cents := _NO_CENTS.match(text, end):
        end = no_cents.end()
    found = unit_after(site, end)
    if not found and quantity.scale and (of := _OF.match(text, end)):
        found = unit_after(site, of.end())
    if not found:
        return lead, end
    trail, stop = found
    if not lead:
        return trail, take_late_scale(site, quantity, stop)
    leads_the_next = _LEADS_A_NUMBER.match(text, stop)
    if trail.power or trail.form == lead.form or (leads_the_next and not trail.form.isalpha()):
        return lead, end
    if both := agreed(lead, trail):
        return both, stop
    if stop <= site.end and not leads_the_next:  # "$180 GBP" could be either.
        return lead._replace(form="", codes=trail.codes + lead.codes), stop
    return lead, end


def _minor_units(site: Site, at: int, after_currency: bool) -> tuple[Decimal, int] | None:
    """The value and end of "and 50 cents" at `at`, or of the "50" in "3 euros 50" and "3€50"."""
    text = site.text
    joint = _AND.match(text, at)
    found = figure_at(site, joint.end()) if joint and (joint[0] or after_currency) else None
    if not joint or not found or (isinstance(found[1], str) and not found[1].isdecimal()):
        return None
    end, count = found[0], Decimal(found[1])
    if named := unit_after(site, end):
        unit, stop = named
        return (scaled(count, unit.power), stop) if unit.power < 0 and count < 10**-unit.power else None
    unnamed = after_currency and "," not in joint[0] and (end <= site.end or (not joint[0] and end - at == 2))
    if unnamed and count < 100 and count == int(count) and quantity_from(site, joint.end(), *found).end == end:
        return scaled(count, -2), end
    return None


def _far_end(site: Site, low: Amount) -> Amount | None:
    """The amount that ends a range from `low`, which cannot be read without it: "$5–7 million"."""
    joint = None if low.power else _RANGE.match(site.text, low.end)
    if not joint or not (joint[1] or joint[2]) or not (found := figure_at(site, joint.end())):
        return None
    high = _amount_from(site, joint.end(), *found)
    if high.power and low.value and high.value:
        low.numeral = None
        return high if scaled(low.value, high.power) < high.value else None
    tight = joint[0] == joint[1] and low.currencies and not _RUNS_ON.match(site.text, high.end)
    as_long = low.value and high.value and 0 <= high.value.adjusted() - low.value.adjusted() <= 1
    return high if tight and as_long and not _PERCENT.match(site.text, high.end) else None
