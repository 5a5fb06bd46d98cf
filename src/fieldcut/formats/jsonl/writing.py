"""Writing JSON Lines, a column at a time."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldcut.arrays import Floats, Offsets, owners
from fieldcut.formats.arrow_cells import cell_texts
from fieldcut.formats.arrow_text import TEXT, bools, joined, replaced, text_array, utf8
from fieldcut.formats.header import cell_text
from fieldcut.formats.jsonl.reading import carried
from fieldcut.formats.output import Output, Result
from fieldcut.formats.source import Rows, Source, taken
from fieldcut.models.frames import span_texts
from fieldcut.models.parsed import Parsed
from fieldcut.records import Meaning, Record
from fieldcut.text.arrow import as_arrow, holds_text
from fieldcut.text.column import as_column
from fieldcut.text.names import INPUT, input_name, unused

_OURS = ("text", "spans", "confidence")
_LINE_BREAKS = "\x85\u2028\u2029"  # JSON allows these, but many readers end a line at them.
# What may need an escape. In Arrow, U+FFFD may stand for a lone surrogate.
_SPECIAL = rf'"\\\x00-\x1f{_LINE_BREAKS}\x{{fffd}}'
_STEPS = 10_000  # A confidence has four decimals.
_encode = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode
_encode_by_line = json.JSONEncoder(ensure_ascii=False, default=cell_text, separators=("\n", ": ")).encode


def write(file: IO[bytes], output: Output) -> None:
    """Write each row with its other keys or columns. In place, an example is left as it was, with no confidence."""
    for result in output.results:
        rows, source = result.rows, output.source
        if not len(rows.texts):
            continue
        start = _own_keys(rows, source.header[0]) if source.kind == "json" else _columns(rows, source, output.stale)
        lines = joined(*start, ', "spans": [', _spans(result.parsed), "]", *_ends(result), "}\n")
        own = {row: rows.objects[row] for row in result.own if output.in_place}
        kept = {row: data for row, data in own.items() if "spans" in data and data.get("confidence") is None}
        file.write(utf8(replaced(lines, {row: _json(data) + "\n" for row, data in kept.items()}))[0].data)


def written(rows: Sequence[Record | str]) -> Iterator[str]:
    """The lines of examples and unlabelled texts."""
    for row in rows:
        data: dict[str, Any] = {"text": row if isinstance(row, str) else row.text}
        if isinstance(row, Record):
            data["spans"] = [{"start": span.start, "end": span.end, "label": span.label} for span in row.spans]
            data |= {key: value for key in ("partial", "unknown") if (value := getattr(row, key))}
        yield _json(data) + "\n"


def _json(value: Any) -> str:
    return _on_one_line(_encode(value))


def _on_one_line(text: str) -> str:
    for character in _LINE_BREAKS:
        if character in text:
            text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def _own_keys(rows: Rows, key: str) -> list[Any]:
    """The start of each record, up to its spans, where `key` holds the text. A line is kept as it was, if it can be."""
    needed = frozenset(_OURS) - {"text"} if key == "text" else frozenset(_OURS)

    def rewritten(data: dict[str, Any]) -> str:
        is_copy = key != "text" and data.get("text") == data[key]
        others = carried(data, ("spans", "text") if is_copy else ("spans",))
        names = (unused(name, others, INPUT) if name in needed else name for name in others)
        return _encode(dict(zip(names, others.values(), strict=True)))

    lines = list(rows.lines) or [""] * len(rows.objects)
    for row in [row for row, data in enumerate(rows.objects) if not (lines[row] and needed.isdisjoint(data))]:
        lines[row] = rewritten(rows.objects[row])
    array = _escaped(text_array(lines), _LINE_BREAKS, lambda some: map(_on_one_line, taken(lines, some)))
    start = pc.binary_slice(array.view(pa.large_binary()), 0, -1).view(TEXT)
    return [start] if key == "text" else [start, ', "text": ', _strings(rows.texts)]


def _columns(rows: Rows, source: Source, dropped: Collection[int]) -> list[Any]:
    """The start of each record, from a table. A name that the output needs for itself gains " (input)"."""
    parts: list[Any] = ["{"]
    names = set(_OURS)
    for at, title in enumerate(source.header):
        if at not in dropped and (at, title) != (source.column, "text"):
            names.add(name := input_name(title, at, names))
            parts += [text_array([f"{_json(name)}: "])[0], _values(rows, at), ", "]
    return [*parts, '"text": ', _strings(rows.texts)]


def _values(rows: Rows, column: int) -> pa.Array:
    """Each cell of a column, as JSON."""
    if isinstance(cells := rows.columns[column], pa.Array):
        if holds_text(cells.type):
            return _strings(as_column(cells))
        if pa.types.is_integer(cells.type):
            return cell_texts(cells).fill_null("null")
    if {list, tuple, dict}.isdisjoint(map(type, cells := rows.cells(column))):  # One call encodes them all.
        return text_array(_on_one_line(_encode_by_line(cells))[1:-1].split("\n"))
    return text_array(map(_json, cells))


def _strings(texts: Sequence[str | None]) -> pa.Array:
    """Each of `texts`, as JSON."""
    array = as_arrow(texts).array
    inside = _escaped(array, _SPECIAL, lambda some: (_json(text)[1:-1] for text in taken(texts, some)[:]))
    return pc.if_else(array.is_null(), pa.scalar("null", TEXT), joined('"', inside, '"'))


def _escaped(texts: pa.Array, special: str, escape: Callable[[Offsets], Iterable[str]]) -> pa.Array:
    """`texts`, where the few rows that have a character of the class `special` are as `escape` gives them."""
    rows = np.flatnonzero(bools(pc.match_substring_regex(texts, f"[{special}]")))
    return replaced(texts, dict(zip(rows.tolist(), escape(rows), strict=True)))


def _spans(parsed: Parsed) -> pa.Array:
    """What is inside each record's list of spans."""
    cuts = parsed.cuts

    def escape(spans: Offsets) -> Iterator[str]:
        texts = taken(parsed.texts, owners(cuts.offsets)[spans])[:]
        for text, start, end in zip(texts, cuts.starts[spans].tolist(), cuts.ends[spans].tolist(), strict=True):
            yield _json(text[start:end])[1:-1]

    starts, ends = (pa.array(places).cast(TEXT) for places in (cuts.starts, cuts.ends))
    labels = text_array(f', "label": {_json(label)}, "text": "' for label in parsed.labels).take(cuts.fields)
    texts = _escaped(span_texts(as_arrow(parsed.texts), cuts), _SPECIAL, escape)
    rest = (*_confidences(cuts.span_confidence), *_typed(parsed))
    is_last = np.zeros(len(cuts.starts) + 1, np.uint8)
    is_last[cuts.offsets] = 1
    closings = text_array(["}, ", "}"]).take(is_last[1:])
    data, offsets = utf8(joined('{"start": ', starts, ', "end": ', ends, labels, texts, '"', *rest, closings))
    return pa.LargeStringArray.from_buffers(len(parsed), pa.py_buffer(offsets[cuts.offsets]), pa.py_buffer(data))


def _ends(result: Result) -> list[pa.Array]:
    """The keys that follow each record's spans."""
    notes = dict.fromkeys(result.asked or (), ', "asked": true')
    notes |= {row: f'{notes.get(row, "")}, "error": {_json(reason)}' for row, reason in result.refused.items()}
    return [*_confidences(result.parsed.cuts.record_confidence), replaced(pa.nulls(len(result.parsed), TEXT), notes)]


def _confidences(shares: Floats | None) -> list[pa.Array]:
    if shares is None:
        return []
    return [_every_confidence().take(np.rint(shares.astype(np.float64) * _STEPS).astype(np.int32))]


@cache
def _every_confidence() -> pa.Array:
    return text_array(f', "confidence": {step / _STEPS}' for step in range(_STEPS + 1))


def _typed(parsed: Parsed) -> list[pa.Array]:
    """The keys of each span's value. What surrounds the amount or date is spelled once for each distinct meaning."""
    if (values := parsed.values) is None:
        return []
    shape, is_read = (len(parsed.labels), len(values.meanings), 2), values.written != b""
    cases = pa.array(np.ravel_multi_index((parsed.cuts.fields, values.which, is_read), shape)).dictionary_encode()
    around = [
        _around_value(values.types.get(parsed.labels[k]), values.meanings[at], bool(read))
        for k, at, read in zip(*np.unravel_index(cases.dictionary.to_numpy(), shape), strict=True)
    ]
    before, after = (text_array(pair[side] for pair in around).take(cases.indices) for side in (0, 1))
    return [before, pa.array(values.written).cast(TEXT), after]


def _around_value(kind: str | None, meaning: Meaning, is_read: bool) -> tuple[str, str]:
    if kind is None:
        return "", ""
    keys: dict[str, Any] = {"low": meaning.low, "high": meaning.high} if meaning.low else {}
    if beside := {"money": "currency", "quantity": "unit", "name": "name"}.get(kind):
        keys[beside] = getattr(meaning, beside)
    if len(meaning.currencies) > 1:
        keys["candidates"] = meaning.currencies
    key = {"date": ', "date": ', "name": ""}.get(kind, ', "amount": ')
    rest = f", {_json(keys)[1:-1]}" if keys else ""
    return (f'{key}"', f'"{rest}') if is_read else (key and f"{key}null", rest)
