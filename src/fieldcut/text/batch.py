"""Many strings as one array of code points."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from fieldcut.arrays import Characters, Offsets, offsets_of


class Batch(NamedTuple):
    """Text i is `characters[offsets[i]:offsets[i + 1]]`."""

    characters: Characters
    offsets: Offsets

    @staticmethod
    def of(texts: Sequence[str]) -> Batch:
        """The batch that holds `texts`."""
        return Batch(code_points("".join(texts)), offsets_of(np.fromiter(map(len, texts), np.int64, len(texts))))


def code_points(text: str) -> Characters:
    """The code points of `text`, lone surrogates included, as a read-only array."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


class Column(Sequence[str | None]):
    """Rows of text. A null row reads as None, and counts as empty in lengths and batches."""

    lengths: Offsets  # (rows,) in code points
    row_labels: Any = None  # The index of the pandas series that the rows came from

    @abstractmethod
    def batch(self, start: int, stop: int) -> Batch:
        """Rows `start` to `stop`."""

    @abstractmethod
    def take(self, rows: Offsets) -> Column:
        """These rows."""

    def __len__(self) -> int:
        return len(self.lengths)
