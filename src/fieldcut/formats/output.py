"""What every writer takes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fieldcut import limits
from fieldcut.arrays import Bools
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
class Shape:
    """What an output holds. By default a table is a working one, which can be corrected and cut again."""

    final: bool = False  # Only the input, the fields, their values and the confidence
    explode: Sequence[str] = ()  # The fields whose groups get a row each

    @property
    def is_final(self) -> bool:
        """An exploded table is final too, since none of its rows is a whole example."""
        return self.final or bool(self.explode)


WORKING = Shape()


@dataclass(frozen=True)
class Layout:
    """Where each column of a model's table goes in the output."""

    header: list[str]
    places: Mapping[str, int]
    fields: Mapping[str, int]  # The columns that stamps cover, in the order that they are hashed.
    tick: int | None = None
    stamp: int | None = None
    values: Sequence[int] = ()  # The columns of amounts and currencies, in the order that stamps list them.
    dropped: Collection[int] = ()  # An earlier run's guesses that this run has no column for, and what is not final.
    filled: Collection[int] = ()  # Every column that this run writes.
    numbers: int | None = None  # In an exploded table, the column that says which row each came from.
    last: int | None = None  # In a finished table, the confidence. Ending with it marks the cells as guesses.

    def kept(self, columns: Sequence[Any]) -> list[Any]:
        """`columns`, less those that are dropped. Row numbers go first, and `last` last."""
        kept = [at for at in range(len(columns)) if at not in self.dropped]
        return [columns[at] for at in sorted(kept, key=lambda at: (at != self.numbers, at == self.last))]


class Chunk(NamedTuple):
    """Rows of a source, and their columns in the output."""

    rows: Rows
    columns: Sequence[Any]
    doubtful: Mapping[int, Bools] = {}  # For some columns, the rows whose cell is worth checking


@dataclass(frozen=True)
class Table:
    """Results as columns."""

    layout: Layout
    chunks: Iterable[Chunk]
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
