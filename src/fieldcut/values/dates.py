"""A column of dates: the order of day and month that it shows, and each date once its missing year is supplied."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Bytes, Characters, Ints, Offsets, Written
from fieldcut.compiled import kernel, step
from fieldcut.records import Problem
from fieldcut.text.batch import code_points
from fieldcut.values.date_layouts import COPIED, DAY, MONTH, ORDERS, READING_DIGITS, layout_of
from fieldcut.values.date_words import date_words
from fieldcut.values.shapes import ANY_DIGITS, Excerpts, read_each_shape

# The share of a column's evidence that may be against an order, as typing errors and wrong cuts are. With more, the
# column is taken to mix two orders.
_STRAYS = 0.05
_YEARS_AHEAD = 10  # How far past the reference date a two-digit year may fall: due dates do, and births do not.
_DAYS = (0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_DMY, _MDY, _YMD, _ALTERNATIVE = range(len(ORDERS) + 1)
_UNREADABLE, _NO_ORDER, _NO_YEAR = map(int, (Problem.UNREADABLE, Problem.NO_ORDER, Problem.NO_YEAR))
_ZERO, _DASH = map(ord, "0-")
_ISO_PLACES = (9, 8, 6, 5, 3, 2, 1, 0)  # Where the digits of yyyymmdd stand in "2024-06-13", from the last


class Readings(NamedTuple):
    """The ways to read each of some dates, as `date_layouts` describes them. Each array is (dates, 4)."""

    days: Ints  # yyyymmdd
    year_digits: Ints
    valid: Ints  # 0 where there is no such reading, or its numbers are out of range


class Evidence(NamedTuple):
    """What some dates show about their column, as counts."""

    against: Offsets  # (3,) the dates that rule out each of ORDERS
    runs: Offsets  # (3,) of the likes of "2012", those that can be read only with a day, only without, and both ways
    pairs: Offsets  # (3,) the same for the likes of "06/24"
    ends: Offsets  # (2, 32) how often each number is first, and last, in dates that may start with a day or a year
    doubts: Offsets  # (2,) the dates whose day could be their month, and those that lack a year or a century

    @staticmethod
    def total(parts: Iterable[Evidence]) -> Evidence:
        """The evidence of a column, from that of its parts, of which there is at least one."""
        return reduce(lambda total, part: Evidence(*map(np.add, total, part)), parts)


class Dates(NamedTuple):
    """Dates with one reading each. Each array is (dates,)."""

    days: Ints  # yyyymmdd, with zeros for what the text leaves out; 0 for a null date
    problems: Ints

    def iso(self) -> Written:
        """Each date in ISO 8601, or empty."""
        written = np.zeros(len(self.days), "S10")
        _write_iso(self.days, written.view(np.uint8).reshape(-1, 10))
        return written


def readings_of(spans: Excerpts, locale: str | None) -> Readings:
    """The readings of each span."""

    def read(new: Ints) -> list[str]:
        return [layout_of(text, date_words(locale)) for text, *_ in spans.take(new).texts()]

    layouts, which = read_each_shape(spans, ANY_DIGITS, read, layouts_seen(locale))
    readings = Readings(*np.empty((3, len(which), 4), np.int32))
    _fill_layouts(code_points("".join(layouts)), which, spans.characters, spans.lows, *readings)
    return readings


def evidence_of(readings: Readings) -> Evidence:
    """What some dates show about their column."""
    evidence = Evidence(*[np.zeros(shape, np.int64) for shape in (3, 3, 3, (2, 32), 2)])
    _count_evidence(*readings, *evidence)
    return evidence


def orders_allowed(evidence: Evidence, locale: str | None) -> list[str]:
    """The column's order, or the two that remain if nothing settles it. Its own evidence outweighs the locale."""
    against = evidence.against.tolist()
    possible = [order for order, count in zip(ORDERS, against, strict=True) if count <= _STRAYS * max(against[:2])]
    if (usual := date_words(locale).order) in possible:
        return [usual]
    # Nearly any day-first date could be year-first. The doubt is real only if the last number varies more.
    if possible == ["dmy", "ymd"] and np.count_nonzero(evidence.ends[1]) > np.count_nonzero(evidence.ends[0]):
        return possible
    return [order for order in possible if order != "ymd"] or possible or ["dmy", "mdy"]


def resolved(readings: Readings, evidence: Evidence, orders: list[str], references: Ints) -> Dates:
    """Each date in one of `orders`, with any missing year or century from `references`, in the form of `Dates.days`.

    There is one reference, with no dimension, or one for each date. A date with no year falls on or before the one
    reference, or within six months of its own. A reference that is only a year is the date's year.
    """
    (run_day, run_year, run_both), (pair_day, pair_year, pair_both) = evidence.runs.tolist(), evidence.pairs.tolist()
    alternatives = run_day <= max(run_year, _STRAYS * run_both), pair_year > max(pair_day, _STRAYS * pair_both)
    dates = Dates(*np.zeros((2, len(readings.days)), np.int32))
    first, last = ORDERS.index(orders[0]), ORDERS.index(orders[-1])
    _resolve(*readings, first, last, *alternatives, references.ravel(), bool(references.ndim), *dates)
    return dates


@lru_cache(maxsize=8)
def layouts_seen(locale: str | None) -> dict[int, str]:
    """The layout that each shape of date has been found to have."""
    return {}


@kernel
def _fill_layouts(
    layouts: Characters, which: Ints, characters: Characters, lows: Offsets, days: Ints, year_digits: Ints, valid: Ints
) -> None:
    """Fill in the readings of each date from its layout, `which[date]`, and its digits, from `lows[date]` on."""
    for date in range(len(which)):
        for reading in range(4):
            first, number = (4 * which[date] + reading) * READING_DIGITS, 0
            for at in range(first, first + READING_DIGITS):
                code = layouts[at]
                number = 10 * number + (code if code < COPIED else characters[lows[date] + code - COPIED]) - _ZERO
            (year, month, day), digits, precision = _parts(number // 100), number // 10 % 10, number % 10
            in_range = (digits < 4 or 1000 <= year < 3000) and (precision < MONTH or 1 <= month <= 12)
            days[date, reading], year_digits[date, reading] = number // 100, digits
            valid[date, reading] = precision > 0 and in_range and (precision < DAY or 1 <= day <= 31)


@kernel
def _count_evidence(
    days: Ints,
    year_digits: Ints,
    valid: Ints,
    against: Offsets,
    runs: Offsets,
    pairs: Offsets,
    ends: Offsets,
    doubts: Offsets,
) -> None:
    for date in range(len(days)):
        has_day, has_alternative = _has_day(valid, date), valid[date, _ALTERNATIVE]
        is_run, is_yearless = _is_run(year_digits, date), year_digits[date, _DMY] == 0
        if is_yearless and (has_day or has_alternative):
            rivals = runs if is_run else pairs
            rivals[has_day + 2 * has_alternative - 1] += 1
        if not is_yearless and _differ(days, valid, date, _DMY, _YMD):
            ends[0, days[date, _DMY] % 100] += 1
            ends[1, days[date, _YMD] % 100] += 1
        if has_day and not (has_alternative and is_run):
            for order in range(_ALTERNATIVE):
                against[order] += 1 - valid[date, order]
            doubts[0] += _differ(days, valid, date, _DMY, _MDY)
            doubts[1] += year_digits[date, _DMY] < 4


@kernel
def _resolve(
    days: Ints,
    year_digits: Ints,
    valid: Ints,
    first: int,
    last: int,
    runs_are_alternative: bool,
    pairs_are_alternative: bool,
    references: Ints,
    is_nearest: bool,
    chosen: Ints,
    problems: Ints,
) -> None:
    """Choose each date's reading: its alternative, or that in the order `first` or `last`."""
    for date in range(len(days)):
        prefers_alternative = runs_are_alternative if _is_run(year_digits, date) else pairs_are_alternative
        reading = first if valid[date, first] else last
        if valid[date, _ALTERNATIVE] and (prefers_alternative or not _has_day(valid, date)):
            reading = _ALTERNATIVE
        if reading != _ALTERNATIVE and _differ(days, valid, date, first, last):
            problems[date] = _NO_ORDER
        elif not valid[date, reading]:
            problems[date] = _UNREADABLE
        else:
            reference = references[date if is_nearest else 0]
            chosen[date], problems[date] = _completed(
                days[date, reading], year_digits[date, reading], reference, is_nearest
            )


@step
def _completed(date: int, year_digits: int, reference: int, is_nearest: bool) -> tuple[int, int]:
    """A date with its whole year, or else 0 and its problem."""
    (year, month, day), (known_year, known_month, known_day) = _parts(date), _parts(reference)
    if year_digits < 4 and not known_year:
        return 0, _NO_YEAR
    if year_digits == 2:
        latest = known_year + _YEARS_AHEAD
        year = latest - (latest - year) % 100
    elif year_digits == 0:
        ahead = 31 * (month - known_month) + day - (known_day or 31) if known_month else 0  # Days, near enough
        year = known_year + ((ahead < -186) - (ahead > 186) if is_nearest else -1 * (ahead > 0))
    is_leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    if day > _DAYS[month] - (month == 2 and not is_leap):
        return 0, _UNREADABLE
    return year * 10_000 + month * 100 + day, 0


@kernel
def _write_iso(days: Ints, out: Bytes) -> None:
    for date in range(len(days)):
        number = days[date]
        year, month, day = _parts(number)
        for place in _ISO_PLACES:
            out[date, place], number = _ZERO + number % 10, number // 10
        out[date, 4] = out[date, 7] = _DASH
        for place in range(10 if day else 7 if month else 4 if year else 0, 10):
            out[date, place] = 0


@step
def _parts(date: int) -> tuple[int, int, int]:
    return date // 10_000, date // 100 % 100, date % 100


@step
def _has_day(valid: Ints, date: int) -> int:
    return int(valid[date, _DMY] | valid[date, _MDY] | valid[date, _YMD])


@step
def _differ(days: Ints, valid: Ints, date: int, first: int, second: int) -> bool:
    """Whether two readings of a date both exist, and are different days."""
    return bool(valid[date, first] & valid[date, second] and days[date, first] != days[date, second])


@step
def _is_run(year_digits: Ints, date: int) -> bool:
    """Whether a date is one run of digits whose alternative reading starts with a whole year: 2012 or 20121220."""
    return bool(year_digits[date, _ALTERNATIVE] == 4)
