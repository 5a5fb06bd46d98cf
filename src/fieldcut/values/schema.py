"""Which of a model's fields have values, and the step that reads them once the text is cut."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

import numpy as np

from fieldcut.arrays import offsets_of, owners
from fieldcut.errors import FieldcutError
from fieldcut.records import Cuts, Values
from fieldcut.values.context import SpanContext
from fieldcut.values.conventions import conventions_of
from fieldcut.values.readers import READERS
from fieldcut.values.refinement import doubted, refine


@dataclass(frozen=True)
class Schema:
    """What a model does with its spans after cutting."""

    types: Mapping[str, str] = field(default_factory=dict)  # For each typed field: "money", "number" or "year"
    one: tuple[str, ...] = ()  # Fields that keep only their most confident span
    locale: str | None = None
    refines: bool = False  # Whether the reader may move the edges of spans, as it does for the built-in models

    def amended(
        self, labels: Sequence[str], types: Mapping[str, str] | None, one: Iterable[str] | None, locale: str | None
    ) -> Schema:
        """This schema with more types, more single fields or another locale, checked against a model's `labels`."""
        if not isinstance(types, Mapping | None):
            raise FieldcutError(f"types is {types!r}. Give each field's type, such as {{'rent': 'money'}}.")
        types = {**self.types, **(types or {})}
        one = tuple(dict.fromkeys((*self.one, *([one] if isinstance(one, str) else one or ()))))
        for label in (*types, *one):
            if label not in labels:
                raise FieldcutError(f"There is no field {label!r}. Name one of: {', '.join(labels)}.")
        for label, kind in types.items():
            kinds = ["money"] if self.refines else list(READERS)
            if kind not in kinds:
                raise FieldcutError(f"The field {label!r} cannot have the type {kind!r}. Use {', '.join(kinds)}.")
        if locale is not None:
            conventions_of(str(locale))
        return Schema(types, one, self.locale if locale is None else str(locale), self.refines)

    def renamed(self, names: Mapping[str, str]) -> Schema:
        """The schema once each field in `names` has its new name."""
        types = {names.get(label, label): kind for label, kind in self.types.items()}
        if any(types[names.get(label, label)] != kind for label, kind in self.types.items()):
            raise FieldcutError("Fields of different types cannot be merged. Give them different names.")
        return replace(self, types=types, one=tuple(dict.fromkeys(names.get(label, label) for label in self.one)))

    @staticmethod
    def restored(stored: Mapping[str, Any], labels: Sequence[str]) -> Schema:
        """The schema whose fields a model file holds. Unsound data raises KeyError, TypeError or ValueError."""
        try:
            blank = Schema(refines=bool(stored["refines"]))
            return blank.amended(labels, stored["types"], stored["one"], stored["locale"])
        except FieldcutError as error:
            raise ValueError("its types are not sound") from error

    def read(self, texts: Sequence[str | None], labels: Sequence[str], cuts: Cuts) -> tuple[Cuts, Values]:
        """The spans that are kept, and their values. Keeping one span of a field needs `cuts` to have confidences."""
        if self.refines:
            cuts, amounts, currencies = refine(texts, cuts, conventions_of(self.locale))
            values = Values(self.types, amounts, currencies)
        else:
            cuts, values = self._read_fields(texts, labels, cuts)
        if self.one:
            return _keep_one(texts, cuts, values, [k for k, label in enumerate(labels) if label in self.one])
        return cuts, values

    def value_of(self, text: str, label: str, start: int, end: int) -> tuple[Decimal | None, tuple[str, ...]]:
        """The amount and the currencies of one span."""
        context = SpanContext(text, start, end, conventions_of(self.locale))
        amount = READERS[self.types[label]](context) if label in self.types else None
        return (amount.value, amount.currencies) if amount else (None, ())

    def _read_fields(self, texts: Sequence[str | None], labels: Sequence[str], cuts: Cuts) -> tuple[Cuts, Values]:
        amounts: list[Decimal | None] = [None] * len(cuts.starts)
        currencies: list[tuple[str, ...]] = [()] * len(cuts.starts)
        doubtful = np.zeros(len(cuts.starts), np.bool_)
        readers = {k: READERS[self.types[label]] for k, label in enumerate(labels) if label in self.types}
        typed = np.flatnonzero(np.isin(cuts.fields, list(readers)))
        conventions = conventions_of(self.locale)
        columns = (owners(cuts.offsets), cuts.starts, cuts.ends, cuts.fields)
        current, text, floor = -1, "", 0
        for span, row, start, end, k in zip(
            typed.tolist(), *(column[typed].tolist() for column in columns), strict=True
        ):
            if row != current:
                current, text, floor = row, texts[row] or "", 0
            if amount := readers[k](SpanContext(text, start, end, conventions, floor)):
                amounts[span], currencies[span], doubtful[span] = amount.value, amount.currencies, amount.doubtful
            floor = end
        return doubted(cuts, doubtful), Values(self.types, amounts, currencies)


def _keep_one(texts: Sequence[str | None], cuts: Cuts, values: Values, fields: list[int]) -> tuple[Cuts, Values]:
    """Keep the most confident span of each of `fields`, preferring one that could be read.

    The row's confidence is multiplied by the share of the field's confidence that agrees with the span kept.
    """
    assert cuts.span_confidence is not None and cuts.record_confidence is not None
    rows, confidence = owners(cuts.offsets), cuts.span_confidence.tolist()
    kept, record_confidence = np.ones(len(rows), np.bool_), cuts.record_confidence.copy()

    def agree(text: str, a: int, b: int) -> bool:
        if values.amounts[a] is None or values.amounts[b] is None:
            return text[cuts.starts[a] : cuts.ends[a]].casefold() == text[cuts.starts[b] : cuts.ends[b]].casefold()
        ours, theirs = values.currencies[a], values.currencies[b]
        return values.amounts[a] == values.amounts[b] and not (ours and theirs and set(ours).isdisjoint(theirs))

    for k in fields:
        spans = np.flatnonzero(cuts.fields == k)
        starts = offsets_of(np.bincount(rows[spans]))
        for row in np.flatnonzero(np.diff(starts) > 1).tolist():
            rivals, text = spans[starts[row] : starts[row + 1]].tolist(), texts[row] or ""
            best = max(rivals, key=lambda span: (values.amounts[span] is not None, confidence[span]))
            kept[rivals], kept[best] = False, True
            dissent = sum(confidence[span] for span in rivals if not agree(text, span, best))
            if dissent:
                record_confidence[row] *= 1 - dissent / sum(confidence[span] for span in rivals)
    keep = np.flatnonzero(kept)
    offsets = offsets_of(np.bincount(rows[keep], minlength=len(cuts.offsets) - 1))
    cuts = Cuts(
        offsets, cuts.starts[keep], cuts.ends[keep], cuts.fields[keep], cuts.span_confidence[keep], record_confidence
    )
    return cuts, Values(values.types, [values.amounts[i] for i in keep], [values.currencies[i] for i in keep])
