"""A field's distinct values across the file, and which of them look unlike the rest."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from fieldcut.arrays import owners
from fieldcut.models.parsed import Parsed
from fieldcut.records import Record

# How much a value's own rarity adds to its oddness. Higher puts rare values of a usual form before common odd ones.
RARITY_WEIGHT = 0.25

_WORDS = re.compile(r"\w(?:.*\w)?", re.DOTALL)
_DIGIT, _LETTER = re.compile(r"\d"), re.compile(r"[^\W\d_]")


def texts_by_value(field: str | None, guesses: Iterable[Parsed], answers: Mapping[str, Record]) -> dict[str, list[str]]:
    """The texts that have each value of `field`, or each run of words in no field if that is None."""
    found: dict[str, list[str]] = {}
    guessed = (pair for parsed in guesses for pair in _guessed(field, parsed) if pair[0] not in answers)
    answered = ((text, piece) for text, record in answers.items() for piece, label in record.pieces() if label == field)
    for pairs in (answered, guessed):
        for text, value in pairs:
            if field is None:
                value = words[0] if (words := _WORDS.search(value)) else ""
            if value and (texts := found.setdefault(value, []))[-1:] != [text]:
                texts.append(text)
    return found


def oddest_first(counts: Mapping[str, int]) -> list[str]:
    """The values, by how surprising their form is among the field's rows: −Σ log(share of rows with that feature)."""
    forms = {value: _form(value) for value in counts}
    rows_of_form: Counter[tuple[object, ...]] = Counter()
    for value, form in forms.items():
        rows_of_form[form] += counts[value]
    rows_of_feature: Counter[tuple[int, object]] = Counter()
    for form, rows in rows_of_form.items():
        rows_of_feature.update(dict.fromkeys(enumerate(form), rows))
    usual = {form: sum(math.log(rows_of_feature[feature]) for feature in enumerate(form)) for form in rows_of_form}
    return sorted(counts, key=lambda value: (usual[forms[value]] + RARITY_WEIGHT * math.log(counts[value]), value))


def _guessed(field: str | None, parsed: Parsed) -> Iterator[tuple[str, str]]:
    """Each text with each of its values of `field`, or with each stretch between its fields."""
    cuts, rows = parsed.cuts, owners(parsed.cuts.offsets)
    texts = [text or "" for text in parsed.texts[:]]
    if field is None:
        rows = np.insert(rows, cuts.offsets[1:], np.arange(len(texts)))
        starts = np.insert(cuts.ends, cuts.offsets[:-1], 0)
        ends = np.insert(cuts.starts, cuts.offsets[1:], list(map(len, texts)))
        wanted = starts < ends
    else:
        starts, ends = cuts.starts, cuts.ends
        wanted = cuts.fields == (parsed.labels.index(field) if field in parsed.labels else -1)
    for row, start, end in zip(rows[wanted].tolist(), starts[wanted].tolist(), ends[wanted].tolist(), strict=True):
        yield texts[row], texts[row][start:end]


def _form(value: str) -> tuple[object, ...]:
    """What a reader notices before reading a value: its kinds of character, its ends, its size and its brackets."""
    return (
        (bool(_DIGIT.search(value)), bool(_LETTER.search(value))),
        _kind(value[0]),
        "a" if value[-1].isalpha() else _kind(value[-1]),
        len(value).bit_length(),
        len(value.split()).bit_length(),
        value.count("(") == value.count(")") and value.count('"') % 2 == 0,
    )


def _kind(character: str) -> str:
    return "0" if character.isdigit() else "A" if character.isupper() else "a" if character.isalpha() else character
