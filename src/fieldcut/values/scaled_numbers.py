"""A number with its scale words: "4.6 million", "two lakh fifty thousand", "1億2000万"."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from fieldcut.values.context import SpanContext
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
from fieldcut.values.patterns import any_of
from fieldcut.values.scales import is_abbreviation, scale_at
from fieldcut.values.words import HALF, MAY_ADD_A_FRACTION, WORD, added_fraction, and_a_half, fraction, spelled

_MOST_TERMS = 6  # Trillions down to units take five.
_REACH = 80  # Characters before a span in which a number in words may begin
_OPENING = re.compile(r"[^\d¼-¾⅐-⅞]{0,3}(\d)")  # No room for a number in words before the digit
_MAY_START = re.compile(r"\d|[¼-¾⅐-⅞]|(?<![^\W\d_])[^\W\d_]")
_NEXT_TERM = re.compile(r"(?P<joiner>,? (?:and|und|et|y) )|,? |-|", re.IGNORECASE)
_NOTHING_MORE = re.compile(r"\Z|[,;)] | ?[$€£]")  # Most numerals end so, and need no search for more of the number.
_MANTISSA = re.compile(r"\d+(?:[.,]\d+)?")
_EXPONENT = re.compile(
    r"(?:[eE]|(?: ?[x×*·⋅] ?10(?:\^|\*\*|(?=[⁻⁰¹²³⁴-⁹]))))([-+−⁻]?[\d⁰¹²³⁴-⁹]{1,3})(?![\d⁰¹²³⁴-⁹]|[.,]\d)"
)
_RAISED_CENTS = re.compile(r"[.,]?([⁰¹²³⁴-⁹]{2})(?![⁰¹²³⁴-⁹])")
# What makes a numeral unreadable: "12e50" may be a part number, "12,5XX" is masked, "1O0" is mistyped, and "100s"
# is vague.
_UNREADABLE = re.compile(
    r"(?:[eE^]|\*\*)[-+]?\d+|(?<=10)[⁰¹²³⁴-⁹]|,?(?:XX+|xx+)\b|[,.]?[Oo]+\d+|,?OO+\b|[kK]\d{1,3}\b|(?<=00)['’]?s\b"
)
_MORE_OF_A_FIGURE = any_of(_EXPONENT, _RAISED_CENTS, _UNREADABLE, MAY_ADD_A_FRACTION)
_COMMON_FRACTION = re.compile(r"[ -](?:1/2|[13]/4|[1357]/8)(?! (?:off|price)\b)")
_SHARE = re.compile(r"(?<![\d/.,])(?:(\d{1,3})[ -])?(\d/\d)(?: of an?)?(?=[ -](?:[mb]|tr)illion\b)")
_KOREAN_TERM = re.compile(r" [\d,]+ ?[백천만억원]")  # Korean puts a space after each myriad.
_ONE_OF = re.compile(r"(?:thousand|[mb]illion|trillion|tausend|mille|mil|mill[oó]n|lakh|crore|dozen)\b", re.IGNORECASE)
_LAST_WORD = re.compile(r"\b(couple of|[^\W\d_]+)[ -]\Z")
_VAGUE = frozenset(
    {"few", "several", "many", "multi", "couple", "couple of", "mehrere", "einige", "paar", "plusieurs", "quelques"}
)


@dataclass(slots=True)
class Figure:
    """A number without its scale words. A numeral stays text until its currency can decide its decimal mark."""

    start: int
    end: int
    value: str | Decimal


@dataclass(slots=True)
class ScaledNumber:
    """The sum of figure × 10^power over some terms."""

    start: int
    end: int
    terms: list[tuple[str | Decimal, int]]
    scale: Scale | None = None  # The last scale word
    readable: bool = True
    doubtful: bool = False


def first_figure(context: SpanContext, at: int) -> Figure | None:
    """The first figure that reaches into the span from `at` on."""
    text = context.text
    if at >= context.end:
        return None
    if opening := _OPENING.match(text, at, context.end):
        return figure_around(context, opening.start(1))
    for found in _MAY_START.finditer(text, at, context.end):
        start = found.start()
        if found[0].isdecimal():
            return figure_around(context, start)
        if part := fraction(text, start):
            return Figure(start, part[1], part[0])
        if figure := figure_at(context, start) or _implied_one(text, start):
            return _begun_earlier(context, start) or figure
    return None


def figure_around(context: SpanContext, digit: int) -> Figure:
    """The numeral that holds the digit at `digit`."""
    if "/" in context.text[digit and digit - 1 : digit + 6] and (share := _share_around(context, digit)):
        return share
    start, end = numeral_around(context, digit)
    return Figure(start, end, cleaned(context.text[start:end]))


def figure_at(context: SpanContext, at: int) -> Figure | None:
    """The figure that starts exactly at `at`."""
    first = context.text[at : at + 1]
    if first.isdecimal():
        end = numeral_end(context, at)
        return Figure(at, end, cleaned(context.text[at:end]))
    words = spelled(context, at) if first.isalpha() else None
    return words and Figure(at, words[1], words[0])


def scaled_number_from(context: SpanContext, figure: Figure, led_by: tuple[str, ...] = ()) -> ScaledNumber:
    """The number that begins with `figure`. `led_by` holds the codes of a currency that stands before it."""
    text, start, end, value = context.text, figure.start, figure.end, figure.value
    number = ScaledNumber(start, end, [(value, 0)])
    if not isinstance(value, str):
        number.readable = not _is_vague(context, figure)
        if start < end:
            _take_fraction(context, number)
    elif _NOTHING_MORE.match(text, end):
        return number
    elif _MORE_OF_A_FIGURE.match(text, end):
        _take_rest_of_numeral(context, number, value)
    while _take_scales(context, number, led_by) and len(number.terms) < _MOST_TERMS:
        if half := and_a_half(text, number.end):
            number.terms.append((HALF, number.terms[-1][1]))
            number.end = half
            break
        if not _take_term(context, number):
            break
    return number


def take_late_scale(context: SpanContext, number: ScaledNumber, at: int, led_by: tuple[str, ...] = ()) -> int:
    """Apply a scale word at `at`, past a currency or bracket, as in "125 USD million". Return the new end."""
    found = None if number.scale else scale_at(context, at, led_by)
    if not found or found[0].form == "grand" or (is_abbreviation(found[0]) and context.text[at].isspace()):
        return at
    number.end = at
    _take_scales(context, number, led_by)
    return number.end


def _share_around(context: SpanContext, digit: int) -> Figure | None:
    """The fraction of "1 1/2 million". "2/3 million" may be a range, so it stays text, which no reader takes."""
    share = _SHARE.search(context.text, max(context.floor, digit - len("100 1/")), digit + _REACH)
    if not share or not share.start() <= digit < share.end():
        return None
    part = {"1/2": HALF, "1/4": Decimal("0.25"), "3/4": Decimal("0.75")}.get(share[2])
    return Figure(*share.span(), EXACT.add(int(share[1] or 0), part) if part else share[2])


def _implied_one(text: str, at: int) -> Figure | None:
    """The implied 1 of "mille euros" and "billion-dollar"."""
    return Figure(at, at, Decimal(1)) if _ONE_OF.match(text, at) else None


def _begun_earlier(context: SpanContext, start: int) -> Figure | None:
    """The first figure of a number in words whose first words the span has missed. "A" is left to the span."""
    for word in WORD.finditer(context.text, max(context.floor, start - _REACH), start):
        figure = None if word[0].lower() == "a" else figure_at(context, word.start())
        if figure and scaled_number_from(context, figure).end > start:
            return figure
    return None


def _is_vague(context: SpanContext, figure: Figure) -> bool:
    """Whether the word before a number in words makes it vague: "several million", or "two fifty" (250 or 2.50)."""
    text = context.text
    word = _LAST_WORD.search(text, max(0, figure.start - 20), figure.start)
    if not word or not text[figure.start].isalpha():
        return False
    counted = word[1].lower() != "a" and figure_at(context, word.start()) and not text.startswith("-", figure.end)
    return bool(counted) or word[1].lower() in _VAGUE


def _take_rest_of_numeral(context: SpanContext, number: ScaledNumber, numeral: str) -> None:
    """Add the exponent, raised cents or fraction that follows a numeral, or note that it cannot be read."""
    text, end = context.text, number.end
    if exact := _with_exponent(text, numeral, end) or _with_raised_cents(text, numeral, end):
        number.terms, number.end = [(exact[0], 0)], exact[1]
    elif unreadable := _UNREADABLE.match(text, end):
        number.end, number.readable = unreadable.end(), False
    elif numeral.isdecimal():
        _take_fraction(context, number)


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


def _take_fraction(context: SpanContext, number: ScaledNumber) -> None:
    """Add the fraction of a mixed number. Past the span, "1/2" may also be a date."""
    text, whole = context.text, number.terms[0][0]
    part = added_fraction(context, number.end)
    if not part:
        return
    if part[1] > context.end and text[part[1] - 1].isdecimal() and not text[number.end + 1].isalpha():
        is_small = number.end - number.start <= 2
        if not is_small or not _COMMON_FRACTION.match(text, number.end) or MEASURE.match(text, part[1]):
            return
        number.doubtful = True
    number.terms, number.end = [(EXACT.add(Decimal(whole), part[0]), 0)], part[1]


def _take_scales(context: SpanContext, number: ScaledNumber, led_by: tuple[str, ...]) -> bool:
    """Apply the scale words that follow, each to the terms below it, as in "dos mil quinientos millones"."""
    last = 0
    while found := scale_at(context, number.end, led_by):
        scale, end = found
        number.doubtful |= scale.doubtful
        if scale.power is None:
            number.readable, number.end = False, end
            return False
        if scale.power <= last or (last and len(scale.form) == 1 and scale.form.isascii()):
            break
        number.terms = [(value, power + scale.power * (power < scale.power)) for value, power in number.terms]
        number.scale, number.end, last = scale, end, scale.power
    return bool(last)


def _take_term(context: SpanContext, number: ScaledNumber) -> bool:
    """Add the figure that follows a scale word, if it is the rest of the same number."""
    link = _NEXT_TERM.match(context.text, number.end)
    in_words = not isinstance(number.terms[0][0], str)
    runs_on = not link or not link[0] or _KOREAN_TERM.match(context.text, number.end)
    if not link or not (in_words or runs_on or (link.end() < context.end and link[0] != "-")):
        return False
    figure = figure_at(context, link.end()) or (_implied_one(context.text, link.end()) if in_words else None)
    if not figure or (in_words and isinstance(figure.value, str)):
        return False
    value, above = figure.value, number.terms[-1][1]
    scale = scale_at(context, figure.end)
    power = (scale[0].power or 0) if scale else 0
    digits = sum(map(str.isdecimal, value)) if isinstance(value, str) else value.adjusted() + 1
    if not (digits + power <= above or (power > above >= digits and not link["joiner"])):
        return False  # "two thousand and three thousand"
    if not link[0] and not scale and digits == 1 and above > 1:
        number.readable = False  # "3万5" is 35,000 in speech, and 30,005 in print.
    number.terms.append((value, 0))
    number.end = figure.end
    return True
