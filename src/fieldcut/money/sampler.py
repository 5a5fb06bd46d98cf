"""Random numbers and made-up words, written as one language writes them."""

import string
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from num2words import num2words

from fieldcut.money.vocabulary import vocabulary
from fieldcut.values.lexicon import lexicon

T = TypeVar("T")

# Marks are a group mark and a decimal mark.
_ENGLISH_MARKS = (",.",) * 12 + (" .", ".,")
_CONTINENTAL_MARKS = (".,", ".,", " ,", "\u00a0,", ",.")
_SHOP_MARKS = (",.", ",.", ".,", ".,", " ,", " ,", " .", "\u00a0,", "'.", (",", ". "), (".", ", "), (".", " ,"))
_SHORT_SCALES = "k k K m m M bn bn b B mn mil bil million billion tn cr"


class Sampler:
    """Draws random numbers and words in one language."""

    def __init__(self, rng: Random, language: str) -> None:
        self.rng, self.language, self.words = rng, language, vocabulary(language)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return self.rng.choice(options)

    def between(self, low: int, high: int) -> int:
        return self.rng.randint(low, high)

    def size(self, *digits: int) -> int:
        """A whole number of up to one of these many digits, as likely to be short as long, and often round."""
        value = int(10 ** self.rng.uniform(0, self.pick(digits)))
        return int(str(value)[:2].ljust(len(str(value)), "0")) if self.chance(0.5) else value

    def number(self, whole: int | None = None, decimals: int | None = None, marks: Sequence[str] = ()) -> str:
        """A numeral with the language's marks, or with `marks`."""
        whole = self.size(2, 3, 4, 5, 7) - self.chance(0.05) if whole is None else whole
        decimals = self.pick((0, 0, 0, 0, 2, 2, 1)) if decimals is None else decimals
        group, point = marks or self.pick(_ENGLISH_MARKS if self.language == "en" else _CONTINENTAL_MARKS)
        digits = f"{whole:,}".replace(",", group if self.chance(0.8) else "")
        cents = self.pick(("000", "990", "500", "950")) if self.chance(0.6) else f"{self.between(0, 999):03}"
        return digits + (point + cents[:decimals] if decimals else "")

    def round_number(self) -> str:
        """The sort of sum that people ask for."""
        return self.number(self.size(3) * self.pick((5, 10)), self.pick((0, 0, 0, 0, 0, 2)), ",.")

    def big_number(self) -> str:
        return self.number(self.size(4) * self.pick((10, 100, 1000)), decimals=0)

    def decimal_number(self) -> str:
        return self.number(self.size(2), decimals=self.pick((1, 1, 2)))

    def scaled_number(self, short: float = 0.25) -> str:
        """A numeral and a scale word. `short` is the chance that the two touch, as in "4.6bn"."""
        figure = self.number(self.size(2, 3, 3, 4), self.pick((0, 0, 1, 1, 2)))
        if self.language == "en" and self.chance(short):
            return figure + self.pick(_SHORT_SCALES.split())
        return figure + ("-" if self.chance(0.03) else " ") + self.pick(self.words.scales)

    def shop_number(self) -> str:
        """A numeral with any shop's marks."""
        marks = self.pick(_SHOP_MARKS)
        decimals = 2 if len(marks[1]) > 1 else self.pick((2, 2, 2, 2, 2, 0, 0, 0, 0, 1, 3))
        written = self.number(self.size(2, 3, 4, 5, 7) - self.chance(0.1), decimals, marks)
        return written + (self.pick((",-", ".–", ".-")) if not decimals and self.chance(0.1) else "")

    def spelled(self, value: int | None = None) -> str:
        """A number in words."""
        if self.language == "en" and value is None and self.chance(0.05):
            rest = self.pick(("", f" and {self.spelled(self.size(2))}"))
            return f"{self.spelled(self.between(11, 19))} hundred{rest}"
        words: str = num2words(value or self.size(2, 3, 4), lang=self.language).replace(",", "")
        return words.replace("-", " ") if self.chance(0.4) else words

    def nonce(self) -> str:
        """A made-up word, which stands for all the words that the model will never have seen."""
        syllables = (self.pick("bcdfghklmnprstvw") + self.pick("aeiou") for _ in range(self.between(1, 3)))
        return "".join(syllables) + self.pick(("ck", "s", "s", "ed", "ing", "n", "r", "t", "es", "ion", "al", "y"))

    def capitals(self) -> str:
        """Two to four capitals that are no currency's code or symbol."""
        letters = self.letters(string.ascii_uppercase, 2, 4)
        return self.capitals() if letters.lower() in lexicon().after else letters

    def letters(self, alphabet: str, fewest: int, most: int) -> str:
        return "".join(self.rng.choices(alphabet, k=self.between(fewest, most)))
