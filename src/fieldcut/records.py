"""Spans, records, and the arrays that hold many of them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from fieldcut import limits
from fieldcut.arrays import Floats, Ints, Offsets, offsets_of
from fieldcut.errors import FieldcutError

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    import pyarrow as pa

_WITHOUT_EDGES = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Span:
    """One field of a record: `record.text[start:end]`, counted in code points."""

    start: int
    end: int
    label: str
    text: str | None = field(default=None, compare=False)
    confidence: float | None = field(default=None, compare=False)
    amount: Decimal | None = None
    currency: str | None = None
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Record:
    """A text and its fields, in order and never overlapping.

    In an example, unmarked text is in no field, unless the example is `partial` (it may hold any field) or names
    some fields as `unknown` (it may hold those). A prediction has `confidence`, or an `error` if its row was refused.
    """

    text: str
    spans: tuple[Span, ...] = ()
    confidence: float | None = field(default=None, compare=False)
    partial: bool = False
    unknown: tuple[str, ...] = ()
    error: str | None = None

    def pieces(self) -> Iterator[tuple[str, str | None]]:
        """The whole text, as each field with its label and each stretch between fields with None."""
        done = 0
        for span in self.spans:
            if done < span.start:
                yield self.text[done : span.start], None
            yield self.text[span.start : span.end], span.label
            done = span.end
        if done < len(self.text):
            yield self.text[done:], None

    def _repr_html_(self) -> str:
        from fieldcut.markup import record_html

        return record_html(self)


def checked(record: Record | Mapping[str, Any], place: str) -> Record:
    """`record`, or the record that a JSON object describes, with its spans sorted and known to be sound."""
    if not isinstance(record, Record):
        record = _from_mapping(record, place)
    if len(record.text) > limits.RECORD_CHARACTERS:
        raise FieldcutError(f"{place}: {too_long(len(record.text))}")
    for span in record.spans:
        _check_span(span, record.text, place)
    spans = sorted(dict.fromkeys(record.spans), key=lambda span: span.start)  # A span that is given twice is one span.
    for first, second in pairwise(spans):
        if second.start < first.end:
            raise FieldcutError(
                f"{place}: the spans {_named(first)} and {_named(second)} overlap. Give each character one field."
            )
    filled = tuple(Span(int(s.start), int(s.end), s.label, record.text[s.start : s.end]) for s in spans)
    return Record(record.text, filled, record.confidence, record.partial, record.unknown)


def trimmed(text: str, span: Span) -> tuple[int, int, str]:
    """A span's start, end and label once its edge punctuation is left out. A span is right when these are."""
    inner = _WITHOUT_EDGES.search(text, span.start, span.end)
    return (*(inner.span() if inner else (span.start, span.end)), span.label)


def is_name(label: object) -> bool:
    """Whether `label` can name a model's field: text, not blank, and with no lone surrogate, which UTF-8 lacks."""
    return isinstance(label, str) and bool(label.encode(errors="ignore").decode() == label and label.strip())


def too_long(length: int) -> str:
    """Why a record of `length` characters is refused."""
    return f"the text has {length:,} characters and the limit is {limits.RECORD_CHARACTERS:,}. Split it into records."


def _from_mapping(data: object, place: str) -> Record:
    if not isinstance(data, Mapping) or not isinstance(data.get("text"), str):
        raise FieldcutError(f'{place}: no text. Write a record as {{"text": "...", "spans": [...]}}.')
    try:
        spans = tuple(
            Span(*(_tidied(span[key]) for key in ("start", "end", "label"))) for span in data.get("spans", ())
        )
    except (KeyError, TypeError, IndexError):
        raise FieldcutError(f'{place}: "spans" must be a list of {{"start": 0, "end": 4, "label": "name"}}.') from None
    unknown = data.get("unknown", ())
    if not isinstance(unknown, list | tuple) or not all(isinstance(label, str) for label in unknown):
        raise FieldcutError(f'{place}: "unknown" must be a list of field names, such as ["year"].')
    return Record(data["text"], spans, data.get("confidence"), bool(data.get("partial")), tuple(unknown))


def _tidied(value: Any) -> Any:
    """An offset or a label, less what exports do to them: 7.0 for 7, outer spaces, accents stored apart."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).strip()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _check_span(span: Span, text: str, place: str) -> None:
    if not isinstance(span.label, str) or not span.label.strip():
        raise FieldcutError(f"{place}: the span {_named(span)} has no name. Give it a label that is text.")
    if not all(isinstance(edge, int | np.integer) and not isinstance(edge, bool) for edge in (span.start, span.end)):
        raise FieldcutError(f"{place}: the span {_named(span)} needs whole numbers for its start and end.")
    if not 0 <= span.start < span.end <= len(text):
        raise FieldcutError(
            f"{place}: the span {_named(span)} is empty or outside the text, which has {len(text)} characters. "
            "Count code points from 0, and leave the end out."
        )


def _named(span: Span) -> str:
    return f"{span.label!r} ({span.start!r} to {span.end!r})"


class Cuts(NamedTuple):
    """The spans of many records as flat arrays. Record i owns the spans `offsets[i]:offsets[i + 1]`."""

    offsets: Offsets  # (records + 1,)
    starts: Ints  # (spans,) code points from the start of the span's record
    ends: Ints  # (spans,)
    fields: Ints  # (spans,) indices into the model's labels
    span_confidence: Floats | None  # (spans,)
    record_confidence: Floats | None  # (records,)

    @staticmethod
    def joined(parts: Iterable[Cuts]) -> Cuts:
        """The records of `parts`, of which there is at least one, in order."""
        offsets, *columns = zip(*parts, strict=True)
        flat: list[Any] = [None if column[0] is None else np.concatenate(column) for column in columns]
        return Cuts(offsets_of(np.concatenate([np.diff(part) for part in offsets])), *flat)


class Values(NamedTuple):
    """What the spans of some `Cuts` say, span by span."""

    types: Mapping[str, str]  # For each typed field: "money", "number" or "year"
    amounts: list[Decimal | None]  # (spans,) None in an untyped field, or where the text could not be read
    currencies: list[tuple[str, ...]]  # (spans,) the ISO 4217 codes that the text allows, likeliest first


@dataclass(frozen=True, eq=False, repr=False)
class Parsed(Sequence[Record]):
    """One record for each input row, in order. It holds arrays, and makes a `Record` when asked for one."""

    texts: Sequence[str | None]
    labels: tuple[str, ...]
    cuts: Cuts
    values: Values | None = None  # Only a model with typed fields gives them.

    def __len__(self) -> int:
        return len(self.texts)

    @overload
    def __getitem__(self, row: int) -> Record: ...
    @overload
    def __getitem__(self, row: slice) -> list[Record]: ...
    def __getitem__(self, row: int | slice) -> Record | list[Record]:
        if isinstance(row, slice):
            return [self._record(index) for index in range(len(self))[row]]
        return self._record(range(len(self))[row])

    def __iter__(self) -> Iterator[Record]:
        return map(self._record, range(len(self)))

    def __repr__(self) -> str:
        return f"<Parsed: {len(self):,} records, {len(self.cuts.starts):,} spans of {', '.join(self.labels)}>"

    def _repr_html_(self) -> str:
        from fieldcut.markup import parsed_html

        return parsed_html(self)

    def unread(self) -> dict[str, int]:
        """For each typed field that has any, the number of spans whose value could not be read."""
        if self.values is None:
            return {}
        nulls = np.fromiter((amount is None for amount in self.values.amounts), np.bool_)
        counts = zip(self.labels, np.bincount(self.cuts.fields[nulls]).tolist(), strict=False)
        return {label: count for label, count in counts if count and label in self.values.types}

    def to_arrow(self) -> pa.Table:
        """A table with a column for each field, then the confidence. A repeated field's values are parted by " | "."""
        from fieldcut.formats.frames import to_arrow

        return to_arrow(self)

    def to_pandas(self) -> pd.DataFrame:
        """That table in pandas, with the index of the series that was parsed."""
        from fieldcut.formats.frames import to_pandas

        return to_pandas(self)

    def to_polars(self) -> pl.DataFrame:
        """That table in Polars."""
        import polars as pl

        return pl.DataFrame(self.to_arrow())

    def _record(self, row: int) -> Record:
        text, cuts = self.texts[row] or "", self.cuts
        own = slice(*cuts.offsets[row : row + 2].tolist())
        starts, ends, fields = cuts.starts[own].tolist(), cuts.ends[own].tolist(), cuts.fields[own].tolist()
        confidences = [None] * len(starts) if cuts.span_confidence is None else cuts.span_confidence[own].tolist()
        spans = [
            Span(start, end, self.labels[k], text[start:end], confidence)
            for start, end, k, confidence in zip(starts, ends, fields, confidences, strict=True)
        ]
        if self.values is not None:
            spans = list(map(_valued, spans, self.values.amounts[own], self.values.currencies[own]))
        confidence = None if cuts.record_confidence is None else cuts.record_confidence.item(row)
        if len(text) > limits.RECORD_CHARACTERS:
            return Record(text, confidence=confidence, error=too_long(len(text)))
        return Record(text, tuple(spans), confidence)


def _valued(span: Span, amount: Decimal | None, currencies: tuple[str, ...]) -> Span:
    currency, candidates = (currencies[0], ()) if len(currencies) == 1 else (None, currencies)
    return Span(span.start, span.end, span.label, span.text, span.confidence, amount, currency, candidates)
