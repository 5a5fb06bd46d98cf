"""Writing random amounts, and the numbers and words around them, in every way that the templates ask for."""

import string
from collections.abc import Callable, Sequence
from decimal import Decimal
from random import Random
from typing import TypeVar

from babel.numbers import format_currency, get_territory_currencies
from num2words import num2words

from fieldcut.money.cldr import countries, locales, spellings
from fieldcut.money.vocabulary import symbols, vocabulary

T = TypeVar("T")

OPEN, CLOSE = "⟦", "⟧"

_SIGNS = ("$",) * 12 + ("€", "€", "€", "£", "£", "£", "US$", "US$", "¥", "₹", "Rs", "USD", "EUR", "GBP")
_SHORT_SCALES = (
    "k",
    "K",
    "k",
    "m",
    "M",
    "m",
    "bn",
    "bn",
    "b",
    "B",
    "mn",
    "mil",
    "bil",
    "million",
    "billion",
    "tn",
    "cr",
)
_OF = {"en": "", "de": "", "fr": "de ", "es": "de "}
_AND = {"en": ("and ",), "de": ("und ",), "fr": ("et ",), "es": ("y ", "con ")}
_TO = {"en": (" to ", " to ", " and ", " or "), "de": (" bis ",), "fr": (" à ", " et "), "es": (" a ", " y ")}
_FRACTIONS = {
    "en": ("a", "half a", "a quarter of a", "quarter", "three quarters of a", "one and a half", "two point five"),
    "de": ("eine", "eine halbe", "anderthalb", "zweieinhalb"),
    "fr": ("un", "un demi"),
    "es": ("un", "medio"),
}
_SCRIPTS = (
    "абвгдеиклмнопрстуя",
    "ابتدرسعفلمنهوي",
    "αβγδεικλμνοπρστ",
    "かきくのはをにでと家店駅料品価格月本中",
    "가나다는을이에서",
)


class Writer:
    """A source of text in one language. Each of its `slots` writes one thing, with any amount in it marked."""

    def __init__(self, rng: Random, language: str) -> None:
        self.rng, self.language, self.words = rng, language, vocabulary(language)
        pick, between = rng.choice, rng.randint
        self.slots: dict[str, Callable[[], str]] = {
            "money": lambda: _marked(self.money()),
            "money_short": lambda: _marked(self.with_symbol(self.round_number(), pick(_SIGNS))),
            "negative": lambda: _marked(pick("-−") + self.with_symbol(self.number(), pick(_SIGNS))),
            "bare": lambda: _marked(self.round_number() if rng.random() < 0.9 else f"{between(1, 150)}k"),
            "bare_cents": lambda: _marked(self.number(decimals=2)),
            "range": self.range,
            "any_locale": lambda: _marked(self.in_any_locale()),
            "cjk_money": lambda: _marked(self.cjk_money()),
            "shop_price": lambda: _marked(self.with_symbol(self.shop_number(), self.symbol(), after=0.5)),
            "shop_bare": lambda: _marked(self.shop_number()),
            "number": self.number,
            "small": lambda: str(between(0, pick((5, 12, 40, 99)))),
            "n": lambda: str(self.size(4)),
            "big": lambda: self.number(self.size(4) * pick((10, 100, 1000)), decimals=0),
            "decimal": lambda: self.number(self.size(2), decimals=pick((1, 1, 2))),
            "spelled": self.spelled,
            "spelled_small": lambda: self.spelled(between(1, 10)),
            "scale": lambda: pick(self.words.scales),
            "dd": lambda: f"{between(0, 99):02}",
            "ddd": lambda: str(between(100, 999)),
            "yy": lambda: str(between(10, 35)),
            "year": lambda: str(between(1950, 2040)),
            "mm": lambda: f"{between(1, 12):0{pick((1, 1, 2))}}",
            "day": lambda: f"{between(1, 31):0{pick((1, 1, 2))}}",
            "month": lambda: pick(self.words.months),
            "place": lambda: pick(self.words.places),
            "city": lambda: pick(self.words.cities),
            "nationality": lambda: pick(self.words.nationalities),
            "measure": lambda: pick(self.words.measures).replace("{0}", self.number()),
            "nonce": self.nonce,
            "Nonce": lambda: self.nonce().title(),
            "CAPS": self.capitals,
            "Letter": lambda: pick(string.ascii_uppercase),
            "script": lambda: self.letters(pick(_SCRIPTS), 2, 8),
            "unspaced": lambda: self.letters(_SCRIPTS[3] + "、。", 0, 5),
        }

    def money(self) -> str:
        """An amount with its currency."""
        styles = (self.in_figures, self.in_millions, self.named, self.in_words, self.with_minor, self.unusual)
        return self.rng.choices(styles, (34, 20, 22, 10, 7, 7))[0]()

    def in_figures(self) -> str:
        """ "$1,200", "12,50 €"."""
        return self.with_symbol(self.number(), self.symbol())

    def in_millions(self) -> str:
        """ "US$4.6 billion", "£85k"."""
        figure, symbol = self.scaled_number(), self.symbol()
        if self.language in ("fr", "es") and self.chance(0.4):
            return f"{figure} {self.pick(('de ', ''))}{symbol}"
        return self.with_symbol(figure, symbol) + (f" {self.name()}" if self.chance(0.03) else "")

    def named(self) -> str:
        """ "3,000 baht", "a 20-million-dollar deal"."""
        if self.chance(0.5):
            return f"{self.number()} {self.name()}"
        written = f"{self.scaled_number(short=0.1)} {_OF[self.language]}{self.name()}"
        return written.replace(" ", "-") if self.language == "en" and self.chance(0.1) else written

    def in_words(self) -> str:
        """ "two hundred bucks", "half a million euros"."""
        if self.chance(0.75):
            article = self.language == "en" and self.chance(0.3)
            words = self.spelled()
            return f"{'a ' + words[4:] if article and words.startswith('one ') else words} {self.name()}"
        count = self.pick(_FRACTIONS[self.language]) if self.chance(0.4) else self.spelled(self.size(2))
        return f"{count} {self.pick(self.words.scales)} {_OF[self.language]}{self.name()}"

    def with_minor(self) -> str:
        """ "40 cents", "three euros fifty"."""
        write: Callable[[int], str] = self.spelled if self.chance(0.35) else str
        cents, unit = write(self.rng.randint(1, 99)), self.pick(self.words.minor)
        if self.chance(0.45):
            return self.pick(
                (f"{cents} {unit}", f"{cents} {unit}", f"{self.slots['decimal']()} {unit}", f"{cents}-{unit}")
            )
        joint = self.pick(("", *_AND[self.language]))
        major = f"{write(self.size(2))} {self.pick(self.words.common_names)}"
        return f"{major} {joint}{cents}" + (f" {unit}" if self.chance(0.65) else "")

    def unusual(self) -> str:
        """Currencies that only the shape of the number gives away, and rarer habits."""
        weak = self.pick(symbols(weak=True)) if self.chance(0.5) else self.pick(("R", "N", "P", "K", "SR", "LE", "KD"))
        large = self.scaled_number(short=0.2) if self.chance(0.5) else self.slots["big"]() + self.pick(("", ".00"))
        code = self.pick(spellings()["scaled_codes"].split())
        return self.pick(
            (
                *[weak + (" " if len(weak) > 1 and self.chance(0.4) else "") + large] * 6,
                f"{self.number(decimals=2)} {weak}" if len(weak) > 2 else f"{self.size(2)} grand",
                f"{self.capitals()[:2]}{self.pick(('$', ''))}{self.size(3)} {self.pick(('million', 'billion'))}",
                f"{self.rng.randint(1, 99)}{self.pick('p¢¢')}",
                self.pick((f"{self.size(3)} {self.pick('MkT')}{code}", f"M{code} {self.size(3)}")),
                f"{self.size(3)}{self.pick(('', ' '))}{self.pick(('M€', 'k€', 'Md€', 'M$'))}",
                f"${self.number()} {code}",
                f"{self.pick((code, code.lower(), 'US', 'us', 'C', 'HK'))}{self.pick(('$', ' $', '$ ', ' $ '))}{large}",
                f"{self.pick(('CHF ', 'Fr. ', '€ ', 'kr '))}{self.shop_number()}",
                f"{self.pick(self.words.common_names)} {large}"
                if self.chance(0.3)
                else f"{self.size(2)}€{self.size(2):02}",
            )
        )

    def range(self) -> str:
        """Two amounts that share a currency or a scale."""
        low = self.size(3)
        high = f"{low + self.size(2)}{self.pick(('', 'k', ' ' + self.pick(self.words.scales)))}"
        joint, sign = self.pick(("-", "–", "-", " - ", *_TO[self.language])), self.pick(_SIGNS)
        ends = self.pick(((f"{sign}{low}", high), (f"{sign}{low}", sign + high), (str(low), f"{high} {self.name()}")))
        if joint in (" and ", " or ", " - ") and ends[1] == high and high.isdecimal():
            joint = "-"
        return joint.join(map(_marked, ends))

    def in_any_locale(self) -> str:
        """An amount as CLDR has some locale write it."""
        locale = self.pick(locales())
        own = get_territory_currencies(locale.territory or "") if self.chance(0.6) else []
        amount = Decimal(self.size(9)).scaleb(-self.pick((0, 2, 2))) * self.pick((1, 1, 1, -1))
        system = self.pick(("latn", "default"))
        return format_currency(
            amount, self.pick(own or list(countries())), locale=locale, numbering_system=system
        ).strip()

    def cjk_money(self) -> str:
        """ "1億2000万円"."""
        scale = self.pick(("", "", "万", "万", "億", "亿", "千", "만", f"億{self.size(4)}万", f"万{self.size(4)}"))
        figure = f"{self.size(4):,}{scale}"
        return (
            self.pick(("¥", "￥")) + figure
            if self.chance(0.2)
            else figure + self.pick(("円", "円", "元", "원", "美元"))
        )

    def with_symbol(self, figure: str, symbol: str, after: float | None = None) -> str:
        """`figure` with `symbol` on one side. `after` is the chance that it follows."""
        is_word = symbol[-1].isalpha() or symbol[-1] == "."
        if after is None:
            after = 0.55 if self.language != "en" else 0.3 if is_word else 0.06
        if symbol.isupper() and len(symbol) == 3 and self.chance(0.12):
            symbol = self.pick((symbol.lower(), symbol.title()))
        if self.chance(after):
            return figure + (" " if self.chance(0.7) or figure[-1].isalpha() else "") + symbol
        return symbol + (" " if self.chance(0.55 if is_word else 0.15) else "") + figure

    def symbol(self) -> str:
        return self.pick(_SIGNS if self.chance(0.55) else symbols(weak=False))

    def name(self) -> str:
        words = self.words
        return self.pick(self.rng.choices((words.common_names, words.nouns, words.full_names), (45, 30, 25))[0])

    def size(self, digits: int) -> int:
        """A whole number of up to `digits` digits, as likely to be short as long, and often round."""
        value = int(10 ** self.rng.uniform(0, digits))
        return int(float(f"{value:.2g}")) if self.chance(0.5) and value < 0.9 * 10**digits else value

    def number(self, whole: int | None = None, decimals: int | None = None, marks: Sequence[str] = ()) -> str:
        """A numeral with the language's group and decimal marks, or with `marks`."""
        whole = self.size(self.pick((2, 3, 4, 5, 7))) - self.chance(0.05) if whole is None else whole
        decimals = self.pick((0, 0, 0, 0, 2, 2, 1)) if decimals is None else decimals
        usual = (",.",) * 12 + (" .", ".,") if self.language == "en" else (".,", ".,", " ,", "\u00a0,", ",.")
        group, point = marks or self.pick(usual)
        digits = f"{whole:,}".replace(",", group if self.chance(0.8) else "")
        cents = self.pick(
            ("000", "990", "500", "950", f"{self.rng.randrange(1000):03}", f"{self.rng.randrange(1000):03}")
        )
        return digits + (point + cents[:decimals] if decimals else "")

    def round_number(self) -> str:
        return self.number(self.size(3) * self.pick((5, 10)), self.pick((0, 0, 0, 0, 0, 2)), ",.")

    def scaled_number(self, short: float = 0.25) -> str:
        figure = self.number(self.size(self.pick((2, 3, 3, 4))), self.pick((0, 0, 1, 1, 2)))
        if self.language == "en" and self.chance(short):
            return figure + self.pick(_SHORT_SCALES)
        return figure + ("-" if self.chance(0.03) else " ") + self.pick(self.words.scales)

    def shop_number(self) -> str:
        marks = self.pick((",.", ",.", ".,", ".,", " ,", " ,", " .", "\u00a0,", "'.", (",", ". "), (".", ", ")))
        decimals = 2 if len(marks[1]) > 1 else self.pick((2, 2, 2, 2, 2, 0, 0, 0, 0, 1, 3))
        written = self.number(self.size(self.pick((2, 3, 4, 5, 7))) - self.chance(0.1), decimals, marks)
        return written + (self.pick((",-", ".–", ".-")) if not decimals and self.chance(0.1) else "")

    def spelled(self, value: int | None = None) -> str:
        words: str = num2words(value or self.size(self.pick((2, 3, 4))), lang=self.language).replace(",", "")
        if self.language == "en" and value is None and self.chance(0.05):
            words = f"{self.spelled(self.rng.randint(11, 19))} hundred{self.pick(('', ' and ' + self.spelled(self.size(2))))}"
        return words.replace("-", " ") if self.chance(0.4) else words

    def nonce(self) -> str:
        """A made-up word, which stands for all the words that the model will never have seen."""
        syllables = (self.pick("bcdfghklmnprstvw") + self.pick("aeiou") for _ in range(self.rng.randint(2, 3)))
        return "".join(syllables) + self.pick(("", "s", "s", "ed", "ing", "n", "r", "t", "es", "ion", "al"))

    def capitals(self) -> str:
        """Two to four capitals that are no currency's code."""
        letters = self.letters(string.ascii_uppercase, 2, 4)
        return self.capitals() if letters in countries() else letters

    def letters(self, alphabet: str, fewest: int, most: int) -> str:
        return "".join(self.rng.choices(alphabet, k=self.rng.randint(fewest, most)))

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return self.rng.choice(options)


def _marked(amount: str) -> str:
    return f"{OPEN}{amount}{CLOSE}"
