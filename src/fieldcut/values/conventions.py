"""What a locale refines: the decimal mark, which dollar "$" is, and how large a billion is."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from fieldcut.errors import FieldcutError
from fieldcut.values.lexicon import Scale, Trie, form_of, lexicon, listed, trie_of

if TYPE_CHECKING:
    from babel import Locale


@dataclass(frozen=True, eq=False)
class Conventions:
    """How a locale writes money. The defaults stand for no locale."""

    scales: Trie
    name: str | None = None
    language: str = ""
    decimal: str = ""
    money_decimal: str = ""  # A second decimal mark for money, as "." is in French Switzerland
    groups_by_spaces: bool = False
    group_size: int = 3
    closes_with_minus: bool = False
    symbols: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # Forms, and the codes that they stand for
    tender: frozenset[str] = frozenset()


@lru_cache(maxsize=64)
def conventions_of(name: str | None) -> Conventions:
    """The conventions of a locale such as "de", "en_IN" or "pt-BR". Babel is loaded only if one is named."""
    if name is None:
        return Conventions(lexicon().scales)
    from babel.core import get_global, parse_locale
    from babel.numbers import get_decimal_symbol, get_group_symbol, get_territory_currencies

    locale = locale_named(name)
    territory = locale.territory or parse_locale(get_global("likely_subtags").get(locale.language, "und"))[1]
    symbols: dict[str, tuple[str, ...]] = {}
    for code, symbol in sorted(locale.currency_symbols.items()):
        form = form_of(symbol)
        symbols[form] = (*symbols.get(form, ()), code)
    return Conventions(
        scales=trie_of([*(Scale(*row) for row in listed()["scales"]), *scales_of(locale, "short", "long")]),
        name=name,
        language=locale.language,
        decimal=get_decimal_symbol(locale),
        money_decimal=locale.number_symbols["latn"].get("currencyDecimal", ""),
        groups_by_spaces=get_group_symbol(locale).isspace(),
        group_size=locale.currency_formats["standard"].grouping[0],
        closes_with_minus=locale.currency_formats["standard"].pattern.endswith("-"),
        symbols=symbols,
        tender=frozenset(get_territory_currencies(territory or "")),
    )


def scales_of(locale: Locale, *lengths: str) -> Iterator[Scale]:
    """The scale words that `locale` writes after a number, in its "short" or "long" compact formats."""
    decimal = locale.number_symbols["latn"]["decimal"]
    for length in lengths:
        for patterns in locale.compact_decimal_formats.get(length, {}).values():
            for size, pattern in patterns.items():
                form = form_of(pattern.suffix[0].replace("'", ""))
                if form and pattern.pattern.partition(";")[0].count("0") == 1:
                    yield Scale(form.removesuffix(" ."), len(size) - 1, decimal)


def locale_named(name: str) -> Locale:
    """The locale that a user names."""
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(name.replace("-", "_"))
    except (AttributeError, TypeError, UnknownLocaleError, ValueError):
        raise FieldcutError(
            f"The locale {name!r} is not known. Give a language and perhaps a country, such as de, en_IN or pt_BR."
        ) from None
