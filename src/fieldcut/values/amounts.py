"""One amount of money, read outwards from its first figure.

amount = [sign] [currency] [sign] number [sign] [["of"] currency] [["and"] minor units] [sign]
"""

import re
from dataclasses import dataclass
from decimal import Decimal

from fieldcut.values import signs
from fieldcut.values.context import SpanContext
from fieldcut.values.currencies import LEADS_A_NUMBER, codes_of, unit_after, unit_before
from fieldcut.values.lexicon import UNSPACED, Unit
from fieldcut.values.marks import total_of
from fieldcut.values.numerals import EXACT, MEASURE, bounded, may_be_two_numbers, scaled
from fieldcut.values.scaled_numbers import Figure, ScaledNumber, figure_at, scaled_number_from, take_late_scale
from fieldcut.values.words import HALF, and_a_half

_NO_CENTS = re.compile(r"(?:[.,:][-–—]{1,2}| ?/[-–=])(?!\d)")
_LONGEST_ABBREVIATION = 4  # Letters in an unknown suffix that could be a scale word
_OF = re.compile(r"\.? (?:de |di |of |d ?['’] ?)|\.", re.IGNORECASE)
# As in "50-odd pounds". In "2+ EUR 900", the currency belongs to the next number.
_ROUGHLY = re.compile(r"(?:\+|-?ish|[ -](?:odd|plus|something|or so))(?= [^\W\d]+\b(?![$.]? ?\d))", re.IGNORECASE)
_AND = re.compile(r",? (?:and|und|et|y|con|with|&) |,? |", re.IGNORECASE)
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
    r"|inc?l?|exc?l?|vat|tax|ttc|ht|cc|iva|and|or|to|for|by|on|x|s|h|(?<=\.\d\d)[pc]",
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
    unit: str | None = None  # Of a quantity
    high: Decimal | None = None  # If this is a range: its high end, and `value` is its low end
    compared: bool = False  # How it is read depends on whether its value is above another's.


def amount_from(context: SpanContext, figure: Figure) -> Amount:
    """The amount whose first figure this is."""
    text = context.text
    lead, start, sign = _lead(context, figure)
    number = scaled_number_from(context, figure, lead.codes if lead else ())
    end = number.end
    if no_cents := _NO_CENTS.match(text, end):
        end = no_cents.end()
    elif signs.MAY_CLOSE.match(text, end) and (
        inner := signs.inner_brackets(context, number, start, lead) or signs.sign_after(context, start, end)
    ):
        sign, start, end = inner, inner.start, inner.end
    unit, end = _trail(context, number, end, lead)
    currencies = codes_of(unit, context.conventions) if unit else ()
    value, mark, doubtful = total_of(context, number, currencies, money=True, is_led=bool(lead))
    if end == number.end and (unknown := _unknown_suffix(text, end)):
        if len(unknown) <= _LONGEST_ABBREVIATION and unknown.isascii():
            value, end = None, end + len(unknown)
        doubtful = True
    doubtful |= not unit and end < context.end and _skips_a_word(context, end)
    if value is None:
        return Amount(start, end, None, currencies)
    doubtful |= bool(lead and lead.weak and _MODEL_NAME.search(text, max(0, start - 20), figure.start))
    doubtful |= number.doubtful or may_be_two_numbers(context, figure.start, figure.end, bool(lead))
    if unit and unit.power:
        value = scaled(value, unit.power)
    elif unit and not mark and (minor := _minor_units(context, end, end > number.end and not number.terms[-1][1])):
        value, end = EXACT.add(value, minor[0]), minor[1]
    sign = sign or signs.sign_before(context, start, end)
    if not sign and signs.MAY_CLOSE.match(text, end):
        sign = signs.brackets_around(context, start, end) or signs.sign_after(context, start, end)
    if sign:
        start, end, doubtful = min(start, sign.start), max(end, sign.end), doubtful or sign.doubtful
        if sign.negative and value:
            value = value.copy_negate()
    return Amount(start, end, bounded(value), currencies, doubtful, number.terms[-1][1])


def _lead(context: SpanContext, figure: Figure) -> tuple[Unit | None, int, signs.Sign | None]:
    """The currency before a figure, where the amount starts, and any minus between the two, as in "€-5"."""
    text, start = context.text, figure.start
    if start <= context.floor:
        return None, start, None
    minus = signs.minus_before(context, start)
    if (mark := minus or signs.bracket_before(context, start)) and (found := unit_before(context, mark.start())):
        unit, first = found
        stands_apart = text[mark.start() - 1].isspace() and (not minus or bool(minus["space"]))
        follows_a_number = text[max(0, first - 2) : first].strip()[-1:].isdecimal()  # "5 € - 7", "5 EUR (4)"
        if not stands_apart or not (unit.weak or follows_a_number or (minus and unit.form.isalpha())):
            return unit, first, minus and signs.Sign(first, figure.end, doubtful=stands_apart)
    lead, start = unit_before(context, start) or (None, start)
    return lead, start, None


def _unknown_suffix(text: str, at: int) -> str:
    """The letters that touch an amount at `at`, unless they are known to leave its value alone."""
    letters = _TOUCHING.match(text, at)
    return letters[0] if letters and text[at - 1].isdecimal() and not _HARMLESS.fullmatch(text, *letters.span()) else ""


def _skips_a_word(context: SpanContext, at: int) -> bool:
    """Whether the span goes on past an unknown word, which may be a scale word, to a currency."""
    word = _ONE_WORD.match(context.text, at, context.end)
    return bool(word and word.end() < context.end and unit_after(context, word.end()))


def _counts_what_follows(context: SpanContext, number: ScaledNumber, unit: Unit, end: int) -> bool:
    """Whether the currency after a number belongs to the next number, as in "two $ 50 notes"."""
    text, figure = context.text, number.terms[0][0]
    counted = _COUNTED.match(text, end)
    if not counted or number.scale or not text[number.end].isspace() or unit_after(context, counted.end()):
        return False
    is_symbol = len(unit.form) <= 3 or not unit.form.isalpha()
    if _DENOMINATION.match(text, counted.end()) or not isinstance(figure, str):
        return is_symbol
    may_be_cents = len(counted[0]) == len(" 50") and _SENTENCE_END.match(text, counted.end())  # "3 $ 50" in Quebec
    usually_leads = unit.form in "$£¥₹" and not context.conventions.groups_by_spaces
    return usually_leads and counted.end() <= context.end and figure.isdecimal() and not may_be_cents


def _trail(context: SpanContext, number: ScaledNumber, end: int, lead: Unit | None) -> tuple[Unit | None, int]:
    """The amount's currency, given what follows its number from `end`, and where the amount ends."""
    text = context.text
    found = unit_after(context, end)
    if not found and number.scale and (of := _OF.match(text, end)):
        found = unit_after(context, of.end())
    if not found and not lead and (roughly := _ROUGHLY.match(text, end)):
        found = unit_after(context, roughly.end())
    if not found or (not lead and _counts_what_follows(context, number, *found)):
        return lead, end
    trail, stop = found
    if not lead:
        return trail, take_late_scale(context, number, stop)
    leads_the_next = LEADS_A_NUMBER.match(text, stop)
    if trail.power or trail.form == lead.form or (leads_the_next and not trail.form.isalpha()):
        return lead, end
    if both := tuple(code for code in lead.codes if code in trail.codes):  # "$20 CAD"
        return Unit(f"{lead.form} {trail.form}", both, lead.power, weak=False), stop
    is_code = text[stop - 3 : stop] in trail.codes and not trail.weak and len(lead.codes) > 1
    is_named = is_code or (stop <= context.end and not (trail.weak and len(trail.form) == 1))  # Not so in "$10 M-F"
    if is_named and not leads_the_next:  # In "$180 GBP", the sign only says that this is money.
        return trail, stop
    return lead, end


def _minor_units(context: SpanContext, at: int, after_currency: bool) -> tuple[Decimal, int] | None:
    """The value and end of "and 50 cents" at `at`, or of the "50" in "3 euros 50" and "3€50"."""
    if after_currency and (half := and_a_half(context.text, at)):
        return HALF, half
    link = _AND.match(context.text, at)
    figure = figure_at(context, link.end()) if link and (link[0] or after_currency) else None
    if not link or not figure or (isinstance(figure.value, str) and not figure.value.isdecimal()):
        return None
    count = Decimal(figure.value)
    if named := unit_after(context, figure.end):
        unit, stop = named
        return (scaled(count, unit.power), stop) if unit.power < 0 and count < 10**-unit.power else None
    written_as_cents = len(figure.value) == 2 if isinstance(figure.value, str) else count in range(1, 100)
    is_last = context.text[at - 1].islower() and _SENTENCE_END.match(context.text, figure.end)
    belongs = not link[0] or ((figure.end <= context.end or is_last) and not MEASURE.match(context.text, figure.end))
    is_alone = scaled_number_from(context, figure).end == figure.end
    if after_currency and written_as_cents and belongs and "," not in link[0] and is_alone:
        return scaled(count, -2), figure.end
    return None
