"""The marks that make an amount negative: a minus on either side, accountants' brackets, and "DR"."""

import re
from typing import NamedTuple

from fieldcut.values.context import SpanContext
from fieldcut.values.currencies import LEADS_A_NUMBER, unit_after
from fieldcut.values.lexicon import INVISIBLE, Unit, matches
from fieldcut.values.numerals import CENTS
from fieldcut.values.patterns import any_of
from fieldcut.values.scaled_numbers import ScaledNumber, take_late_scale
from fieldcut.values.words import may_open_a_number

_REACH = 16  # Characters searched for a sign, or for the word before one
_MINUS = "[-‐‑−–‒—﹣－▲△]"  # Japanese accounts mark a loss with a triangle.
_OPENING_BRACKET = re.compile(r"[(（] ?\Z")
_CLOSING_BRACKET = re.compile(r" ?[)）]")
_ANGLE_BRACKETS = re.compile(r"(?<=<)[^<>]+>")  # Some ledgers write <12.00> for (12.00).
_CELL_END = r"\.?(?: ?\Z|[\t\r\n;|]|  | \|)"
_EXPECTS_A_VALUE = r"\b(?:is|was|were|of|at|to|von|beträgt|betrug|de|est|es|fue) "
_MINUS_BEFORE = re.compile(rf"{_MINUS}[{INVISIBLE}]*[\u00a0\u2009\u202f]?(?P<space> {{1,3}})?\Z")
_MAY_PRECEDE_MINUS = re.compile(rf"[\s(\[:=,;|\"“*~\u3000-\u9fff：{INVISIBLE}]")
_PRECEDES_SPACED_MINUS = re.compile(rf"(?:[:=|] +|[=(\t]|{_EXPECTS_A_VALUE})\Z")
_MINUS_WORDS = ("minus ", "negative ", "neg ", "moins ", "menos ")
_MINUS_WORD = re.compile(rf"(^|[:=] ?|{_EXPECTS_A_VALUE})?\b((?:{'|'.join(_MINUS_WORDS)}))\Z", re.IGNORECASE)
_DEBIT_BEFORE = re.compile(r"\b(?:DR|Dr)\.? ?\Z")
_MINUS_AFTER = re.compile(rf"(?P<space> )?[-−–－](?![-–\d])(?:(?=[),]|{_CELL_END})(?P<last>))?")
_DEBIT_AFTER = re.compile(r"[ \t]{0,3}(?:\(D[Rr]\)|(?:D[RrB]|dr|DEBIT|OD|O/D)\b)|(?:(?<=,\d\d)|(?<=€)|(?<=EUR)) ?S\Z")
# These have other meanings too, so they mark a debit only where they end the span or the cell.
_LAST_DEBIT = re.compile(r"[ \t]{0,3}((?i:d[eé]bit|negative)|Soll|Db|D|(?<=,\d\d )S)\b")
_NAME_FOLLOWS = re.compile(r"\.? [A-ZÀ-Þ]")
_NUMBER_FOLLOWS = re.compile(r" ?(?:[A-Z]{0,3}[^\w\s]|[A-Z]{3})? ?\d")
_BRACKETED = re.compile(r"(?!(?:19|20)\d\d\))[\d.,'’]+(?:\s\d[\d.,]*)*")  # Not a year
_WORD_BEFORE = re.compile(r"(\w+) ?\Z")
_ACCOUNT = re.compile(r"\b(?:net|income|result|profit|loss|earnings|balance|variance|ebit(?:da)?) \Z", re.IGNORECASE)
_OPENS_A_CELL = re.compile(r"(?:^|[:=|] ?|[\t\n]|  )\Z")
_ENDS_A_CELL = re.compile(_CELL_END)
_IN_PLACE_OF_A_VALUE = re.compile(rf"{_EXPECTS_A_VALUE}\Z")

# What may be a sign after an amount, or the end of one around it
MAY_CLOSE = any_of(_CLOSING_BRACKET, re.compile(">"), _MINUS_AFTER, _DEBIT_AFTER, _LAST_DEBIT)


class Sign(NamedTuple):
    """The edges of an amount together with its sign, and what the sign means."""

    start: int
    end: int
    negative: bool = True
    doubtful: bool = False


def minus_before(context: SpanContext, at: int) -> re.Match[str] | None:
    """The dash that ends at `at` or a space before it, whatever it means. A long one must be in the span."""
    dash = _MINUS_BEFORE.search(context.text, max(context.floor, at - 6), at)
    return None if dash and dash[0][0] == "—" and dash.start() < context.start else dash


def sign_before(context: SpanContext, start: int, end: int) -> Sign | None:
    """The sign before the amount from `start` to `end`. A hyphen, a bullet or a dash after a label is not one."""
    if start <= context.floor:
        return None
    text, reach = context.text, max(context.floor, start - _REACH)
    if minus := minus_before(context, start):
        at = minus.start()
        follows_a_colon = text.endswith(":", 0, at)  # In India, ":-" is a colon.
        if (at and not _MAY_PRECEDE_MINUS.match(text, at - 1)) or (follows_a_colon and minus["space"]):
            return None
        if not minus["space"]:
            return Sign(at, end, doubtful=follows_a_colon)
        if 0 < at == context.start or text[at] == "−" or _PRECEDES_SPACED_MINUS.search(text, max(0, at - _REACH), at):
            return Sign(at, end)
        return Sign(at, end, doubtful=True) if _is_cell(text, at, end) else None
    before = text[reach:start].lower()  # Looking in this spares most amounts the slow searches for a word.
    word = before.endswith(_MINUS_WORDS) and _MINUS_WORD.search(text, reach, start)
    if word and (word[1] is not None or context.start == word.start(2)):
        return Sign(word.start(2), end)
    debit = "dr" in before and _DEBIT_BEFORE.search(text, reach, start)
    if debit and (context.start <= debit.start() or _is_cell(text, debit.start(), end)):
        return Sign(debit.start(), end)
    if debit and debit[0].isupper() and CENTS.search(text, start, end):  # A ledger's column, or the end of an address
        return Sign(debit.start(), end, doubtful=True)
    return None


def sign_after(context: SpanContext, start: int, end: int) -> Sign | None:
    """The minus or "DR" that follows the amount from `start` to `end`, as in a ledger."""
    text = context.text
    debit, minus = _DEBIT_AFTER.match(text, end), _MINUS_AFTER.match(text, end)
    has_cents = bool((debit or minus) and CENTS.search(text, start, end))
    if debit:
        may_be_a_title = debit.end() > context.end and _NAME_FOLLOWS.match(text, debit.end())
        if may_be_a_title and not (has_cents and debit[0].isupper()):  # "$80 Dr. Lee"
            return None
        return Sign(start, debit.end(), doubtful=bool(may_be_a_title))
    if not minus:
        return _last_debit(context, start, end)
    stop, is_led = minus.end(), not text[start].isdecimal()
    is_last, is_inside = minus["last"] is not None, stop == context.end
    if minus["space"]:
        return Sign(start, stop, doubtful=not is_inside) if is_last and (has_cents or is_inside) else None
    if not (has_cents or (is_led and context.conventions.closes_with_minus)):
        # After a whole number, as in "Rs 500-", a dash may stand for no cents.
        return Sign(start, stop, doubtful=True) if (is_last or is_inside) and not is_led else None
    if is_last or is_inside or (unit_after(context, stop) and not _NUMBER_FOLLOWS.match(text, stop)):
        return Sign(start, stop)
    if text.startswith(" ", stop) and not _NUMBER_FOLLOWS.match(text, stop):  # A sign, or a dash before a remark
        return Sign(start, end if is_led else stop, negative=not is_led, doubtful=True)
    return None


def brackets_around(context: SpanContext, start: int, end: int) -> Sign | None:
    """The brackets around a whole amount, where they may be a minus sign. In prose they hold an aside."""
    text = context.text
    if start > context.floor and _ANGLE_BRACKETS.fullmatch(text, start, end + 1) and CENTS.search(text, start, end):
        return Sign(start - 1, end + 1, doubtful=start <= context.start)
    closing = _CLOSING_BRACKET.match(text, end)
    opening = closing and _OPENING_BRACKET.search(text, max(context.floor, start - 2), start)
    if not closing or not opening:
        return None
    first, last = opening.start(), closing.end()
    if (minus := sign_before(context, first, last)) and not text[first - 1].isspace():  # "-($5.00)"
        return minus
    if context.start <= first and last <= context.end:
        return Sign(first, last)
    if _is_cell(text, first, last) or _IN_PLACE_OF_A_VALUE.search(text, max(0, first - _REACH), first):
        return Sign(first, last, doubtful=True)
    before, written = text[max(0, first - _REACH) : first], text[start:end]
    is_bare = written[0].isdecimal() and written[-1].isdecimal()
    if (is_bare and CENTS.search(written)) or (_ACCOUNT.search(before) and _ENDS_A_CELL.match(text, last)):
        return Sign(first, last, doubtful=True)
    is_conversion = context.floor and first - context.floor <= 1  # "€40 ($45.10)"
    is_formal = CENTS.search(written) or any(map(str.isalpha, written))  # As in accounts, unlike "($45)"
    return Sign(start, end, negative=False, doubtful=True) if is_formal and not is_conversion else None


def bracket_before(context: SpanContext, start: int) -> re.Match[str] | None:
    """The bracket before a numeral, if it closes after the numeral or its scale word."""
    text = context.text
    opening = _OPENING_BRACKET.search(text, max(context.floor, start - 2), start)
    if not opening or not (numeral := _BRACKETED.match(text, start)):
        return None
    ends = (numeral.end(), *(end for _, _, end in matches(context.conventions.scales, text, numeral.end())))
    return opening if any(_CLOSING_BRACKET.match(text, end) for end in ends) else None


def inner_brackets(context: SpanContext, number: ScaledNumber, start: int, lead: Unit | None) -> Sign | None:
    """Brackets that leave the currency or the scale word outside, as only accounts do: "€(45)m", "(9.50) USD"."""
    text = context.text
    if not (closing := _CLOSING_BRACKET.match(text, number.end)):
        return None
    if lead and bracket_before(context, number.start):
        return Sign(start, take_late_scale(context, number, closing.end(), lead.codes))
    opening = _OPENING_BRACKET.search(text, max(context.floor, start - 2), start)
    if not opening or not _BRACKETED.match(text, number.start):
        return None
    word = _WORD_BEFORE.search(text, max(0, opening.start() - _REACH), opening.start())
    if word and (may_open_a_number(word[1]) or word[1].lower() in context.conventions.scales):
        return None  # A contract repeats a number: "ten (10) dollars".
    end = take_late_scale(context, number, closing.end(), lead.codes if lead else ())
    is_list_item = number.end - number.start == 1  # "(2) Euro accounts"
    trail = None if lead or is_list_item else unit_after(context, end)
    has_currency = trail and not LEADS_A_NUMBER.match(text, trail[1])
    return Sign(opening.start(), end) if end > closing.end() or has_currency else None


def _last_debit(context: SpanContext, start: int, end: int) -> Sign | None:
    """A word or letter for a debit that ends the span, or else the cell of an amount with cents."""
    text = context.text
    debit = _LAST_DEBIT.match(text, end)
    if not debit or debit[1].lower() in context.conventions.symbols:
        return None
    is_inside, is_word, has_cents = debit.end() == context.end, len(debit[1]) > 2, CENTS.search(text, start, end)
    if (is_inside and is_word) or (has_cents and (is_inside or _ENDS_A_CELL.match(text, debit.end()))):
        return Sign(start, debit.end(), doubtful=not (is_inside and is_word))
    return None


def _is_cell(text: str, start: int, end: int) -> bool:
    """Whether a stretch of text fills a cell of a table, or all that follows a label."""
    return bool(_OPENS_A_CELL.search(text, max(0, start - 2), start) and _ENDS_A_CELL.match(text, end))
