"""Parsing a Spark DataFrame in Arrow batches. fieldcut must be installed on the workers too."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from fieldcut.errors import FieldcutError
from fieldcut.formats.header import listed
from fieldcut.formats.stamps import free_name
from fieldcut.models.groups import ROW, checked_fields, exploded, list_columns
from fieldcut.models.model import Model
from fieldcut.models.parsed import Parsed
from fieldcut.text.column import as_column

if TYPE_CHECKING:
    from pyspark import Broadcast
    from pyspark.sql import DataFrame

    from fieldcut.values.dates import Evidence


def parse(
    model: Model,
    frame: DataFrame,
    column: str,
    *,
    confidence: bool = True,
    reference_date: object = None,
    explode: str | Sequence[str] = (),
) -> DataFrame:
    """`frame` with the columns that `model.parse(texts).to_arrow()` gives for the texts in `column`.

    The model is broadcast, so each worker receives it once. A task uses one thread, since Spark runs one on each core.
    `reference_date` is a date, or the name of a column. If the model reads dates, a first job finds the order of day
    and month from the whole column, at once.
    With `explode`, each group of those fields gets a row, and a first column numbers the rows that they came from.
    """
    from pyspark.sql.functions import monotonically_increasing_id
    from pyspark.sql.pandas.types import from_arrow_type
    from pyspark.sql.types import StringType, StructField, StructType

    texts = [field.name for field in frame.schema if isinstance(field.dataType, StringType)]
    if column not in texts:
        raise FieldcutError(f"No column of text is called {column!r}. Name one of these: {listed(texts) or 'none'}.")
    if fields := checked_fields(explode, model.labels):
        frame = frame.select((monotonically_increasing_id() + 1).alias(free_name(ROW, frame.columns)), "*")
    at, names, added = frame.columns.index(column), list(frame.columns), []
    empty = model.parse([], confidence=confidence).to_arrow()
    unused = list_columns(fields, empty.column_names, model.labels)
    for field in empty.drop_columns(unused).schema:
        names.append(free_name(field.name, names))
        added.append(StructField(names[-1], from_arrow_type(field.type)))
    shared = frame.sparkSession.sparkContext.broadcast(model)
    large = frame.sparkSession.conf.get("spark.sql.execution.arrow.useLargeVarTypes", "false") == "true"

    by_row = isinstance(reference_date, str) and reference_date in frame.columns
    evidence = None

    def references(batch: pa.RecordBatch) -> Any:
        return batch.column(reference_date) if by_row else reference_date

    if model.schema is not None and model.schema.has_dates:
        reader = model.schema.date_reader({}, None if by_row else reference_date)  # It refuses what is not a date.
        reader = replace(reader, evidence=(evidence := _date_evidence(shared, frame, at, references)))
        for k, label in enumerate(model.labels):
            problems = reader.problems_foreseen(k) if k in evidence else {}
            model.schema.warn_of_open_dates({(label, problem): count for problem, count in problems.items()})

    def joined(batch: pa.RecordBatch, parsed: Parsed) -> Iterator[pa.RecordBatch]:
        table = parsed.to_arrow().drop_columns(unused)
        cells = [c.cast(pa.string()) if c.type == pa.large_string() and not large else c for c in table.columns]
        yield from pa.table([*batch.columns, *cells], names).to_batches()

    def parse_batches(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            model: Model = shared.value
            dates = model.schema.date_reader(evidence, references(batch)) if model.schema and evidence else None
            parsed = model.read_values(model.find_spans(batch.column(at), confidence, 1), dates, confidence)
            if fields:
                for groups in exploded(parsed, fields):
                    yield from joined(batch.take(groups.rows), groups.parsed)
            else:
                yield from joined(batch, parsed)

    return frame.mapInArrow(parse_batches, StructType([*frame.schema, *added]))


def _date_evidence(
    shared: Broadcast[Model], frame: DataFrame, at: int, references: Callable[[pa.RecordBatch], Any]
) -> dict[int, Evidence]:
    """What the texts in column `at` show about their dates. Each task sends back a few counts."""
    from fieldcut.values.date_columns import added

    def of_batch(batch: pa.RecordBatch) -> dict[int, Evidence]:
        model, texts = shared.value, as_column(batch.column(at))
        cuts = model.find_spans(texts, confidence=False, threads=1).cuts
        found: dict[int, Evidence] = model.schema.date_evidence(texts, model.labels, cuts, references(batch))
        return found

    def of_task(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        if total := reduce(added, map(of_batch, batches), dict[int, Any]()):
            yield pa.record_batch({"evidence": [pickle.dumps(total)]})

    return reduce(
        added, (pickle.loads(row.evidence) for row in frame.mapInArrow(of_task, "evidence binary").collect()), {}
    )
