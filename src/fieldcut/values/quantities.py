"""A number with its scale words: "4.6 million", "two lakh fifty thousand", "1億2000万"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from fieldcut.values.lexicon import GAP, Scale, lexicon, matches
from fieldcut.values.numerals import EXACT, numeral_around, numeral_end
from fieldcut.values.site import Site
from fieldcut.values.words import HALF, WORD, and_a_half, fraction, spelled

_MOST_TERMS = 6  # Trillions down to units take five.
_DIGIT = re.compile(r"\d")
_FIGURE = re.compile(r"\d|[¼-¾⅐-⅞]|(?<![^\W\d_])[^\W\d_]")
_NEXT_TERM = re.compile(rf"(,? (?:and|und|et|y) )|,? |-|{GAP}", re.IGNORECASE)
_JOINED_ON = re.compile(r"[-&'’.][^\W_]|\d")  # "$5 T-shirt", "$9 M&Ms", "40 m2"
_ONE_OF = re.compile(r"(?:thousand|[mb]illion|trillion|tausend|mille|mil|mill[oó]n|lakh|crore|dozen)\b", re.IGNORECASE)
_VAGUE = re.compile(r"\b(?:few|several|many|multi|couple|of|mehrere|einige|paar|plusieurs|quelques)[ -]?$", re.I)
_ENGLISH_MONEY = re.compile(r" (?:dollars|bucks|pounds|quid)\b", re.IGNORECASE)


@dataclass(slots=True)
class Quantity:
    """The sum of figure × 10^power over some terms. A numeral stays text until its currency can settle its marks."""

    start: int
    end: int
    terms: list[tuple[str | Decimal, int]]
    scale: Scale | None = None  # The last scale word
    readable: bool = True


def figures(site: Site, at: int) -> Iterator[tuple[int, int, str | Decimal]]:
    """The start, end and numeral or value of each figure that reaches into the span from `at` on."""
    text = site.text
    digit = _DIGIT.search(text, at, site.end)
    if digit and digit.start() - at <= 3:  # Too little room for a number in words, as in most spans
        at = digit.start()
    for found in _FIGURE.finditer(text, at, site.end):
        start = found.start()
        if found[0].isdecimal():
            start, end = numeral_around(site, start)
            yield start, end, text[start:end]
        elif figure := fraction(text, start) or spelled(site, start):
            start = _first_word(site, start)
            value, end = spelled(site, start) or figure
            yield start, end, value
        elif _ONE_OF.match(text, start):
            earlier = _first_word(site, start)
            value, end = (spelled(site, earlier) if earlier < start else None) or (Decimal(1), start)
            yield earlier, end, value


def quantity_from(site: Site, start: int, end: int, figure: str | Decimal, led_by: tuple[str, ...] = ()) -> Quantity:
    """The quantity that begins with a figure. `led_by` holds the codes of a currency that stands before it."""
    text = site.text
    if isinstance(figure, str) and figure.isdecimal() and (part := _fraction_after(site, end)):
        figure, end = EXACT.add(Decimal(figure), part[0]), part[1]
    quantity = Quantity(start, end, [(figure, 0)])
    if not text[start].isdecimal() and _VAGUE.search(text, max(0, start - 12), start) and text[start] in "hHtTmMbB":
        quantity.readable = not (_ONE_OF.match(text, start) or text[start : start + 7].lower() == "hundred")
    while _take_scales(site, quantity, led_by) and len(quantity.terms) < _MOST_TERMS:
        if half := and_a_half(text, quantity.end):
            quantity.terms.append((HALF, quantity.terms[-1][1]))
            quantity.end = half
            break
        if not _take_term(site, quantity):
            break
    return quantity


def take_late_scale(site: Site, quantity: Quantity, at: int) -> int:
    """Apply a scale word at `at`, past the currency, as in "125 USD million". Return where the amount then ends."""
    found = None if quantity.scale else _scale_at(site, at, ())
    if not found or found[0].form == "grand" or (len(found[0].form) < 3 and site.text[at].isspace()):
        return at
    quantity.end = at
    _take_scales(site, quantity, ())
    return quantity.end


def figure_at(site: Site, at: int) -> tuple[int, str | Decimal] | None:
    """The end and the numeral or value of a figure that starts exactly at `at`."""
    if site.text[at : at + 1].isdecimal():
        end = numeral_end(site, at)
        return end, site.text[at:end]
    words = spelled(site, at) if site.text[at : at + 1].isalpha() else None
    return words and (words[1], words[0])


def _first_word(site: Site, start: int) -> int:
    """Where the number that holds the word at `start` begins, should the span have cut off its first words."""
    for word in WORD.finditer(site.text, max(site.floor, start - 80), start):
        if word[0].lower() != "a" and (figure := spelled(site, word.start())):
            reach = Site(site.text, word.start(), site.end, site.conventions)
            if quantity_from(reach, word.start(), figure[1], figure[0]).end > start:
                return word.start()
    return start


def _fraction_after(site: Site, at: int) -> tuple[Decimal, int] | None:
    """The fraction of a mixed number. Past the span, "1/2" is more often a date."""
    if half := and_a_half(site.text, at):
        return HALF, half
    part = fraction(site.text, at)
    return part if part and part[0] < 1 and (part[1] <= site.end or not site.text[part[1] - 1].isdecimal()) else None


def _take_scales(site: Site, quantity: Quantity, led_by: tuple[str, ...]) -> bool:
    """Apply the scale words that follow, each to the terms below it, as in "dos mil quinientos millones"."""
    last = 0
    while (found := _scale_at(site, quantity.end, led_by)) and not (
        last and len(found[0].form) < 3 and found[0].form.isascii()
    ):
        scale, end = found
        if scale.power is None:
            quantity.readable, quantity.end = False, end
            return False
        if scale.power <= last:
            break
        quantity.terms = [(figure, power + scale.power * (power < scale.power)) for figure, power in quantity.terms]
        quantity.scale, quantity.end, last = scale, end, scale.power
    return bool(last)


def _take_term(site: Site, quantity: Quantity) -> bool:
    """Add the figure that follows a scale word, if it is the rest of the same number."""
    joint = _NEXT_TERM.match(site.text, quantity.end)
    in_words = not isinstance(quantity.terms[0][0], str)
    if not joint or not (joint.end() < site.end or in_words or not joint[0]):
        return False
    found = figure_at(site, joint.end())
    if not found or (in_words and isinstance(found[1], str)) or (joint[0] == "-" and not in_words):
        return False
    end, figure = found
    above = quantity.terms[-1][1]
    scale = _scale_at(site, end, ())
    power = (scale[0].power or 0) if scale else 0
    digits = sum(map(str.isdecimal, figure)) if isinstance(figure, str) else figure.adjusted() + 1
    if not (digits + power <= above or (power > above >= digits and not joint[1])):
        return False  # "two thousand and three thousand"
    quantity.terms.append((figure, 0))
    quantity.end = end
    return True


def _scale_at(site: Site, at: int, led_by: tuple[str, ...]) -> tuple[Scale, int] | None:
    text, conventions = site.text, site.conventions
    for scale, start, end in matches(conventions.scales, text, at):
        form, touches = scale.form, start == at
        if not led_by and conventions.symbols and _is_own_symbol(site, at, end):
            return None
        if form in ("l", "cr") and not {"INR", "BDT"} & {*led_by} and not (form == "cr" and _names_money(text, end)):
            return None  # Litres and credit, unless the money is counted in lakhs and crores
        if len(form) == 2 and not touches and end > site.end and text[start:end].isupper():
            return None  # "$300 MN" is in Minnesota.
        if len(form) == 1 and form.isascii():
            if _JOINED_ON.match(text, end) and not (touches and text[end] in "-.'’"):
                return None
            if not (touches or end <= site.end or text[start] in "kKmMB"):
                return None
        elif form == "grand" and led_by and end > site.end:  # "$1,000 grand prize"
            return None
        elif form == "mil" and not conventions.language and _is_thousand(site, start, end, led_by):
            return Scale(form, 3, ","), end
        return scale, end
    return None


def _is_own_symbol(site: Site, at: int, end: int) -> bool:
    """Whether what looks like a scale is how the locale writes a currency, as "K" is in Myanmar."""
    after = lexicon().after
    own = any(unit.form in site.conventions.symbols for unit, _, stop in matches(after, site.text, at) if stop >= end)
    return own and not _names_money(site.text, end)


def _names_money(text: str, at: int) -> bool:
    return any(not unit.weak for unit, _, _ in matches(lexicon().after, text, at))


def _is_thousand(site: Site, start: int, end: int, led_by: tuple[str, ...]) -> bool:
    """Whether "mil" is Spanish or Portuguese for a thousand, rather than English slang for a million."""
    text, known = site.text, lexicon()
    if _ENGLISH_MONEY.match(text, end) or text[start - 1 : start].isdecimal():
        return False
    if (
        matches(known.scales, text, end)
        or matches(known.after, text, end)
        or text[max(0, start - 2) : start][:1].isalpha()
    ):
        return True
    return start == site.start or led_by[:1] == ("BRL",)
