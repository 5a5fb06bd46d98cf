"""Which of a model's fields have values, and the step that reads them once the text is cut."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fieldcut.arrays import Offsets
from fieldcut.errors import FieldcutError, FieldcutWarning, counted
from fieldcut.records import Cuts, Problem, Values
from fieldcut.values.choosing import keep_one
from fieldcut.values.conventions import conventions_of
from fieldcut.values.known import Given, KnownValues
from fieldcut.values.numeric import read_numeric
from fieldcut.values.pieces import Texts, bare, pieces_of
from fieldcut.values.readers import READERS
from fieldcut.values.refinement import doubted, refine

if TYPE_CHECKING:
    from fieldcut.values.date_columns import DateReader
    from fieldcut.values.dates import Evidence

TYPES = (*READERS, "date")
DATE_ORDERS = ("dmy", "mdy", "ymd")

_REMEDIES = {
    Problem.NO_ORDER: "could be read in two orders. Give the model a locale, or a date_order of dmy, mdy or ymd",
    Problem.NO_YEAR: "had no year or century. Give reference_date=, as one date or a column of them",
}


@dataclass(frozen=True)
class Schema:
    """What a model does with its spans after cutting."""

    types: Mapping[str, str] = field(default_factory=dict)  # For each typed field, one of TYPES
    one: tuple[str, ...] = ()  # Fields that keep only their most confident span
    locale: str | None = None
    refines: bool = False  # Whether the reader may move the edges of spans, as it does for the built-in models
    values: Mapping[str, KnownValues] = field(default_factory=dict)
    date_order: str | None = None  # Without one, each column's own dates or the locale settle it.

    def amended(
        self,
        labels: Sequence[str],
        types: Mapping[str, str] | None = None,
        one: Iterable[str] | None = None,
        locale: str | None = None,
        values: Mapping[str, Given] | None = None,
        date_order: str | None = None,
    ) -> Schema:
        """This schema with the options of `Model.typed`, checked against a model's `labels`."""
        if not isinstance(types, Mapping | None):
            raise FieldcutError(f"types is {types!r}. Give each field's type, such as {{'rent': 'money'}}.")
        types, known = {**self.types, **(types or {})}, {**self.values, **KnownValues.of_fields(values)}
        one = tuple(dict.fromkeys((*self.one, *([one] if isinstance(one, str) else one or ()))))
        for label in (*types, *one, *known):
            if label not in labels:
                raise FieldcutError(f"There is no field {label!r}. Name one of: {', '.join(labels)}.")
        for label, kind in types.items():
            kinds = ["money"] if self.refines else TYPES
            if kind not in kinds:
                raise FieldcutError(f"The field {label!r} cannot have the type {kind!r}. Use {', '.join(kinds)}.")
            if label in known:
                raise FieldcutError(f"The field {label!r} has both a type and known values. Give it one or the other.")
        if date_order not in (None, *DATE_ORDERS):
            raise FieldcutError(f"The order of dates cannot be {date_order!r}. Use {', '.join(DATE_ORDERS)}.")
        if locale is not None:
            conventions_of(str(locale))
        locale = self.locale if locale is None else str(locale)
        return Schema(types, one, locale, self.refines, known, date_order or self.date_order)

    def renamed(self, names: Mapping[str, str]) -> Schema:
        """The schema once each field in `names` has its new name."""
        kinds: Mapping[str, str | KnownValues] = {**self.types, **self.values}
        merged = {names.get(label, label): kind for label, kind in kinds.items()}
        if any(merged[names.get(label, label)] != kind for label, kind in kinds.items()):
            raise FieldcutError("Fields of different types or values cannot be merged. Give them different names.")
        return replace(
            self,
            types={label: kind for label, kind in merged.items() if isinstance(kind, str)},
            values={label: kind for label, kind in merged.items() if not isinstance(kind, str)},
            one=tuple(dict.fromkeys(names.get(label, label) for label in self.one)),
        )

    def stored(self) -> dict[str, Any]:
        """The schema as a model file holds it."""
        return vars(self) | {"values": {label: known.spellings for label, known in self.values.items()}}

    @staticmethod
    def restored(stored: Mapping[str, Any], labels: Sequence[str]) -> Schema:
        """The schema whose fields a model file holds. Unsound data raises KeyError, TypeError or ValueError."""
        options = stored["types"], stored["one"], stored["locale"], stored.get("values"), stored.get("date_order")
        try:
            return Schema(refines=bool(stored["refines"])).amended(labels, *options)
        except FieldcutError as error:
            raise ValueError("its types are not sound") from error

    @property
    def has_dates(self) -> bool:
        return "date" in self.types.values()

    def date_evidence(self, texts: Texts, labels: Sequence[str], cuts: Cuts, reference: Any) -> dict[int, Evidence]:
        """What these rows show about the order of day and month in each date field."""
        from fieldcut.values.date_columns import evidence_in  # Only dates need Babel's names for months.

        is_date = np.array([self.types.get(label) == "date" for label in labels])
        return evidence_in(texts, cuts, is_date, self.locale, reference)

    def date_reader(self, evidence: Mapping[int, Evidence], reference: Any) -> DateReader:
        """What reads the dates of rows with this `reference`, in a column with this `evidence`."""
        from fieldcut.values.date_columns import DateReader

        return DateReader.of(self.locale, self.date_order, evidence, reference)

    @staticmethod
    def warn_of_open_dates(problems: Mapping[tuple[str, Problem], int]) -> None:
        """Tell the caller of a public function how to settle dates that were left null."""
        for (label, problem), count in problems.items():
            if count and problem in _REMEDIES:
                warnings.warn(
                    f"{counted(count, 'date')} of {label} {_REMEDIES[problem]}.", FieldcutWarning, stacklevel=3
                )

    def read(self, texts: Texts, labels: Sequence[str], cuts: Cuts, dates: DateReader | None) -> tuple[Cuts, Values]:
        """The spans that are kept, and their values. Keeping one span of a field needs `cuts` to have confidences."""
        if self.refines:
            cuts, values = refine(texts, cuts, conventions_of(self.locale), self.types)
        else:
            values = self.values_of(texts, labels, cuts, dates)
        cuts = doubted(cuts, values)
        if self.one:
            return keep_one(texts, cuts, values, [k for k, label in enumerate(labels) if label in self.one])
        return cuts, values

    def values_of(self, texts: Texts, labels: Sequence[str], cuts: Cuts, dates: DateReader | None) -> Values:
        """The value of each span, as it is."""
        kinds = {**self.types, **dict.fromkeys(self.values, "name")}
        return Values.gathered(kinds, len(cuts.starts), self._parts(texts, labels, cuts, dates))

    def _parts(
        self, texts: Texts, labels: Sequence[str], cuts: Cuts, dates: DateReader | None
    ) -> Iterator[tuple[Offsets, Values]]:
        is_typed = np.array([label in self.types or label in self.values for label in labels])
        for piece in pieces_of(texts, cuts):
            for k in is_typed.nonzero()[0].tolist():
                (spans, rows, records), label = piece.records(k, is_typed), labels[k]
                if not len(spans):
                    continue
                if label in self.values:
                    yield spans, self.values[label].values(bare(records))
                elif self.types[label] == "date":
                    assert dates is not None
                    yield spans, dates.values(k, rows, records)
                else:
                    yield from read_numeric(self.types[label], spans, records, conventions_of(self.locale))
