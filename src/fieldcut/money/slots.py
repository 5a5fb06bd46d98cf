"""The slots of templates: names that a function fills, where a rule would expand to other templates."""

import string
from collections.abc import Callable, Mapping

from fieldcut.money import styles
from fieldcut.money.sampler import Sampler
from fieldcut.values.lexicon import ZERO_WIDTH

OPEN, CLOSE = "⟦", "⟧"  # They enclose each amount.

_TO = {"en": (" to ", " to ", " and ", " or "), "de": (" bis ",), "fr": (" à ", " et "), "es": (" a ", " y ")}
_UNSPACED = "かきくのはをにでと家店駅料品価格月本中、。"
_MARKS = "+*=~_#&@^/\\!?()[]\"'-–—•·°×±§†→★✓⁄™"
_SCRIPTS = ("абвгдеиклмнопрстуя", "ابتدرسعفلمنهوي", "αβγδεικλμνοπρστ", "가나다는을이에서제권호년", _UNSPACED)


def _marked(write: Callable[[Sampler], str]) -> Callable[[Sampler], str]:
    return lambda draw: f"{OPEN}{write(draw)}{CLOSE}"


def _range(draw: Sampler) -> str:
    """Two amounts. A bare end is unmarked, so that the model does not learn to take any number for money."""
    low, symbol = draw.size(3), draw.pick(styles.COMMON_SYMBOLS)
    high = f"{low + draw.size(2)}{draw.pick(('', 'k', ' ' + draw.pick(draw.words.scales)))}"
    first, last = f"{OPEN}{symbol}{low}{CLOSE}", f"{OPEN}{high} {styles.any_name(draw)}{CLOSE}"
    ends = draw.pick(((first, high), (first, f"{OPEN}{symbol}{high}{CLOSE}"), (str(low), last)))
    return draw.pick(("-", "–", "-", " - ", *_TO[draw.language])).join(ends)


def _negative(draw: Sampler) -> str:
    symbol, number = draw.pick(styles.COMMON_SYMBOLS), draw.number()
    return draw.pick("-−") + styles.with_symbol(draw, number, symbol) if draw.chance(0.7) else f"{symbol}-{number}"


def _glyph(draw: Sampler) -> str:
    """A Chinese character or a Korean syllable. Any one of them is most unlikely to be a currency."""
    return chr(draw.between(*draw.pick(((0x4E00, 0x9FFF), (0xAC00, 0xD7A3)))))


SLOTS: Mapping[str, Callable[[Sampler], str]] = {
    "money": _marked(styles.money),
    "money_short": _marked(lambda d: styles.with_symbol(d, d.round_number(), d.pick(styles.COMMON_SYMBOLS))),
    "negative": _marked(_negative),
    "any_locale": _marked(styles.in_any_locale),
    "cjk_money": _marked(styles.in_myriads),
    "shop_price": _marked(lambda d: styles.with_symbol(d, d.shop_number(), styles.any_symbol(d), after=0.5)),
    "shop_bare": _marked(Sampler.shop_number),
    "odd_price": _marked(styles.as_scraped),
    "bare": _marked(lambda d: d.round_number() if d.chance(0.93) else f"{d.between(1, 150)}k"),
    "bare_small": _marked(lambda d: str(d.between(1, d.pick((9, 9, 30))))),
    "bare_whole": _marked(lambda d: d.number(d.size(3) * 10, decimals=0)),
    "bare_large": _marked(Sampler.scaled_number),
    "bare_cents": _marked(lambda d: d.number(decimals=2)),
    "range": _range,
    "symbol": lambda d: d.pick(styles.COMMON_SYMBOLS),
    "number": Sampler.number,
    "round": Sampler.round_number,
    "big": Sampler.big_number,
    "decimal": Sampler.decimal_number,
    "spelled": Sampler.spelled,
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
    "nonce": Sampler.nonce,
    "Nonce": lambda d: d.nonce().title(),
    "CAPS": Sampler.capitals,
    "Letter": lambda d: d.pick(string.ascii_uppercase),
    "mark": lambda d: d.pick(_MARKS),
    "zero_width": lambda d: d.pick(ZERO_WIDTH),
    "newline": lambda _: "\n",
    "script": lambda d: d.letters(d.pick(_SCRIPTS), 2, 8),
    "glyph": _glyph,
    "unspaced": lambda d: d.letters(_UNSPACED, 0, 5),
}
