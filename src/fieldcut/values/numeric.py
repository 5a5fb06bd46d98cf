"""A column of money, numbers, years or quantities, with as few calls of their reader as will give the same values.

A span is read from an excerpt: itself and the nearest word on each side. One reading serves every excerpt of that
shape. Where the digits bear on the reading, as those of a fraction or a range do, it serves only equal excerpts. Where
the reader needs more than the excerpt, the span is read again in its record.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from fieldcut.arrays import Characters, Ints, Offsets
from fieldcut.compiled import kernel
from fieldcut.records import Meaning, Problem, Values
from fieldcut.text.batch import code_points
from fieldcut.text.characters import DIGIT, IDEOGRAPH, KIND_BITS, SYLLABLE, TABLE
from fieldcut.values.amounts import Amount
from fieldcut.values.context import NeedsRecord, SpanContext
from fieldcut.values.conventions import Conventions
from fieldcut.values.lexicon import lexicon
from fieldcut.values.nearby_marks import MARKS, NEARBY, marks_shown
from fieldcut.values.readers import READERS
from fieldcut.values.shapes import SAME_DIGITS, SAME_ZEROS, Excerpts, copy_digits, read_each_shape
from fieldcut.values.words import may_open_a_number

# An amount in plain digits, the rest of the value, and the start and end of any digits that each excerpt supplies
Reading = tuple[str, Meaning, int, int]

_UNREADABLE = Meaning(problem=Problem.UNREADABLE)
_READ_AGAIN: Reading = ("", Meaning(), 0, 0)  # What has been tried is not enough to read this span.

# An excerpt ends after a word of this many letters or a number of this many digits, or else this far from its span.
# Shorter words may be symbols, or lead to a word that matters, as "to" and "per" do.
_WORD, _SERIAL_NUMBER, _REACH = 4, 10, 40
_FIRST_WORD, _LAST_WORD = re.compile(rf"[^\W\d_]{{{_WORD},}}"), re.compile(rf"[^\W\d_]{{{_WORD},}}\Z")
_SIGNS, _AFTER_A_YEAR = code_points("-−–"), code_points("s'’0123456789")
_SPACE, _COMMA, _SEMICOLON, _COLON = map(ord, " ,;:")

# Whether these are a fraction, a power, a year in brackets or crores depends on their digits.
_DIGITS_MATTER = re.compile(
    r"\d(?: ?[/⁄] ?[1-9]\d{0,2}(?![\d/])|[\^*⁻⁰¹²³⁴-⁹]|[eE][-+]?\d|(?<!\d\d)\d{3}\)| ?[Cc][Rr]\b)"
)
_INSIDE_A_NUMERAL = re.compile(r"(?<=\d)[.,]?\d|(?<=\d[.,])\d")
_NOT_DIGITS = re.compile(r"[^0-9]+")
_OTHER_DIGIT = re.compile(r"[0-9](?!\Z)")  # A last digit is a power, as in "m2".


def read_numeric(kind: str, records: Excerpts, conventions: Conventions) -> Iterator[tuple[Offsets, Values]]:
    """The indices and values of spans, as `Values.gathered` takes them. The extras of `records` are their floors."""
    lows, highs = np.maximum(records.lows, records.starts - NEARBY), np.minimum(records.highs, records.ends + NEARBY)
    records = records._replace(lows=lows, highs=highs)
    excerpts, spans = _excerpts(kind, records, conventions), np.arange(len(lows))
    for digits in (SAME_DIGITS,) if kind == "year" else (SAME_ZEROS, SAME_DIGITS):
        by_shape = digits == SAME_ZEROS
        read = partial(_read_excerpts, kind, excerpts, conventions, by_shape)
        readings, which = read_each_shape(excerpts, digits, read, readings_seen(kind, conventions, by_shape))
        yield spans, _values(readings, which, excerpts)
        is_unread = [reading is _READ_AGAIN for reading in readings]
        if not any(is_unread):
            return
        again = np.flatnonzero(np.array(is_unread)[which])
        spans, excerpts = spans[again], excerpts.take(again)
    records = records._replace(extras=np.maximum(records.extras - lows, 0)).take(spans)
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
    if not written or amount.compared or _DIGITS_MATTER.search(text, amount.start):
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
    written, lows = np.array(amounts, "S").take(which), excerpts.lows
    copy_digits(written, excerpts.characters, lows + np.array(starts)[which], lows + np.array(ends)[which])
    return Values({}, written, which, meanings)


def _excerpts(kind: str, records: Excerpts, conventions: Conventions) -> Excerpts:
    """The excerpt of each span. Its extra is its floor × len(MARKS) + the decimal mark that its record shows."""
    characters, lows, starts, ends, highs, floors = records
    marks = 0 if conventions.decimal or kind == "year" else marks_shown(characters, lows, highs)
    if kind == "year":
        may_go_on = np.isin(characters.take(ends, mode="clip"), _AFTER_A_YEAR)
        lows, highs = starts, np.minimum(ends + len("'s ") * may_go_on, highs)
    elif kind == "quantity":  # Its unit is in the span, so only a sign can be outside.
        is_signed = (starts > lows) & np.isin(characters[starts - 1], _SIGNS)
        lows, highs = np.maximum(starts - len(" -") * is_signed, lows), ends
    else:
        lows = _nearest_words(characters, TABLE, starts - 1, lows - 1, -1) + 1
        highs = _nearest_words(characters, TABLE, ends, highs, 1)
    return Excerpts(characters, lows, starts, ends, highs, np.maximum(floors - lows, 0) * len(MARKS) + marks)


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


@kernel
def _nearest_words(characters: Characters, table: Ints, firsts: Offsets, stops: Offsets, step: int) -> Offsets:
    """Walk by `step` from each of `firsts`, past a word or to the end of a clause. Return where each walk stops."""
    found = np.zeros(len(firsts), np.int64)
    for span in range(len(firsts)):
        at, letters, digits = firsts[span], 0, 0
        while at != stops[span] and abs(at - firsts[span]) < _REACH:
            kind = table[characters[at]] % (1 << KIND_BITS)
            is_letter = kind < DIGIT or kind in (IDEOGRAPH, SYLLABLE)
            if (letters >= _WORD and not is_letter) or digits == _SERIAL_NUMBER:
                break
            letters, digits = (letters + 1) * is_letter, (digits + 1) * (kind == DIGIT)
            at += step
            mark = at - 2 if step > 0 else at + 1  # A clause's mark is kept, with the character after it.
            if (step < 0 or mark >= firsts[span]) and (
                characters[mark] in (_SEMICOLON, _COLON)
                or (characters[mark] == _COMMA and characters[mark + 1] == _SPACE)
            ):
                break
        found[span] = at
    return found
