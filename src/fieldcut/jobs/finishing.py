"""A finished output: one with no stamps, and perhaps a row for each group of some fields."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fieldcut.errors import FieldcutError
from fieldcut.formats.arrow_cells import model_cells
from fieldcut.formats.output import Chunk, Layout, Result
from fieldcut.formats.source import Rows, Source, taken
from fieldcut.formats.stamps import free_name, is_confidence
from fieldcut.models.groups import ROW, columns_of, exploded, list_columns
from fieldcut.models.parsed import Parsed

_EXTRAS = ("_amounts", "_values", "_low", "_high")


def finished(layout: Layout, labels: Sequence[str], fields: Sequence[str]) -> Layout:
    """`layout` without its ticks and stamps, and with the row numbers that exploding `fields` needs."""
    own = {at for at in (layout.tick, layout.stamp) if at is not None}
    lists = {layout.places[name] for name in list_columns(fields, layout.places, labels)}
    last = next(at for name, at in layout.places.items() if name not in labels and is_confidence(name))
    layout = replace(layout, dropped={*layout.dropped, *own, *lists}, filled=set(layout.filled) - own, last=last)
    if not fields:
        return layout
    return replace(layout, header=[*layout.header, free_name(ROW, layout.header)], numbers=len(layout.header))


def without_empty_extras(
    layout: Layout, labels: Sequence[str], chunks: Iterable[Chunk], source: Source
) -> tuple[Layout, Iterable[Chunk]]:
    """`layout` without those columns for ranges and lists that no row fills, and the same `chunks`.

    The last row may be the first to fill one, so the chunks of a file wait in a temporary file that has no name.
    """
    extras = {at for name, at in layout.places.items() if name not in labels and name.rstrip("_").endswith(_EXTRAS)}
    if not (empty := extras - set(layout.dropped)):
        return layout, chunks

    def noted(chunk: Chunk) -> Chunk:
        empty.difference_update([at for at in empty if not _is_empty(chunk.columns[at])])
        return chunk

    held = list(map(noted, chunks)) if source.kind == "frame" else _spooled(map(noted, chunks))
    return replace(layout, dropped={*layout.dropped, *empty}, filled=set(layout.filled) - empty), held


def _is_empty(cells: Any) -> bool:
    return bool(len(cells) == (cells.count(None) if isinstance(cells, Sequence) else cells.null_count))


def _spooled(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """`chunks`, all of which have been made by the time that this returns."""
    with ExitStack() as files:
        spool = files.enter_context(TemporaryFile())
        for chunk in chain(chunks, [None]):
            pickle.dump(chunk, spool, pickle.HIGHEST_PROTOCOL)
        spool.seek(0)
        files.pop_all()

    def read_back() -> Iterator[Chunk]:
        with spool:
            yield from iter(partial(pickle.load, spool), None)

    return read_back()


def exploded_chunks(
    chunk: Chunk, parsed: Parsed, table: pa.Table, layout: Layout, fields: Sequence[str], source: Source
) -> Iterator[Chunk]:
    """A row for each group of `fields`. `table` is the model's own, while `chunk` has what a person typed too."""
    given = chunk.rows.columns
    for groups, own, is_sole in exploded(parsed, fields):
        rows, cells = chunk.rows.take(own), groups.to_arrow()
        columns = [
            rows.columns[at] if at < len(given) and column is given[at] else taken(column, own)
            for at, column in enumerate(chunk.columns)
        ]
        for name in columns_of(fields, table.column_names, parsed.labels):
            at = layout.places[name]
            old, columns[at] = columns[at], cells[name].chunk(0)
            if at in layout.values:
                typed, guessed, new = map(_objects, (old, table[name].chunk(0).take(own), columns[at]))
                is_typed = typed != guessed
                if (lost := own[is_typed & ~is_sole]).size:
                    raise FieldcutError(
                        f"{source.place(rows.first + lost[0])}: you typed over {layout.header[at]!r}, and the row has "
                        "several groups. Clear that cell, and correct the exploded table instead."
                    )
                columns[at] = np.where(is_typed, typed, new).tolist()
        yield Chunk(rows, [*columns, (rows.first + own + 1).tolist()])


def _objects(cells: Any) -> NDArray[np.object_]:
    return np.array(cells if isinstance(cells, list) else model_cells(cells), object)


def exploded_records(
    source: Source, results: Iterable[Result], fields: Sequence[str]
) -> tuple[Source, Iterator[Result]]:
    """For an output that is no table: `source` with a column of row numbers, and a record for each group."""

    def numbered(rows: Rows, numbers: list[int]) -> Rows:
        objects = [{free_name(ROW, data): number, **data} for data, number in zip(rows.objects, numbers, strict=False)]
        return replace(rows, columns=[*rows.columns, numbers], objects=objects)

    records = (
        Result(numbered(result.rows.take(own), (result.rows.first + own + 1).tolist()), parsed)
        for result in results
        for parsed, own, _ in exploded(result.parsed, fields)
    )
    return replace(source, header=(*source.header, free_name(ROW, source.header))), records
