"""The unit of a quantity, by its name in CLDR: "OZ", "oz." and "Unzen" are all `ounce`."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale

from fieldcut.values.conventions import locale_named
from fieldcut.values.folding import folded

_LANGUAGES = ("en", "en_GB", "de", "fr", "es")  # Their names for units are read without a locale.

# The units of everyday life, which are read in any letter case, with the spellings that CLDR lacks. Of two that share a
# symbol the earlier has it, and any of them has it before a rarer unit: "500 ML" is not half a billion litres.
_EVERYDAY = {
    "gram": "g gr gm gms grs gramme grammes",
    "kilogram": "kgs kilo kilos kilogramme kilogrammes",
    "milligram": "",
    "microgram": "mcg ug",
    "ounce": "ozs",
    "pound": "lbs",
    "tonne": "tonnes",
    "ton": "",
    "stone": "",
    "liter": "l lt ltr ltrs",
    "milliliter": "mls",
    "centiliter": "",
    "deciliter": "",
    "fluid-ounce": "floz flounce flounces fluidoz ozfl fz",
    "gallon": "gals",
    "quart": "qts",
    "pint": "pts",
    "cup": "",
    "tablespoon": "tbs tbl tbsps tblsp",
    "teaspoon": "tsps",
    "meter": "m mtr mtrs",
    "centimeter": "cms",
    "millimeter": "",
    "kilometer": "kms",
    "inch": "\" ” '' ins",
    "foot": "' ’",
    "yard": "yds",
    "mile": "",
    "square-meter": "sqm qm sqmeters sqmetres",
    "square-foot": "sqft sf sqfeet sqfoot squareft ft2",
    "square-kilometer": "sqkm",
    "square-inch": "sqin",
    "square-yard": "sqyd",
    "square-mile": "",
    "acre": "",
    "hectare": "",
    "cubic-meter": "cbm",
    "cubic-centimeter": "cc ccm",
    "cubic-foot": "cuft",
    "second": "secs",
    "minute": "mins",
    "hour": "hrs",
    "day": "",
    "week": "",
    "month": "mo mos",
    "year": "",
    "degree": "",
    "celsius": "degc degreesc ºc",
    "fahrenheit": "f degf degreesf ºf",
    "kilometer-per-hour": "kph kmh",
    "mile-per-hour": "",
    "percent": "pct",
    "kilobyte": "",
    "megabyte": "",
    "gigabyte": "",
    "terabyte": "",
    "watt": "",
    "kilowatt": "",
    "horsepower": "",
    "volt": "",
    "ampere": "amp amps",
    "milliampere-hour": "mah",
    "ampere-hour": "ah",
    "watt-hour": "wh",
    "kilowatt-hour": "",
    "kilocalorie": "",
    "kilojoule": "",
    "hertz": "",
    "kilohertz": "",
    "megahertz": "",
    "gigahertz": "",
    "megapixel": "",
    "lumen": "",
    "bar": "",
    "pound-force-per-square-inch": "",
}
_NUMBER = "{0}"  # Where the number stands in a pattern
# Symbols that more often mean something else, or that mean several things: "pc" is a piece, and "T" a spoon or a ton.
_NOT_UNITS = frozenset(_NUMBER + symbol for symbol in ("c", "C", "T", "K", "B", "pc", "ct", "CD", "pm", "#"))
_IGNORED = re.compile(r"[\s.^\u200e\u200f-]")
_WORD_END = re.compile(r"(?<=[^\W_])(?![^\W\d_])|(?<=[^\w\s])|(?<=[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af])")
_LONGEST = 60  # Characters in the name of a unit
_PER = re.compile(r"\.?\s?/|\.? (?:per|pro|par|por|squared|cubed)\b|[²³^]", re.IGNORECASE)


@dataclass(frozen=True)
class Units:
    """The spellings of units, with `_NUMBER` for their number and without spaces or full stops."""

    exact: Mapping[str, str]  # "" for what is no unit in just this case
    any_case: Mapping[str, str]

    def around(self, before: str, text: str, at: int, stop: int) -> tuple[str, int] | None:
        """The unit of a number that follows `before` and ends at `at`, and where the unit ends, by `stop`."""
        leads = dict.fromkeys((_key(before), ""))
        ends = {found.end() for found in _WORD_END.finditer(text, at + 1, min(stop, at + _LONGEST))}
        for end in sorted({at, *ends}, reverse=True):
            for key in (lead + _NUMBER + _key(text[at:end]) for lead in leads):
                if unit := self.exact.get(key, self.any_case.get(folded(key))):
                    return None if _PER.match(text, end, stop) else (unit, end)  # "5 g/L" is not in grams.
        return None


@lru_cache(maxsize=64)
def units_of(name: str | None) -> Units:
    """The units of the locale `name`, and then those of the languages that are always read."""
    exact: dict[str, str] = {}
    any_case: dict[str, str] = {}
    own = list(_spellings(locale_named(name))) if name else []
    english, *others = (list(_spellings(Locale.parse(language))) for language in _LANGUAGES)
    added = [(_NUMBER + _key(word), unit, False) for unit, words in _EVERYDAY.items() for word in words.split()]
    names = [entry for entries in others for entry in entries if entry[2] or entry[1].endswith("byte")]
    spellings = [entry for entry in (*own, *added, *english, *names) if entry[0] not in _NOT_UNITS]
    for key, unit, _ in spellings:
        if unit in _EVERYDAY:
            exact.setdefault(key, unit)
            any_case.setdefault(folded(key), unit)
    for key, unit, is_name in spellings:
        if folded(key) not in any_case or key[-2:] in ("Gb", "Mb", "Tb", "Nm"):
            (any_case if is_name else exact).setdefault(folded(key) if is_name else key, unit)
    meant = {key: unit for key, unit, _ in reversed(own) if unit in _EVERYDAY}
    return Units(exact | {key: meant.get(key, "") for key in _NOT_UNITS}, any_case)


def _spellings(locale: Locale) -> Iterator[tuple[str, str, bool]]:
    """Each way that `locale` writes a unit, the unit, and whether that is its full name. The likeliest are first."""
    patterns = {name.partition("-")[2]: lengths for name, lengths in locale._data["unit_patterns"].items()}
    units = [unit for unit in dict.fromkeys((*_EVERYDAY, *patterns)) if unit in patterns]
    for length in ("long", "short", "narrow"):
        for unit in units:
            for pattern in patterns[unit].get(length, {}).values():
                if _NUMBER in pattern and (key := _key(pattern)) != _NUMBER:
                    yield key, unit, length == "long" and len(key) > len(_NUMBER) + 2


def _key(written: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKC", written))
