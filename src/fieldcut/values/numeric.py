"""A column of money, numbers, years or quantities, with as few calls of their reader as will give the same values.

A span is read from an excerpt: itself and the nearest word on each side. One reading serves every excerpt of that
shape. Where the digits bear on the reading, as those of a fraction or a range do, it serves only equal excerpts. Where
the reader needs more than the excerpt, the span is read again in its record.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from fieldcut.arrays import Ints, Offsets
from fieldcut.records import Meaning, Problem, Values
from fieldcut.values.amounts import Amount
from fieldcut.values.context import NeedsRecord, SpanContext
from fieldcut.values.conventions import Conventions
from fieldcut.values.excerpts import WORD_LETTERS, excerpts_of
from fieldcut.values.lexicon import lexicon
from fieldcut.values.nearby_marks import MARKS, NEARBY
from fieldcut.values.readers import READERS
from fieldcut.values.shapes import SAME_DIGITS, SAME_ZEROS, Excerpts, read_each_shape, with_own_digits
from fieldcut.values.words import may_open_a_number

# An amount in plain digits, the rest of the value, and the start and end of any digits that each excerpt supplies
Reading = tuple[str, Meaning, int, int]

_UNREADABLE = Meaning(problem=Problem.UNREADABLE)
_READ_AGAIN: Reading = ("", Meaning(), 0, 0)  # What has been tried is not enough to read this span.

_FIRST_WORD = re.compile(rf"[^\W\d_]{{{WORD_LETTERS},}}")
_LAST_WORD = re.compile(rf"{_FIRST_WORD.pattern}\Z")

# Whether these are a fraction, a power, a year in brackets, crores or "100s" depends on their digits.
DIGITS_MATTER = re.compile(
    r"\d(?: ?[/⁄] ?[1-9]\d{0,2}(?![\d/])|[\^*⁻⁰¹²³⁴-⁹]|[eE][-+]?\d|(?<!\d\d)\d{3}\)| ?[Cc][Rr]\b|['’]?s\b)"
)
_INSIDE_A_NUMERAL = re.compile(r"(?<=\d)[.,]?\d|(?<=\d[.,])\d")
_NOT_DIGITS = re.compile(r"[^0-9]+")
_OTHER_DIGIT = re.compile(r"[0-9](?!\Z)")  # A last digit is a power, as in "m2".


def read_numeric(
    kind: str, spans: Offsets, records: Excerpts, conventions: Conventions
) -> Iterator[tuple[Offsets, Values]]:
    """The indices and values of `spans`, as `Values.gathered` takes them. The extras of `records` are their floors."""
    excerpts = excerpts_of(kind, records, with_marks=not conventions.decimal)
    for digits in (SAME_DIGITS,) if kind == "year" else (SAME_ZEROS, SAME_DIGITS):
        by_shape = digits == SAME_ZEROS
        read = partial(_read_excerpts, kind, excerpts, conventions, by_shape)
        readings, which = read_each_shape(excerpts, digits, read, readings_seen(kind, conventions, by_shape))
        yield spans, _values(readings, which, excerpts)
        is_unread = [reading is _READ_AGAIN for reading in readings]
        if not any(is_unread):
            return
        again = np.flatnonzero(np.array(is_unread)[which])
        spans, records, excerpts = spans[again], records.take(again), excerpts.take(again)
    lows, highs = np.maximum(records.lows, records.starts - NEARBY), np.minimum(records.highs, records.ends + NEARBY)
    records = records._replace(lows=lows, highs=highs, extras=np.maximum(records.extras - lows, 0))
    contexts = (SpanContext(text, start, end, conventions, floor) for text, start, end, floor in records.texts())
    readings = [(*reading_of(READERS[kind](context)), 0, 0) for context in contexts]
    yield spans, _values(readings, np.arange(len(spans), dtype=np.int32), records)


def reading_of(amount: Amount | None) -> tuple[str, Meaning]:
    """An amount in plain digits, and the rest of its value."""
    if amount is None:
        return "", _UNREADABLE
    if amount.value is None:
        return "", _meaning(amount.currencies, amount.unit, None, None, amount.doubtful, Problem.UNREADABLE)
    if amount.high is None:
        return f"{amount.value:f}", _meaning(amount.currencies, amount.unit, None, None, amount.doubtful)
    return "", _meaning(amount.currencies, amount.unit, f"{amount.value:f}", f"{amount.high:f}", amount.doubtful)


def has_digits_of_text(written: str, amount: Amount, text: str) -> bool:
    """Whether any text of this shape has the value `written`, with its own significant digits in place of these."""
    if not written or amount.compared or DIGITS_MATTER.search(text, amount.start):
        return False
    if amount.start and _INSIDE_A_NUMERAL.match(text, amount.start):  # Its shape does not show its leading zeros.
        return False
    own = _NOT_DIGITS.sub("", text[amount.start : _end_of_digits(amount, text)]).lstrip("0")
    significant = written.replace(".", "").lstrip("-0")
    # Words, and the digits of other scripts, are part of a shape.
    return not own or significant == own.ljust(len(significant), "0")


def _end_of_digits(amount: Amount, text: str) -> int:
    """The end of the amount, short of the power in "m2", which is part of a shape."""
    return amount.end - bool(amount.unit and amount.end == len(text) and text[-1] in "23")


@lru_cache(maxsize=16)
def readings_seen(kind: str, conventions: Conventions, by_shape: bool) -> dict[int, Reading]:
    """What each excerpt, or each shape of excerpt, has been found to hold."""
    return {}


@lru_cache(maxsize=1024)  # So that the readings that are remembered share their meanings
def _meaning(
    currencies: tuple[str, ...],
    unit: str | None,
    low: str | None,
    high: str | None,
    doubtful: bool,
    problem: Problem = Problem.NONE,
) -> Meaning:
    return Meaning(currencies, unit, None, low, high, doubtful, problem)


def _values(readings: list[Reading], which: Ints, excerpts: Excerpts) -> Values:
    amounts, meanings, starts, ends = zip(*readings, strict=True)
    written = with_own_digits(amounts, np.array(starts + ends, np.int32), which, excerpts.characters, excerpts.lows)
    return Values({}, written, which, meanings)


def _read_excerpts(
    kind: str, excerpts: Excerpts, conventions: Conventions, by_shape: bool, spans: Ints
) -> Iterator[Reading]:
    for text, start, end, extras in excerpts.take(spans).texts():
        context = SpanContext(text, start, end, conventions, extras // len(MARKS), MARKS[extras % len(MARKS)])
        try:
            amount = READERS[kind](context)
        except NeedsRecord:
            yield _READ_AGAIN
            continue
        written, meaning = reading_of(amount)
        if kind != "year" and _may_reach_further(context, start, end, amount):
            yield _READ_AGAIN
        elif not by_shape:
            yield written, meaning, 0, 0
        elif amount and has_digits_of_text(written, amount, text) and not _OTHER_DIGIT.search(text, amount.end, end):
            yield written, meaning, amount.start, _end_of_digits(amount, text)
        else:
            yield _READ_AGAIN


def _may_reach_further(context: SpanContext, start: int, end: int, amount: Amount | None) -> bool:
    """Whether a word at the edge of an excerpt is part of its amount, or could begin a currency or a number."""
    for word in (_FIRST_WORD.match(context.text, 0, start), _LAST_WORD.search(context.text, end)):
        if word and amount and amount.start < word.end() and word.start() < amount.end:
            return True
        if word and ((lower := word[0].lower()) in lexicon().after or lower in context.conventions.scales):
            return True
        if word and may_open_a_number(word[0]):
            return True
    return False
