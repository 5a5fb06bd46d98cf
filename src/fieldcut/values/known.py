"""Known values: the clean name that a field's text stands for, whatever its case, spacing and punctuation."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fieldcut.arrays import Ints
from fieldcut.errors import FieldcutError
from fieldcut.records import Meaning, Problem, Values
from fieldcut.values.folding import folded
from fieldcut.values.shapes import SAME_DIGITS, Excerpts, read_each_shape

# As users give them: each clean name with its other spellings, or only the names
Given = Mapping[str, Iterable[str] | str] | Iterable[str]

_UNMATCHED = Meaning(problem=Problem.UNMATCHED)
_DECIMAL_MARK = re.compile(r"(?<=\d)[.,](?=\d)")


@dataclass(frozen=True)
class KnownValues:
    """The values of one field."""

    spellings: Mapping[str, tuple[str, ...]]  # For each clean name, its other spellings
    _seen: dict[int, Meaning] = field(default_factory=dict, repr=False, compare=False)  # What texts have matched

    @staticmethod
    def of_fields(given: Mapping[str, Given] | None) -> dict[str, KnownValues]:
        """The values that are given for each field."""
        if not isinstance(given, Mapping | None):
            raise FieldcutError("values must list each field's values, as in values={'shop': ['Walmart', 'Target']}.")
        return {label: KnownValues.checked(label, values) for label, values in (given or {}).items()}

    @staticmethod
    def checked(label: str, given: Given) -> KnownValues:
        """The values `given` for the field `label`. No spelling may stand for two names."""
        wrong = FieldcutError(
            f"The values of {label!r} must be text: a list of names, or each name with its other spellings, as in "
            "{'Walmart': ['WM Supercenter']}."
        )
        if isinstance(given, str | bytes) or not isinstance(given, Iterable):
            raise wrong
        spellings, owners = {}, dict[str, str]()
        for name, others in given.items() if isinstance(given, Mapping) else ((name, ()) for name in given):
            others = tuple(others) if isinstance(others, Iterable) and not isinstance(others, str) else (others,)
            if not all(isinstance(spelling, str) and spelling.strip() for spelling in (name, *others)):
                raise wrong
            spellings[name] = others
            for spelling in (name, *others):
                if (owner := owners.setdefault(_exact(spelling), name)) != name:
                    raise FieldcutError(
                        f"In the values of {label!r}, {spelling!r} stands for both {owner!r} and {name!r}. "
                        "Give each clean name once, first, and its other spellings after it."
                    )
        if not spellings:
            raise FieldcutError(f"The field {label!r} is given no values. List some, or leave it out.")
        return KnownValues(spellings)

    def all_spellings(self) -> list[str]:
        """The names and their other spellings."""
        return [spelling for name, others in self.spellings.items() for spelling in (name, *others)]

    def values(self, spans: Excerpts) -> Values:
        """The value of each span."""

        def read(new: Ints) -> list[Meaning]:
            names = (self.name_of(text) for text, *_ in spans.take(new).texts())
            return [Meaning(name=name) if name else _UNMATCHED for name in names]

        meanings, which = read_each_shape(spans, SAME_DIGITS, read, self._seen)
        return Values({}, np.zeros(len(which), "S1"), which, meanings)

    def name_of(self, text: str) -> str | None:
        """The name that `text` spells. Punctuation counts only where it tells two apart, as with C++ and C#."""
        exact, loose = self._names
        return exact.get(_exact(text)) or exact.get(_exact(text).strip(".,;:()\"'")) or loose.get(_loose(text))

    @cached_property
    def _names(self) -> tuple[dict[str, str], dict[str, str | None]]:
        exact, loose = {}, dict[str, str | None]({"": None})
        for name, others in self.spellings.items():
            for spelling in (name, *others):
                exact[_exact(spelling)] = name
                if loose.setdefault(key := _loose(spelling), name) != name:
                    loose[key] = None
        return exact, loose


def _exact(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _loose(text: str) -> str:
    """The letters and digits of `text`. A decimal mark stays, since 1.5 is not 15."""
    pieces = _DECIMAL_MARK.split(folded(text).replace("&", "and"))
    return ".".join("".join(c for c in piece if unicodedata.category(c)[0] in "LMN") for piece in pieces)
