"""Spot checks: guessed rows drawn at random, and how many were right once a person has checked them.

The file carries a checksum of each row's text and one of its guess. An example that still matches both was right.
"""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fieldcut.errors import FieldcutError
from fieldcut.evaluation.estimate import SPOT_CHECK_ROWS, Estimate, measured
from fieldcut.formats.inline import read_spot_check
from fieldcut.formats.opening import Input, PathLike
from fieldcut.formats.registry import TEXT, input_format, read_texts
from fieldcut.formats.source import Reading
from fieldcut.formats.stamps import SPOT_CHECK, stamp_of
from fieldcut.jobs.job import Job, text_key
from fieldcut.jobs.results import write_parsed
from fieldcut.jobs.streaming import parse_some
from fieldcut.models.model import Model
from fieldcut.records import Record, trimmed


class SpotCheck(NamedTuple):
    """How many of its rows a person accepted, corrected, and left alone."""

    right: int
    wrong: int
    unchecked: int

    @property
    def estimate(self) -> Estimate:
        """The range lets every unchecked row be right, or wrong, since people tend to skip the rows that are right."""
        rows = sum(self)
        return measured(self.right, rows)._replace(high=measured(rows - self.wrong, rows).high)


def write_spot_check(model: Model, job: Job, texts: Sequence[str], path: PathLike, seed: int) -> list[str]:
    """Write the guesses for a random few of `texts`, and return those texts."""
    drawn = random.Random(seed).sample(texts, min(len(texts), SPOT_CHECK_ROWS))
    parsed = parse_some(model, job, drawn)
    write_parsed(parsed, path, {SPOT_CHECK: ["".join(_checksums(guess)) for guess in parsed]})
    return drawn


def spot_check_in(path: PathLike, examples: Sequence[Record]) -> SpotCheck | None:
    """The result of the spot check at `path`, from the `examples` that were read there. None for any other file."""
    answers = dict(_checksums(example) for example in examples if not example.partial and not example.unknown)
    guesses = [(mark[: len(mark) // 2], mark[len(mark) // 2 :]) for mark in _marks(path)]
    outcomes = [answers[text] == guess for text, guess in guesses if text in answers]
    return SpotCheck(sum(outcomes), outcomes.count(False), len(guesses) - len(outcomes)) if outcomes else None


def _checksums(record: Record) -> tuple[str, str]:
    """Of a record's text, and of its fields. It ignores where each value is, which a table does not say."""
    spans = (trimmed(record.text, span) for span in record.spans)
    fields = sorted(f"{label}={text_key(record.text[start:end])}" for start, end, label in spans)
    return stamp_of([text_key(record.text)]), stamp_of(fields)


def _marks(path: PathLike) -> list[str]:
    if not Path(path).is_file():  # A pipe cannot be read a second time.
        return []
    try:
        if input_format(file := Input(path), Reading()) is TEXT:
            return read_spot_check(file)
        return list(filter(None, read_texts(path, column=SPOT_CHECK)))
    except FieldcutError:  # It has no such column.
        return []
