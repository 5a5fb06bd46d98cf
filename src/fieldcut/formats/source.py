"""What every reader returns: rows of text, a chunk at a time, with each row's other columns or keys."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from fieldcut.arrays import Offsets
from fieldcut.records import Record

T = TypeVar("T")

# A chunk ends at either size. Larger chunks spread the cost of each call; smaller ones hold less memory.
CHUNK_ROWS = 8192
CHUNK_CHARACTERS = 1 << 21


@dataclass(frozen=True)
class Reading:
    """The options that say where the text is in a file, and how to read it."""

    column: str | None = None
    records: str | None = None
    sheet: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Rows:
    """Rows of a source, from row `first` on. Tables and plain text have `columns`; JSON Lines has `objects`."""

    first: int
    texts: Sequence[str | None]
    columns: Sequence[Any] = ()  # Each is a sequence of cells or an Arrow array.
    objects: Sequence[dict[str, Any]] = ()
    lines: Sequence[str] = ()  # Each object as its file spells it, where that is known
    done: float = 0.0  # The share of the source that has been read.
    shown: Callable[[int], Any] | None = None  # A column as its sheet shows it, or as its CSV file has it

    def cells(self, column: int) -> Sequence[Any]:
        """One column, as Python values."""
        cells = self.columns[column]
        if isinstance(cells, Sequence):
            return cells
        from fieldcut.formats.arrow_cells import python_cells

        return python_cells(cells)

    def among(self, by_row: Mapping[int, object]) -> list[int]:
        """The index in this chunk of each of its rows that is a key of `by_row`."""
        own = range(self.first, self.first + len(self.texts))
        fewer, more = (by_row, own) if len(by_row) < len(own) else (own, by_row)
        return [row - self.first for row in fewer if row in more]

    def take(self, rows: Offsets) -> Rows:
        """These rows, which may repeat."""
        shown = self.shown
        return replace(
            self,
            texts=taken(self.texts, rows),
            columns=[taken(column, rows) for column in self.columns],
            objects=self.objects and taken(self.objects, rows),
            lines=(),
            shown=shown and partial(_shown_in, shown, rows),
        )


def _shown_in(shown: Callable[[int], Any], rows: Offsets, column: int) -> Any:
    return taken(shown(column), rows)


def taken(cells: Any, rows: Offsets) -> Any:
    """The cells in these `rows` of a sequence, a `Column` or an Arrow array."""
    if hasattr(cells, "type"):
        from fieldcut.formats.arrow_cells import taken_cells

        return taken_cells(cells, rows)
    return cells.take(rows) if hasattr(cells, "take") else list(map(cells.__getitem__, rows.tolist()))


@dataclass(frozen=True)
class Source:
    """An opened input. Each call of `chunks` is a pass over it; call `keep` first to make more than one."""

    name: str
    kind: str  # "text", "json", "delimited", "excel", "parquet" or "frame"
    chunks: Callable[[], Iterator[Rows]]
    keep: Callable[[], None] = lambda: None
    header: tuple[str, ...] = ("text",)
    column: int = 0  # The column that holds the text.
    above: Sequence[Sequence[Any]] = ()  # The rows above a table's header.
    marked: Callable[[], dict[int, Record]] = dict  # Reads the source for the rows that have spans.
    size: int | None = None  # The number of rows, where it is known without a pass.
    guessed: Collection[int] = ()  # Columns that an earlier run filled and did not stamp. They are never examples.
    detail: Any = field(default=None, repr=False)  # What only the format's own writer needs.

    @property
    def is_table(self) -> bool:
        return self.kind in ("delimited", "excel", "parquet", "frame")

    def keeps_workbook(self, suffix: str) -> bool:
        """Whether an output with this `suffix` is a copy of the source's workbook. An .xlsx file holds no macros."""
        return self.kind == "excel" and suffix == self.detail.file.suffix == ".xlsx"

    def texts(self) -> Iterator[Sequence[str | None]]:
        """A pass over the texts alone, a chunk at a time."""
        return (rows.texts for rows in self.chunks())

    def number(self, row: int) -> int:
        """A row's number, as a spreadsheet shows it."""
        return row + 1 + len(self.above) + (self.kind in ("delimited", "excel"))

    def place(self, row: int) -> str:
        """Where a row is, for a message."""
        return f"{self.name}, row {self.number(row)}"


def chunked(items: Iterable[T], size: Callable[[T], int]) -> Iterator[tuple[int, list[T]]]:
    """`items` a chunk at a time, each with the index of its first item."""
    first = characters = 0
    chunk: list[T] = []
    for item in items:
        chunk.append(item)
        characters += size(item)
        if len(chunk) == CHUNK_ROWS or characters >= CHUNK_CHARACTERS:
            yield first, chunk
            first, characters, chunk = first + len(chunk), 0, []
    if chunk:
        yield first, chunk


def text_rows(texts: Iterable[str], done: Callable[[], float] = float) -> Iterator[Rows]:
    """The chunks of a source that holds nothing but its texts."""
    return (Rows(first, chunk, [chunk], done=done()) for first, chunk in chunked(texts, len))


def labelled_source(name: str, rows: Sequence[Record | str]) -> Source:
    """A source that has been read whole, as examples and unlabelled texts."""
    texts = [row if isinstance(row, str) else row.text for row in rows]
    examples = {at: row for at, row in enumerate(rows) if isinstance(row, Record)}
    return Source(name, "text", lambda: text_rows(texts), marked=examples.copy)
