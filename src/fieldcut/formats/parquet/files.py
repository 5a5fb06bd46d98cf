"""Parquet. Its columns stay Arrow arrays from end to end, so they keep their types and no loop visits their rows."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from fieldcut.errors import FieldcutError
from fieldcut.formats.arrow_tables import arrow_array, filled_types
from fieldcut.formats.header import HEAD_ROWS, text_column
from fieldcut.formats.opening import Input, PathLike
from fieldcut.formats.output import Output, Table
from fieldcut.formats.parquet.footers import Run, earlier_runs, with_footer
from fieldcut.formats.source import CHUNK_CHARACTERS, CHUNK_ROWS, Reading, Rows, Source
from fieldcut.text.arrow import holds_text
from fieldcut.text.column import as_column
from fieldcut.text.names import distinct_names

# The bytes in all the columns of a chunk. More spread the cost of each call over wide rows, and hold more memory.
CHUNK_BYTES = 4 << 20
# The bytes in a row group that is written. Larger groups compress and scan better, and hold more memory.
GROUP_BYTES = 32 << 20
# Without a buffer, Arrow reads a row group's whole column at once, however large the group is.
_BUFFER_BYTES = 1 << 20


@dataclass(frozen=True)
class Storage:
    """How a table's columns are stored."""

    schema: pa.Schema
    int96: bool = False  # Its times are INT96 and have nanoseconds, which Spark reads in no other type.


@dataclass(frozen=True)
class _Part:
    """One file of a table, and the value that it has in each partition column."""

    file: Input | Path
    partition: Mapping[str, str | None]

    @contextmanager
    def opened(self, int96_unit: str = "us") -> Iterator[pq.ParquetFile]:
        """INT96 times are read in microseconds, since 64 bits of nanoseconds reach only from 1677 to 2262."""
        file = self.file if isinstance(self.file, Input) else Input(self.file)
        with _damage_named(file.name):
            yield pq.ParquetFile(
                file.rewound(), buffer_size=_BUFFER_BYTES, pre_buffer=False, coerce_int96_timestamp_unit=int96_unit
            )


def read(file: Input, reading: Reading) -> Source:
    """The table in `file`."""
    file.keep()
    return _read(file.name, [_Part(file, {})], reading)


def read_parts(folder: PathLike, parts: Mapping[Path, Mapping[str, str | None]], reading: Reading) -> Source:
    """The table whose `parts` are in `folder`. Its partition columns come last."""
    return _read(os.fspath(folder), [_Part(*part) for part in parts.items()], reading)


def _read(name: str, parts: Sequence[_Part], reading: Reading) -> Source:
    int96 = _needs_int96(name, parts)
    unit = "ns" if int96 else "us"
    schema, total = _schema(name, parts, unit)
    row_bytes = max(map(_row_bytes, parts))

    def batches(size: int) -> Iterator[pa.RecordBatch]:
        for part in parts:
            with part.opened(unit) as table:
                for batch in table.iter_batches(size, use_threads=False):
                    pa.default_memory_pool().release_unused()  # It would keep pages, which may be 100 MB each.
                    yield _conformed(batch, part, schema)

    rows: list[Sequence[Any]] = []
    for batch in batches(max(1, min(HEAD_ROWS, CHUNK_BYTES // row_bytes))):
        row_bytes = max(row_bytes, batch.nbytes // max(1, len(batch)))  # A value that repeats is stored only once.
        with _damage_named(name):
            rows += zip(*(c.to_pylist() if holds_text(c.type) else [None] * len(c) for c in batch), strict=True)
        if len(rows) >= HEAD_ROWS:
            break
    header, runs = schema.names, earlier_runs(schema)
    guessed = {header.index(title) for run in runs for title in run.titles.values()}
    candidates = [title * (at not in guessed or reading.column is not None) for at, title in enumerate(header)]
    column = text_column(name, candidates, rows, reading.column)
    if not holds_text(kind := schema.types[column]):
        raise FieldcutError(f"{name}: the column {header[column]!r} holds {kind}, not text. Choose another.")
    characters = sum(len(row[column] or "") for row in rows)
    size = max(1, min(CHUNK_ROWS, CHUNK_BYTES // row_bytes, CHUNK_CHARACTERS * len(rows) // max(1, characters)))

    def chunks() -> Iterator[Rows]:
        first = 0
        for batch in batches(size):
            yield Rows(first, as_column(batch[column]), batch.columns, done=(first + len(batch)) / total)
            first += len(batch)

    storage = Storage(schema, int96)
    return Source(
        name, "parquet", chunks, header=tuple(header), column=column, size=total, guessed=guessed, detail=storage
    )


def _schema(name: str, parts: Sequence[_Part], int96_unit: str) -> tuple[pa.Schema, int]:
    """The columns of all `parts`, and their number of rows."""
    schemas, total = [], 0
    for part in parts:
        with part.opened(int96_unit) as table:
            schemas.append(table.schema_arrow)
            total += table.metadata.num_rows
    schema = schemas[0]
    if any(other != schema for other in schemas):
        try:
            merged = pa.unify_schemas(schemas, promote_options="permissive")
        except pa.ArrowException as error:
            raise FieldcutError(f"{name}: its parts disagree about a column ({error}). Cut each part alone.") from None
        schema = pa.schema(field.with_nullable(True) for field in merged)  # No one part's footer is true of all.
    for key in dict.fromkeys(chain.from_iterable(part.partition for part in parts)):
        if key not in schema.names:
            schema = schema.append(pa.field(key, _partition_type([part.partition.get(key) for part in parts])))
    return schema, total


def _row_bytes(part: _Part) -> int:
    """The bytes that a row takes up before compression, in the row group where that is most."""
    with part.opened() as table:
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        return max((1 + group.total_byte_size // max(1, group.num_rows) for group in groups), default=1)


def _partition_type(values: Sequence[str | None]) -> pa.DataType:
    """Whole numbers and dates, as Spark takes them, unless that would change a value such as 007."""
    text = pa.array(values, pa.string())
    for kind in (pa.int32(), pa.int64(), pa.date32()):
        with suppress(pa.ArrowInvalid):
            if text.cast(kind).cast(pa.string()) == text:
                return kind
    return pa.string()


def _conformed(batch: pa.RecordBatch, part: _Part, schema: pa.Schema) -> pa.RecordBatch:
    def column(field: pa.Field) -> pa.Array:
        if field.name in batch.schema.names:
            return batch[field.name].cast(field.type)
        value = part.partition.get(field.name)
        return pa.nulls(len(batch), field.type) if value is None else pa.repeat(value, len(batch)).cast(field.type)

    return batch if batch.schema == schema else pa.record_batch(list(map(column, schema)), schema=schema)


def _needs_int96(name: str, parts: Sequence[_Part]) -> bool:
    """Whether any INT96 time has nanoseconds. Spark writes none, but Hive and Impala may."""
    is_fine = is_far = False
    for part in parts:
        with part.opened("us") as coarse, part.opened("ns") as fine:
            columns = [column.name for column in coarse.schema if column.physical_type == "INT96"]
            columns = [column for column in columns if column in coarse.schema_arrow.names]
            passes = (table.iter_batches(columns=columns, use_threads=False) for table in (coarse, fine))
            for pair in zip(*passes, strict=True) if columns else ():
                for both in zip(*pair, strict=True):
                    micro, nano = (times.cast(pa.int64()).fill_null(0).to_numpy() for times in both)
                    is_fine |= bool((micro * 1000 != nano).any())  # Where they overflow, both do so alike.
                    is_far |= bool((abs(micro) > 2**63 // 1000).any())
    if is_fine and is_far:
        raise FieldcutError(
            f"{name}: its INT96 times have both nanoseconds and years outside 1677 to 2262, so they would be changed. "
            "Export it again with times in microseconds."
        )
    return is_fine


def write(file: IO[bytes], output: Output) -> None:
    """Write a table, whose columns are Arrow arrays or Python cells."""
    storage = _input_storage(output.source)  # This reads the source, so it must finish before the results start.
    table = output.table()
    schema = _output_schema(output.source, storage.schema, table)
    with pq.ParquetWriter(file, schema, use_deprecated_int96_timestamps=storage.int96) as writer:
        group: list[pa.RecordBatch] = []
        for chunk in table.chunks:
            arrays = list(map(arrow_array, table.layout.kept(chunk.columns), schema))
            group.append(pa.RecordBatch.from_arrays(arrays, schema=schema))
            if sum(batch.nbytes for batch in group) >= GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group.clear()
        if group:
            writer.write_table(pa.Table.from_batches(group))


def _output_schema(source: Source, given: pa.Schema, table: Table) -> pa.Schema:
    layout, kinds = table.layout, filled_types(table)
    header = layout.header
    if source.kind != "parquet":  # pandas and Spark refuse two columns of one name.
        header = distinct_names(header, first=[source.column, *kinds])
    fields = [
        pa.field(name, kinds[at]) if at in kinds else given.field(at).with_name(name) for at, name in enumerate(header)
    ]
    passed = {name for at, name in enumerate(header) if at not in kinds and at not in layout.dropped}
    runs = [run for run in earlier_runs(given) if passed.issuperset(run.titles.values())]
    if layout.places and layout.stamp is None:
        titles = {name: header[at] for name, at in layout.places.items() if at not in layout.dropped}
        runs.append(Run(header[source.column], table.labels, titles))
    return with_footer(layout.kept(fields), given, passed, runs)


def _input_storage(source: Source) -> Storage:
    """The types of the columns of `source`. A column that mixes kinds of value is text."""
    if source.kind == "parquet":
        stored: Storage = source.detail
        return stored
    kinds: list[set[pa.DataType]] = [set() for _ in source.header]
    for rows in source.chunks() if source.kind in ("excel", "json") else ():
        for seen, cells in zip(kinds, rows.columns, strict=True):
            try:
                seen.add(pa.array(cells).type)
            except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
                seen.add(pa.string())
    return Storage(pa.schema(zip(source.header, map(_common, kinds), strict=True)))


def _common(kinds: set[pa.DataType]) -> pa.DataType:
    kinds = kinds - {pa.null()}
    if kinds == {pa.int64(), pa.float64()}:
        return pa.float64()
    kind = kinds.pop() if len(kinds) == 1 else pa.string()
    # Spark reads no time of day, Parquet has no durations, and an object with no keys cannot be stored.
    return pa.string() if pa.types.is_time(kind) or pa.types.is_duration(kind) or "struct<>" in str(kind) else kind


@contextmanager
def _damage_named(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise FieldcutError(f"{name}: not a readable Parquet file ({error}). Copy or export it again.") from error
