"""A list, series or array of texts, as rows that can be read one at a time or in batches."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from fieldcut.arrays import Offsets
from fieldcut.errors import FieldcutError
from fieldcut.text.batch import Batch, Column


class ListColumn(Column):
    """Python strings."""

    def __init__(self, texts: Iterable[str | None]) -> None:
        self._rows: list[Any] = list(texts)
        self._filled: list[str] = self._rows
        if not set(map(type, self._rows)) <= {str}:
            self._rows = [_text_or_null(value, row) for row, value in enumerate(self._rows, 1)]
            self._filled = [text or "" for text in self._rows]
        self.lengths = np.fromiter(map(len, self._filled), np.int64, len(self._filled))

    def __getitem__(self, row: Any) -> Any:
        return self._rows[row]

    def batch(self, start: int, stop: int) -> Batch:
        return Batch.of(self._filled[start:stop])

    def take(self, rows: Offsets) -> Column:
        return ListColumn(map(self._rows.__getitem__, rows.tolist()))


def as_column(texts: Iterable[str | None]) -> Column:
    """`texts` as a column."""
    if isinstance(texts, Column):
        return texts
    if any(kind.__module__.partition(".")[0] in ("pandas", "polars", "pyarrow") for kind in type(texts).__mro__):
        return _frame_column(texts)
    if isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise FieldcutError(f"texts: found {type(texts).__name__}. Give a list or a column of strings.")
    return ListColumn(texts)


def _frame_column(texts: Any) -> Column:
    """A series or an Arrow array. One of another type is read row by row, so that an error names the first bad row."""
    from fieldcut.text.arrow import arrow_column

    if hasattr(texts, "columns"):
        raise FieldcutError(
            'texts is a whole table. Give the one column that holds the text, as in table["raw"], or use '
            'fieldcut.cut(table, column="raw").'
        )
    column: Column | None = arrow_column(texts)
    if column is None:
        column = ListColumn(texts.to_pylist() if hasattr(texts, "to_pylist") else texts)
    column.row_labels = getattr(texts, "index", None) if hasattr(texts, "iloc") else None
    return column


def _text_or_null(value: object, row: int) -> str | None:
    if isinstance(value, str):
        return str.__str__(value)  # A plain string: kernels trust its length, which a subclass could redefine.
    if value is None or (isinstance(value, float) and np.isnan(value)) or type(value).__name__ == "NAType":
        return None
    raise FieldcutError(f"texts, row {row}: found {type(value).__name__}, not text. Convert it with str() first.")
