"""Parquet. Its columns stay Arrow arrays from end to end, so they keep their types and no loop visits their rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from fieldcut.errors import FieldcutError
from fieldcut.formats.header import HEAD_ROWS, cell_text, text_column
from fieldcut.formats.opening import Input
from fieldcut.formats.source import CHUNK_CHARACTERS, CHUNK_ROWS, Reading, Rows, Source
from fieldcut.text.column import as_column

# The bytes in a row group that is written. Larger groups compress and scan better, and hold more memory.
GROUP_BYTES = 32 << 20
# Without a buffer, Arrow reads a row group's whole column at once, however large the group is.
_BUFFER_BYTES = 1 << 20


def read_parquet(file: Input, reading: Reading) -> Source:
    """The table in `file`."""
    file.keep()
    with _damage_named(file.name):
        table = pq.ParquetFile(file.rewound(), buffer_size=_BUFFER_BYTES, pre_buffer=False)
        header = table.schema_arrow.names
        head = next(table.iter_batches(HEAD_ROWS, use_threads=False), None)
        cells: list[list[Any]] = (
            [] if head is None else [column.to_pylist() if _is_text(column.type) else [] for column in head]
        )
        rows = [[each[row] if each else None for each in cells] for row in range(len(head or ()))]
    column = text_column(file.name, header, rows, reading.column)
    if not _is_text(kind := table.schema_arrow.types[column]):
        raise FieldcutError(f"{file.name}: the column {header[column]!r} holds {kind}, not text. Choose another.")
    size = max(1, min(CHUNK_ROWS, CHUNK_CHARACTERS * len(head) // max(1, head[column].nbytes))) if head else 1

    def chunks() -> Iterator[Rows]:
        first = 0
        with _damage_named(file.name):
            for batch in table.iter_batches(size, use_threads=False):
                done = (first + len(batch)) / table.metadata.num_rows
                yield Rows(first, as_column(batch[column]), batch.columns, done=done)
                first += len(batch)

    return Source(file.name, "parquet", chunks, header=tuple(header), column=column, detail=table.schema_arrow)


def write_parquet(file: IO[bytes], schema: pa.Schema, chunks: Iterable[Sequence[Any]]) -> None:
    """Write each chunk of columns, which are Arrow arrays or Python cells."""
    with pq.ParquetWriter(file, schema) as writer:
        group: list[pa.RecordBatch] = []
        for columns in chunks:
            arrays = [_array(column, field) for column, field in zip(columns, schema, strict=True)]
            group.append(pa.RecordBatch.from_arrays(arrays, schema=schema))
            if sum(batch.nbytes for batch in group) >= GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group.clear()
        if group:
            writer.write_table(pa.Table.from_batches(group))


def input_schema(source: Source) -> pa.Schema:
    """The types of the columns of `source`. A column that mixes kinds of value is text."""
    if source.kind == "parquet":
        return source.detail
    kinds: list[set[pa.DataType]] = [set() for _ in source.header]
    for rows in source.chunks() if source.kind in ("excel", "json") else ():
        for seen, cells in zip(kinds, rows.columns, strict=True):
            try:
                seen.add(pa.array(cells).type)
            except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
                seen.add(pa.string())
    return pa.schema([(name, _common(seen - {pa.null()})) for name, seen in zip(source.header, kinds, strict=True)])


def _common(kinds: set[pa.DataType]) -> pa.DataType:
    if kinds == {pa.int64(), pa.float64()}:
        return pa.float64()
    return kinds.pop() if len(kinds) == 1 else pa.string()


def _array(cells: Any, field: pa.Field) -> pa.Array:
    kind = field.type
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.combine_chunks()
    if isinstance(cells, pa.Array):
        return cells if cells.type == kind else cells.cast(kind)
    try:
        return pa.array(cells, kind)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        spelled = [None if cell is None else cell_text(cell).encode("utf-8", "backslashreplace") for cell in cells]
    try:
        return pa.array(spelled, pa.string()).cast(kind)
    except pa.ArrowInvalid as error:
        raise FieldcutError(f"The column {field.name!r} must hold numbers ({error}). Correct that cell.") from None


def _is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view(), pa.null())


@contextmanager
def _damage_named(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise FieldcutError(f"{name}: not a readable Parquet file ({error}). Copy or export it again.") from error
