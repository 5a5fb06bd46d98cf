"""What templates may ask for that is written by code, and not by other templates."""

import string
from collections.abc import Callable, Mapping

from fieldcut.money import styles
from fieldcut.money.dice import Dice
from fieldcut.values.lexicon import ZERO_WIDTH

OPEN, CLOSE = "⟦", "⟧"  # They enclose each amount.

_TO = {"en": (" to ", " to ", " and ", " or "), "de": (" bis ",), "fr": (" à ", " et "), "es": (" a ", " y ")}
_UNSPACED = "かきくのはをにでと家店駅料品価格月本中、。"
_MARKS = "+*=~_#&@^/\\!?()[]\"'-–—•·°×±§†→★✓⁄™"
_SCRIPTS = ("абвгдеиклмнопрстуя", "ابتدرسعفلمنهوي", "αβγδεικλμνοπρστ", "가나다는을이에서제권호년", _UNSPACED)


def _marked(write: Callable[[Dice], str]) -> Callable[[Dice], str]:
    return lambda dice: f"{OPEN}{write(dice)}{CLOSE}"


def _range(dice: Dice) -> str:
    """Two amounts. An end with no currency is unmarked: the reader finds it, and it would teach that any number is."""
    low, symbol = dice.size(3), dice.pick(styles.COMMON_SYMBOLS)
    high = f"{low + dice.size(2)}{dice.pick(('', 'k', ' ' + dice.pick(dice.words.scales)))}"
    first, last = f"{OPEN}{symbol}{low}{CLOSE}", f"{OPEN}{high} {styles.any_name(dice)}{CLOSE}"
    ends = dice.pick(((first, high), (first, f"{OPEN}{symbol}{high}{CLOSE}"), (str(low), last)))
    return dice.pick(("-", "–", "-", " - ", *_TO[dice.language])).join(ends)


def _negative(dice: Dice) -> str:
    symbol, number = dice.pick(styles.COMMON_SYMBOLS), dice.number()
    return dice.pick("-−") + styles.with_symbol(dice, number, symbol) if dice.chance(0.7) else f"{symbol}-{number}"


def _glyph(dice: Dice) -> str:
    """A Chinese character or a Korean syllable. Any one of them is most unlikely to be a currency."""
    return chr(dice.between(*dice.pick(((0x4E00, 0x9FFF), (0xAC00, 0xD7A3)))))


SLOTS: Mapping[str, Callable[[Dice], str]] = {
    "money": _marked(styles.money),
    "money_short": _marked(lambda d: styles.with_symbol(d, d.round_number(), d.pick(styles.COMMON_SYMBOLS))),
    "negative": _marked(_negative),
    "any_locale": _marked(styles.in_any_locale),
    "cjk_money": _marked(styles.in_myriads),
    "shop_price": _marked(lambda d: styles.with_symbol(d, d.shop_number(), styles.any_symbol(d), after=0.5)),
    "shop_bare": _marked(Dice.shop_number),
    "odd_price": _marked(styles.as_scraped),
    "bare": _marked(lambda d: d.round_number() if d.chance(0.93) else f"{d.between(1, 150)}k"),
    "bare_whole": _marked(lambda d: d.number(d.size(3) * 10, decimals=0)),
    "bare_large": _marked(Dice.scaled_number),
    "bare_cents": _marked(lambda d: d.number(decimals=2)),
    "range": _range,
    "symbol": lambda d: d.pick(styles.COMMON_SYMBOLS),
    "number": Dice.number,
    "round": Dice.round_number,
    "big": Dice.big_number,
    "decimal": Dice.decimal_number,
    "spelled": Dice.spelled,
    "spelled_small": lambda d: d.spelled(d.between(1, 10)),
    "small": lambda d: str(d.between(0, d.pick((2, 5, 12, 40, 99)))),
    "n": lambda d: str(d.size(4)),
    "dd": lambda d: f"{d.between(0, 99):02}",
    "ddd": lambda d: str(d.between(100, 999)),
    "yy": lambda d: str(d.between(10, 35)),
    "year": lambda d: str(d.between(1950, 2040)),
    "mm": lambda d: f"{d.between(1, 12):0{d.pick((1, 1, 2))}}",
    "day": lambda d: f"{d.between(1, 31):0{d.pick((1, 1, 2))}}",
    "scale": lambda d: d.pick(d.words.scales),
    "month": lambda d: d.pick(d.words.months),
    "place": lambda d: d.pick(d.words.places),
    "city": lambda d: d.pick(d.words.cities),
    "nationality": lambda d: d.pick(d.words.nationalities),
    "measure": lambda d: d.pick(d.words.measures).replace("{0}", d.number()),
    "nonce": Dice.nonce,
    "Nonce": lambda d: d.nonce().title(),
    "CAPS": Dice.capitals,
    "Letter": lambda d: d.pick(string.ascii_uppercase),
    "mark": lambda d: d.pick(_MARKS),
    "zero_width": lambda d: d.pick(ZERO_WIDTH),
    "newline": lambda _: "\n",
    "script": lambda d: d.letters(d.pick(_SCRIPTS), 2, 8),
    "glyph": _glyph,
    "unspaced": lambda d: d.letters(_UNSPACED, 0, 5),
}
