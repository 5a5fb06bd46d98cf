"""An output table: every input column as it was, then the fields. What a person typed is never overwritten."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from fieldcut.arrays import Bools, owners
from fieldcut.errors import FieldcutError
from fieldcut.formats.arrow_cells import model_cells
from fieldcut.formats.header import cell_text, folded
from fieldcut.formats.output import Chunk, Layout, Result, Shape, Table
from fieldcut.formats.parquet.footers import earlier_runs
from fieldcut.formats.registry import EDITED_TABLES
from fieldcut.formats.source import Rows, Source
from fieldcut.formats.stamps import (
    ASKED,
    CONFIDENCE,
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
    value_columns,
    value_stamps,
)
from fieldcut.jobs.filling import Filling
from fieldcut.jobs.finishing import exploded_chunks, finished
from fieldcut.jobs.job import Changes
from fieldcut.jobs.locate import Filled
from fieldcut.models.parsed import Parsed
from fieldcut.records import UNKNOWN, Record
from fieldcut.text.column import as_column
from fieldcut.text.names import unused

# A cell is shaded below this confidence. Higher catches more mistakes, and shades more cells that are right.
DOUBTFUL = 0.6


def laid_out(
    source: Source,
    results: Iterator[Result],
    filling: Filling,
    changes: Changes,
    shape: Shape,
    suffix: str = "",
    in_place: bool = False,
) -> Table:
    """The `results`, of which there is at least one, as the columns of a file with this `suffix`, or of a frame."""
    first = next(results)
    labels, is_edited = first.parsed.labels, suffix in EDITED_TABLES
    # A table that nobody will correct by hand needs stamps only to tell guesses from cells that were typed.
    stamped = ((is_edited or not suffix) and not shape.is_final) or bool(filling.fields)
    marks_asked = not stamped and not shape.is_final
    schema = _arrow(first, marks_asked).schema
    replaced = _replaced(source, labels, in_place and not stamped)
    working = _layout(source, filling, schema.names, labels, stamped, replaced)
    layout = finished(working, labels, shape.explode) if shape.is_final else working

    def chunks(result: Result) -> Iterable[Chunk]:
        table = _arrow(result, marks_asked)
        chunk = Chunk(result.rows, _columns(result, table, working, filling, changes, is_edited))
        if shape.explode:
            return exploded_chunks(chunk, result.parsed, table, layout, shape.explode, source)
        return [chunk if shape.final else chunk._replace(doubtful=_doubtful(result.parsed, layout))]

    return Table(layout, chain.from_iterable(map(chunks, chain([first], results))), labels, schema)


def _arrow(result: Result, marks_asked: bool) -> pa.Table:
    """The model's own columns. Where there is no `checked` column, another may mark the asked rows."""
    table = result.parsed.to_arrow()
    if not marks_asked or result.asked is None:
        return table
    marks = pa.array(np.isin(np.arange(len(result.parsed)), [*result.asked]))
    return table.append_column(free_name(ASKED, table.column_names), marks)


def _doubtful(parsed: Parsed, layout: Layout) -> dict[int, Bools]:
    """For each field's column, the rows that have a doubtful span of it; and for the confidence, the doubtful rows."""
    cuts = parsed.cuts
    if cuts.span_confidence is None or cuts.record_confidence is None:
        return {}
    cells, spans = np.zeros((len(parsed.labels), len(parsed)), np.bool_), cuts.span_confidence < DOUBTFUL
    cells[cuts.fields[spans], owners(cuts.offsets)[spans]] = True
    confidence = layout.places[unused(CONFIDENCE, parsed.labels, "_")]
    fields = {layout.places[label]: rows for label, rows in zip(parsed.labels, cells, strict=True)}
    return fields | {confidence: cuts.record_confidence < DOUBTFUL}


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
    renamed = {at: label for label, at in filling.fields.items() if folded(base_name(header[at])) != folded(label)}
    header = ["" if at in renamed else title for at, title in enumerate(header)]
    for at, label in renamed.items():  # The labelling page can rename a field that came from a column.
        header[at] = free_name(label, header)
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
        return Layout(header, places, fields, dropped=dropped, filled=set(places.values()))
    tick = filling.derived[-1] if filling.derived else place(free_name(TICK, header), {})
    others = dict.fromkeys([*(at for name, at in places.items() if name not in labels), *filling.derived[:-1], tick])
    stamp = place("", {}) if filling.stamp is None else filling.stamp
    header[stamp] = stamp_title([header[at] for at in fields.values()], [header[at] for at in others])
    filled = {*places.values(), *filling.derived, tick, stamp}
    return Layout(header, places, fields, tick, stamp, value_columns(header, list(others)), dropped, filled)


def _columns(
    result: Result, table: pa.Table, layout: Layout, filling: Filling, changes: Changes, is_edited: bool
) -> list[Any]:
    """One chunk of the output, where `table` has the model's own columns."""
    rows = result.rows
    blank = [None] * len(rows.texts)
    given = map(rows.cells, range(len(rows.columns))) if is_edited else rows.columns
    columns = [*given, *[blank] * (len(layout.header) - len(rows.columns))]
    old = replace(rows, columns=list(columns))
    for at in filling.derived:
        columns[at] = blank
    for name, at in layout.places.items():
        columns[at] = model_cells(table[name]) if is_edited or layout.stamp is not None else table[name]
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
    ticks = [None if cell == ASKED else cell or None for cell in old.cells(layout.tick)]
    for row in result.asked or ():
        ticks[row] = ticks[row] or ASKED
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
        stamps = [f"{a} {b}" if a and b else a or b or None for a, b in zip(stamps, marks, strict=True)]
    for row, reason in result.refused.items():
        stamps[row] = f"{stamps[row]} error: {reason}"
    columns[layout.tick], columns[layout.stamp] = ticks, stamps
    return columns


def _keep_typed_values(columns: list[Any], old: Rows, layout: Layout, filling: Filling) -> list[str]:
    """Put back in `columns` each amount or currency that a person has changed. Returns each row's stamp of values."""
    typed = []
    for at in layout.values:
        columns[at] = list(columns[at])
    if filling.stamp is not None:
        earlier = value_columns(layout.header, filling.derived)
        for row, (stamp, *cells) in enumerate(zip(*map(old.cells, (filling.stamp, *earlier)), strict=True)):
            for k in typed_values(cell_text(stamp), list(map(cell_text, cells))):
                columns[earlier[k]][row] = cells[k]
                typed.append((row, layout.values.index(earlier[k])))
    return value_stamps([columns[at] for at in layout.values], typed)


def _guessed(labels: Iterable[str], example: Record, completed: Record, typed: Filled | None) -> list[int]:
    """The indices of the fields that an example leaves open, and that the model has guessed."""
    if typed is not None:
        return [k for k, label in enumerate(labels) if cell_text(typed.cells.get(label)).strip() == UNKNOWN]
    marked, starts = {span.label for span in example.spans}, {span.start for span in example.spans}
    added = {span.label for span in completed.spans if span.start not in starts}
    unsure = {*example.unknown, *(label for label in labels if example.partial and label not in marked)}
    return [k for k, label in enumerate(labels) if label in unsure or label in added]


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
