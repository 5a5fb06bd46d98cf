"""Dates in a file: each row's reference date, and the first pass that lets the whole column settle their order."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from tempfile import TemporaryFile
from typing import Any, cast

import numpy as np

from fieldcut.errors import FieldcutError
from fieldcut.formats.header import NoSuchColumn, find_column
from fieldcut.formats.source import Rows, Source
from fieldcut.models.model import Model
from fieldcut.models.parsed import Parsed
from fieldcut.text.column import as_column
from fieldcut.values.date_columns import DateReader, added, is_column, reference_day
from fieldcut.values.dates import Evidence


def references_of(source: Source, given: object) -> Callable[[Rows], Any]:
    """What gives the `reference_date` of some rows. `given` is None, a date, or a column of `source` or its name."""
    if is_column(given):
        cells = list(cast(Iterable[Any], given))
        if len(cells) != source.size:
            raise FieldcutError("reference_date must have one date for each row. Or give one date, or a column's name.")
        return lambda rows: cells[rows.first : rows.first + len(rows.texts)]
    try:
        if given is not None:
            reference_day(given)
        return lambda rows: given
    except FieldcutError as no_date:
        if source.kind == "json":
            return lambda rows: _under_key(source, rows, str(given))
        try:
            at = find_column(source.name, source.header, str(given))
        except NoSuchColumn as no_column:
            raise FieldcutError(f"{no_date} {no_column}" if source.is_table else str(no_date)) from None
        return lambda rows: rows.cells(at)


def with_dates(
    model: Model, chunks: Callable[[], Iterable[Rows]], references: Callable[[Rows], Any], threads: int | None
) -> Iterator[tuple[Rows, Parsed, DateReader]]:
    """Each chunk, its spans without values, and what reads its dates.

    The rows are read twice and cut once: the spans of the first pass wait in a temporary file that has no name.
    """
    assert model.schema is not None
    evidence: dict[int, Evidence] = {}
    with TemporaryFile() as spool:
        for rows in chunks():
            found = model.find_spans(rows.texts, threads=threads)
            texts = as_column(found.texts)
            evidence = added(evidence, model.schema.date_evidence(texts, model.labels, found.cuts, references(rows)))
            pickle.dump((texts.lengths, found.cuts), spool, pickle.HIGHEST_PROTOCOL)
        pickle.dump(((), None), spool)
        spool.seek(0)
        for rows in chunks():
            texts, (lengths, cuts) = as_column(rows.texts), pickle.load(spool)
            if not np.array_equal(lengths, texts.lengths):  # Kernels do not check bounds.
                raise FieldcutError("The input changed while it was being read. Run the command again.")
            yield rows, Parsed(texts, model.labels, cuts), model.schema.date_reader(evidence, references(rows))


def _under_key(source: Source, rows: Rows, key: str) -> list[Any]:
    if rows.objects and not rows.first and not any(key in data for data in rows.objects):
        raise FieldcutError(
            f"{source.name}: the reference date {key!r} is neither a date nor a key of its records. "
            "Give a date such as 2024-06-30, a year, or the key that holds each record's date."
        )
    return [data.get(key) for data in rows.objects]
