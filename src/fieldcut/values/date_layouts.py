"""Which digits of a date may be its year, month and day. That follows from its shape, whatever the digits are.

A date has up to four readings: one for each of `ORDERS`, and an alternative, such as the year 2012 beside 20 December
for "2012". Each is a template of ten digits: `yyyymmdd`, how many digits of the year are written, and the precision.
"""

import re
from dataclasses import dataclass

from fieldcut.values.date_words import DateWords
from fieldcut.values.folding import folded

ORDERS = ("dmy", "mdy", "ymd")
READING_DIGITS = 10
COPIED = 128  # In a template, character COPIED + i stands for character i of the date, and any other for itself.
YEAR, MONTH, DAY = 1, 2, 3  # Precisions. A reading that does not exist has 0.

_NONE = "0" * READING_DIGITS
_UNREADABLE = _NONE * 4
_LONGEST = 100  # Characters in a date, with its weekday and time
_SUFFIX = re.compile(r"[a-r]\W*")  # As in "1995b", but not "1990s"
_NUMBER = re.compile(r"\d+")
_TIME = re.compile(
    r"(?:(?<=\d)T\d{4,6}|(?:(?<=\d)T|(?<!\d))\d\d?(?:(?::\d\d){1,2}(?:[.,]\d+)?|h\d\d\b|(?=\s?[ap]\.?m\b| Uhr)))"
    r"(?:\s?[ap]\.?m\b\.?| Uhr)?(?:\s?(?:Z|UTC|GMT|[A-Z]{1,3}T)\b)?(?:\s?[-+]\d\d(?::?\d\d)?\b)?",
    re.IGNORECASE,
)
_RANGE = re.compile(r"(?:st|nd|rd|th|\W)*?(?:[-–—&/]|to|and|bis|au|al)\W*")


@dataclass
class _Part:
    """A number of a date, or the name of its month."""

    digits: str  # A template
    unit: str | None  # "year", "month" or "day", where a word or an apostrophe says which
    before: str  # The text since the last number


def layout_of(text: str, words: DateWords) -> str:
    """The templates of the four readings of `text`, one after another."""
    found = _parts(text, words) if len(text) <= _LONGEST else None
    if not found:
        return _UNREADABLE
    parts, has_other_words = found
    readings = _of_named(parts) if any(part.unit for part in parts) else _of_numbers([part.digits for part in parts])
    # "Posted 3 May 2024" is a date, but "week 12 2024" and "before 1990" are not.
    if has_other_words and len(parts) < 3 and not (len(parts) == 2 and readings[0].endswith(str(DAY))):
        return _UNREADABLE
    return "".join(readings)


def _parts(text: str, words: DateWords) -> tuple[list[_Part], bool] | None:
    """The parts of a date, and whether other words stand around them. None if one stands among them."""
    text = _TIME.sub(lambda time: " " * len(time[0]), text)
    parts: list[_Part] = []
    unknown: set[int] = set()  # How many parts precede each word that is not known
    maybe_weekday, done = None, 0
    for number in (*_NUMBER.finditer(text), None):
        gap = folded(text[done : number.start() if number else None])
        unit = "year" if gap.endswith(("'", "’")) else None
        for word in words.pattern.findall(gap):
            if word in words.units and parts and not parts[-1].unit:
                parts[-1].unit = words.units[word]
            elif word in words.month_leads:
                unit = "month"
            elif word in words.months:
                parts.append(_Part(f"{words.months[word]:02}", "month", gap))
                maybe_weekday = maybe_weekday or (parts[-1] if word in words.weekdays else None)
            elif word not in words.fillers and word not in words.weekdays:
                if word == word.upper():  # It has no case, so it may be the era of another calendar.
                    return None
                if not (len(parts) == 1 and _SUFFIX.fullmatch(gap)):
                    unknown.add(len(parts))
        if number:
            parts.append(_Part(_template_of(number), unit, gap))
            done = number.end()
    if unknown - {0, len(parts)}:
        return None
    if maybe_weekday and (len(parts) > 3 or sum(part.unit == "month" for part in parts) > 1):  # "mar." is Tuesday too.
        parts = [part for part in parts if part is not maybe_weekday]
    return (parts, bool(unknown)) if parts else None


def _template_of(number: re.Match[str]) -> str:
    """The template that copies a number's digits. Digits of other scripts are part of a shape, so they stay."""
    digits = enumerate(number[0], number.start())
    return "".join([chr(COPIED + at) if digit.isascii() else str(int(digit)) for at, digit in digits])


def _of_named(parts: list[_Part]) -> list[str]:
    """The readings of a date in which a word names the month or the year."""
    named = {part.unit: part.digits for part in parts if part.unit}
    rest = [part for part in parts if not part.unit]
    if len(rest) > 1 and not any(part.unit == "month" for part in parts):  # "3/4/'24"
        return _of_numbers([part.digits for part in parts])
    if len(named) + len(rest) != len(parts) or _is_range(parts):
        return [_NONE] * 4
    for part in rest:
        if "year" not in named and len(part.digits) == 4:
            named["year"] = part.digits
        elif unit := next((unit for unit in ("month", "day", "year") if unit not in named), None):
            named[unit] = part.digits
        else:
            return [_NONE] * 4
    may_be_year = len(parts) == 2 and rest == parts[1:] and "day" in named  # "Jun 24"
    alternative = _reading(named["day"], named.get("month")) if may_be_year else _NONE
    return [_reading(named.get("year"), named.get("month"), named.get("day"))] * 3 + [alternative]


def _is_range(parts: list[_Part]) -> bool:
    """Whether two numbers are days, as in "May 23-25" and "17–20 January", and not as in "May-23-25"."""
    days = [at for at, part in enumerate(parts) if not part.unit and len(part.digits) <= 2]
    if len(days) != 2 or days[1] - days[0] != 1:
        return False
    first, second = (parts[at].before for at in days)
    return bool(_RANGE.fullmatch(second)) and not first.endswith(second)


def _of_numbers(numbers: list[str]) -> list[str]:
    """The readings of a date that is all digits."""
    match numbers:
        case [year] if len(year) == 4:
            return [*_of_numbers([year[:2], year[2:]])[:3], _reading(year)]
        case [run] if len(run) == 6:
            return [*_of_numbers([run[:2], run[2:4], run[4:]])[:3], _NONE]
        case [run] if len(run) == 8:
            return [*_of_numbers([run[:2], run[2:4], run[4:]])[:3], _reading(run[:4], run[4:6], run[6:])]
        case [year, month] if len(year) == 4:
            return [_reading(year, month)] * 3 + [_NONE]
        case [month, year] if len(year) == 4:
            return [_reading(year, month)] * 3 + [_NONE]
        case [a, b]:
            return [_reading(None, b, a), _reading(None, a, b), _reading(None, a, b), _reading(b, a)]
        case [year, month, day] if len(year) == 4:
            return [_reading(year, month, day)] * 3 + [_NONE]
        case [a, b, c]:
            return [_reading(c, b, a), _reading(c, a, b), _reading(a, b, c), _NONE]
    return [_NONE] * 4


def _reading(year: str | None, month: str | None = None, day: str | None = None) -> str:
    precision = DAY if day else MONTH if month else YEAR
    year, month, day = year or "", month or "", day or ""
    if len(year) not in (0, 2, 4) or len(month) > 2 or len(day) > 2 or (day and not month) or not (year or day):
        return _NONE
    return f"{year:0>4}{month:0>2}{day:0>2}{len(year)}{precision}"
