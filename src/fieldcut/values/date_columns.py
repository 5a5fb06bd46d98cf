"""The date fields of a column of texts, which are read in the light of the whole column and of reference dates."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from fieldcut.arrays import Bools, Ints, Offsets
from fieldcut.errors import FieldcutError
from fieldcut.records import Cuts, Meaning, Problem, Values
from fieldcut.text.batch import Batch
from fieldcut.values.dates import (
    Dates,
    Evidence,
    Readings,
    evidence_of,
    orders_allowed,
    readings_of,
    resolved,
)
from fieldcut.values.pieces import Texts, bare, pieces_of
from fieldcut.values.shapes import Excerpts

REFERENCES = -1  # In place of a field's index, for the evidence of the column of reference dates

_MEANINGS = [Meaning(problem=problem) for problem in Problem]


@dataclass(frozen=True)
class DateReader:
    """Reads the dates of some rows. `evidence` is that of the whole column, for the index of each date field."""

    locale: str | None
    order: str | None
    evidence: Mapping[int, Evidence]
    references: Ints  # One for all the rows, with no dimension, or one for each; as in `Dates.days`

    @staticmethod
    def of(locale: str | None, order: str | None, evidence: Mapping[int, Evidence], reference: Any) -> DateReader:
        """The reader for rows whose `reference` is None, a date or a year, or a column of them."""
        if is_column(reference):
            readings = _readings_of_cells(reference, locale)
            days = _dates(readings, evidence[REFERENCES], locale, order, np.zeros((), np.int32)).days
        else:
            days = np.array(0 if reference is None else reference_day(reference), np.int32)
        return DateReader(locale, order, evidence, days)

    def problems_foreseen(self, field: int) -> dict[Problem, int]:
        """How many of the column's dates the evidence shows that this reader will leave null, and why."""
        two_orders, no_year = self.evidence[field].doubts.tolist()
        is_settled = self.order or len(orders_allowed(self.evidence[field], self.locale)) == 1
        has_references = REFERENCES in self.evidence or self.references.any()
        return {Problem.NO_ORDER: 0 if is_settled else two_orders, Problem.NO_YEAR: 0 if has_references else no_year}

    def values(self, field: int, rows: Offsets, records: Excerpts) -> Values:
        """The values of some spans of one field, which are in these `rows`."""
        references = self.references[rows] if self.references.ndim else self.references
        dates = _dates(
            readings_of(bare(records), self.locale), self.evidence[field], self.locale, self.order, references
        )
        return Values({}, dates.iso(), dates.problems, _MEANINGS)


def evidence_in(texts: Texts, cuts: Cuts, is_date: Bools, locale: str | None, reference: Any) -> dict[int, Evidence]:
    """What these rows show about each field that `is_date`, and about their references if those are a column."""
    parts: dict[int, list[Evidence]] = {field: [] for field in is_date.nonzero()[0].tolist()}
    for piece in pieces_of(texts, cuts):
        for field, found in parts.items():
            _, _, records = piece.records(field, is_date)
            found.append(evidence_of(readings_of(bare(records), locale)))
    if is_column(reference):
        if len(reference) != len(texts):
            raise FieldcutError(
                f"reference_date has {len(reference):,} rows and the texts have {len(texts):,}. "
                "Give one date, or one for each text."
            )
        parts[REFERENCES] = [evidence_of(_readings_of_cells(reference, locale))]
    return {field: Evidence.total(found) for field, found in parts.items()}


def added(first: Mapping[int, Evidence], second: Mapping[int, Evidence]) -> dict[int, Evidence]:
    """The evidence of two parts of a column together. The first may be empty."""
    return {field: Evidence.total([first[field], found]) if first else found for field, found in second.items()}


def is_column(reference: Any) -> bool:
    """Whether `reference` has a date for each row."""
    return hasattr(reference, "__len__") and not isinstance(reference, str)


def reference_day(reference: Any) -> int:
    """One reference date, as in `Dates.days`. It must mean the same in every locale."""
    if not (day := _day_of(_text(reference))):
        raise FieldcutError(
            f"The reference date {reference!r} is not a date. Give one such as 2024-06-30, a year such as 2024, "
            "or a column of dates."
        )
    return day


@lru_cache(maxsize=64)  # A loop over single strings gives the same reference with each.
def _day_of(text: str) -> int:
    readings = _readings_of_cells([text], None)
    return int(_dates(readings, evidence_of(readings), None, None, np.zeros((), np.int32)).days[0])


def _dates(readings: Readings, evidence: Evidence, locale: str | None, order: str | None, references: Ints) -> Dates:
    orders = [order] if order else orders_allowed(evidence, locale)
    return resolved(readings, evidence, orders, references)


def _readings_of_cells(cells: Any, locale: str | None) -> Readings:
    characters, offsets = Batch.of(
        [_text(cell) for cell in (cells.to_pylist() if hasattr(cells, "to_pylist") else cells)]
    )
    starts, ends = offsets[:-1], offsets[1:]
    return readings_of(Excerpts(characters, starts, starts, ends, ends, np.zeros_like(starts)), locale)


def _text(cell: object) -> str:
    """A cell as text. A year may be a float, as it is in a pandas column that has gaps."""
    if isinstance(cell, datetime.date | np.datetime64):
        return str(cell)[: len("2024-06-30")]
    return f"{cell:.0f}" if isinstance(cell, float) else str(cell)
