"""The ways in which people write an amount of money. Each function writes one at random."""

from collections.abc import Callable
from decimal import Decimal

from babel.numbers import format_currency, get_territory_currencies

from fieldcut.money.cldr import countries, locales, spellings
from fieldcut.money.dice import Dice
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


def money(dice: Dice) -> str:
    """An amount with its currency, in any style."""
    styles = (in_figures, in_millions, named, in_words, with_minor_units, with_weak_symbol, unusual)
    return dice.rng.choices(styles, (32, 19, 21, 10, 7, 5, 6))[0](dice)


def in_figures(dice: Dice) -> str:
    """Like "$1,200" and "12,50 €"."""
    return with_symbol(dice, dice.number(), any_symbol(dice))


def in_millions(dice: Dice) -> str:
    """Like "US$4.6 billion" and "£85k"."""
    figure, symbol = dice.scaled_number(), any_symbol(dice)
    if _OF[dice.language] and dice.chance(0.4):
        return f"{figure} {dice.pick(('de ', ''))}{symbol}"
    return with_symbol(dice, figure, symbol) + (f" {any_name(dice)}" if dice.chance(0.03) else "")


def named(dice: Dice) -> str:
    """Like "3,000 baht" and "20-million-dollar"."""
    if dice.chance(0.5):
        return f"{dice.number()} {any_name(dice)}"
    written = f"{dice.scaled_number(short=0.1)} {_OF[dice.language]}{any_name(dice)}"
    return written.replace(" ", "-") if dice.language == "en" and dice.chance(0.1) else written


def in_words(dice: Dice) -> str:
    """Like "two hundred bucks" and "half a million euros"."""
    if dice.chance(0.75):
        words = dice.spelled()
        return f"{'a ' + words[4:] if words.startswith('one ') and dice.chance(0.3) else words} {any_name(dice)}"
    count = dice.pick(_FRACTIONS[dice.language]) if dice.chance(0.4) else dice.spelled(dice.size(2))
    return f"{count} {dice.pick(dice.words.scales)} {_OF[dice.language]}{any_name(dice)}"


def with_minor_units(dice: Dice) -> str:
    """Like "40 cents" and "three euros fifty"."""
    write: Callable[[int], str] = dice.spelled if dice.chance(0.35) else str
    cents, unit = write(dice.between(1, 99)), dice.pick(dice.words.minor)
    if dice.chance(0.45):
        return dice.pick((f"{cents} {unit}", f"{cents} {unit}", f"{dice.decimal_number()} {unit}", f"{cents}-{unit}"))
    if dice.language == "en" and dice.chance(0.1):
        return (
            f"{dice.pick(('a', 'one'))} {dice.pick(('dollar', 'buck', 'pound', 'euro'))} {dice.spelled(dice.size(2))}"
        )
    major = f"{write(dice.size(2))} {dice.pick(dice.words.common_names)}"
    return f"{major} {dice.pick(('', *_AND[dice.language]))}{cents}" + (f" {unit}" if dice.chance(0.65) else "")


def with_weak_symbol(dice: Dice) -> str:
    """Like "R120 000" and "TRY 4.5 million", where only the size of the number gives the currency away."""
    symbol = dice.pick(symbols(weak=True) if dice.chance(0.5) else ("R", "R", "N", "N", "P", "K", "SR", "LE", "KD"))
    if len(symbol) > 1 and dice.chance(0.3):
        return f"{dice.number(decimals=2)} {symbol}"
    large = dice.scaled_number(short=0.2) if dice.chance(0.5) else dice.big_number() + dice.pick(("", "", ".00"))
    return symbol + (" " if len(symbol) > 1 and dice.chance(0.4) else "") + large


def unusual(dice: Dice) -> str:
    """Rarer habits."""
    code, count = dice.pick(spellings()["scaled_codes"].split()), dice.size(3)
    large = dice.scaled_number() if dice.chance(0.4) else dice.number()
    return dice.pick(
        (
            f"{dice.pick((count, dice.spelled(dice.size(2))))} grand",
            f"{dice.size(2)} {code} {dice.between(10, 99)}",
            f"{dice.capitals()[:2]}{dice.pick(('$', ''))}{count} {dice.pick(('million', 'billion'))}",
            f"{dice.between(1, 99)}{dice.pick('p¢')}",
            dice.pick((f"{count} {dice.pick('MkT')}{code}", f"M{code} {count}")),
            f"{count}{dice.pick(('', ' '))}{dice.pick(('M€', 'k€', 'Md€', 'M$'))}",
            f"${large} {code}",
            f"{dice.pick((code, code.lower(), 'US', 'us', 'C', 'HK'))}{dice.pick(('$', ' $', '$ ', ' $ '))}{large}",
            with_symbol(dice, dice.shop_number(), dice.pick(("CHF", "Fr.", "€", "kr", "Kč", "zł")), after=0.5),
            f"{dice.pick(dice.words.common_names[:4])} {dice.big_number()}",
            dice.pick((f"{count}€{dice.between(10, 99)}", f"$.{dice.between(10, 99)}", f"$0.00{count}")),
        )
    )


def as_scraped(dice: Dice) -> str:
    """A price that has lost its markup, shows a database's decimals, or looks like a year or a measure."""
    whole, cents = dice.size(3), f"{dice.between(0, 99):02}"
    return dice.pick(
        (
            f"{dice.number(decimals=0)}{dice.pick(('€', '€ ', ' € ', ' €'))}{cents}",
            dice.pick((f"${whole} {cents}", f"{whole} {cents} €")),
            f"{whole}.{cents}{dice.pick(('00', '0000', dice.between(10, 99)))}",
            str(dice.between(1900, 2099)),
            f"{dice.size(5)}{dice.pick(('', ' '))}{dice.pick(('Ft', 'KM', 'Lei', 'RON', 'RUB', 'R', 'Din', 'SR'))}",
        )
    )


def in_any_locale(dice: Dice) -> str:
    """An amount as CLDR has some locale write it."""
    locale = dice.pick(locales())
    own = get_territory_currencies(locale.territory or "") if dice.chance(0.6) else []
    amount = Decimal(dice.size(9)).scaleb(-dice.pick((0, 2, 2))) * dice.pick((1, 1, 1, -1))
    code, system = dice.pick(own or list(countries())), dice.pick(("latn", "default"))
    return format_currency(amount, code, locale=locale, numbering_system=system).strip()


def in_myriads(dice: Dice) -> str:
    """Like "1億2000万円"."""
    scale = dice.pick(
        ("", "", "万", "万", "億", "亿", "千", "만", f"億{dice.size(4)}万", f"万{dice.size(4)}", "만 5천")
    )
    figure = f"{dice.size(4):,}{scale}"
    return (
        dice.pick("¥￥") + figure
        if dice.chance(0.2)
        else figure + dice.pick(("円", "円", "元", "원", "원", "美元", "ドル", "欧元"))
    )


def with_symbol(dice: Dice, figure: str, symbol: str, after: float | None = None) -> str:
    """`figure` with `symbol` on one side. `after` is the chance that it follows."""
    is_word = symbol[-1].isalpha() or symbol[-1] == "."
    if after is None:
        after = 0.55 if dice.language != "en" else 0.3 if is_word else 0.1
    if symbol.isupper() and len(symbol) == 3 and dice.chance(0.12):
        symbol = dice.pick((symbol.lower(), symbol.title()))
    if dice.chance(after):
        return figure + (" " if dice.chance(0.7) or figure[-1].isalpha() else "") + symbol
    return symbol + (" " if dice.chance(0.55 if is_word else 0.15) else "") + figure


def any_symbol(dice: Dice) -> str:
    return dice.pick(COMMON_SYMBOLS if dice.chance(0.55) else symbols(weak=False))


def any_name(dice: Dice) -> str:
    words = dice.words
    return dice.pick(dice.rng.choices((words.common_names, words.nouns, words.full_names), (45, 30, 25))[0])
