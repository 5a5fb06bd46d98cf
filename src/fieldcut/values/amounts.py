"""One amount of money, read outwards from its first figure.

amount = [sign] [currency] [sign] quantity [sign] [["of"] currency] [["and"] minor units] [sign]
"""

import re
from dataclasses import dataclass
from decimal import Decimal

from fieldcut.values.currencies import codes_of, unit_after, unit_before
from fieldcut.values.lexicon import UNSPACED, Unit, matches
from fieldcut.values.marks import total_of
from fieldcut.values.numerals import EXACT, MEASURE, bounded, may_be_two_numbers, scaled
from fieldcut.values.quantities import Figure, Quantity, figure_at, quantity_from, take_late_scale
from fieldcut.values.signs import (
    CLOSING_BRACKET,
    MINUS,
    OPENING_BRACKET,
    SIGN_REACH,
    Sign,
    brackets_around,
    minus_before,
    sign_after,
    sign_before,
)
from fieldcut.values.site import Site
from fieldcut.values.words import HALF, and_a_half, may_open_a_number

_MAY_HAVE_A_SIGN = re.compile(rf"{MINUS}|[(（]|[uno]s |ve |D[Rr]")
_NO_CENTS = re.compile(r"(?:[.,:][-–—]{1,2}| ?/[-–=])(?!\d)")
_LONGEST_ABBREVIATION = 4
_OF = re.compile(r"\.? (?:de |of |d ?['’] ?)|\.", re.IGNORECASE)
_AND = re.compile(r",? (?:and|und|et|y|con|with|&) |,? |", re.IGNORECASE)
_LEADS_A_NUMBER = re.compile(r" ?\d")
_BRACKETED = re.compile(r"(?!(?:19|20)\d\d\))[\d.,'’]+(?:\s\d[\d.,]*)*")  # Not a year
_WORD_BEFORE = re.compile(r"(\w+) ?\Z")
_COUNTED = re.compile(r" \d+(?:[.,]\d+)*(?![-/:%]?\d)")
_DENOMINATION = re.compile(
    r"[ -](?:(?:bank)?note|bill|coin|voucher|coupon|gift|card|chip|ticket|stamp|(?:gut)?schein|münze|billete?|bon)"
    r"(?:s|e|n)?\b",
    re.IGNORECASE,
)
_ONE_WORD = re.compile(r" [^\W\d_]+\.?")
_MODEL_NAME = re.compile(r"\b(?!Only|Price|From|Was|Now)[A-Z]\w+ [A-Z]\Z")  # "Canon R50"
_TOUCHING = re.compile(rf"[^\W\d_{UNSPACED}]+")
# What may touch a price and leave its value as it is
_HARMLESS = re.compile(
    r"p(?:[acdhmpw]|cm|pn|ppn|er)|ea(?:ch)?|o[bn]o|ish|off|only|mo(?:nth)?|mth|wk|week|yr|year|hr|day|net|neg|[cd]r|db"
    r"|inc?l?|exc?l?|vat|tax|ttc|ht|cc|iva|and|or|to|for|by|on|x|s|h",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?]?\Z|[.!?] ")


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
    may_have_a_sign = _MAY_HAVE_A_SIGN.search(text, max(0, figure.start - SIGN_REACH), figure.start)
    lead, start, sign = _lead(site, figure, bool(may_have_a_sign))
    quantity = quantity_from(site, figure, lead.codes if lead else ())
    end = quantity.end
    if no_cents := _NO_CENTS.match(text, end):
        end = no_cents.end()
    elif inner := _inner_brackets(site, quantity, start, lead) or sign_after(site, start, end):
        sign, start, end = inner, inner.start, inner.end
    unit, end = _trail(site, quantity, end, lead)
    currencies = codes_of(unit, site.conventions) if unit else ()
    value, mark, doubtful = total_of(site, quantity, currencies, money=True, is_led=bool(lead))
    if end == quantity.end and (unknown := _unknown_suffix(text, end)):
        if len(unknown) <= _LONGEST_ABBREVIATION and unknown.isascii():  # It may be a scale word.
            value, end = None, end + len(unknown)
        doubtful = True
    doubtful |= not unit and _skips_a_word(site, end)
    if value is None:
        return Amount(start, end, None, currencies)
    doubtful |= bool(lead and lead.weak and _MODEL_NAME.search(text, max(0, start - 20), figure.start))
    doubtful |= quantity.doubtful or may_be_two_numbers(site, figure.start, figure.end, bool(lead))
    alone = quantity.terms[0][0] == text[figure.start : figure.end] and len(quantity.terms) == 1
    if unit and unit.power:
        value, alone = scaled(value, unit.power), False
    elif unit and not mark and (minor := _minor_units(site, end, end > quantity.end and not quantity.terms[-1][1])):
        value, end, alone = EXACT.add(value, minor[0]), minor[1], False
    if not sign and may_have_a_sign:
        sign = sign_before(site, start, end) or brackets_around(site, start, end)
    if not sign and end > quantity.end:
        sign = sign_after(site, start, end)
    if sign:
        start, end, doubtful = min(start, sign.start), max(end, sign.end), doubtful or sign.doubtful
        if sign.negative and value:
            value, alone = value.copy_negate(), False
    value = bounded(value)
    numeral = (figure.start, figure.end, mark) if alone and value is not None else None
    return Amount(start, end, value, currencies, doubtful, quantity.terms[-1][1], numeral)


def _lead(site: Site, figure: Figure, may_have_a_sign: bool) -> tuple[Unit | None, int, Sign | None]:
    """The currency before a figure, where the amount starts, and any minus between the two, as in "€-5"."""
    text, start = site.text, figure.start
    if may_have_a_sign:
        minus = minus_before(site, start)
        mark = minus or _bracket_before(site, start)
        if mark and (found := unit_before(site, mark.start())):
            unit, first = found
            stands_apart = text[mark.start() - 1].isspace() and (not minus or bool(minus["space"]))
            follows_a_number = text[max(0, first - 2) : first].strip()[-1:].isdecimal()  # "5 € - 7", "5 EUR (4)"
            if not stands_apart or not (unit.weak or follows_a_number or (minus and unit.form.isalpha())):
                return unit, first, minus and Sign(first, figure.end, doubtful=stands_apart)
    lead, start = unit_before(site, start) or (None, start)
    return lead, start, None


def _bracket_before(site: Site, start: int) -> re.Match[str] | None:
    """The bracket before a numeral, if it closes after the numeral or its scale word."""
    text = site.text
    opening = OPENING_BRACKET.search(text, max(site.floor, start - 2), start)
    if not opening or not (numeral := _BRACKETED.match(text, start)):
        return None
    ends = (numeral.end(), *(end for _, _, end in matches(site.conventions.scales, text, numeral.end())))
    return opening if any(CLOSING_BRACKET.match(text, end) for end in ends) else None


def _inner_brackets(site: Site, quantity: Quantity, start: int, lead: Unit | None) -> Sign | None:
    """Brackets that leave the currency or the scale word outside, as only accounts do: "€(45)m", "(9.50) USD"."""
    text = site.text
    if not (closing := CLOSING_BRACKET.match(text, quantity.end)):
        return None
    if lead and _bracket_before(site, quantity.start):
        return Sign(start, take_late_scale(site, quantity, closing.end(), lead.codes))
    opening = OPENING_BRACKET.search(text, max(site.floor, start - 2), start)
    if not opening or not _BRACKETED.match(text, quantity.start):
        return None
    word = _WORD_BEFORE.search(text, max(0, opening.start() - SIGN_REACH), opening.start())
    if word and (may_open_a_number(word[1]) or word[1].lower() in site.conventions.scales):
        return None  # A contract repeats a number: "ten (10) dollars".
    end = take_late_scale(site, quantity, closing.end(), lead.codes if lead else ())
    is_list_item = quantity.end - quantity.start == 1  # "(2) Euro accounts"
    trail = None if lead or is_list_item else unit_after(site, end)
    has_currency = trail and not _LEADS_A_NUMBER.match(text, trail[1])
    return Sign(opening.start(), end) if end > closing.end() or has_currency else None


def _unknown_suffix(text: str, at: int) -> str:
    """The letters that touch an amount at `at`, unless they are known to leave its value alone."""
    letters = _TOUCHING.match(text, at)
    is_unknown = letters and text[at - 1].isdecimal() and not _HARMLESS.fullmatch(letters[0])
    return letters[0] if letters and is_unknown else ""


def _skips_a_word(site: Site, at: int) -> bool:
    """Whether the span goes on past an unknown word, which may be a scale word, to a currency."""
    word = _ONE_WORD.match(site.text, at, site.end)
    return bool(word and word.end() < site.end and unit_after(site, word.end()))


def _counts_what_follows(site: Site, quantity: Quantity, unit: Unit, end: int) -> bool:
    """Whether the currency after a quantity belongs to the next number, as in "two $ 50 notes"."""
    text, figure = site.text, quantity.terms[0][0]
    number = _COUNTED.match(text, end)
    if not number or quantity.scale or not text[quantity.end].isspace() or unit_after(site, number.end()):
        return False
    is_symbol = len(unit.form) <= 3 or not unit.form.isalpha()
    if _DENOMINATION.match(text, number.end()) or not isinstance(figure, str):
        return is_symbol
    may_be_cents = len(number[0]) == len(" 50") and _SENTENCE_END.match(text, number.end())  # "3 $ 50" in Quebec
    usually_leads = unit.form in "$£¥₹" and not site.conventions.groups_by_spaces
    is_in_span = number.end() <= site.end
    return usually_leads and is_in_span and figure.isdecimal() and not may_be_cents


def _trail(site: Site, quantity: Quantity, end: int, lead: Unit | None) -> tuple[Unit | None, int]:
    """The amount's currency, given what follows its quantity from `end`, and where the amount ends."""
    text = site.text
    found = unit_after(site, end)
    if not found and quantity.scale and (of := _OF.match(text, end)):
        found = unit_after(site, of.end())
    if not found:
        return lead, end
    trail, stop = found
    if not lead and _counts_what_follows(site, quantity, trail, stop):
        return None, end
    if not lead:
        return trail, take_late_scale(site, quantity, stop)
    leads_the_next = _LEADS_A_NUMBER.match(text, stop)
    if trail.power or trail.form == lead.form or (leads_the_next and not trail.form.isalpha()):
        return lead, end
    if both := tuple(code for code in lead.codes if code in trail.codes):  # "$20 CAD"
        return Unit(f"{lead.form} {trail.form}", both, lead.power, weak=False), stop
    is_code = text[stop - 3 : stop] in trail.codes and not trail.weak and len(lead.codes) > 1
    if (stop <= site.end or is_code) and not leads_the_next:  # In "$180 GBP", the sign only says that this is money.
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
