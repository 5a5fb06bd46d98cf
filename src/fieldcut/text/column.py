"""A list, series or array of texts, as rows that can be read one at a time or in batches."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from fieldcut.arrays import Offsets
from fieldcut.errors import FieldcutError
from fieldcut.text.batch import Batch


class Column(Sequence[str | None]):
    """Rows of text. A null row reads as None, and counts as empty in lengths and batches."""

    lengths: Offsets  # (rows,) in code points
    row_labels: Any = None  # The index of the pandas series that the rows came from

    @abstractmethod
    def batch(self, start: int, stop: int) -> Batch:
        """Rows `start` to `stop`."""

    def __len__(self) -> int:
        return len(self.lengths)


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


def as_column(texts: Iterable[str | None]) -> Column:
    """`texts` as a column."""
    if isinstance(texts, Column):
        return texts
    if any(kind.__module__.partition(".")[0] in ("pandas", "polars", "pyarrow") for kind in type(texts).__mro__):
        from fieldcut.text.arrow import frame_column

        return frame_column(texts)
    if isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise FieldcutError(f"texts: found {type(texts).__name__}. Give a list or a column of strings.")
    return ListColumn(texts)


def _text_or_null(value: object, row: int) -> str | None:
    if isinstance(value, str):
        return str.__str__(value)  # A plain string: kernels trust its length, which a subclass could redefine.
    if value is None or (isinstance(value, float) and np.isnan(value)) or type(value).__name__ == "NAType":
        return None
    raise FieldcutError(f"texts, row {row}: found {type(value).__name__}, not text. Convert it with str() first.")
