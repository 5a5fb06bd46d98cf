"""The ways in which people write an amount of money. Each function writes one at random."""

from collections.abc import Callable
from decimal import Decimal

from babel.numbers import format_currency, get_territory_currencies

from fieldcut.money.cldr import countries, locales, spellings
from fieldcut.money.sampler import Sampler
from fieldcut.money.vocabulary import symbols

COMMON_SYMBOLS = ("$",) * 12 + ("€", "€", "€", "£", "£", "£", "US$", "US$", "¥", "₹", "Rs", "USD", "EUR", "GBP")

_OF = {"en": "", "de": "", "fr": "de ", "es": "de "}
_AND = {"en": ("and ",), "de": ("und ",), "fr": ("et ",), "es": ("y ", "con ")}
_FRACTIONS = {
    "en": ("a", "half a", "a quarter of a", "quarter", "three quarters of a", "one and a half", "two point five"),
    "de": ("eine", "eine halbe", "anderthalb", "zweieinhalb"),
    "fr": ("un", "un demi"),
    "es": ("un", "medio"),
}


def money(draw: Sampler) -> str:
    """An amount with its currency, in any style."""
    styles = (in_figures, in_millions, named, in_words, with_minor_units, with_weak_symbol, unusual)
    return draw.rng.choices(styles, (32, 19, 21, 10, 7, 5, 6))[0](draw)


def in_figures(draw: Sampler) -> str:
    """Like "$1,200" and "12,50 €"."""
    return with_symbol(draw, draw.number(), any_symbol(draw))


def in_millions(draw: Sampler) -> str:
    """Like "US$4.6 billion" and "£85k"."""
    figure, symbol = draw.scaled_number(), any_symbol(draw)
    if _OF[draw.language] and draw.chance(0.4):
        return f"{figure} {draw.pick(('de ', ''))}{symbol}"
    return with_symbol(draw, figure, symbol) + (f" {any_name(draw)}" if draw.chance(0.03) else "")


def named(draw: Sampler) -> str:
    """Like "3,000 baht" and "20-million-dollar"."""
    if draw.chance(0.5):
        return f"{draw.number()} {any_name(draw)}"
    written = f"{draw.scaled_number(short=0.1)} {_OF[draw.language]}{any_name(draw)}"
    return written.replace(" ", "-") if draw.language == "en" and draw.chance(0.1) else written


def in_words(draw: Sampler) -> str:
    """Like "two hundred bucks" and "half a million euros"."""
    if draw.chance(0.75):
        words = draw.spelled()
        return f"{'a ' + words[4:] if words.startswith('one ') and draw.chance(0.3) else words} {any_name(draw)}"
    count = draw.pick(_FRACTIONS[draw.language]) if draw.chance(0.4) else draw.spelled(draw.size(2))
    return f"{count} {draw.pick(draw.words.scales)} {_OF[draw.language]}{any_name(draw)}"


def with_minor_units(draw: Sampler) -> str:
    """Like "40 cents" and "three euros fifty"."""
    write: Callable[[int], str] = draw.spelled if draw.chance(0.35) else str
    cents, unit = write(draw.between(1, 99)), draw.pick(draw.words.minor)
    if draw.chance(0.45):
        return draw.pick((f"{cents} {unit}", f"{cents} {unit}", f"{draw.decimal_number()} {unit}", f"{cents}-{unit}"))
    if draw.language == "en" and draw.chance(0.1):
        return (
            f"{draw.pick(('a', 'one'))} {draw.pick(('dollar', 'buck', 'pound', 'euro'))} {draw.spelled(draw.size(2))}"
        )
    major = f"{write(draw.size(2))} {draw.pick(draw.words.common_names)}"
    return f"{major} {draw.pick(('', *_AND[draw.language]))}{cents}" + (f" {unit}" if draw.chance(0.65) else "")


def with_weak_symbol(draw: Sampler) -> str:
    """Like "R120 000" and "TRY 4.5 million", where only the size of the number shows that it is money."""
    symbol = draw.pick(symbols(weak=True) if draw.chance(0.5) else ("R", "R", "N", "N", "P", "K", "SR", "LE", "KD"))
    if len(symbol) > 1 and draw.chance(0.3):
        return f"{draw.number(decimals=2)} {symbol}"
    large = draw.scaled_number(short=0.2) if draw.chance(0.5) else draw.big_number() + draw.pick(("", "", ".00"))
    return symbol + (" " if len(symbol) > 1 and draw.chance(0.4) else "") + large


def unusual(draw: Sampler) -> str:
    """Rarer forms, such as "5 grand", "30 MUSD" and "4€90"."""
    code, count = draw.pick(spellings()["scaled_codes"].split()), draw.size(3)
    large = draw.scaled_number() if draw.chance(0.4) else draw.number()
    return draw.pick(
        (
            f"{draw.pick((count, draw.spelled(draw.size(2))))} grand",
            f"{draw.size(2)} {code} {draw.between(10, 99)}",
            f"{draw.capitals()[:2]}{draw.pick(('$', ''))}{count} {draw.pick(('million', 'billion'))}",
            f"{draw.between(1, 99)}{draw.pick('p¢')}",
            draw.pick((f"{count} {draw.pick('MkT')}{code}", f"M{code} {count}")),
            f"{count}{draw.pick(('', ' '))}{draw.pick(('M€', 'k€', 'Md€', 'M$'))}",
            f"${large} {code}",
            f"{draw.pick((code, code.lower(), 'US', 'us', 'C', 'HK'))}{draw.pick(('$', ' $', '$ ', ' $ '))}{large}",
            with_symbol(draw, draw.shop_number(), draw.pick(("CHF", "Fr.", "€", "kr", "Kč", "zł")), after=0.5),
            f"{draw.pick(draw.words.common_names[:4])} {draw.big_number()}",
            draw.pick((f"{count}€{draw.between(10, 99)}", f"$.{draw.between(10, 99)}", f"$0.00{count}")),
        )
    )


def as_scraped(draw: Sampler) -> str:
    """A price that has lost its markup, shows a database's decimals, or looks like a year or a measure."""
    whole, cents = draw.size(3), f"{draw.between(0, 99):02}"
    return draw.pick(
        (
            f"{draw.number(decimals=0)}{draw.pick(('€', '€ ', ' € ', ' €'))}{cents}",
            draw.pick((f"${whole} {cents}", f"{whole} {cents} €")),
            f"{whole}.{cents}{draw.pick(('00', '0000', draw.between(10, 99)))}",
            str(draw.between(1900, 2099)),
            f"{draw.size(5)}{draw.pick(('', ' '))}{draw.pick(('Ft', 'KM', 'Lei', 'RON', 'RUB', 'R', 'Din', 'SR'))}",
        )
    )


def in_any_locale(draw: Sampler) -> str:
    """An amount as CLDR has some locale write it."""
    locale = draw.pick(locales())
    own = get_territory_currencies(locale.territory or "") if draw.chance(0.6) else []
    amount = Decimal(draw.size(9)).scaleb(-draw.pick((0, 2, 2))) * draw.pick((1, 1, 1, -1))
    code, system = draw.pick(own or list(countries())), draw.pick(("latn", "default"))
    return format_currency(amount, code, locale=locale, numbering_system=system).strip()


def in_myriads(draw: Sampler) -> str:
    """Like "1億2000万円"."""
    scale = draw.pick(
        ("", "", "万", "万", "億", "亿", "千", "만", f"億{draw.size(4)}万", f"万{draw.size(4)}", "만 5천")
    )
    figure = f"{draw.size(4):,}{scale}"
    return (
        draw.pick("¥￥") + figure
        if draw.chance(0.2)
        else figure + draw.pick(("円", "円", "元", "원", "원", "美元", "ドル", "欧元"))
    )


def with_symbol(draw: Sampler, figure: str, symbol: str, after: float | None = None) -> str:
    """`figure` with `symbol` on one side. `after` is the chance that it follows."""
    is_word = symbol[-1].isalpha() or symbol[-1] == "."
    if after is None:
        after = 0.55 if draw.language != "en" else 0.3 if is_word else 0.1
    if symbol.isupper() and len(symbol) == 3 and draw.chance(0.12):
        symbol = draw.pick((symbol.lower(), symbol.title()))
    if draw.chance(after):
        return figure + (" " if draw.chance(0.7) or figure[-1].isalpha() else "") + symbol
    return symbol + (" " if draw.chance(0.55 if is_word else 0.15) else "") + figure


def any_symbol(draw: Sampler) -> str:
    return draw.pick(COMMON_SYMBOLS if draw.chance(0.55) else symbols(weak=False))


def any_name(draw: Sampler) -> str:
    words = draw.words
    return draw.pick(draw.rng.choices((words.common_names, words.nouns, words.full_names), (45, 30, 25))[0])
