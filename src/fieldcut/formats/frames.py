"""pandas and Polars data frames. The columns that fieldcut does not fill go back as they came, whatever their types."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from fieldcut.errors import FieldcutError
from fieldcut.formats.arrow_tables import arrow_array, filled_types
from fieldcut.formats.header import HEAD_ROWS, text_column
from fieldcut.formats.output import Table
from fieldcut.formats.source import CHUNK_ROWS, Rows, Source
from fieldcut.models.frames import to_pandas
from fieldcut.text.column import as_column

_NAME = "The frame"


def frame_source(frame: Any, column: object = None) -> Source:
    """The rows of `frame`, whose text is in `column`."""
    if _library(frame) is None:
        raise FieldcutError(
            f"cut takes a pandas or Polars DataFrame, not {type(frame).__module__}.{type(frame).__name__}. "
            "For a list or a series of texts, use fieldcut.learn and the model's parse."
        )
    header = tuple(map(str, frame.columns))
    columns = [_cells(_series(frame, at)) for at in range(len(header))]
    head = Rows(0, [], [cells[:HEAD_ROWS] for cells in columns])
    first_rows = list(zip(*map(head.cells, range(len(header))), strict=True))
    at = text_column(_NAME, header, first_rows, None if column is None else str(column))
    as_column(columns[at])  # A column that is not text is refused here, where rows count from the frame's first.

    def chunks() -> Iterator[Rows]:
        for first in range(0, len(frame), CHUNK_ROWS):
            chunk = [cells[first : first + CHUNK_ROWS] for cells in columns]
            yield Rows(first, as_column(chunk[at]), chunk, done=min(1.0, (first + CHUNK_ROWS) / len(frame)))

    return Source(_NAME, "frame", chunks, header=header, column=at, size=len(frame))


def filled_frame(frame: Any, table: Table) -> Any:
    """A new frame of the kind of `frame`, which is the source of `table`."""
    layout = table.layout
    fields = {at: pa.field(layout.header[at], kind) for at, kind in filled_types(table).items()}
    fields = {at: field for at, field in fields.items() if at not in layout.dropped}
    batches = ([arrow_array(chunk.columns[at], field) for at, field in fields.items()] for chunk in table.chunks)
    schema = pa.schema(fields.values())
    new = pa.Table.from_batches((pa.record_batch(arrays, schema=schema) for arrays in batches), schema)
    rows = None if layout.numbers is None else new[layout.header[layout.numbers]].to_numpy() - 1
    order = layout.kept(range(len(layout.header)))
    if _library(frame) == "pandas":
        import pandas as pd

        given = frame if rows is None else frame.iloc[rows]
        added = to_pandas(new, given.index)
        parts = [added[layout.header[at]] if at in fields else given.iloc[:, at] for at in order]
        return pd.concat(parts, axis=1)
    import polars as pl

    given, filled = frame if rows is None else frame[rows], pl.DataFrame(new)
    return pl.DataFrame([filled[layout.header[at]] if at in fields else given.to_series(at) for at in order])


def _library(frame: object) -> str | None:
    kinds = (kind.__module__.partition(".")[0] for kind in type(frame).__mro__ if kind.__name__ == "DataFrame")
    return next((name for name in kinds if name in ("pandas", "polars")), None)


def _series(frame: Any, at: int) -> Any:
    return frame.iloc[:, at] if _library(frame) == "pandas" else frame.to_series(at)


def _cells(series: Any) -> Any:
    """A column in Arrow, or as a list if it holds Python objects of several kinds."""
    if not hasattr(series, "iloc"):
        return series.to_list() if series.dtype.is_object() else series.to_arrow()
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        return series.astype(object).where(series.notna(), None).tolist()
