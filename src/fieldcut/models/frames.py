"""Parsed records as a table: a column for each field, then the confidence."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fieldcut.arrays import Ints, Offsets, offsets_of, owners
from fieldcut.compiled import kernel
from fieldcut.records import ESCAPE, SEPARATOR, UNKNOWN, Cuts, Values
from fieldcut.text.arrow import ArrowColumn, as_arrow
from fieldcut.text.names import unused

if TYPE_CHECKING:
    import pandas as pd

# For each type of field, what its numeric column is called and holds. Money stays exact.
_NUMBERS = {
    "money": ("amount", pa.decimal128(38, 12)),
    "number": ("value", pa.float64()),
    "year": ("value", pa.int64()),
    "quantity": ("amount", pa.float64()),
}


def to_arrow(strings: Sequence[str | None], labels: Sequence[str], cuts: Cuts, values: Values | None) -> pa.Table:
    """The table of the spans `cuts` of `strings`. An absent field is null, and so is the whole row of a null text."""
    texts = as_arrow(strings)
    pieces, rows = _pieces(texts, cuts), owners(cuts.offsets)
    columns = {}
    for label, spans in _spans_by_label(cuts.fields, labels).items():
        counts = np.bincount(rows[spans], minlength=len(texts))
        columns[label] = _cells(pieces.take(2 * spans), counts)
        if values is not None and label in values.types:
            for suffix, cells in _typed(values.take(spans), values.types[label], counts).items():
                columns[unused(f"{label}_{suffix}", labels, "_")] = cells
    if cuts.record_confidence is not None:
        nulls = texts.array.is_null().to_numpy(zero_copy_only=False)
        columns[unused("confidence", labels, "_")] = pa.array(cuts.record_confidence, mask=nulls)
    return pa.table(columns)


def to_pandas(table: pa.Table, index: pd.Index | None) -> pd.DataFrame:
    """`table` in pandas, with amounts kept exact and dates as `datetime64`."""
    import pandas as pd

    exact = {number: pd.ArrowDtype(number) for _, number in _NUMBERS.values() if number != pa.float64()}
    frame = table.to_pandas(types_mapper=exact.get, date_as_object=False)
    if index is not None:
        frame.index = index
    return frame


def _spans_by_label(fields: Ints, labels: Sequence[str]) -> dict[str, Offsets]:
    """The indices of each label's spans, in order."""
    order = np.argsort(fields.astype(np.uint16), kind="stable")  # For 16-bit keys, a radix sort.
    return dict(zip(labels, np.split(order, np.cumsum(np.bincount(fields, minlength=len(labels)))[:-1]), strict=True))


def _typed(values: Values, kind: str, counts: Offsets) -> dict[str, pa.Array]:
    """The value columns of one field, from the values of its spans.

    A cell holds one number or date, so a row that has several lists them as text, in a column of their own.
    """

    def part(name: str) -> pa.Array:
        return pa.array([getattr(meaning, name) for meaning in values.meanings], pa.large_string()).take(values.which)

    sole = pa.array(offsets_of(counts)[:-1], mask=counts != 1)
    written = pa.array(values.written, mask=values.written == b"").cast(pa.large_string())
    if kind == "name":
        return {"name": _listed(part("name"), counts)}
    if kind == "date":
        days = pc.if_else(pc.equal(pc.binary_length(written), len("2024-06-13")), written, None)
        return {"value": days.take(sole).cast(pa.date32()), "iso": _listed(written, counts)}
    name, number = _NUMBERS[kind]
    low, high, several = part("low"), part("high"), np.repeat(counts > 1, counts)
    ranges = pc.binary_join_element_wise(
        low.filter(several), high.filter(several), pa.scalar(" to ", pa.large_string())
    )
    listed = pc.coalesce(written.filter(several), ranges).fill_null(UNKNOWN)
    columns = {name: written.take(sole).cast(number), f"{name}s": _cells(listed, np.where(counts > 1, counts, 0))}
    if beside := {"money": "currency", "quantity": "unit"}.get(kind):
        columns[beside] = _listed(part(beside), counts)
    if values.has_ranges:
        columns |= {"low": low.take(sole).cast(number), "high": high.take(sole).cast(number)}
    return columns


def _listed(values: pa.Array, counts: Offsets) -> pa.Array:
    """The cells of values that may be null. Among several, such a value is shown as unknown."""
    cells = _cells(values.fill_null(UNKNOWN), counts)
    return pc.if_else(pc.equal(cells, UNKNOWN), None, cells)


def _cells(values: pa.Array, counts: Offsets) -> pa.Array:
    """One cell for each row, which takes the next `counts[row]` values."""
    if len(values) and (np.frombuffer(values.buffers()[2], np.uint8) == ord("|")).any():
        values = pc.replace_substring_regex(values, *ESCAPE)
    offsets = offsets_of(counts)
    if counts.max(initial=0) <= 1:
        return values.take(pa.array(offsets[:-1], mask=counts == 0))
    lists = pa.LargeListArray.from_arrays(offsets, values, mask=pa.array(counts == 0))
    return pc.binary_join(lists, pa.scalar(SEPARATOR, pa.large_string()))


def span_texts(texts: ArrowColumn, cuts: Cuts) -> pa.Array:
    """The text of each span."""
    return _pieces(texts, cuts).take(2 * np.arange(len(cuts.starts)))


def _pieces(texts: ArrowColumn, cuts: Cuts) -> pa.Array:
    """The texts' bytes, split without copying at the start and end of every span. Piece 2i is span i."""
    data, offsets = texts.utf8()
    edges = np.full(2 * len(cuts.starts) + 1, offsets[-1], np.int64)
    _byte_edges(data, offsets, texts.lengths, cuts.offsets, cuts.starts, cuts.ends, edges)
    return pa.LargeStringArray.from_buffers(len(edges) - 1, pa.py_buffer(edges), pa.py_buffer(data))


@kernel
def _byte_edges(
    data: NDArray[np.uint8], offsets: Offsets, lengths: Offsets, spans: Offsets, starts: Ints, ends: Ints, out: Offsets
) -> None:
    """Turn each span's start and end from code points in its row into bytes in `data`."""
    for row in range(len(lengths)):
        byte, point, stop = offsets[row], 0, offsets[row + 1]
        for edge in range(2 * spans[row], 2 * spans[row + 1]):
            wanted = ends[edge >> 1] if edge & 1 else starts[edge >> 1]
            if stop - byte == lengths[row] - point:  # The rest of the row is ASCII.
                out[edge] = min(byte + wanted - point, stop)
                continue
            while point < wanted and byte < stop:
                lead = data[byte]
                byte += 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0)
                point += 1
            out[edge] = byte
