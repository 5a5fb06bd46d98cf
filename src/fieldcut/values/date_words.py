"""The words of dates, from CLDR: months, weekdays, and what stands between the numbers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale

from fieldcut.values.conventions import locale_named
from fieldcut.values.folding import folded

_LANGUAGES = ("nl", "pt", "it", "es", "fr", "de", "en_GB", "en")  # Read without a locale. The later one prevails.
_MORE_MONTHS = {"maerz": 3, "mrz": 3, "janner": 1, "setiembre": 9, "fevr": 2}
_MORE_FILLERS = "of the on at st nd rd th er ere del am den vom le el o a spring summer autumn fall winter"
_UNITS = {"年": "year", "년": "year", "月": "month", "월": "month", "日": "day", "일": "day", "号": "day"}
_CASED = "a-zα-ωа-џ"  # Scripts that put a space after a word, and whose words therefore end only at one
_LITERAL = re.compile(r"'([^']+)'|[A-Za-z]+|([^A-Za-z']+)")
_WORD = re.compile(r"[^\s\d.,/()،\u200f-]+")


@dataclass(frozen=True)
class DateWords:
    """What the words of a date mean in some languages. All are folded."""

    pattern: re.Pattern[str]  # Finds each word that is known, and each run of letters that is not
    months: Mapping[str, int]
    weekdays: frozenset[str]
    fillers: frozenset[str]  # Words that say nothing, such as "of"
    units: Mapping[str, str]  # Words that say whether the number before them is the year, the month or the day
    month_leads: frozenset[str]  # Words that say that the number after them is the month, such as "tháng"
    order: str | None  # Of the locale's short dates: "dmy", "mdy" or "ymd"


@lru_cache(maxsize=64)
def date_words(name: str | None) -> DateWords:
    """The words of the locale `name`, and of the languages that are always read."""
    locales = [*map(Locale.parse, _LANGUAGES), *([locale_named(name)] if name else [])]
    months, weekdays, fillers, leads = dict(_MORE_MONTHS), set[str](), set(_MORE_FILLERS.split()), set[str]()
    for locale in locales:
        for word, month in _names(locale.months):
            if not any(map(str.isdecimal, word)):
                months[word] = month
            elif lead := _WORD.match(word):
                leads.add(lead[0])
            else:
                fillers.update(_WORD.findall(word))
        weekdays.update(word for word, _ in _names(locale.days))
        fillers.update(folded(locale.eras[width][1]).rstrip(".") for width in ("abbreviated", "wide"))
        for pattern in locale.date_formats.values():
            for quoted, plain in _LITERAL.findall(pattern.pattern):
                fillers.update(_WORD.findall(folded(quoted + plain)))
    units = {folded(word): unit for word, unit in _UNITS.items()}
    known = sorted({*months, *weekdays, *fillers, *units, *leads}, key=len, reverse=True)
    words = "|".join(re.escape(word) + (f"(?![{_CASED}])" * bool(re.match(f"[{_CASED}]", word[-1]))) for word in known)
    order = _order(locales[-1]) if name else None
    pattern = re.compile(rf"{words}|[^\W\d_]+")
    return DateWords(pattern, months, frozenset(weekdays), frozenset(fillers), units, frozenset(leads), order)


def _names(contexts: Mapping[str, Mapping[str, Mapping[int, str]]]) -> Iterator[tuple[str, int]]:
    """Each name of a month or a weekday, with its number."""
    for context in ("stand-alone", "format"):
        for width in ("abbreviated", "wide"):
            for number, name in contexts[context][width].items():
                yield folded(name).rstrip("."), number


def _order(locale: Locale) -> str | None:
    letters = re.findall("[dMy]", re.sub("'[^']*'", "", locale.date_formats["short"].pattern))
    order = "".join(dict.fromkeys(letters)).lower()
    # Canada and South Africa write 2024-03-10, but nobody there means 2003 by 03/10/24.
    is_official_only = order == "ymd" and locale.language in ("en", "fr")
    return order if order in ("dmy", "mdy", "ymd") and not is_official_only else None
