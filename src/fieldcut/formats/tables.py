"""Writing a table: every input column as it was, then the fields. What a person typed is never overwritten."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldcut.errors import FieldcutError
from fieldcut.formats.delimited import Dialect, guarded, guarded_if_changed, write_delimited
from fieldcut.formats.filling import Filling
from fieldcut.formats.footers import Run, earlier_runs, with_footer
from fieldcut.formats.header import cell_text, folded
from fieldcut.formats.locate import Filled
from fieldcut.formats.names import distinct_names
from fieldcut.formats.parquet import Storage, input_storage, write_parquet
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

_AMOUNT = re.compile(r"-[\d., $£€¥₹]+")  # A spreadsheet reads it as a number, so it needs no guard.
SEPARATORS = {".csv": ",", ".tsv": "\t"}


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

    def kept(self, columns: Sequence[Any]) -> list[Any]:
        """`columns`, less those that are dropped."""
        return [column for at, column in enumerate(columns) if at not in self.dropped]


def write_table(
    file: IO[bytes], suffix: str, source: Source, filling: Filling, results: Iterator[Result], in_place: bool = False
) -> Changes:
    """Write `results`, of which there is at least one, in the format of `suffix`."""
    # Finding the types reads the source, and only one pass can be under way at a time.
    given = input_storage(source) if suffix == ".parquet" else None
    first = next(results)
    schema, labels = first.parsed.to_arrow().schema, first.parsed.labels
    # Nobody corrects Parquet by hand, so it needs stamps only to tell guesses from cells that were typed.
    stamped = suffix != ".parquet" or bool(filling.fields)
    layout = _layout(
        source, filling, schema.names, labels, stamped, _replaced(source, labels, in_place and not stamped)
    )
    changes = Changes()
    columns = ((result.rows, _columns(result, layout, filling, changes, suffix)) for result in chain([first], results))
    if suffix in SEPARATORS:
        columns = ((rows, _as_delimited(cells, rows, source, layout)) for rows, cells in columns)
    header, chunks = layout.kept(layout.header), (layout.kept(cells) for _, cells in columns)
    if given is not None:
        write_parquet(file, _output_storage(source, layout, given, schema, labels), chunks)
    elif suffix in SEPARATORS:
        _write_delimited(file, suffix, source, header, chunks, in_place)
    elif source.keeps_workbook(suffix):
        from fieldcut.formats.excel import update_excel

        filled = {*layout.places.values(), *filling.derived, layout.tick, layout.stamp}
        update_excel(file, source, header, chunks, {at for at in filled if at is not None})
    else:
        write_cells(file, suffix, header, chunks)
    return changes


def write_cells(file: IO[bytes], suffix: str, header: Sequence[str], chunks: Iterable[Sequence[Any]]) -> None:
    """Write a new table, from chunks of columns."""
    if suffix == ".parquet":
        write_parquet(file, Storage(pa.schema([(name, pa.string()) for name in header])), chunks)
    elif suffix == ".xlsx":
        from fieldcut.formats.excel import write_excel

        write_excel(file, header, chunks)
    else:
        safe = (list(map(guarded, columns)) for columns in chunks)
        write_delimited(file, [guarded(header)], safe, Dialect(SEPARATORS[suffix]))


def _as_delimited(columns: Sequence[Any], rows: Rows, source: Source, layout: Layout) -> list[Sequence[Any]]:
    """One chunk, as CSV holds it. Cells that came from CSV go back as they were, and a sheet's as it shows them."""

    def as_text(at: int, cells: Sequence[Any]) -> Sequence[Any]:
        if rows.shown is None or at >= len(rows.columns):
            return guarded(cells)
        if source.kind == "delimited":
            return guarded_if_changed(cells, rows.columns[at], rows.shown(at))
        if at in layout.places.values() or cells is not rows.columns[at]:  # A field must still match its stamp.
            return guarded(cells)
        shown = rows.shown(at)
        return [text if _AMOUNT.fullmatch(text) else safe for text, safe in zip(shown, guarded(shown), strict=True)]

    return [as_text(at, cells) for at, cells in enumerate(columns)]


def _write_delimited(
    file: IO[bytes], suffix: str, source: Source, header: Sequence[str], chunks: Iterable[Sequence[Any]], in_place: bool
) -> None:
    dialect, titles = Dialect(SEPARATORS[suffix], has_bom=source.kind == "excel"), guarded(header)
    if source.kind == "delimited":
        old: Dialect = source.detail.dialect
        dialect = old if in_place else replace(dialect, has_bom=old.has_bom)
        titles = guarded_if_changed(header, source.header, source.detail.header)
    write_delimited(file, [*(source.above if in_place else ()), titles], chunks, dialect)


def _replaced(source: Source, labels: Collection[str], is_only_copy: bool) -> dict[str, int]:
    """The columns that a run without stamps cut from the same text, with some of the same `labels`, by name."""
    if source.kind != "parquet":
        return {}
    schema, text = source.detail.schema, source.header[source.column]
    for run in earlier_runs(schema):
        if run.text == text and set(run.labels) & set(labels):
            return {name: source.header.index(title) for name, title in run.titles.items()}
    unlisted = [field for at, field in enumerate(schema) if at not in source.guessed]
    has_confidence = any(is_confidence(field.name) and field.type == pa.float32() for field in unlisted)
    if is_only_copy and has_confidence and set(labels) <= {field.name for field in unlisted}:
        raise FieldcutError(
            f"{source.name}: it has this model's columns already, and nothing says whether they were corrected. "
            "Drop them, or write to another file."
        )
    return {}


def _layout(
    source: Source,
    filling: Filling,
    names: Sequence[str],
    labels: Collection[str],
    stamped: bool,
    replaced: Mapping[str, int],
) -> Layout:
    header = list(source.header)
    derived = {base_name(header[at]): at for at in filling.derived}
    empty = {folded(header[at]): at for at in filling.empty if at not in filling.fields.values()}

    def place(name: str, ours: Mapping[str, int]) -> int:
        if name in ours or name in replaced:
            return ours[name] if name in ours else replaced[name]
        if name in labels and folded(name) in empty:
            return empty.pop(folded(name))
        header.append(free_name(name, header))
        return len(header) - 1

    places = {name: place(name, filling.fields if name in labels else derived) for name in names}
    fields = {**filling.fields, **{label: places[label] for label in labels}}
    dropped = set(replaced.values()) - set(places.values())
    if not stamped:
        return Layout(header, places, fields, dropped=dropped)
    tick = filling.derived[-1] if filling.derived else place(free_name(TICK, header), {})
    others = dict.fromkeys([*(at for name, at in places.items() if name not in labels), *filling.derived[:-1], tick])
    stamp = place("", {}) if filling.stamp is None else filling.stamp
    header[stamp] = stamp_title([header[at] for at in fields.values()], [header[at] for at in others])
    return Layout(header, places, fields, tick, stamp, _value_columns(header, list(others)), dropped)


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
    """The indices of the fields that an example leaves open, and that the model has guessed."""
    if typed is not None:
        return [k for k, label in enumerate(labels) if cell_text(typed.cells.get(label)).strip() == UNKNOWN]
    marked, starts = {span.label for span in example.spans}, {span.start for span in example.spans}
    added = {span.label for span in completed.spans if span.start not in starts}
    unsure = {*example.unknown, *(label for label in labels if example.partial and label not in marked)}
    return [k for k, label in enumerate(labels) if label in unsure or label in added]


def _python_cells(column: pa.ChunkedArray) -> list[Any]:
    if column.type == pa.float32():  # Only confidences have this type, and three decimals are enough.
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
    """Count the guesses that changed. A new guess of "1998." keeps an old cell of 1998, as a spreadsheet saves it."""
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


def _output_storage(source: Source, layout: Layout, given: Storage, added: pa.Schema, labels: Sequence[str]) -> Storage:
    kinds = dict.fromkeys((*layout.fields.values(), layout.tick, layout.stamp), pa.string())
    kinds |= {at: added.field(name).type for name, at in layout.places.items()}
    header = layout.header
    if source.kind != "parquet":  # pandas and Spark refuse two columns of one name.
        header = distinct_names(header, first=[source.column, *(at for at in kinds if at is not None)])
    fields = [
        pa.field(name, kinds[at]) if at in kinds else given.schema.field(at).with_name(name)
        for at, name in enumerate(header)
    ]
    passed = {name for at, name in enumerate(header) if at not in kinds and at not in layout.dropped}
    runs = [run for run in earlier_runs(given.schema) if passed.issuperset(run.titles.values())]
    if layout.stamp is None:
        runs.append(Run(header[source.column], labels, {name: header[at] for name, at in layout.places.items()}))
    return replace(given, schema=with_footer(layout.kept(fields), given.schema, passed, runs))
