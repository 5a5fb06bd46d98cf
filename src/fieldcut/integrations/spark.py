"""Parsing a Spark DataFrame in Arrow batches. fieldcut must be installed on the workers too."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pyarrow as pa

from fieldcut.errors import FieldcutError
from fieldcut.formats.header import listed
from fieldcut.formats.stamps import free_name
from fieldcut.models.model import Model

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def parse(model: Model, frame: DataFrame, column: str, *, confidence: bool = True) -> DataFrame:
    """`frame` with the columns that `model.parse(texts).to_arrow()` gives for the texts in `column`.

    The model is broadcast, so each worker receives it once. A task uses one thread, since Spark runs one on each core.
    """
    from pyspark.sql.pandas.types import from_arrow_type
    from pyspark.sql.types import StringType, StructField, StructType

    texts = [field.name for field in frame.schema if isinstance(field.dataType, StringType)]
    if column not in texts:
        raise FieldcutError(f"No column of text is called {column!r}. Name one of these: {listed(texts) or 'none'}.")
    at, names, added = frame.columns.index(column), list(frame.columns), []
    for field in model.parse([], confidence=confidence).to_arrow().schema:
        names.append(free_name(field.name, names))
        added.append(StructField(names[-1], from_arrow_type(field.type)))
    shared = frame.sparkSession.sparkContext.broadcast(model)
    large = frame.sparkSession.conf.get("spark.sql.execution.arrow.useLargeVarTypes", "false") == "true"

    def parse_batches(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            table = shared.value.parse(batch.column(at), confidence=confidence, threads=1).to_arrow()
            cells = [c.cast(pa.string()) if c.type == pa.large_string() and not large else c for c in table.columns]
            yield from pa.table([*batch.columns, *cells], names).to_batches()

    return frame.mapInArrow(parse_batches, StructType([*frame.schema, *added]))
