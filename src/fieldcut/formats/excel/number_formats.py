"""A spreadsheet's number formats, such as `#,##0.00` and `d mmm yyyy` (ECMA-376, part 1, 18.8.31).

A format has up to three sections for numbers, parted by semicolons. Marks and month names are those of US English.
"""

import datetime as dt
import operator
import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

GENERAL = "General"
EXACT_DIGITS = 15  # The significant digits that a spreadsheet keeps

Moment = dt.datetime | dt.date | dt.time | dt.timedelta

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_CODE = re.compile(r"general|am/pm|a/p|e[+-]|[ymdhs]+|\[(?:h+|m+|s+)\]|[0#?.,%/@]")
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+\.?\d*)\]")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
# Any language but English, or the computer's own date format, which the file does not record.
_OTHER_LOCALE = re.compile(r"\[\$-(?![0-9a-f]*09\]|en\b)", re.IGNORECASE)
_EMPTY_PLACE = {"0": "0", "?": " ", "#": ""}  # What each digit placeholder shows where the number has no digit


class _Token(NamedTuple):
    code: str  # In lower case, and empty for literal text
    text: str


class _Section(NamedTuple):
    tokens: tuple[_Token, ...]
    condition: tuple[str, float] | None

    @property
    def shape(self) -> str:
        """A character for each token: 0 for a digit placeholder, a space for literal text, or the code's first."""
        return "".join("0" if code in _EMPTY_PLACE else code[:1] or " " for code, _ in self.tokens)


def shown(value: float | Moment, code: str) -> str:
    """`value` as a cell with the format `code` shows it. A value that the format hides is shown in full."""
    if isinstance(value, Moment):
        return _moment(value, code)
    section, sign = _section_for(value, code)
    size, shape = abs(_decimal(value)), section.shape
    if "0" not in shape:
        general = _plain(size)
        text = "".join(general if token.code in ("general", "@") else token.text for token in section.tokens)
    elif fraction := re.search(r"(0+)/(0+| )", shape):
        text = _fraction(size, section.tokens, fraction)
    else:
        text = _number(size.scaleb(2 * shape.count("%")), section.tokens, shape)
    if not text.strip():
        return _plain(_decimal(value))
    return sign * bool(re.search("[1-9]", text)) + text.strip()


def unambiguous(value: float, code: str) -> str:
    """`value` in full, with its format's currency or unit, written so that every locale reads the same number.

    There are no group marks, and never exactly three decimals, which could be a group: 2.499 is `2.4990`.
    """
    section = _sections(code)[0]
    number, before, after, places = abs(_decimal(value)), "", "", 0
    if found := re.fullmatch(r"( *)(?:g|(?:0[0, ]*)?0(?:\.(0*))?)([ %]*)", section.shape):
        before, after = (_text(section.tokens[slice(*found.span(side))]) for side in (1, 3))
        number, places = number.scaleb(2 * found[3].count("%")), len(found[2] or "")
    places = max(places, len(format(number.normalize(), "f").partition(".")[2]))
    return "-" * (value < 0) + f"{before}{number:.{4 if places == 3 else places}f}{after}".strip()


@lru_cache(maxsize=1024)
def is_identifier(code: str) -> bool:
    """Whether a format makes digits a postcode, a telephone number or the like: it pads them, or writes among them."""
    tokens, shape = _sections(code)[0].tokens, _sections(code)[0].shape
    is_padded = sum(token.code == "0" for token in tokens) > 1
    is_broken_up = bool(re.search("0 +0", shape)) and "##0" not in code  # `# ##0` only groups thousands.
    return set(shape) <= {"0", " "} and (is_padded or is_broken_up)


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[_Section]:
    sections: list[_Section] = []
    tokens: list[_Token] = []
    condition = None
    for text in [*_TOKEN.findall(code), ";"]:
        if text == ";":
            sections.append(_Section(tuple(tokens), condition))
            tokens, condition = [], None
        elif _CODE.fullmatch(text.lower()):
            tokens.append(_Token(text.lower(), text))
        elif found := _CONDITION.fullmatch(text):
            condition = found[1], float(found[2])
        elif text.startswith("[$"):  # A currency and a locale, as in [$€-407]
            tokens.append(_Token("", text[2:-1].partition("-")[0]))
        elif text[0] not in "[_*":  # Colours and padding have no text.
            tokens.append(_Token("", text[1:] if text[0] == "\\" else text.strip('"')))
    return [section for section in sections[:3] if "@" not in section.shape] or sections[:1]


def _section_for(value: float, code: str) -> tuple[_Section, str]:
    """The section that shows `value`, and its sign. A section for negative numbers writes its own."""
    sections = _sections(code)
    defaults = [(">" if len(sections) == 3 else ">=", 0.0), ("<", 0.0)][: len(sections) - 1]
    for section, default in zip(sections, defaults, strict=False):
        relation, bound = section.condition or default
        if _COMPARE[relation](value, bound):
            return section, "-" * (value < 0 and not (relation in ("<", "<=") and bound <= 0))
    is_for_negatives = len(sections) == 2 and sections[0].condition is None
    return sections[-1], "-" * (value < 0 and not is_for_negatives)


def _decimal(value: float) -> Decimal:
    return Decimal(value if isinstance(value, int) else f"{value:.{EXACT_DIGITS}g}")


def _plain(number: Decimal) -> str:
    return format(number, "f" if abs(number.adjusted()) <= 20 else "E")


def _rounded(number: Decimal, places: int) -> str:
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{number:.{places}f}"


def _text(tokens: Sequence[_Token]) -> str:
    return "".join(token.text for token in tokens)


def _number(size: Decimal, tokens: Sequence[_Token], shape: str) -> str:
    end = len(shape.partition("e")[0])
    point = len(shape[:end].partition(".")[0])
    places, exponent = shape[point:end].count("0"), ""
    size = size.scaleb(-3 * sum(map(len, re.findall(r"0(,++)(?!0)", shape))))  # A trailing comma divides by 1,000.
    if end < len(shape):
        step = max(1, shape[:point].count("0"))
        power = Decimal(f"{size:.{places + step - 1}e}").adjusted() // step * step if size else 0
        sign = "-" if power < 0 else tokens[end].text[1].strip("-")
        size, exponent = size.scaleb(-power), tokens[end].text[0] + sign + _filled(tokens[end + 1 :], str(abs(power)))
    whole, _, part = _rounded(size, places).partition(".")
    whole = whole.lstrip("0")
    if "0,0" in shape[:point]:
        whole = whole.zfill(sum(token.code == "0" for token in tokens[:point]))
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole)
    digits = iter(part.rstrip("0"))
    decimals = (
        next(digits, _EMPTY_PLACE[code]) if code in _EMPTY_PLACE else text
        for code, text in tokens[point:end]
        if code != ","
    )
    return _filled(tokens[:point], whole) + "".join(decimals) + exponent


def _filled(tokens: Sequence[_Token], digits: str) -> str:
    """`tokens` with `digits` in their placeholders, from the right. The first placeholder takes all that are left."""
    left, pieces = sum(token.code in _EMPTY_PLACE for token in tokens), []
    if not left:
        return _text(tokens) + digits
    for code, text in reversed(tokens):
        if code in _EMPTY_PLACE:
            left -= 1
            digits, taken = (digits[:-1], digits[-1:]) if left else ("", digits)
            pieces.append(taken or _EMPTY_PLACE[code])
        elif code != ",":
            pieces.append(text)
    return "".join(reversed(pieces))


def _fraction(size: Decimal, tokens: Sequence[_Token], found: re.Match[str]) -> str:
    before, after = tokens[: found.start()], _text(tokens[found.start(2) :])
    if fixed := re.match(r"[1-9]\d*", after):
        under = int(fixed[0])
        over = int(_rounded(size * under, 0))
    else:
        over, under = Fraction(size).limit_denominator(10 ** len(found[2]) - 1).as_integer_ratio()
    after = after.lstrip("0123456789#?")
    if "0" not in found.string[: found.start()]:
        return f"{_text(before)}{over}/{under}{after}"
    whole, over = divmod(over, under)
    if not over:
        return _filled(before, str(whole)).rstrip() + after
    return f"{_filled(before, str(whole or ''))}{over}/{under}{after}"


def _moment(value: Moment, code: str) -> str:
    tokens = _sections(code)[0].tokens
    codes = [token.code for token in tokens]
    places, start = codes.count("0"), dt.datetime(1899, 12, 30)
    if isinstance(value, dt.time):
        value = dt.datetime.combine(start, value)
    elif not isinstance(value, dt.timedelta | dt.datetime):
        value = dt.datetime.combine(value, dt.time())
    if isinstance(value, dt.datetime) and _OTHER_LOCALE.search(code) and any("mmm" in c or "ddd" in c for c in codes):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    elapsed = value if isinstance(value, dt.timedelta) else value.replace(tzinfo=None) - start
    whole, _, part = _rounded(Decimal(abs(elapsed) // dt.timedelta(milliseconds=1)).scaleb(-3), places).partition(".")
    seconds, digits = int(whole), iter(part)
    moment = value if isinstance(value, dt.datetime) and value.year < 1900 else start + dt.timedelta(seconds=seconds)
    hour = (moment.hour % 12 or 12) if {"am/pm", "a/p"} & set(codes) else moment.hour
    numbers = {"y": moment.year % 100, "m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    names = {"yyy": "%Y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "am/pm": "%p"}
    units = [each.strip("[")[:1] if each.strip("[]").isalpha() else "" for each in codes]

    def piece(at: int) -> str:
        each, unit = codes[at], units[at]
        if each in names:
            return moment.strftime(names[each])
        if each in ("mmmmm", "a/p"):
            return moment.strftime("%b" if unit else "%p")[0]
        if each.startswith("["):
            return str(seconds // {"h": 3600, "m": 60, "s": 1}[unit]).zfill(len(each) - 2)
        if unit == "m" and ("".join(units[:at]).endswith("h") or "".join(units[at + 1 :]).startswith("s")):
            return str(moment.minute).zfill(len(each))
        if unit in numbers:
            return str(numbers[unit]).zfill(2 if unit == "y" else min(2, len(each)))
        return next(digits) if each == "0" else tokens[at].text

    is_negative = isinstance(value, dt.timedelta) and value < dt.timedelta()
    return "-" * is_negative + "".join(map(piece, range(len(tokens)))).strip()
