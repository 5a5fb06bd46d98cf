"""A column of pandas, Polars or Arrow, read in place from Arrow's UTF-8 buffer."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fieldcut.arrays import Offsets, offsets_of
from fieldcut.errors import FieldcutError
from fieldcut.text.batch import Batch, Column, code_points

_SURROGATE = re.compile("[\ud800-\udfff]")


class ArrowColumn(Column):
    """Arrow strings. No Python string is made for a row until that row is asked for."""

    def __init__(self, array: pa.Array | pa.ChunkedArray) -> None:
        if pa.types.is_dictionary(array.type):  # Arrow cannot decode a dictionary of string views directly.
            array = array.cast(pa.dictionary(array.type.index_type, pa.large_string()))
        strings = array.cast(pa.large_string())
        if isinstance(strings, pa.ChunkedArray):
            strings = strings.chunk(0) if strings.num_chunks == 1 else strings.combine_chunks()
        try:
            strings.validate(full=True)
        except pa.ArrowInvalid as error:
            raise FieldcutError(f"texts: the column is damaged ({error}). Export it again as UTF-8.") from error
        self.array = strings
        self._filled = strings.fill_null("") if strings.null_count else strings  # Arrow may keep bytes for a null row.
        self.lengths = pc.utf8_length(self._filled).to_numpy()

    def __getitem__(self, row: Any) -> Any:
        return self.array[row].to_pylist() if isinstance(row, slice) else self.array[row].as_py()

    def __iter__(self) -> Iterator[str | None]:
        return (text.as_py() for text in self.array)

    def utf8(self) -> tuple[NDArray[np.uint8], Offsets]:
        """The bytes of all rows, and where each row's bytes start."""
        _, offsets, data = self._filled.buffers()
        if not len(self) or data is None:
            return np.frombuffer(b"", np.uint8), np.zeros(len(self) + 1, np.int64)
        return np.frombuffer(data, np.uint8), np.frombuffer(offsets, np.int64, len(self) + 1, 8 * self._filled.offset)

    def batch(self, start: int, stop: int) -> Batch:
        data, offsets = self.utf8()
        text = str(data[offsets[start] : offsets[stop]].data, "utf-8")
        return Batch(code_points(text), offsets_of(self.lengths[start:stop]))

    def take(self, rows: Offsets) -> Column:
        return ArrowColumn(self.array.take(rows))


def arrow_column(texts: Any) -> ArrowColumn | None:
    """The column for a pandas or Polars series, or an Arrow array, if Arrow can hold it as text."""
    try:
        array = texts.to_arrow() if hasattr(texts, "to_arrow") else texts
        array = array if isinstance(array, pa.Array | pa.ChunkedArray) else pa.array(array)
    except (pa.ArrowException, UnicodeError):  # Python objects that are not all text, or not all valid Unicode.
        return None
    return ArrowColumn(array) if holds_text(array.type) else None


def as_arrow(texts: Sequence[str | None]) -> ArrowColumn:
    """`texts` in Arrow's form, where a lone surrogate, which UTF-8 cannot encode, becomes U+FFFD."""
    if isinstance(texts, ArrowColumn):
        return texts
    rows = texts[:]
    try:
        return ArrowColumn(pa.array(rows, pa.large_string()))
    except UnicodeError:
        return ArrowColumn(pa.array([text and _SURROGATE.sub("\ufffd", text) for text in rows], pa.large_string()))


def holds_text(kind: pa.DataType) -> bool:
    """Whether a column of this type is text."""
    values = kind.value_type if pa.types.is_dictionary(kind) else kind
    return values in (pa.string(), pa.large_string(), pa.string_view(), pa.null())
