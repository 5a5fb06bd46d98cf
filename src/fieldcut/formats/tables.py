"""Writing a table: every input column as it was, then the fields. What a person typed is never overwritten."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldcut.formats.delimited import Dialect, write_delimited
from fieldcut.formats.filling import Filling
from fieldcut.formats.header import cell_text, folded
from fieldcut.formats.locate import Filled
from fieldcut.formats.parquet import input_schema, write_parquet
from fieldcut.formats.repeats import UNKNOWN
from fieldcut.formats.source import Changes, Result, Rows, Source
from fieldcut.formats.stamps import (
    EDITED,
    GIVEN,
    TICK,
    base_name,
    free_name,
    is_confidence,
    partial_stamp,
    stamp_of,
    stamp_title,
    typed_values,
    value_stamp,
)
from fieldcut.records import Record
from fieldcut.text.column import as_column


@dataclass(frozen=True)
class Layout:
    """Where each column of a model's table goes in the output."""

    header: list[str]
    places: Mapping[str, int]
    fields: Mapping[str, int]  # The columns that stamps cover, in the order that they are hashed.
    tick: int | None = None
    stamp: int | None = None
    values: Sequence[int] = ()  # The columns of amounts and currencies, in the order that stamps list them.


def write_table(
    file: IO[bytes], suffix: str, source: Source, filling: Filling, results: Iterator[Result], in_place: bool = False
) -> Changes:
    """Write `results`, of which there is at least one, in the format of `suffix`."""
    given = input_schema(source) if suffix == ".parquet" else None  # Its pass must end before the results' starts.
    first = next(results)
    schema = first.parsed.to_arrow().schema
    # Nobody corrects Parquet by hand, so it needs stamps only to tell guesses from cells that were typed.
    layout = _layout(source, filling, schema.names, first.parsed.labels, suffix != ".parquet" or bool(filling.fields))
    changes = Changes()
    chunks = (_columns(result, layout, filling, changes, suffix) for result in chain([first], results))
    filled = [*layout.places.values(), *filling.derived, *(at for at in (layout.tick, layout.stamp) if at is not None)]
    if suffix == ".parquet":
        _write_parquet(file, layout, given, schema, chunks)
    elif suffix == ".xlsx" and source.kind == "excel" and source.detail.file.suffix == ".xlsx":  # Which holds no macros
        from fieldcut.formats.excel import update_excel

        update_excel(file, source, layout.header, chunks, set(filled))
    elif in_place:
        write_delimited(file, [*source.above, layout.header], chunks, source.detail)
    else:
        signed = source.kind == "excel" or (source.kind == "delimited" and source.detail.signed)
        write_cells(file, suffix, layout.header, chunks, signed)
    return changes


def write_cells(
    file: IO[bytes], suffix: str, header: Sequence[str], chunks: Iterable[Sequence[Any]], signed: bool = False
) -> None:
    """Write a new table, from chunks of columns."""
    if suffix == ".parquet":
        write_parquet(file, pa.schema([(name, pa.string()) for name in header]), chunks)
    elif suffix == ".xlsx":
        from fieldcut.formats.excel import write_excel

        write_excel(file, header, chunks)
    else:
        write_delimited(file, [header], chunks, Dialect("\t" if suffix == ".tsv" else ",", signed=signed))


def _layout(source: Source, filling: Filling, names: Sequence[str], labels: Collection[str], stamped: bool) -> Layout:
    header = list(source.header)
    derived = {base_name(header[at]): at for at in filling.derived}
    empty = {folded(header[at]): at for at in filling.empty if at not in filling.fields.values()}

    def place(name: str, ours: Mapping[str, int]) -> int:
        if name in ours:
            return ours[name]
        if name in labels and folded(name) in empty:
            return empty.pop(folded(name))
        header.append(free_name(name, header))
        return len(header) - 1

    places = {name: place(name, filling.fields if name in labels else derived) for name in names}
    fields = {**filling.fields, **{label: places[label] for label in labels}}
    if not stamped:
        return Layout(header, places, fields)
    tick = filling.derived[-1] if filling.derived else place(free_name(TICK, header), {})
    others = dict.fromkeys([*(at for name, at in places.items() if name not in labels), *filling.derived[:-1], tick])
    stamp = place("", {}) if filling.stamp is None else filling.stamp
    header[stamp] = stamp_title([header[at] for at in fields.values()], [header[at] for at in others])
    return Layout(header, places, fields, tick, stamp, _value_columns(header, list(others)))


def _value_columns(header: Sequence[str], derived: Sequence[int]) -> list[int]:
    return [at for at in derived[:-1] if not is_confidence(header[at])]


def _columns(result: Result, layout: Layout, filling: Filling, changes: Changes, suffix: str) -> list[Any]:
    """One chunk of the output."""
    rows, table = result.rows, result.parsed.to_arrow()
    blank = [None] * len(rows.texts)
    given = rows.columns if suffix == ".parquet" else map(rows.cells, range(len(rows.columns)))
    columns = [*given, *[blank] * (len(layout.header) - len(rows.columns))]
    old = replace(rows, columns=list(columns))
    for at in filling.derived:
        columns[at] = blank
    for name, at in layout.places.items():
        columns[at] = table[name] if layout.stamp is None else _python_cells(table[name])
    if layout.tick is None or layout.stamp is None:
        return columns
    for at in set(layout.fields.values()) - set(layout.places.values()):  # Fields that this model does not know.
        columns[at] = list(map(cell_text, old.cells(at)))
    before, after = [old.cells(at) for at in layout.fields.values()], [columns[at] for at in layout.fields.values()]
    if filling.stamp is not None:
        _compare(before, after, old.cells(filling.stamp), result.own, changes)
    stamps: list[str | None] = list(map(stamp_of, zip(*after, strict=True)))
    for row in np.flatnonzero(as_column(result.parsed.texts).lengths == 0).tolist():
        stamps[row] = stamps[row] if any(cells[row] for cells in after) else None  # An empty row holds no guess.
    ticks = [cell or None for cell in old.cells(layout.tick)]
    for row, example in result.own.items():
        typed = filling.typed.get(rows.first + row)
        guessed = _guessed(layout.fields, example, result.parsed[row], typed)
        for k, label in enumerate(layout.fields):
            if k not in guessed and typed is not None and label in typed.cells:
                after[k][row] = before[k][row]
        stamps[row] = partial_stamp({k: after[k][row] for k in guessed}) if guessed else None
        ticks[row] = None if guessed else ticks[row] or (EDITED if rows.first + row in filling.corrected else GIVEN)
    if layout.values:
        marks = _keep_typed_values(columns, old, layout, filling)
        stamps = [" ".join(filter(None, pair)) or None for pair in zip(stamps, marks, strict=True)]
    for row, reason in result.refused.items():
        stamps[row] = f"{stamps[row]} error: {reason}"
    columns[layout.tick], columns[layout.stamp] = ticks, stamps
    return columns


def _keep_typed_values(columns: list[Any], old: Rows, layout: Layout, filling: Filling) -> list[str]:
    """Put back in `columns` each amount or currency that a person has changed. Returns each row's stamp of values."""
    typed: dict[int, set[int]] = {}
    for at in layout.values:
        columns[at] = list(columns[at])
    if filling.stamp is not None:
        earlier = _value_columns(layout.header, filling.derived)
        for row, (stamp, *cells) in enumerate(zip(*map(old.cells, (filling.stamp, *earlier)), strict=True)):
            for k in typed_values(cell_text(stamp), list(map(cell_text, cells))):
                columns[earlier[k]][row] = cells[k]
                typed.setdefault(row, set()).add(layout.values.index(earlier[k]))
    table = zip(*(map(cell_text, columns[at]) for at in layout.values), strict=True)
    return [value_stamp(cells, typed.get(row, ())) for row, cells in enumerate(table)]


def _guessed(labels: Iterable[str], example: Record, completed: Record, typed: Filled | None) -> list[int]:
    """The indices of the fields that the model, and not the person, has answered for in an example."""
    if typed is not None:
        return [k for k, label in enumerate(labels) if cell_text(typed.cells.get(label)).strip() == UNKNOWN]
    marked, starts = {span.label for span in example.spans}, {span.start for span in example.spans}
    added = {span.label for span in completed.spans if span.start not in starts}
    unsure = {*example.unknown, *(label for label in labels if example.partial and label not in marked)}
    return [k for k, label in enumerate(labels) if label in unsure or label in added]


def _python_cells(column: pa.ChunkedArray) -> list[Any]:
    if column.type == pa.float32():  # Only a confidence is, and three places of it are plenty.
        column = pc.divide(pc.round(pc.multiply(column.cast(pa.float64()), 1000)), 1000)
    cells: list[Any] = column.to_pylist()
    if pa.types.is_decimal(column.type):  # Arrow pads every amount to twelve places.
        return [None if cell is None else Decimal(format(cell, "f").rstrip("0")) for cell in cells]
    return cells


def _compare(
    before: Sequence[Sequence[Any]],
    after: Sequence[list[Any]],
    stamps: Sequence[Any],
    own: Collection[int],
    changes: Changes,
) -> None:
    """Count the guesses that changed. "1998." leaves a cell of 1998 alone, since a person may have trimmed it."""
    for row, stamp in enumerate(stamps):
        if stamp and row not in own:
            changed = False
            for old, new in zip(before, after, strict=True):
                was = cell_text(old[row])
                if was.isdecimal() and (new[row] or "").rstrip(".") == was:
                    new[row] = was
                changed |= was != (new[row] or "")
            changes.guessed += 1
            changes.changed += changed


def _write_parquet(
    file: IO[bytes], layout: Layout, given: pa.Schema, added: pa.Schema, chunks: Iterable[Sequence[Any]]
) -> None:
    kinds = dict.fromkeys((*layout.fields.values(), layout.tick, layout.stamp), pa.string())
    kinds |= {at: added.field(name).type for name, at in layout.places.items()}
    fields = [pa.field(name, kinds[at]) if at in kinds else given.field(at) for at, name in enumerate(layout.header)]
    write_parquet(file, pa.schema(fields, given.metadata), chunks)
