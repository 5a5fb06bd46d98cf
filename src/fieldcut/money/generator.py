"""The labelled text that the built-in models learn from."""

from random import Random

from fieldcut.money.grammar import expanded, record_of
from fieldcut.money.sampler import Sampler
from fieldcut.records import Record
from fieldcut.values.words import LANGUAGES

# For each model, the share of its text that each rule writes in each language.
MIXES = {
    "money": {
        ("medley", "en"): 40,
        ("uncued", "en"): 14,
        ("clutter", "en"): 22,
        ("news", "en"): 11,
        ("chat", "en"): 11,
        ("everyday", "en"): 14,
        ("listing", "en"): 4,
        ("receipt", "en"): 2,
        ("loan", "en"): 5,
        ("continental", "de"): 7,
        ("continental", "fr"): 9,
        ("continental", "es"): 9,
    },
    "price": {("price_cell", "en"): 85, ("price_cell", "de"): 5, ("price_cell", "fr"): 5, ("price_cell", "es"): 5},
}


def generate(model: str, count: int, seed: int) -> list[Record]:
    """`count` records for the model "money" or "price". Equal arguments give equal records."""
    rng, mix = Random(seed), MIXES[model]
    samplers = {language: Sampler(rng, language) for language in LANGUAGES}
    drawn = rng.choices(list(mix), list(mix.values()), k=count)
    return [record_of(_recased(expanded(rule, samplers[language]), rng)) for rule, language in drawn]


def _recased(text: str, rng: Random) -> str:
    """`text`, sometimes changed to lower case, to capitals, or to begin with a capital."""
    return rng.choices((text, text.lower(), text.upper(), text[:1].upper() + text[1:]), (70, 8, 2, 20))[0]
