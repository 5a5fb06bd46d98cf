"""Numbers in digits: where one starts and ends, and which of its marks is the decimal mark."""

import re
from decimal import Context, Decimal
from functools import lru_cache

from fieldcut import limits
from fieldcut.values.context import SpanContext
from fieldcut.values.lexicon import ZERO_WIDTH, lexicon, matches

EXACT = Context(prec=4 * limits.VALUE_DIGITS)  # Arithmetic must not depend on the caller's decimal context.
SMALLEST = Decimal(f"1e-{limits.VALUE_DECIMALS}")

_EITHER = ".,．，"  # Marks that part decimals in some locales and groups in others
_DECIMAL_ONLY = "٫·"
_FIXED_SPACES = "\u00a0\u2007\u2008\u2009\u200a\u202f"
_GROUP_ONLY = "'’`´٬،⹁"
_MARKS = _EITHER + _DECIMAL_ONLY + _GROUP_ONLY + _FIXED_SPACES + "_"

_MARK = re.compile(r"(\D+)")
_ONE_DECIMAL_MARK = re.compile(r"\d+(?:([.,])\d\d?|( )\d\d)")
_UNSEEN = f"[{ZERO_WIDTH}]{{0,3}}"
_TIGHT = re.compile(
    rf"[.,]?\d+(?:{_UNSEEN}[{_EITHER}{_DECIMAL_ONLY}{_GROUP_ONLY}]?{_UNSEEN}\d+|[{_FIXED_SPACES}]\d\d+|_\d{{3}}(?!\d))*"
)
_SPACE_AND_DIGIT = re.compile(r"[.,]?\s{1,50}[.,]?\s{0,50}\d")
_LINE_BREAK = r"[ \t]{0,8}[\r\n]\s{0,40}"
# Cents that a shop's markup has put on a line of their own. Unless the mark goes with them, they must end the price.
_WRAPPED_CENTS = re.compile(
    rf"{_LINE_BREAK}[.,](?:{_LINE_BREAK})?\d\d(?![.,/:]?\d)|[.,]?{_LINE_BREAK}\d\d(?= ?[^\w\s]?\s*\Z|\s?[€₽])"
)
_WHITESPACE = re.compile(r"\s+")
_WITHOUT_ZERO_WIDTH = dict.fromkeys(map(ord, ZERO_WIDTH))
_UNMARKED_CENTS = re.compile(rf"\d(?:{_LINE_BREAK}|[{ZERO_WIDTH}])\d\d\Z")
_TWO_GROUPS = re.compile(r"\d{1,3} [1-9]\d\d(?!\d| \d)")
_WORD_AFTER = re.compile(r" [^\W\d]")
# A word that a number may belong to, as in "iPhone 15" and "taille 42". Short words and words for a price take none.
_NAME_BEFORE = re.compile(
    r"\b(?!(?i:pri[cxjs]|pre[iczç]|[ck]o[sûu]t|cen[ay]|цена|hinta|tota|summ|montant|loyer|miete|hyra|pour|only|nur"
    r"|environ|seulement|soit|från))(?:\w{4,}|\w*[A-Z]\w+) \Z"
)
_SPACED = re.compile(r"[1-9]\d{0,2}(?: \d{3}){1,9}(?!\d|[/:%]\d)(?:[.,]\d+)?")
_SPLIT_DECIMALS = re.compile(r"(?:[.,] | [.,] ?)\d\d(?![.,/:]?\d)|, \d{3}(?:\.\d\d)?\Z")
# Groups with a space beside each comma. No other number is written "000", so they are not a list.
_LOOSE_GROUP = r"(?:(?:, | , ?)\d{3}(?!\d))"
_LOOSE_GROUPS = re.compile(rf"(?={_LOOSE_GROUP}{{0,4}}(?:, | , ?)000(?!\d)){_LOOSE_GROUP}{{1,5}}(?:\.\d\d?(?!\d))?")
_RAISED_CENTS = re.compile(r"\d+ \d\d(?= ?[^\w\s]?\Z)")  # What is left of 19⁹⁹ once a shop's markup is gone
_AFTER_DIGIT_OR_MARK = re.compile(rf"(?<=[\d{_MARKS}{ZERO_WIDTH}])|(?<=\d )")
_DIGITS_BEFORE = re.compile(rf"(?:{_UNSEEN}(?:[{_MARKS}]{_UNSEEN})?\d)+")  # Matches reversed text
_GROUPS_BEFORE = re.compile(r"(?<![\d.,/:#])(?<!\d-)[1-9]\d{0,2}(?: \d{3}){0,8} \Z")
_BEFORE_A_FRACTION = (".", ",", " .", "(.", "-.", "−.", "$.", "€.", "£.", "€,")  # As in "$.75"
_LEADING_COMMA = re.compile(r"(?<=[^\d\s][ (]),\d\d(?![.,]?\d)")  # "nur ,45 €", but not "4 ,45 €" or "rent ,450 €"
_AFTER_A_SYMBOL = re.compile(r"(?<=[$€£¥₹])|(?<=[$€£¥₹] )")

CENTS = re.compile(r"[.,]\d\d(?!\d)")
# A unit of measure, which shows that the number before it is not money
MEASURE = re.compile(
    r" ?(?:[mcdk][lgm]|g|oz|lbs?|ft|cc|[kmgt]b|kwh?|mah|sq|sqft|pcs|pk|am)\b|[ -](?:pack|people|times|items|units"
    r"|(?:min|minute|hour|day|week|month|year)s|(?:piece|mile|met(?:re|er)|lit(?:re|er|ro)|ltr|gram|kilo|gallon|quart"
    r"|pint|ounce|watt|volt|amp|seater)s?|inch(?:es)?|stück|zoll)\b",
    re.IGNORECASE,
)


def numeral_around(context: SpanContext, digit: int) -> tuple[int, int]:
    """The start and end of the numeral that holds the digit at `digit`."""
    text, start = context.text, digit
    if not _AFTER_DIGIT_OR_MARK.match(text, digit):
        return digit, numeral_end(context, digit)
    floor = max(context.floor, digit - 4 * limits.VALUE_DIGITS)
    earlier = _DIGITS_BEFORE.match(text[floor:digit][::-1])
    start -= earlier.end() if earlier else 0
    before = text[max(floor, start - 2) : start]
    if before in _BEFORE_A_FRACTION or _LEADING_COMMA.match(text, max(floor, start - 1)):
        start -= 1
    elif before[-1:] == " " and before[0].isdecimal():
        groups = _GROUPS_BEFORE.search(text, floor, start)
        if groups and (end := numeral_end(context, groups.start())) > digit:
            return groups.start(), end
    end = numeral_end(context, start)
    return (start, end) if end > digit else (digit, numeral_end(context, digit))


def numeral_end(context: SpanContext, start: int) -> int:
    """The end of the numeral at `start`. A plain space may also part two numbers, so crossing one takes evidence."""
    text = context.text
    tight = _TIGHT.match(text, start)
    end = tight.end() if tight else start
    if not _SPACE_AND_DIGIT.match(text, end):
        return end
    if (spaced := _SPACED.match(text, start)) and not _is_two_numbers(text, spaced):
        is_expected = context.conventions.groups_by_spaces or (context.start <= start and end + 1 < context.end)
        unmistakable = text[end + 1] == "0" or spaced[0].count(" ") > 1 or "," in spaced[0]
        if is_expected or unmistakable or _is_priced_as_a_whole(text, *spaced.span()):
            end = spaced.end()
    if not _ONE_DECIMAL_MARK.fullmatch(text, start, end) and (cents := _WRAPPED_CENTS.match(text, end)):
        return cents.end()
    if loose := _LOOSE_GROUPS.match(text, end):
        return loose.end()
    split = _SPLIT_DECIMALS.match(text, end) or (_RAISED_CENTS.match(text, start) if context.start == 0 else None)
    return split.end() if split and split.end() <= context.end else end


def cleaned(numeral: str) -> str:
    """A numeral without invisible characters, and with a space for each line break."""
    return numeral if numeral.isprintable() else _WHITESPACE.sub(" ", numeral.translate(_WITHOUT_ZERO_WIDTH))


def may_be_two_numbers(context: SpanContext, start: int, end: int, is_led: bool) -> bool:
    """Whether a gap in a numeral could part two numbers, as in "iPhone 15 999 €" and "$12 500 reward"."""
    text = context.text
    if (numeral := text[start:end]).isprintable() and " " not in numeral:
        return False
    if not _TWO_GROUPS.match(text, start, end):
        return bool(_UNMARKED_CENTS.search(text, start, end))
    if is_led:
        return not context.conventions.groups_by_spaces and bool(_WORD_AFTER.match(text, end))
    return bool(_NAME_BEFORE.search(text, max(0, start - 30), start))


def decimal_marks(numeral: str, group_size: int = 3) -> tuple[str, ...]:
    """Each decimal mark under which `numeral` is well formed, where "" is none: two for "1,250", none for "1,2,3"."""
    if len(numeral) > 2 * limits.VALUE_DIGITS:
        return ()
    if numeral.isdecimal():
        return ("",)
    if simple := _ONE_DECIMAL_MARK.fullmatch(numeral):
        return (simple[1] or simple[2],)
    parts = _MARK.split(numeral)
    groups, marks = parts[::2], [mark.strip(" ")[:1] or " " for mark in parts[1::2]]
    last = marks[-1]
    whole = ("",) if last not in _DECIMAL_ONLY and _is_grouped(groups, marks, group_size) else ()
    if last in _EITHER + _DECIMAL_ONLY and last not in marks[:-1] and _is_grouped(groups[:-1], marks[:-1], group_size):
        return (*whole, last)
    return whole


def value_of(numeral: str, mark: str) -> Decimal:
    """The value of a well-formed numeral whose decimal mark is `mark`."""
    if numeral.replace(mark, "").isdecimal():
        return Decimal(numeral.replace(mark, ".") if mark else numeral)
    return Decimal(numeral.translate(_plain_marks(mark)))


def scaled(value: Decimal, power: int) -> Decimal:
    """value × 10^power, written without an exponent or the zeros that scaling leaves after the mark."""
    if not power:
        return value
    value = EXACT.scaleb(value, power)
    if power > 0 and value.adjusted() < limits.VALUE_DIGITS:
        return Decimal(whole) if value == (whole := int(value)) else EXACT.normalize(value)
    return value


def bounded(value: Decimal) -> Decimal | None:
    """`value`, unless it has more digits than a value may."""
    fits = value.adjusted() < limits.VALUE_DIGITS and len(f"{value:f}".partition(".")[2]) <= limits.VALUE_DECIMALS
    return value if fits else None


def _is_two_numbers(text: str, spaced: re.Match[str]) -> bool:
    """Whether one of two groups plainly belongs to a word, as in "$100 200 ml" and "S23 799 €"."""
    start, end = spaced.span()
    if spaced[0].count(" ") > 1 or " 0" in spaced[0]:
        return False
    if text[start - 1 : start].isupper():
        return text.startswith(("€", " €"), end)
    return bool(_AFTER_A_SYMBOL.match(text, start) and MEASURE.match(text, end))


def _is_priced_as_a_whole(text: str, start: int, end: int) -> bool:
    """Whether a symbol or code stands apart after a numeral, as is usual where digits are grouped by spaces."""
    if text[end : end + 1] != " " or text[start - 1 : start].strip("(").strip() or text[end + 2 : end + 3].isdecimal():
        return False
    return any(not unit.weak and len(unit.form) <= 3 for unit, _, _ in matches(lexicon().after, text, end))


def _is_grouped(groups: list[str], marks: list[str], size: int) -> bool:
    """Whether digits are in one piece, in groups of `size`, or in lakhs and crores."""
    if not marks:
        return True
    first, *middle, last = groups
    if marks == ["'"]:  # Never a decimal mark before three digits, and Babel writes 1'234'567'890 as 1234567'890.
        return len(last) == 3
    if len({" " if mark.isspace() else mark for mark in marks}) > 1 or not 1 <= len(first) <= 3 or not int(first[0]):
        return False
    sizes = set(map(len, middle))
    return len(last) in (3, size) and (sizes <= {len(last)} or (sizes == {2} and len(first) <= 2))


@lru_cache(maxsize=8)
def _plain_marks(decimal: str) -> dict[int, str | None]:
    return {ord(mark): "." if mark == decimal else None for mark in _MARKS + " "}
