"""One amount of money, read outwards from its first figure.

amount = [sign] [currency] [sign] quantity [["of"] currency] [["and"] minor units] [sign]
"""

import re
from dataclasses import dataclass
from decimal import Decimal

from fieldcut.values.currencies import codes_of, unit_after, unit_before
from fieldcut.values.lexicon import INVISIBLE, Unit
from fieldcut.values.marks import total_of
from fieldcut.values.numerals import EXACT, MEASURE, bounded, scaled
from fieldcut.values.quantities import Figure, Quantity, figure_at, quantity_from, take_late_scale
from fieldcut.values.site import Site
from fieldcut.values.words import HALF, and_a_half

_MINUS = re.compile(rf"[-−–‒﹣－][{INVISIBLE}]*\u00a0?\Z")
_ANY_MINUS = re.compile(r"[-−–‒﹣－]|us |ve ")
_SIGN_REACH = 16  # Characters from a sign, past a symbol, to its number
_OPENS_A_SIGN = re.compile(rf"[\s(\[:=,;{INVISIBLE}]")
_MINUS_WORD = re.compile(r"(?:^|[:=] ?|\b(?:is|was|of|at|to) )((?:minus|negative) )\Z", re.IGNORECASE)
_CLOSING_MINUS = re.compile(r"[-−](?=[ \t]*(?:\n|$)| [A-Z]{3}\b(?! ?\d))")  # As ledgers and Frisian write it
_NO_CENTS = re.compile(r"[.,:][-–—]{1,2}(?!\d)")
_OF = re.compile(r"\.? (?:de |of |d ?['’] ?)|\.", re.IGNORECASE)
_AND = re.compile(r",? (?:and|und|et|y|con|with|&) |,? |", re.IGNORECASE)
_LEADS_A_NUMBER = re.compile(r" ?\d")
_BRACKETED = re.compile(r"[\d.,]+\)")
_OPENS_A_CELL = re.compile(r"(?:^|: ?|[\t\n]|  )\Z")
_CELL_END = re.compile(r"\.?(?:\Z|[\t\r\n]|  )")
_CENTS = re.compile(r"[.,]\d\d\Z")
_SENTENCE_END = re.compile(r"[.!?]?\Z|[.!?] ")
_MAY_BE_TWO = re.compile(r"\d{1,3} [1-9]\d\d [^\W\d]")  # "$12 500 reward", "$12 500 thread count"


@dataclass(slots=True)
class Amount:
    """An amount and exactly where it is written."""

    start: int
    end: int
    value: Decimal | None
    currencies: tuple[str, ...] = ()
    doubtful: bool = False  # The text allows another value.
    power: int = 0  # of its last scale word
    numeral: tuple[int, int, str] | None = None  # If the value is numeral × 10^power: its edges and decimal mark


def amount_from(site: Site, figure: Figure) -> Amount:
    """The amount whose first figure this is."""
    text = site.text
    lead, start, negative = _lead(site, figure.start)
    quantity = quantity_from(site, figure, lead.codes if lead else ())
    end = quantity.end
    if no_cents := _NO_CENTS.match(text, end):
        end = no_cents.end()
    elif _CLOSING_MINUS.match(text, end) and _takes_closing_minus(site, end, lead):
        negative, end = True, end + 1
    unit, end = _trail(site, quantity, end, lead)
    currencies = codes_of(unit, site.conventions) if unit else ()
    value, mark, doubtful = total_of(site, quantity, currencies, money=True)
    if value is None:
        return Amount(start, end, None, currencies)
    doubtful |= bool(lead and not site.conventions.groups_by_spaces and _MAY_BE_TWO.match(text, figure.start))
    alone = isinstance(figure.value, str) and len(quantity.terms) == 1 and quantity.terms[0][0] is figure.value
    if unit and unit.power:
        value, alone = scaled(value, unit.power), False
    elif unit and not mark and (minor := _minor_units(site, end, end > quantity.end and not quantity.terms[-1][1])):
        value, end, alone = EXACT.add(value, minor[0]), minor[1], False
    if text.startswith(")", end) and "(" in text[start : figure.start]:  # "$(5.00)"
        negative, end = True, end + 1
    elif text.startswith(")", end) and start > site.floor and _is_ledger_entry(text, start - 1, end + 1):
        negative, doubtful, start, end = True, True, start - 1, end + 1
    value = bounded(value.copy_negate() if negative and value else value)
    numeral = (figure.start, figure.end, mark) if alone and value is not None and not negative else None
    return Amount(start, end, value, currencies, doubtful, quantity.terms[-1][1], numeral)


def sign_before(site: Site, start: int) -> int | None:
    """The start of a minus sign before `start`. A dash that stands apart, or parts a range, is not one."""
    text = site.text
    minus = _MINUS.search(text, max(site.floor, start - 3), start)
    if not minus or (site.floor and not text[site.floor : minus.start()].strip()):
        return None
    return minus.start() if not minus.start() or _OPENS_A_SIGN.match(text, minus.start() - 1) else None


def _lead(site: Site, start: int) -> tuple[Unit | None, int, bool]:
    """The currency before a quantity, where the amount starts, and whether it is negative."""
    text = site.text
    bracketed = text.endswith("(", site.floor, start) and _BRACKETED.match(text, start)
    if bracketed and (found := unit_before(site, start - 1)) and not found[0].form.isalpha():
        return *found, False
    if not _ANY_MINUS.search(text, max(0, start - _SIGN_REACH), start):
        unit, start = unit_before(site, start) or (None, start)
        return unit, start, False
    minus = _MINUS.search(text, max(site.floor, start - 3), start)
    if minus and (found := unit_before(site, minus.start())):  # "€-5"
        return *found, True
    unit, start = unit_before(site, start) or (None, start)
    if (sign := sign_before(site, start)) is not None:
        return unit, sign, True
    if word := _MINUS_WORD.search(text, max(site.floor, start - _SIGN_REACH), start):
        return unit, word.start(1), True
    return unit, start, False


def _is_ledger_entry(text: str, start: int, end: int) -> bool:
    """Whether brackets stand as a whole cell or after a label, where they are a minus sign and not an aside."""
    opens_a_cell = text[start] == "(" and _OPENS_A_CELL.search(text, max(0, start - 2), start)
    return bool(opens_a_cell and _CELL_END.match(text, end))


def _takes_closing_minus(site: Site, at: int, lead: Unit | None) -> bool:
    """Whether a dash at `at` is a sign. After a whole number, as in "Rs 500-", it more often stands for no cents."""
    return bool(_CENTS.search(site.text, max(0, at - 3), at) or (lead and site.conventions.closes_with_minus))


def _trail(site: Site, quantity: Quantity, end: int, lead: Unit | None) -> tuple[Unit | None, int]:
    """The amount's currency, given what follows its quantity from `end`, and where the amount ends."""
    text = site.text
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
    if both := tuple(code for code in lead.codes if code in trail.codes):  # "$20 CAD"
        return Unit(f"{lead.form} {trail.form}", both, lead.power, weak=False), stop
    if stop <= site.end and not leads_the_next:  # In "$180 GBP", the sign only says that this is money.
        return trail, stop
    return lead, end


def _minor_units(site: Site, at: int, after_currency: bool) -> tuple[Decimal, int] | None:
    """The value and end of "and 50 cents" at `at`, or of the "50" in "3 euros 50" and "3€50"."""
    if after_currency and (half := and_a_half(site.text, at)):
        return HALF, half
    joint = _AND.match(site.text, at)
    figure = figure_at(site, joint.end()) if joint and (joint[0] or after_currency) else None
    if not joint or not figure or (isinstance(figure.value, str) and not figure.value.isdecimal()):
        return None
    count = Decimal(figure.value)
    if named := unit_after(site, figure.end):
        unit, stop = named
        return (scaled(count, unit.power), stop) if unit.power < 0 and count < 10**-unit.power else None
    written_as_cents = len(figure.value) == 2 if isinstance(figure.value, str) else count in range(1, 100)
    is_last = site.text[at - 1].islower() and _SENTENCE_END.match(site.text, figure.end)
    belongs = not joint[0] or ((figure.end <= site.end or is_last) and not MEASURE.match(site.text, figure.end))
    is_alone = quantity_from(site, figure).end == figure.end
    if after_currency and written_as_cents and belongs and "," not in joint[0] and is_alone:
        return scaled(count, -2), figure.end
    return None
