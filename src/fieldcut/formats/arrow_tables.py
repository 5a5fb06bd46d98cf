"""The columns that fieldcut fills, as Arrow arrays, for Parquet files and data frames."""

from typing import Any

import pyarrow as pa

from fieldcut.errors import FieldcutError
from fieldcut.formats.header import cell_text
from fieldcut.formats.output import Table


def filled_types(table: Table) -> dict[int, pa.DataType]:
    """The type of each column that does not just pass through from the input."""
    layout = table.layout
    kinds = dict.fromkeys((*layout.fields.values(), layout.tick, layout.stamp), pa.string())
    kinds |= {at: table.schema.field(name).type for name, at in layout.places.items()} | {layout.numbers: pa.int64()}
    return {at: kind for at, kind in kinds.items() if at is not None}


def arrow_array(cells: Any, field: pa.Field) -> pa.Array:
    """An array or Python `cells`, in the type of `field`."""
    kind = field.type
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.combine_chunks()
    if isinstance(cells, pa.Array):
        return cells if cells.type == kind else cells.cast(kind)
    try:
        return pa.array(cells, kind)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        as_text = [None if cell is None else cell_text(cell).encode("utf-8", "backslashreplace") for cell in cells]
    try:
        return pa.array(as_text, pa.string()).cast(kind)
    except pa.ArrowInvalid as error:
        what = "dates" if pa.types.is_date(kind) else "numbers"
        raise FieldcutError(f"The column {field.name!r} must hold {what} ({error}). Correct that cell.") from None
