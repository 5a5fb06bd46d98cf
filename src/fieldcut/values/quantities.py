"""A number with its scale words: "4.6 million", "two lakh fifty thousand", "1億2000万"."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from fieldcut.values.lexicon import Scale
from fieldcut.values.numerals import (
    EXACT,
    MEASURE,
    cleaned,
    decimal_marks,
    numeral_around,
    numeral_end,
    scaled,
    value_of,
)
from fieldcut.values.scales import is_abbreviation, scale_at
from fieldcut.values.site import Site
from fieldcut.values.words import HALF, WORD, added_fraction, and_a_half, fraction, spelled

_MOST_TERMS = 6  # Trillions down to units take five.
_REACH = 80  # Characters before a span in which a number in words may begin
_OPENING = re.compile(r"[^\d¼-¾⅐-⅞]{0,3}(\d)")  # No room for a number in words before the digit
_MAY_START = re.compile(r"\d|[¼-¾⅐-⅞]|(?<![^\W\d_])[^\W\d_]")
_NEXT_TERM = re.compile(r"(?P<joiner>,? (?:and|und|et|y) )|,? |-|", re.IGNORECASE)
_MANTISSA = re.compile(r"\d+(?:[.,]\d+)?")
_EXPONENT = re.compile(
    r"(?:[eE]|(?: ?[x×*·⋅] ?10(?:\^|\*\*|(?=[⁻⁰¹²³⁴-⁹]))))([-+−⁻]?[\d⁰¹²³⁴-⁹]{1,3})(?![\d⁰¹²³⁴-⁹]|[.,]\d)"
)
_RAISED_CENTS = re.compile(r"[.,]?([⁰¹²³⁴-⁹]{2})(?![⁰¹²³⁴-⁹])")
# What makes a numeral unreadable: "12e50" may be a part number, "12,5XX" is masked, and "1O0" is mistyped.
_SPOILER = re.compile(r"(?:[eE^]|\*\*)[-+]?\d+|(?<=10)[⁰¹²³⁴-⁹]|,?(?:XX+|xx+)\b|[,.]?[Oo]+\d+|,?OO+\b|[kK]\d{1,3}\b")
_COMMON_FRACTION = re.compile(r"[ -](?:1/2|[13]/4|[1357]/8)(?! (?:off|price)\b)")
_SHARE = re.compile(r"(?<![\d/.,])(?:(\d{1,3})[ -])?(\d/\d)(?: of an?)?(?=[ -](?:[mb]|tr)illion\b)")
_KOREAN_TERM = re.compile(r" [\d,]+ ?[백천만억원]")  # Korean puts a space after each myriad.
_ONE_OF = re.compile(r"(?:thousand|[mb]illion|trillion|tausend|mille|mil|mill[oó]n|lakh|crore|dozen)\b", re.IGNORECASE)
_LAST_WORD = re.compile(r"\b(couple of|[^\W\d_]+)[ -]\Z")
_VAGUE = frozenset(
    {"few", "several", "many", "multi", "couple", "couple of", "mehrere", "einige", "paar", "plusieurs", "quelques"}
)


class Figure(NamedTuple):
    """A number without its scale words. A numeral stays text until its currency can settle its marks."""

    start: int
    end: int
    value: str | Decimal


@dataclass(slots=True)
class Quantity:
    """The sum of figure × 10^power over some terms."""

    start: int
    end: int
    terms: list[tuple[str | Decimal, int]]
    scale: Scale | None = None  # The last scale word
    readable: bool = True
    doubtful: bool = False


def first_figure(site: Site, at: int) -> Figure | None:
    """The first figure that reaches into the span from `at` on."""
    text = site.text
    if at >= site.end:
        return None
    if opening := _OPENING.match(text, at, site.end):
        return figure_around(site, opening.start(1))
    for found in _MAY_START.finditer(text, at, site.end):
        start = found.start()
        if found[0].isdecimal():
            return figure_around(site, start)
        if part := fraction(text, start):
            return Figure(start, part[1], part[0])
        if figure := figure_at(site, start) or _implied_one(text, start):
            return _begun_earlier(site, start) or figure
    return None


def figure_around(site: Site, digit: int) -> Figure:
    """The numeral that holds the digit at `digit`."""
    if "/" in site.text[max(0, digit - 1) : digit + 6] and (share := _share_around(site, digit)):
        return share
    start, end = numeral_around(site, digit)
    return Figure(start, end, cleaned(site.text[start:end]))


def figure_at(site: Site, at: int) -> Figure | None:
    """The figure that starts exactly at `at`."""
    first = site.text[at : at + 1]
    if first.isdecimal():
        end = numeral_end(site, at)
        return Figure(at, end, cleaned(site.text[at:end]))
    words = spelled(site, at) if first.isalpha() else None
    return words and Figure(at, words[1], words[0])


def quantity_from(site: Site, figure: Figure, led_by: tuple[str, ...] = ()) -> Quantity:
    """The quantity that begins with `figure`. `led_by` holds the codes of a currency that stands before it."""
    text, (start, end, value) = site.text, figure
    quantity = Quantity(start, end, [(value, 0)])
    if not isinstance(value, str):
        quantity.readable = not _is_vague(site, figure)
    elif exact := _with_exponent(text, value, end) or _with_raised_cents(text, value, end):
        quantity.terms, quantity.end = [(exact[0], 0)], exact[1]
    elif spoiler := _SPOILER.match(text, end):
        quantity.end, quantity.readable = spoiler.end(), False
    if quantity.end == end > start and (not isinstance(value, str) or value.isdecimal()):
        _take_fraction(site, quantity)
    while _take_scales(site, quantity, led_by) and len(quantity.terms) < _MOST_TERMS:
        if half := and_a_half(text, quantity.end):
            quantity.terms.append((HALF, quantity.terms[-1][1]))
            quantity.end = half
            break
        if not _take_term(site, quantity):
            break
    return quantity


def take_late_scale(site: Site, quantity: Quantity, at: int, led_by: tuple[str, ...] = ()) -> int:
    """Apply a scale word at `at`, past a currency or bracket, as in "125 USD million". Return the new end."""
    found = None if quantity.scale else scale_at(site, at, led_by)
    if not found or found[0].form == "grand" or (is_abbreviation(found[0]) and site.text[at].isspace()):
        return at
    quantity.end = at
    _take_scales(site, quantity, led_by)
    return quantity.end


def _share_around(site: Site, digit: int) -> Figure | None:
    """The fraction of "1 1/2 million". "2/3 million" may be a range, so it stays text, which no reader takes."""
    share = _SHARE.search(site.text, max(site.floor, digit - len("100 1/")), digit + len("100 1/2 of a trillion "))
    if not share or not share.start() <= digit < share.end():
        return None
    part = {"1/2": HALF, "1/4": Decimal("0.25"), "3/4": Decimal("0.75")}.get(share[2])
    return Figure(*share.span(), EXACT.add(int(share[1] or 0), part) if part else share[2])


def _implied_one(text: str, at: int) -> Figure | None:
    """The figure that goes unsaid in "mille euros" and "billion-dollar"."""
    return Figure(at, at, Decimal(1)) if _ONE_OF.match(text, at) else None


def _begun_earlier(site: Site, start: int) -> Figure | None:
    """The first figure of a number in words whose first words the span has missed. "A" is left to the span."""
    for word in WORD.finditer(site.text, max(site.floor, start - _REACH), start):
        figure = None if word[0].lower() == "a" else figure_at(site, word.start())
        if figure and quantity_from(site, figure).end > start:
            return figure
    return None


def _is_vague(site: Site, figure: Figure) -> bool:
    """Whether the word before a number in words leaves it open: "several million", or "two fifty" (250 or 2.50)."""
    word = _LAST_WORD.search(site.text, max(0, figure.start - 20), figure.start)
    if not word or not site.text[figure.start].isalpha():
        return False
    counted = word[1].lower() != "a" and figure_at(site, word.start()) and not site.text.startswith("-", figure.end)
    return bool(counted) or word[1].lower() in _VAGUE


def _with_exponent(text: str, numeral: str, at: int) -> tuple[Decimal, int] | None:
    """The value and end of "2.5E-03" or "4 × 10^6", given the numeral that ends at `at`."""
    exponent = _EXPONENT.match(text, at)
    if not exponent or not _MANTISSA.fullmatch(numeral):
        return None
    if numeral.isdecimal() and exponent[0][1:].isdecimal() and len(exponent[1]) > 1:  # "12e50"
        return None
    power = int(unicodedata.normalize("NFKC", exponent[1]).replace("−", "-"))
    return scaled(Decimal(numeral.replace(",", ".")), power), exponent.end()


def _with_raised_cents(text: str, numeral: str, at: int) -> tuple[Decimal, int] | None:
    """The value and end of "19⁹⁹", given the numeral that ends at `at`."""
    cents = _RAISED_CENTS.match(text, at)
    if not cents or "" not in decimal_marks(numeral):
        return None
    return Decimal(f"{value_of(numeral, '')}.{unicodedata.normalize('NFKC', cents[1])}"), cents.end()


def _take_fraction(site: Site, quantity: Quantity) -> None:
    """Add the fraction of a mixed number. Past the span, "1/2" may also be a date."""
    text, whole = site.text, quantity.terms[0][0]
    part = added_fraction(site, quantity.end)
    if not part:
        return
    if part[1] > site.end and text[part[1] - 1].isdecimal() and not text[quantity.end + 1].isalpha():
        is_small = quantity.end - quantity.start <= 2
        if not is_small or not _COMMON_FRACTION.match(text, quantity.end) or MEASURE.match(text, part[1]):
            return
        quantity.doubtful = True
    quantity.terms, quantity.end = [(EXACT.add(Decimal(whole), part[0]), 0)], part[1]


def _take_scales(site: Site, quantity: Quantity, led_by: tuple[str, ...]) -> bool:
    """Apply the scale words that follow, each to the terms below it, as in "dos mil quinientos millones"."""
    last = 0
    while found := scale_at(site, quantity.end, led_by):
        scale, end = found
        quantity.doubtful |= scale.doubtful
        if scale.power is None:
            quantity.readable, quantity.end = False, end
            return False
        if scale.power <= last or (last and len(scale.form) == 1 and scale.form.isascii()):
            break
        quantity.terms = [(value, power + scale.power * (power < scale.power)) for value, power in quantity.terms]
        quantity.scale, quantity.end, last = scale, end, scale.power
    return bool(last)


def _take_term(site: Site, quantity: Quantity) -> bool:
    """Add the figure that follows a scale word, if it is the rest of the same number."""
    joint = _NEXT_TERM.match(site.text, quantity.end)
    in_words = not isinstance(quantity.terms[0][0], str)
    runs_on = not joint or not joint[0] or _KOREAN_TERM.match(site.text, quantity.end)
    if not joint or not (in_words or runs_on or (joint.end() < site.end and joint[0] != "-")):
        return False
    figure = figure_at(site, joint.end()) or (_implied_one(site.text, joint.end()) if in_words else None)
    if not figure or (in_words and isinstance(figure.value, str)):
        return False
    value, above = figure.value, quantity.terms[-1][1]
    scale = scale_at(site, figure.end)
    power = (scale[0].power or 0) if scale else 0
    digits = sum(map(str.isdecimal, value)) if isinstance(value, str) else value.adjusted() + 1
    if not (digits + power <= above or (power > above >= digits and not joint["joiner"])):
        return False  # "two thousand and three thousand"
    if not joint[0] and not scale and digits == 1 and above > 1:
        quantity.readable = False  # "3万5" is 35,000 in speech, and 30,005 in print.
    quantity.terms.append((value, 0))
    quantity.end = figure.end
    return True
