"""An output table: every input column as it was, then the fields."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
import pyarrow as pa

from fieldcut.arrays import Bools, owners
from fieldcut.errors import FieldcutError
from fieldcut.formats.header import folded
from fieldcut.formats.output import Chunk, Layout, Result, Shape, Table
from fieldcut.formats.parquet.footers import earlier_runs
from fieldcut.formats.registry import EDITED_TABLES
from fieldcut.formats.source import Source
from fieldcut.formats.stamps import (
    ASKED,
    CONFIDENCE,
    TICK,
    base_name,
    free_name,
    is_confidence,
    stamp_title,
    value_columns,
)
from fieldcut.jobs.filling import Filling
from fieldcut.jobs.finishing import exploded_chunks, finished, without_empty_extras
from fieldcut.jobs.job import Changes
from fieldcut.jobs.stamping import filled_columns
from fieldcut.models.parsed import Parsed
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
        chunk = Chunk(result.rows, filled_columns(result, table, working, filling, changes))
        if shape.explode:
            return exploded_chunks(chunk, result.parsed, table, layout, shape.explode, source)
        return [chunk if shape.final else chunk._replace(doubtful=_doubtful(result.parsed, layout))]

    every: Iterable[Chunk] = chain.from_iterable(map(chunks, chain([first], results)))
    if shape.is_final and suffix != ".parquet":  # Parts of one data set must have the same columns.
        layout, every = without_empty_extras(layout, labels, every, source)
    return Table(layout, every, labels, schema)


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
