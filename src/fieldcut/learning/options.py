"""Checks on the options that methods take. A kernel trusts whatever has passed them."""

from collections.abc import Collection
from numbers import Real

from fieldcut.errors import FieldcutError
from fieldcut.learning.data import TrainingData

# The least share or weight. Products of smaller ones could vanish in float32.
LEAST = 1e-4


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse all but one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise FieldcutError(f"{name} is {value!r}. Choose one of: {', '.join(choices)}.")


def check_share(name: str, value: object) -> None:
    """Refuse all but a probability."""
    check_number(name, value, LEAST, 1 - LEAST)


def check_number(name: str, value: object, least: float = LEAST, most: float = 1 / LEAST) -> None:
    """Refuse all but a number from `least` to `most`."""
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise FieldcutError(f"{name} is {value!r}. Give a number from {least:g} to {most:g}.")


def refuse_seeds(data: TrainingData, method: str) -> None:
    """Refuse seed words, which `method` would otherwise ignore."""
    if data.seeds:
        raise FieldcutError(f"The {method} method cannot use seed words. Leave them out, or use the default method.")
