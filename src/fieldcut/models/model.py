"""The model that users hold: it parses any number of texts, on any number of threads."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from fieldcut import limits
from fieldcut.arrays import Offsets, offsets_of
from fieldcut.errors import FieldcutError, check_count
from fieldcut.models.cutter import Cutter, Stored, restored_cutter, stored_cutter
from fieldcut.models.file import read_file, write_file
from fieldcut.models.merged import merged
from fieldcut.models.parsed import Parsed
from fieldcut.models.summary import Summary
from fieldcut.records import Cuts, Record, is_name
from fieldcut.text.batch import Batch, Column, code_points
from fieldcut.text.column import as_column

if TYPE_CHECKING:
    from fieldcut.values.date_columns import DateReader
    from fieldcut.values.known import Given
    from fieldcut.values.schema import Schema

BUILT_IN = {name: Path(__file__).parent / "built_in" / f"{name}.fieldcut" for name in ("money", "price")}

# Characters in one kernel call: more spreads its overhead, fewer stay in cache and share out evenly among threads.
BATCH_CHARACTERS = 1 << 16
# A thread's memory grows with its row's characters times the fields. More keeps every core busy on longer rows.
_CELLS_AT_ONCE = 1 << 26
_SUMMARY = "summary."  # In a file, this starts the names of the summary's arrays.


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What `learn` returns. It is immutable, pickles, and serves many threads at once."""

    labels: tuple[str, ...]
    cutter: Cutter
    summary: Summary | None = None  # What `inspect` shows and `drift` compares with
    schema: Schema | None = None  # Without one, the code that reads values is never imported.

    def __repr__(self) -> str:
        return f"<Model: {', '.join(self.labels)}>"

    @property
    def types(self) -> Mapping[str, str]:
        """For each typed field: "money", "number", "year", "quantity" or "date"."""
        return self.schema.types if self.schema else {}

    def typed(
        self,
        types: Mapping[str, str] | None = None,
        one: Iterable[str] = (),
        locale: str | None = None,
        values: Mapping[str, Given] | None = None,
        date_order: str | None = None,
    ) -> Model:
        """This model, also reading the fields in `types` as values and keeping one span of each field in `one`.

        `values` has the known values of some fields, as in {"shop": {"Walmart": ["WM Supercenter"], "Target": []}}.
        `date_order` is "dmy", "mdy" or "ymd", for dates whose own column should not decide.
        """
        if not types and not one and locale is None and not values and date_order is None:
            return self
        from fieldcut.values.schema import Schema

        schema = (self.schema or Schema()).amended(self.labels, types, one, locale, values, date_order)
        return replace(self, schema=schema)

    @overload
    def parse(  # type: ignore[overload-overlap]
        self,
        texts: str,
        *,
        confidence: bool = True,
        threads: int | None = None,
        locale: str | None = None,
        reference_date: Any = None,
    ) -> Record: ...
    @overload
    def parse(
        self,
        texts: Iterable[str | None],
        *,
        confidence: bool = True,
        threads: int | None = None,
        locale: str | None = None,
        reference_date: Any = None,
    ) -> Parsed: ...
    def parse(
        self,
        texts: str | Iterable[str | None],
        *,
        confidence: bool = True,
        threads: int | None = None,
        locale: str | None = None,
        reference_date: Any = None,
    ) -> Record | Parsed:
        """Cut one string into a record, or many into one record each. `threads` defaults to all cores.

        `locale`, such as "de" or "en_CA", settles what "1,250", "$" and "03/04/2024" mean in typed fields.
        `reference_date` supplies the years that dates leave out. It is a date, a year, or a column of either.
        """
        model = self if locale is None else self.typed(locale=locale)
        parsed, schema = model.find_spans(texts, confidence, threads), model.schema
        if schema is not None and schema.has_dates:
            evidence = schema.date_evidence(parsed.texts, self.labels, parsed.cuts, reference_date)
            parsed = model.read_values(parsed, schema.date_reader(evidence, reference_date), confidence)
            schema.warn_of_open_dates(parsed.problems())
        elif schema is not None:
            parsed = model.read_values(parsed, None, confidence)
        return parsed[0] if isinstance(texts, str) else parsed

    def find_spans(
        self, texts: str | Iterable[str | None], confidence: bool = True, threads: int | None = None
    ) -> Parsed:
        """The first half of `parse`: spans without values."""
        if threads is not None:
            check_count("threads", threads, 1)
        confidence = bool(confidence or (self.schema and self.schema.one))
        if type(texts) is str and len(texts) <= limits.RECORD_CHARACTERS:
            batch = Batch(code_points(texts), np.array((0, len(texts)), np.int64))
            return Parsed((texts,), self.labels, self.cutter.cut(batch, confidence))
        column = as_column([texts] if isinstance(texts, str) else texts)
        return Parsed(column, self.labels, self._cut(column, confidence, threads or os.cpu_count() or 1))

    def read_values(self, parsed: Parsed, dates: DateReader | None, confidence: bool = True) -> Parsed:
        """The second half of `parse`. A column that comes in parts has the evidence of them all in `dates`."""
        if self.schema is None:
            return parsed
        cuts, values = self.schema.read(parsed.texts, self.labels, parsed.cuts, dates)
        if not confidence:
            cuts = cuts._replace(span_confidence=None, record_confidence=None)
        return Parsed(parsed.texts, self.labels, cuts, values)

    def undated(self) -> Model:
        """This model with its dates left as text, for a few rows that cannot settle them as their column would."""
        types = {label: kind for label, kind in self.types.items() if kind != "date"}
        return replace(self, schema=self.schema and replace(self.schema, types=types))

    def rename(self, names: Mapping[str, str]) -> Model:
        """A copy with new names for some fields, as in {"3": "author"}. Fields that are given one name are merged."""
        for old, new in names.items():
            if old not in self.labels:
                raise FieldcutError(
                    f"the model has no field {old!r} to rename. Its fields are {', '.join(self.labels)}."
                )
            if not is_name(new):
                raise FieldcutError(f"the field {old!r} is given no name. Give it one that is text.")
        given = [names.get(label, label) for label in self.labels]
        model = replace(self, labels=tuple(dict.fromkeys(given)), schema=self.schema and self.schema.renamed(names))
        if len(model.labels) == len(given):
            return model
        targets = np.array([model.labels.index(label) for label in given], np.int32)
        return replace(
            model, cutter=merged(self.cutter, targets), summary=self.summary and self.summary.merged(targets)
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to `path`, atomically."""
        cutter, summary = stored_cutter(self.cutter), self.summary.stored() if self.summary else Stored({}, {})
        arrays = {**cutter.arrays, **{_SUMMARY + name: array for name, array in summary.arrays.items()}}
        header = {**cutter.settings, "labels": self.labels, "summary": summary.settings}
        write_file(Stored(arrays, header | ({"schema": self.schema.stored()} if self.schema else {})), path)

    def _cut(self, column: Column, confidence: bool, threads: int) -> Cuts:
        def cut(rows: tuple[int, int]) -> Cuts:
            if column.lengths[slice(*rows)].max(initial=0) > limits.RECORD_CHARACTERS:
                refused = self.cutter.cut(Batch.of([""]), confidence)
                return refused._replace(record_confidence=np.zeros(1, np.float32) if confidence else None)
            return self.cutter.cut(column.batch(*rows), confidence)

        batches = _batches(column.lengths)
        longest = int(column.lengths.max(initial=1, where=column.lengths <= limits.RECORD_CHARACTERS))
        threads = min(threads, len(batches), _CELLS_AT_ONCE // (longest * len(self.labels)))
        if threads <= 1:
            return Cuts.joined(map(cut, batches))
        with ThreadPoolExecutor(threads) as pool:
            return Cuts.joined(pool.map(cut, batches))


def load(path: str | os.PathLike[str]) -> Model:
    """Open the model saved at `path`, or the built-in "money" or "price". For a file of such a name, give "./money"."""
    return read_file(BUILT_IN.get(path, path) if isinstance(path, str) else path, _restored)


def _restored(stored: Stored) -> Model:
    header, labels = stored.settings, stored.settings["labels"]
    if not isinstance(labels, list) or not all(map(is_name, labels)):
        raise TypeError("its labels are not text")
    if len(set(labels)) < len(labels):
        raise ValueError("two of its fields have one name")
    if not 1 <= len(labels) <= limits.FIELDS:
        raise ValueError(f"it has {len(labels)} fields")
    schema = None
    if "schema" in header:
        from fieldcut.values.schema import Schema

        schema = Schema.restored(header["schema"], labels)
    counts = {name.removeprefix(_SUMMARY): array for name, array in stored.arrays.items() if name.startswith(_SUMMARY)}
    summary = Summary.restored(Stored(counts, header["summary"]), len(labels)) if counts else None
    return Model(tuple(labels), restored_cutter(stored, len(labels)), summary, schema)


def _batches(lengths: Offsets) -> list[tuple[int, int]]:
    """Ranges of rows that hold about a batch of characters each. An over-long row is alone in its range."""
    offsets = offsets_of(lengths)
    even = np.searchsorted(offsets, np.arange(BATCH_CHARACTERS, offsets[-1], BATCH_CHARACTERS))
    long = np.flatnonzero(lengths > limits.RECORD_CHARACTERS)
    edges = sorted({0, len(lengths), *even.tolist(), *long.tolist(), *(long + 1).tolist()})
    return list(pairwise(edges)) or [(0, 0)]
