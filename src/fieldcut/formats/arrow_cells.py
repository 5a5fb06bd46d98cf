"""An Arrow column as text, or as Python values that JSON, CSV and workbooks can all hold."""

import base64
import json
import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldcut.arrays import Ints, Offsets
from fieldcut.formats.arrow_text import TEXT, strings, text_array
from fieldcut.formats.header import cell_text

_Change = Callable[[pa.DataType], pa.DataType]


def python_cells(column: pa.Array | pa.ChunkedArray) -> list[Any]:
    """NaN is None, infinity is "Infinity" and bytes are Base64. Times that Python cannot hold are text."""
    if column.type in (pa.string(), TEXT):
        return strings(column)
    if pa.types.is_integer(column.type):
        return list(column.to_pylist())
    # A 32-bit 0.1 would widen to 0.10000000149, so it goes by way of its shortest spelling.
    widened = _changed(column.type, lambda kind: pa.float64() if kind == pa.float32() else kind)
    column = _cast(column, lambda kind: pa.string() if kind == pa.float32() else kind).cast(widened)
    try:
        values = _cast(column, _in_microseconds).to_pylist()
    except (ValueError, OverflowError):  # Nanoseconds, or a year outside 1 to 9999
        values = _cast(column, lambda kind: pa.string() if pa.types.is_temporal(kind) else kind).to_pylist()
    return list(map(_portable, values))


def cell_texts(cells: Any) -> pa.Array:
    """The `cell_text` of each of some Python or Arrow `cells`. A blank one may be null."""
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.combine_chunks()
    if isinstance(cells, pa.Array):
        if cells.type in (TEXT, pa.string(), pa.null()) or pa.types.is_integer(cells.type):
            return cells.cast(TEXT)
        cells = python_cells(cells)
    return text_array(cells if set(map(type, cells)) <= {str, type(None)} else map(cell_text, cells))


def taken_cells(column: pa.Array | pa.ChunkedArray, rows: Offsets) -> Any:
    """The cells in these `rows`. Arrow cannot take from views of text or bytes, so they go by way of a copy."""
    if "_view" not in str(column.type):
        return column.take(rows)
    plain = {pa.string_view(): TEXT, pa.binary_view(): pa.large_binary()}
    return _cast(column, lambda kind: plain.get(kind, kind)).take(rows).cast(column.type)


def model_cells(column: pa.Array) -> list[Any]:
    """A column of a model's table, as a person would like to read it."""
    if column.type == TEXT:
        return strings(column)
    values, which = distinct_cells(column)
    return list(np.fromiter(values, object, len(values))[which].tolist())


def spelled(cells: Any, spell: Callable[[Any], str]) -> pa.Array:
    """What `spell` gives for each of some Python cells, or for the `model_cells` of a column. A null stays null."""
    if isinstance(cells, Sequence):
        return text_array(None if cell is None else spell(cell) for cell in cells)
    if cells.null_count == len(cells):
        return pa.nulls(len(cells), TEXT)
    values, which = distinct_cells(cells)
    return spelled(values, spell).take(which)


def distinct_cells(column: pa.Array) -> tuple[list[Any], Ints]:
    """The distinct values in a column of a model's table, and each row's index among them. Null comes last."""
    if column.type == pa.float32():  # Only confidences have this type, and three decimals are enough.
        column = pc.divide(pc.round(pc.multiply(column.cast(pa.float64()), 1000)), 1000)
    encoded = column.dictionary_encode()
    distinct = encoded.dictionary
    if pa.types.is_decimal(column.type):  # Arrow pads every amount to twelve places.
        texts = distinct.cast(pa.string()).to_pylist()
        values = [Decimal((format(Decimal(text), "f") if "E" in text else text).rstrip("0")) for text in texts]
    else:
        values = distinct.to_numpy(zero_copy_only=False).tolist()
    return [*values, None], encoded.indices.fill_null(len(values)).to_numpy()


def _cast(column: Any, change: _Change) -> Any:
    return column.cast(_changed(column.type, change))


def _changed(kind: pa.DataType, change: _Change) -> pa.DataType:
    """`kind`, with `change` made to every simple type in it."""

    def inner(field: pa.Field) -> pa.Field:
        return field.with_type(_changed(field.type, change))

    if pa.types.is_struct(kind):
        return pa.struct(map(inner, kind))
    if pa.types.is_map(kind):
        return pa.map_(inner(kind.key_field), inner(kind.item_field))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.large_list(inner(kind.value_field))
    return change(kind)


def _in_microseconds(kind: pa.DataType) -> pa.DataType:
    if getattr(kind, "unit", None) != "ns":
        return kind
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    return pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")


def _portable(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else json.dumps(value)
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, dict):
        return {key: _portable(member) for key, member in value.items()}
    return list(map(_portable, value)) if isinstance(value, list | tuple) else value
