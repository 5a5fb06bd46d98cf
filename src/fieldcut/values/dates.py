"""A column of dates: the order of day and month that it shows, and each date once its missing year is supplied."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fieldcut.arrays import Bools, Ints, Offsets, Written
from fieldcut.records import Problem
from fieldcut.values.date_layouts import DAY, MONTH, ORDERS, READING_DIGITS, layout_of
from fieldcut.values.date_words import date_words
from fieldcut.values.shapes import ANY_DIGITS, Excerpts, filled, read_each_shape

# The share of a column's evidence that may be against an order, as typing errors and wrong cuts are. With more, the
# column is taken to mix two orders.
_STRAYS = 0.05
_YEARS_AHEAD = 10  # How far past the reference date a two-digit year may fall: due dates do, and births do not.
_DAYS = np.array([0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31], np.int32)
_ALTERNATIVE = len(ORDERS)


class Readings(NamedTuple):
    """The ways to read each of some dates, as `date_layouts` describes them. Each array is (4, dates)."""

    days: Ints  # yyyymmdd
    year_digits: NDArray[np.uint8]
    precision: NDArray[np.uint8]  # 0 where there is no such reading, or its numbers are out of range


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
        return Evidence(*(np.sum(counts, axis=0) for counts in zip(*parts, strict=True)))


class Dates(NamedTuple):
    """Dates that have been settled. Each array is (dates,)."""

    days: Ints  # yyyymmdd, with zeros for what the text leaves out; 0 for a null date
    problems: Ints

    def iso(self) -> Written:
        """Each date in ISO 8601, or empty."""
        year, month, day = _parts(self.days)
        out = np.full((len(year), 10), ord("-"), np.uint8)
        for power, place in enumerate((9, 8, 6, 5, 3, 2, 1, 0)):
            out[:, place] = self.days // 10**power % 10 + ord("0")
        out[year == 0, :4], out[month == 0, 4:7], out[day == 0, 7:] = 0, 0, 0
        return out.view("S10")[:, 0]


def readings_of(spans: Excerpts, locale: str | None) -> Readings:
    """The readings of each span."""

    def read(new: Ints) -> list[str]:
        return [layout_of(text, date_words(locale)) for text, *_ in spans.take(new).texts()]

    layouts, which = read_each_shape(spans, ANY_DIGITS, read, layouts_seen(locale))
    written = filled(layouts or ["0" * 4 * READING_DIGITS], which, spans.characters, spans.lows)
    digits = np.ascontiguousarray(written.view(np.uint8).reshape(-1, 4, READING_DIGITS).T) - np.uint8(ord("0"))
    days = np.zeros(digits.shape[1:], np.int32)
    for digit in digits[:8]:
        days *= 10
        days += digit
    (year, month, day), year_digits, precision = _parts(days), digits[8], digits[9]
    in_range = (year_digits < 4) | ((year >= 1000) & (year < 3000))
    in_range &= (precision < MONTH) | ((month >= 1) & (month <= 12))
    in_range &= (precision < DAY) | ((day >= 1) & (day <= 31))
    return Readings(days, year_digits, precision * in_range)


def evidence_of(readings: Readings) -> Evidence:
    """What some dates show about their column."""
    valid = readings.precision > 0
    has_day, has_alternative = valid[:_ALTERNATIVE].any(axis=0), valid[_ALTERNATIVE]
    rivals = np.array([has_day & ~has_alternative, has_alternative & ~has_day, has_day & has_alternative])
    yearless = readings.year_digits[0] == 0
    runs, pairs = ((rivals & yearless & family).sum(axis=1) for family in (_is_run(readings), ~_is_run(readings)))
    either = valid[0] & valid[2] & (readings.days[0] != readings.days[2]) & ~yearless
    ends = np.array([np.bincount(readings.days[order, either] % 100, minlength=32) for order in (0, 2)])
    needs_order = has_day & ~(has_alternative & _is_run(readings))
    doubts = needs_order & (valid[0] & valid[1] & (readings.days[0] != readings.days[1]), readings.year_digits[0] < 4)
    return Evidence((~valid[:_ALTERNATIVE] & needs_order).sum(axis=1), runs, pairs, ends, doubts.sum(axis=1))


def orders_allowed(evidence: Evidence, locale: str | None) -> list[str]:
    """The column's order, or the two that remain if nothing settles it. Its own evidence outweighs the locale."""
    against = evidence.against
    possible = [order for order, count in zip(ORDERS, against, strict=True) if count <= _STRAYS * against[:2].max()]
    if (usual := date_words(locale).order) in possible:
        return [usual]
    # Nearly any day-first date could be year-first. The doubt is real only if the last number varies more.
    firsts, lasts = np.count_nonzero(evidence.ends, axis=1)
    if possible == ["dmy", "ymd"] and lasts > firsts:
        return possible
    return [order for order in possible if order != "ymd"] or possible or ["dmy", "mdy"]


def settled(readings: Readings, evidence: Evidence, orders: list[str]) -> tuple[Dates, NDArray[np.uint8]]:
    """Each date as it is written, in one of `orders`, and how many digits of its year are written."""
    valid, at = readings.precision > 0, np.arange(readings.days.shape[1])
    first, last = ORDERS.index(orders[0]), ORDERS.index(orders[-1])
    (run_day, run_year, run_both), (pair_day, pair_year, pair_both) = evidence.runs, evidence.pairs
    prefers_alternative = np.where(
        _is_run(readings), run_day <= max(run_year, _STRAYS * run_both), pair_year > max(pair_day, _STRAYS * pair_both)
    )
    is_alternative = valid[_ALTERNATIVE] & (prefers_alternative | ~valid[:_ALTERNATIVE].any(axis=0))
    chosen = np.where(is_alternative, _ALTERNATIVE, np.where(valid[first], first, last))
    is_open = ~is_alternative & valid[first] & valid[last] & (readings.days[first] != readings.days[last])
    problems = np.where(valid[chosen, at], Problem.NONE, Problem.UNREADABLE).astype(np.int32)
    problems[is_open] = Problem.NO_ORDER
    return Dates(readings.days[chosen, at], problems), readings.year_digits[chosen, at]


def completed(dates: Dates, year_digits: NDArray[np.uint8], references: Ints, nearest: bool) -> Dates:
    """`dates` with their missing years and centuries, from `references` in the form of `Dates.days`.

    A date with no year falls on or before its reference, or with `nearest`, within six months of it. A reference that
    is only a year is the date's year.
    """
    year, month, day = _parts(dates.days)
    known_year, known_month, known_day = _parts(references)
    ahead = 31 * (month - known_month) + day - np.where(known_day, known_day, 31)  # Days, near enough
    shift = (ahead < -186).astype(np.int32) - (ahead > 186) if nearest else -(ahead > 0).astype(np.int32)
    latest = known_year + _YEARS_AHEAD
    year = np.where(year_digits == 2, latest - (latest - year) % 100, year)
    year = np.where(year_digits == 0, known_year + shift * (known_month > 0), year)
    is_leap = (year % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0))
    exists = day <= _DAYS[np.minimum(month, 12)] - ((month == 2) & ~is_leap)
    problems = np.where(exists, Problem.NONE, Problem.UNREADABLE).astype(np.int32)
    problems[(year_digits < 4) & (known_year == 0)] = Problem.NO_YEAR
    problems = np.where(dates.problems, dates.problems, problems)
    return Dates(((year * 10_000 + month * 100 + day) * (problems == Problem.NONE)).astype(np.int32), problems)


def _parts(days: Ints) -> tuple[Ints, Ints, Ints]:
    year, months = days // 10_000, days // 100
    return year, months - 100 * year, days - 100 * months


def _is_run(readings: Readings) -> Bools:
    """Whether each date is one run of digits whose alternative reading starts with a whole year: 2012 or 20121220."""
    return np.asarray(readings.year_digits[_ALTERNATIVE] == 4)


@lru_cache(maxsize=8)
def layouts_seen(locale: str | None) -> dict[int, str]:
    """The layout that each shape of date has been found to have."""
    return {}
