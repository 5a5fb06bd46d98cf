"""What a model gives for many texts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from fieldcut import limits
from fieldcut.records import Cuts, Problem, Record, Values, make_span, too_long
from fieldcut.text.display import SHOWN_ROWS

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    import pyarrow as pa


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
        lines = [
            f"<tr><th>{row}</th><td>{record.to_html(self.labels)}</td>"
            f"<td>{'' if record.confidence is None else f'{record.confidence:.0%}'}</td></tr>"
            for row, record in enumerate(self[:SHOWN_ROWS])
        ]
        more = f"<p>The first {SHOWN_ROWS} of {len(self):,} records</p>" if len(self) > SHOWN_ROWS else ""
        return f"<table>{''.join(lines)}</table>{more}"

    def unread(self) -> dict[str, int]:
        """For each field that has any, the number of spans whose value could not be read, or is not a known value."""
        counts = Counter[str]()
        for (label, _), count in self.problems().items():
            counts[label] += count
        return dict(counts)

    def unread_texts(self) -> dict[str, Counter[str]]:
        """For each of those fields, how often each such text occurs."""
        cuts, texts = self.cuts, defaultdict[str, Counter[str]](Counter)
        spans = np.flatnonzero(self.values.problems() if self.values else ())
        columns = (
            np.searchsorted(cuts.offsets, spans, "right") - 1,
            cuts.starts[spans],
            cuts.ends[spans],
            cuts.fields[spans],
        )
        rows = self.texts[:] if 8 * len(spans) > len(self) else self.texts  # Rows are slow to fetch from Arrow singly.
        for row, start, end, k in zip(*(column.tolist() for column in columns), strict=True):
            texts[self.labels[k]][(rows[row] or "")[start:end]] += 1
        return dict(texts)

    def problems(self) -> dict[tuple[str, Problem], int]:
        """For each field, and each reason why some of its spans have no value, the number of those."""
        if self.values is None:
            return {}
        counts = np.bincount(self.cuts.fields * len(Problem) + self.values.problems()).tolist()
        places = (divmod(at, len(Problem)) for at in range(len(counts)))
        return {(self.labels[k], Problem(why)): n for (k, why), n in zip(places, counts, strict=True) if why and n}

    def to_arrow(self) -> pa.Table:
        """A table with a column for each field, then the confidence. A repeated field's values are parted by " | "."""
        from fieldcut.models.frames import to_arrow

        return to_arrow(self.texts, self.labels, self.cuts, self.values)

    def to_pandas(self) -> pd.DataFrame:
        """That table in pandas, with the index of the series that was parsed."""
        from fieldcut.models.frames import to_pandas

        return to_pandas(self.to_arrow(), getattr(self.texts, "row_labels", None))

    def to_polars(self) -> pl.DataFrame:
        """That table in Polars."""
        import polars as pl

        return pl.DataFrame(self.to_arrow())

    def _record(self, row: int) -> Record:
        text, cuts = self.texts[row] or "", self.cuts
        own = slice(cuts.offsets.item(row), cuts.offsets.item(row + 1))
        starts, ends, fields = cuts.starts[own].tolist(), cuts.ends[own].tolist(), cuts.fields[own].tolist()
        confidences = [None] * len(starts) if cuts.span_confidence is None else cuts.span_confidence[own].tolist()
        values, spans = self.values, []
        for span, (start, end, k, sure) in enumerate(zip(starts, ends, fields, confidences, strict=True), own.start):
            label = self.labels[k]
            value = _value(values, span, values.types[label]) if values is not None and label in values.types else ()
            spans.append(make_span(start, end, label, text[start:end], sure, *value))
        confidence = None if cuts.record_confidence is None else cuts.record_confidence.item(row)
        if len(text) > limits.RECORD_CHARACTERS:
            return Record(text, confidence=confidence, error=too_long(len(text)))
        return Record(text, tuple(spans), confidence)


def _value(values: Values, span: int, kind: str) -> tuple[Any, ...]:
    """What a typed span gains: the attributes of `Span` from `amount` on."""
    written, meaning = values.written.item(span).decode(), values.meanings[values.which.item(span)]
    amount, date = (None, written or None) if kind == "date" or not written else (Decimal(written), None)
    candidates = meaning.currencies if len(meaning.currencies) > 1 else ()
    low, high = (Decimal(meaning.low), Decimal(meaning.high)) if meaning.low and meaning.high else (None, None)
    return amount, meaning.currency, candidates, low, high, meaning.unit, date, meaning.name
