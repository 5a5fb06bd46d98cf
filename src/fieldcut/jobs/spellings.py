"""Finding a cell's value in a text, despite changes of case, spacing, or the format of a number or a date."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cache

from fieldcut.formats.header import cell_text
from fieldcut.formats.stamps import SAVED_DATES

Value = str | int | float | Decimal | dt.date | dt.time
Stretch = tuple[int, int]

_LOOKALIKES = str.maketrans("‘’‚‛′`“”„‟«»‐‒–—―−", "''''''" + '""""""' + "------")
_PLAIN_NUMBER = re.compile(r"[-+]?\d{1,40}(?:[.,]\d{1,40})?(?:[eE][-+]?\d{1,2})?")
# A number as a text may write it: with a fraction, in groups, or plain. A sign and a per cent mark are read apart.
_WRITTEN_NUMBERS = [
    re.compile(rf"(?<!\d)(?:{pattern})(?!\d)")
    for pattern in (
        r"(?:(?P<whole>\d{1,9}) )?(?P<over>\d{1,3})/(?P<under>[1-9]\d{0,2})",
        r"(?P<whole>\d{1,3}(?:[,' \xa0\u202f]\d{2,3}){1,9}|\d{1,40}|(?=\.\d))"
        r"(?:\.(?P<part>\d{1,40}))?(?P<power>[eE][-+]?\d\d?)?",
        r"(?P<whole>\d{1,3}(?:[. \xa0\u202f]\d{3}){1,9}|\d{1,40})(?:,(?P<part>\d{1,40}))?",
        r"(?P<whole>\d{1,40})",
    )
]
_SPREADSHEET_PRECISION = Fraction(1, 10**14)  # It keeps fifteen significant digits.

# How a spreadsheet writes the dates and times that it has recognised when it saves a CSV file.
_SAVED_DATES = ("%Y-%m-%d %H:%M:%S", "%Y-%m-%d", *SAVED_DATES, "%d-%b")
_SAVED_TIMES = ("%H:%M:%S", "%I:%M:%S %p", "%I:%M %p")
_MONTHS = "january february march april may june july august september october november december"


class Spellings:
    """A text, prepared for finding many values in it."""

    def __init__(self, text: str) -> None:
        self.text = text
        folded = [_folded(character) for character in text]
        self._folded = "".join(folded)
        self._origins = [at for at, piece in enumerate(folded) for _ in piece]

    def of(self, value: Value) -> list[Stretch]:
        """The stretches of the text that `value` may have been copied from."""
        found = set(self._literal(cell_text(value)))
        if (number := as_number(value)) is not None:
            found.update(_numbers(Fraction(number), self.text))
            # "50" may be part of "50.00" or "007", but there the value is the whole number.
            found -= {(a, b) for a, b in found for step in range(1, 8) if {(a - step, b), (a, b + step)} & found}
        elif not found:
            found.update(stretch for moment in _moments(value) for stretch in _dates(moment, self.text))
        return sorted(found)

    def _literal(self, value: str) -> Iterator[Stretch]:
        """Matches that ignore case, spacing, and the style of quotes and dashes."""
        wanted, origins = "".join(map(_folded, value)), self._origins
        at = self._folded.find(wanted) if wanted else -1
        while at >= 0:
            start, end = origins[at], origins[at + len(wanted) - 1] + 1
            # One character may fold to several, and an accent may follow its letter: take all of it or none.
            before, after = origins[max(at - 1, 0) : at], origins[at + len(wanted) : at + len(wanted) + 1]
            accented = end < len(self.text) and unicodedata.combining(self.text[end])
            if before != [start] and after != [end - 1] and not accented:
                yield start, end
            at = self._folded.find(wanted, at + max(1, len(wanted) // 2))


def as_number(value: Value) -> Decimal | None:
    """The number in a cell that holds nothing else."""
    written = cell_text(value).strip()
    return Decimal(written.replace(",", ".")) if _PLAIN_NUMBER.fullmatch(written) and written[-4:-3] != "," else None


@cache
def _folded(character: str) -> str:
    if character.isspace() or unicodedata.category(character) == "Cf":
        return ""
    return unicodedata.normalize("NFKD", character.casefold()).casefold().translate(_LOOKALIKES).replace(" ", "")


def _numbers(number: Fraction, text: str) -> Iterator[Stretch]:
    """Where `text` has this number, in any grouping, with any zeros, as a fraction or as a percentage."""
    for found in (found for pattern in _WRITTEN_NUMBERS for found in pattern.finditer(text)):
        start, end = found.span()
        size = _size(found.groupdict())
        if number < 0:
            if text[start - 1 : start] not in ("-", "−", "–"):
                continue
            start -= 1
        if abs(size - abs(number)) <= abs(number) * _SPREADSHEET_PRECISION:
            yield start, end
        elif text[end : end + 1] == "%" and size == 100 * abs(number):
            yield start, end + 1


def _size(parts: dict[str, str | None]) -> Fraction:
    whole = re.sub(r"\D", "", parts["whole"] or "") or "0"
    size = Fraction(Decimal(f"{whole}.{parts.get('part') or 0}{parts.get('power') or ''}"))
    return size + Fraction(int(parts.get("over") or 0), int(parts.get("under") or 1))


def _moments(value: Value) -> Iterator[dt.date | dt.time]:
    """The dates or times that a cell may hold."""
    if isinstance(value, dt.date | dt.time):
        yield value
    elif isinstance(value, str) and len(value) < 20:
        for form in _SAVED_DATES + _SAVED_TIMES:
            with suppress(ValueError):
                # Any leap year will do for a date that has none.
                written, dated = (value, form) if "%y" in form.lower() else (f"{value} 1904", f"{form} %Y")
                moment = dt.datetime.strptime(written, dated)
                yield moment.time() if form in _SAVED_TIMES else moment


def _dates(moment: dt.date | dt.time, text: str) -> list[Stretch]:
    """The fullest spellings of `moment` in `text`. A spreadsheet supplies a day or a year that was not typed."""
    for pattern in _date_patterns(moment):
        if found := [match.span() for match in re.finditer(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", text, re.I)]:
            return found
    return []


def _date_patterns(moment: dt.date | dt.time) -> list[str]:
    if isinstance(moment, dt.time):
        return [_time_pattern(moment)]
    name = _MONTHS.split()[moment.month - 1]
    day = rf"0?{moment.day}(?:st|nd|rd|th)?"
    month = rf"(?:0?{moment.month}|{name}|{name[:4]}|{name[:3]})"
    year = rf"(?:{moment.year}|'?{moment.year % 100:02})"

    def either(*orders: tuple[str, ...]) -> str:
        return "|".join(r"(?:[\s,./–-]{1,3}(?:of )?|(?<=\d)(?=\D)|(?<=\D)(?=\d))".join(order) for order in orders)

    full = either((day, month, year), (month, day, year), (year, month, day))
    if isinstance(moment, dt.datetime) and moment.time() != dt.time():
        return [rf"(?:{full})(?:[\s,T]{{1,3}}|\sat\s){_time_pattern(moment.time())}"]
    dayless = [either((month, year), (year, month))] if moment.day == 1 else []
    # Without its year, a date must not be the start of one that has another year.
    return [full, *dayless, rf"(?<!\d[./-])(?:{either((day, month), (month, day))})(?![,./-]?\s?\d{{4}}|[./-]\d)"]


def _time_pattern(time: dt.time) -> str:
    seconds = rf"(?::{time.second:02}){'' if time.second else '?'}"
    minutes = rf"[:.]{time.minute:02}{seconds}"
    half = rf"\s?{'p' if time.hour >= 12 else 'a'}(?:m|\.m\.?)"
    twelve = rf"0?{time.hour % 12 or 12}(?:{minutes}){'' if time.minute else '?'}{half}"
    return rf"(?:{twelve}|0?{time.hour}{minutes}(?!\s?[ap]\.?m\b))"
