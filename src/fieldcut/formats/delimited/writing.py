"""Writing CSV and TSV."""

from collections.abc import Sequence
from dataclasses import replace
from types import NoneType
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldcut.formats.arrow_cells import cell_texts, python_cells, spelled
from fieldcut.formats.arrow_text import TEXT, text_array, utf8
from fieldcut.formats.delimited.guards import guarded
from fieldcut.formats.delimited.kernels import NO_QUOTE, QUOTE, join_rows
from fieldcut.formats.delimited.splitting import Dialect
from fieldcut.formats.header import cell_text
from fieldcut.formats.opening import write_text
from fieldcut.formats.output import Layout, Output
from fieldcut.formats.source import Rows, Source

_AMOUNT = r"^-[\d., $£€¥₹]+$"  # A spreadsheet reads it as a number, so it needs no guard.


def write(file: IO[bytes], output: Output) -> None:
    """Write a table. A file that replaces its own source keeps its dialect, and the rows above its header."""
    source, table = output.source, output.table()
    layout, header = table.layout, table.layout.kept(table.layout.header)
    dialect = Dialect("\t" if output.suffix == ".tsv" else ",", has_bom=source.kind == "excel")
    titles = guarded(text_array(header)).to_pylist()
    if source.kind == "delimited":
        dialect = source.detail.dialect if output.in_place else replace(dialect, has_bom=source.detail.dialect.has_bom)
        for at, (new, old) in enumerate(zip(header, source.header, strict=False)):
            titles[at] = source.detail.header[at] if new == old else titles[at]
    write_text(file, "\ufeff" * dialect.has_bom)
    for row in [*(source.above if output.in_place else ()), titles]:
        file.write(_lines([text_array([cell]) for cell in row], dialect) if row else b"\r\n")
    for rows, columns, _ in table.chunks:
        kept = layout.kept(range(len(columns)))
        file.write(_lines([_as_written(at, columns[at], rows, source, layout) for at in kept], dialect))


def _as_written(at: int, cells: Any, rows: Rows, source: Source, layout: Layout) -> pa.Array:
    """One column of a chunk. Cells that came from CSV go back as they were, and a sheet's as it shows them."""
    is_filled = at in layout.filled
    if rows.shown is None or at >= len(rows.columns):
        return guarded(_texts(cells, is_filled))
    if source.kind == "delimited":
        if cells is rows.columns[at]:
            return rows.shown(at)
        texts = _texts(cells, is_filled)
        return pc.if_else(pc.equal(texts, rows.columns[at]), rows.shown(at), guarded(texts))
    if is_filled or cells is not rows.columns[at]:  # A field must still match its stamp.
        return guarded(_texts(cells, is_filled))
    shown = text_array(rows.shown(at))
    return pc.if_else(pc.match_substring_regex(shown, _AMOUNT), shown, guarded(shown))


def _texts(cells: Any, is_filled: bool) -> pa.Array:
    """`cells` as text. In an input column of nothing but numbers, a whole float keeps its decimal point."""
    if not isinstance(cells, Sequence):
        if is_filled and cells.type != TEXT:
            return spelled(cells, cell_text)
        cells = python_cells(cells) if pa.types.is_floating(cells.type) else cells
    is_numeric = not is_filled and isinstance(cells, Sequence) and set(map(type, cells)) <= {int, float, NoneType}
    return spelled(cells, str) if is_numeric else cell_texts(cells)


def _lines(columns: Sequence[pa.Array], dialect: Dialect) -> memoryview:
    """The bytes of the rows that have these `columns`."""
    text, ends = utf8(pa.concat_arrays(columns))
    quotes_are_text = not dialect.quoted and dialect.separator == "\t"  # Not so with bars, which a repeated field has.
    out = np.empty(2 * len(text) + 4 * len(ends), np.uint8)
    size = join_rows(text, ends, len(columns), ord(dialect.separator), NO_QUOTE if quotes_are_text else QUOTE, out)
    return out[:size].data
