"""What every writer takes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from fieldcut import limits
from fieldcut.formats.source import Rows, Source
from fieldcut.models.parsed import Parsed
from fieldcut.records import Record, too_long
from fieldcut.text.column import as_column


@dataclass(frozen=True)
class Result:
    """Rows and their fields. `own` has the rows that are examples, by index in the chunk."""

    rows: Rows
    parsed: Parsed
    own: Mapping[int, Record] = field(default_factory=dict)
    asked: Collection[int] | None = None  # The rows that a language model answered, if the run has any answers.

    @cached_property
    def refused(self) -> dict[int, str]:
        """Why some rows were not parsed."""
        lengths = as_column(self.parsed.texts).lengths
        return {row: too_long(lengths[row]) for row in np.flatnonzero(lengths > limits.RECORD_CHARACTERS).tolist()}


@dataclass(frozen=True)
class Layout:
    """Where each column of a model's table goes in the output."""

    header: list[str]
    places: Mapping[str, int]
    fields: Mapping[str, int]  # The columns that stamps cover, in the order that they are hashed.
    tick: int | None = None
    stamp: int | None = None
    values: Sequence[int] = ()  # The columns of amounts and currencies, in the order that stamps list them.
    dropped: Collection[int] = ()  # An earlier run's guesses that this run has no column for.
    filled: Collection[int] = ()  # Every column that this run writes.

    def kept(self, columns: Sequence[Any]) -> list[Any]:
        """`columns`, less those that are dropped."""
        return [column for at, column in enumerate(columns) if at not in self.dropped]


@dataclass(frozen=True)
class Table:
    """Results as columns. Each chunk pairs rows of the source with their output columns."""

    layout: Layout
    chunks: Iterable[tuple[Rows, Sequence[Any]]]
    labels: Sequence[str] = ()
    schema: Any = None  # The Arrow schema of the model's own table


@dataclass(frozen=True)
class Output:
    """The results for a source. A writer takes them as they are, or calls `table` once to have them as columns."""

    source: Source
    suffix: str
    results: Iterator[Result]
    table: Callable[[], Table]
    in_place: bool = False
    stale: Collection[int] = ()  # The columns of the source that an earlier run filled
    cite: Mapping[str, str] = field(default_factory=dict)  # The part of a reference that each of some fields fills
