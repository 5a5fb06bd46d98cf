"""What programs note in a Parquet file's footer. pandas and Spark trust their notes above the file's own schema."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import pyarrow as pa

_OURS, _PANDAS, _SPARK = b"fieldcut", b"pandas", b"org.apache.spark.sql.parquet.row.metadata"
# Other programs' lists of the columns. Without one, each reads the file's own schema.
_OTHER_SCHEMAS = (b"parquet.avro.schema", b"avro.schema", b"iceberg.schema", b"huggingface")
_SPARK_TYPES = {
    pa.string(): "string",
    pa.large_string(): "string",
    pa.int32(): "integer",
    pa.int64(): "long",
    pa.float32(): "float",
    pa.float64(): "double",
    pa.date32(): "date",
    pa.decimal128(38, 12): "decimal(38,12)",
}


class Run(NamedTuple):
    """The columns that one run added, in a file that has no stamps to tell them by."""

    text: str  # The column that was cut
    labels: Sequence[str]
    titles: dict[str, str]  # What each column of the model's table is called in the file


def earlier_runs(schema: pa.Schema) -> list[Run]:
    """The runs that the footer lists, less any that has since lost a column."""
    with suppress(KeyError, TypeError, ValueError, AttributeError):
        runs = [Run(**run) for run in json.loads(schema.metadata[_OURS])]
        return [run for run in runs if {*run.titles.values()} <= {*schema.names}]
    return []


def with_footer(fields: Sequence[pa.Field], given: pa.Schema, kept: Collection[str], runs: Sequence[Run]) -> pa.Schema:
    """The schema of `fields`, with the notes of `given` made true of it. Only the `kept` columns passed through."""
    old = given.metadata or {}
    notes = {key: note for key, note in old.items() if key not in (_OURS, _PANDAS, _SPARK, *_OTHER_SCHEMAS)}
    for key, amended in ((_PANDAS, _for_pandas), (_SPARK, _for_spark)):
        with suppress(KeyError, TypeError, ValueError):  # A note that is absent, or cannot be amended, is left out.
            notes[key] = json.dumps(amended(json.loads(old[key]), fields, kept))
    if runs:
        notes[_OURS] = json.dumps([run._asdict() for run in runs])
    return pa.schema(fields, notes)


def _for_pandas(note: dict[str, Any], fields: Sequence[pa.Field], kept: Collection[str]) -> dict[str, Any]:
    index = [each for each in note["index_columns"] if not isinstance(each, str) or each in kept]
    columns = [column for column in note["columns"] if column.get("field_name", column["name"]) in kept]
    levels = note.get("column_indexes", [])  # Columns may have been named by numbers or tuples, and new ones are not.
    is_text = [level["pandas_type"] for level in levels] == ["unicode"]
    return note | {"index_columns": index, "columns": columns, "column_indexes": levels if is_text else []}


def _for_spark(note: dict[str, Any], fields: Sequence[pa.Field], kept: Collection[str]) -> dict[str, Any]:
    old = {field["name"]: field for field in note["fields"] if field["name"] in kept}
    listed = [
        old.get(field.name) or {"name": field.name, "type": _SPARK_TYPES[field.type], "nullable": True, "metadata": {}}
        for field in fields
    ]
    return note | {"fields": listed}
