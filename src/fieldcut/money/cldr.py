"""Deriving the reader's lexicon from Babel's copy of the Unicode CLDR, and from `spellings.toml`."""

import json
import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from babel import Locale, localedata
from babel.core import get_global
from babel.languages import get_official_languages
from babel.numbers import get_currency_name, get_currency_precision, get_decimal_symbol, list_currencies

from fieldcut.values.conventions import scales_of
from fieldcut.values.lexicon import form_of
from fieldcut.values.words import LANGUAGES

Codes = defaultdict[str, set[str]]  # For each form, the currencies that it may stand for

_NOT_HEADS = re.compile(
    r"nouveaux?|n[ou]e?vos?|anciens?|antiguos?|unit.*|unidad.*|cfa|cfp|gold|oro|convertibles?|account|value|inve.*|index"
    r"|und|der|für|constant|fomento|ecuador|ddr|super|coupons?|ley|reajustado|herzegowina|previsional.*|soberanos?|[sz]imbab.*|.{,2}"
)
_GERMAN_ENDING = re.compile(r"(?<=isch)e[rsn]?\b")


@cache
def spellings() -> Mapping[str, Any]:
    """The contents of `spellings.toml`."""
    return tomllib.loads(Path(__file__).with_name("spellings.toml").read_text(encoding="utf-8"))


@cache
def locales() -> list[Locale]:
    """Every locale that Babel has."""
    return [Locale.parse(name) for name in sorted(localedata.locale_identifiers())]


@cache
def countries() -> Mapping[str, list[str]]:
    """For each currency that is legal tender, where it is."""
    places = defaultdict(list)
    for territory, history in sorted(get_global("territory_currencies").items()):
        for code, _, until, is_tender in history:
            if is_tender and until is None:
                places[code].append(territory)
    return dict(sorted(places.items()))


@cache
def written_symbols() -> set[tuple[str, str]]:
    """Each code with each symbol that some locale, or `spellings.toml`, has for it."""
    written = {(code, symbol) for locale in locales() for code, symbol in locale.currency_symbols.items()}
    return written | {(code, symbol) for code, listed in spellings()["symbols"].items() for symbol in listed.split()}


def names_of(code: str, language: str) -> list[str]:
    """The singular and plural names of a currency, without remarks in brackets."""
    names = {get_currency_name(code, count, language) for count in (None, 1, 2)} - {code}
    return sorted({name.partition(" (")[0] for name in names})


def head_of(name: str, language: str) -> str | None:
    """The noun of a currency's name: "dollars" of "Canadian dollars" and of "dollars canadiens"."""
    words = re.findall(r"[^\W\d_]+", name)
    ordered = words if language in ("fr", "es") else words[::-1]
    return next((word for word in ordered[:2] if not _NOT_HEADS.fullmatch(word.lower())), None)


def lexicon_text() -> str:
    """The lexicon's file: JSON, with a line for each group of forms."""
    names = _names()
    symbols = _symbols(names["dollar"] | names["peso"])
    minor: Codes = defaultdict(set)
    groups = {"$": symbols["$"], "cents": symbols["$"] | {"EUR", "ZAR", "CHF", "KES", "LKR", "BRL", "PEN"}}
    for table, forms in (("names", names), ("minor", minor)):
        for codes, written in spellings()[table].items():
            forms.update({form: groups.get(codes) or set(codes.split()) for name in written for form in _forms(name)})
    weak = {form_of(word) for word in spellings()["weak"].split()}
    weak |= {code.lower() for code in list_currencies() - countries().keys()}
    thousands = _with_scale("kt") | {"t €": {"EUR"}, "k €": {"EUR"}}
    tables = {
        "symbols": [*_grouped(symbols, 0), *_grouped(thousands, 3), *_grouped(_with_scale("m"), 6)],
        "names": [
            *_grouped(names, 0),
            *_grouped(minor, -2),
            ["KWD BHD JOD IQD", -3, ["fils"]],
            *spellings()["scaled_names"],
        ],
        "weak": sorted(weak | {form for form in symbols if re.fullmatch(r"[a-z]( \.)?", form)}),
        "scales": _scales(),
        "decimals": {code: mark for code in countries() if (mark := _decimal_mark(code))},
        "thousandths": [code for code in countries() if get_currency_precision(code) == 3],
        "no_decimals": [code for code in countries() if get_currency_precision(code) == 0],
    }
    return json.dumps(tables, ensure_ascii=False).replace("], [", "],\n[") + "\n"


def _names() -> Codes:
    full: Codes = defaultdict(set)
    heads: Codes = defaultdict(set)
    for language in LANGUAGES:
        for code in sorted(list_currencies()):
            if code.startswith("X") and code not in countries():
                continue  # Metals, funds and test codes
            for name in names_of(code, language):
                for form in _forms(name):
                    full[form].add(code)
                if head := head_of(name, language):
                    for form in _forms(head):
                        heads[form].add(code)
    return defaultdict(set, {form: _current(full[form] | heads[form]) for form in {*full, *heads}})


def _symbols(dollars: set[str]) -> Codes:
    symbols: Codes = defaultdict(set, {"$": set(dollars)})
    coded = {(code, form) for code in dollars for form in (f"{code}$", f"${code}")}
    everyday = spellings()["weak"].split()
    for sign, others in spellings()["shared_symbols"].items():  # "BRL $", "SEK kr"
        users = {code for code, symbol in written_symbols() if sign in symbol} | set(others.split())
        coded |= {(code, f"{code} {sign}") for code in users & countries().keys() if code not in everyday}
    for code, symbol in written_symbols() | coded:
        symbols[form := form_of(symbol)].add(code)
        if not form.isascii():
            symbols[form.removesuffix(" .")].add(code)
    symbols.update({form: _current(codes) for form, codes in symbols.items()})
    symbols.update({code.lower(): {code} for code in list_currencies()})
    symbols.update({"＄": symbols["$"], "£": {"GBP"}})  # Other pounds are "£" only at home, which takes a locale.
    symbols.pop("", None)
    return symbols


def _with_scale(letters: str) -> Codes:
    codes = spellings()["scaled_codes"].split()
    return defaultdict(set, {letter + code.lower(): {code} for letter in letters for code in codes})


def _scales() -> list[tuple[str, int | None, str]]:
    meanings = defaultdict(set)
    for language in spellings()["scale_languages"].split():
        for form, power, decimal, _ in scales_of(Locale.parse(language), "long"):
            for spelling in _forms(form):
                if len(spelling) > 3 or not spelling.isascii():
                    meanings[spelling].add((power, decimal))
    scales: dict[str, tuple[int | None, str]] = {}
    for form, found in meanings.items():
        powers, marks = map(set, zip(*found, strict=True))
        scales[form] = (powers.pop() if len(powers) == 1 else None, marks.pop() if len(marks) == 1 else "")
    for family, mark in (("english", "."), ("any", ""), ("continental", ",")):
        for size, words in spellings()["scales"][family].items():
            scales.update(dict.fromkeys(words.split(), (int(size), mark)))
    return [(form, *meaning) for form, meaning in sorted(scales.items())]


def _decimal_mark(code: str) -> str | None:
    """The decimal mark of the countries that issue or use a currency, if they agree."""
    places = [code[:2]] if code[:2] in countries()[code] else countries()[code]
    spoken = {
        f"{language}_{place}" for place in places for language in get_official_languages(place, de_facto=True)[:1]
    }
    marks = {get_decimal_symbol(name) for name in spoken if localedata.exists(name)}
    return marks.pop() if len(marks) == 1 else None


def _forms(name: str) -> set[str]:
    """A name's forms: with and without Latin accents, and with each ending of a German adjective."""
    bare = unicodedata.normalize("NFC", re.sub("(?<=[a-zA-Z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", name)))
    endings = ("e", "en", "er", "es")
    return {form_of(_GERMAN_ENDING.sub(ending, spelling)) for spelling in (name, bare) for ending in endings}


def _current(codes: set[str]) -> set[str]:
    """Those of `codes` that are legal tender, or else those that once were."""
    return codes & countries().keys() or codes & _ever_tender() or codes


@cache
def _ever_tender() -> set[str]:
    return {code for history in get_global("territory_currencies").values() for code, _, _, tender in history if tender}


def _grouped(forms: Codes, power: int) -> Iterator[tuple[str, int, list[str]]]:
    by_codes = defaultdict(list)
    for form, codes in sorted(forms.items()):
        by_codes[" ".join(_ranked(codes))].append(form)
    return ((codes, power, listed) for codes, listed in sorted(by_codes.items()) if codes)


def _ranked(codes: Iterable[str]) -> list[str]:
    prominent = spellings()["prominent"].split()
    return sorted(codes, key=lambda code: (prominent.index(code) if code in prominent else len(prominent), code))
