"""JSON Lines, the native form: `{"text": ..., "spans": [{"start", "end", "label"}]}` on each line."""

import json
import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise
from json.encoder import encode_basestring as quoted
from typing import IO, Any

import numpy as np

from fieldcut import limits
from fieldcut.arrays import Floats, Ints, owners
from fieldcut.errors import FieldcutError, FieldcutWarning, counted
from fieldcut.formats.header import NoSuchColumn, cell_text, listed
from fieldcut.formats.labels import label_studio, prodigy
from fieldcut.formats.labels.exports import Annotations, with_text
from fieldcut.formats.opening import Input, LineTooLong, write_text
from fieldcut.formats.output import Output
from fieldcut.formats.source import Reading, Rows, Source, chunked
from fieldcut.models.parsed import Parsed
from fieldcut.records import Meaning, Record, Values, checked
from fieldcut.text.names import INPUT, input_name, unused

_OURS = ("text", "spans", "confidence")
_ARRAY_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s\0]*\[")  # After any byte-order mark
_encode = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode


def decoded(text: str, name: str, line: int = 1) -> Any:
    """The JSON value in `text`, which starts on that `line` of the file `name`."""
    try:
        value = json.loads(text)
        if text.count("[") + text.count("{") > limits.NESTING and _is_too_deep(value):
            raise RecursionError
    except RecursionError:
        raise FieldcutError(f"{name}, line {line}: nested more than {limits.NESTING} deep. Flatten it.") from None
    except ValueError as error:
        cause, line = getattr(error, "msg", "a number is too long"), line + getattr(error, "lineno", 1) - 1
        raise FieldcutError(
            f"{name}, line {line}: not valid JSON ({cause}, at column {getattr(error, 'colno', 1)}). "
            "JSON has double quotes, and no comments, code fences or trailing commas."
        ) from None
    return value


def read(file: Input, reading: Reading) -> Source:
    """The records of `file`: one a line, or all in one array."""
    key = reading.column or "text"

    def chunks() -> Iterator[Rows]:
        for first, chunk in chunked(_objects(file, key), lambda entry: entry[2]):
            objects = [data for _, data, _ in chunk]
            yield Rows(first, [data[key] for data in objects], objects=objects, done=file.done())

    def marked() -> dict[int, Record]:
        examples, guesses, declined, annotations = {}, 0, 0, Annotations(reading.column is not None)
        for row, (place, data, _) in enumerate(_objects(file, key)):
            if data.get("spans") is not None and data[key] is not None:
                if prodigy.is_declined(data):
                    declined += 1
                elif data.get("confidence") is None:
                    examples[row] = checked({**prodigy.accepted(data), "text": data[key]}, f"{file.name}, {place}")
                else:
                    guesses += 1
            if row not in examples:
                annotations.add(row, data, data[key], f"{file.name}, {place}")
        for count, noun, mark in ((guesses, "prediction", "confidence"), (declined, "declined record", "answer")):
            if count:
                message = f'{file.name}: did not learn from {counted(count, noun)}. To accept one, delete its "{mark}".'
                warnings.warn(message, FieldcutWarning, stacklevel=2)
        return dict(sorted((examples | annotations.examples()).items()))

    return Source(file.name, "json", chunks, file.keep, header=(key,), marked=marked)


def tabulated(source: Source) -> Source:
    """A JSON Lines source with a column for each of its keys. It takes a pass to find them."""
    source.keep()
    keys: dict[str, None] = {}
    for rows in source.chunks():
        keys.update(dict.fromkeys(chain.from_iterable(_carried(data, ("spans",)) for data in rows.objects)))
        if len(keys) > limits.KEYS:
            raise FieldcutError(f"{source.name}: more than {limits.KEYS:,} keys cannot be columns. Write .jsonl.")
    header = tuple(keys) or source.header

    def chunks() -> Iterator[Rows]:
        for rows in source.chunks():
            yield replace(rows, columns=[[data.get(key) for data in rows.objects] for key in header])

    return replace(source, chunks=chunks, header=header, column=header.index(source.header[0]))


def write(file: IO[bytes], output: Output) -> None:
    """Write each row with its other keys or columns. In place, an example is left as it was, with no confidence."""
    for result in output.results:
        rows, parsed = result.rows, result.parsed
        texts = parsed.texts[:]
        others = [_encode(keys)[1:-1] + ", " if keys else "" for keys in _other_keys(output.source, rows, output.stale)]
        spans, ends = _spans(parsed, texts), _confidences(parsed.cuts.record_confidence, len(texts))
        for row in result.asked or ():
            ends[row] += ', "asked": true'
        for row, reason in result.refused.items():
            ends[row] += f', "error": {quoted(reason)}'
        lines = [
            f'{{{other}"text": {"null" if text is None else quoted(text)}, "spans": [{", ".join(spans[a:b])}]{end}}}\n'
            for other, text, (a, b), end in zip(
                others, texts, pairwise(parsed.cuts.offsets.tolist()), ends, strict=True
            )
        ]
        for row in result.own if output.in_place else ():
            if "spans" in rows.objects[row] and rows.objects[row].get("confidence") is None:
                lines[row] = _encode(rows.objects[row]) + "\n"
        write_text(file, _escaped("".join(lines)))


def written(rows: Sequence[Record | str]) -> Iterator[str]:
    """The lines of examples and unlabelled texts."""
    for row in rows:
        data: dict[str, Any] = {"text": row if isinstance(row, str) else row.text}
        if isinstance(row, Record):
            data["spans"] = [{"start": span.start, "end": span.end, "label": span.label} for span in row.spans]
            data |= {key: value for key in ("partial", "unknown") if (value := getattr(row, key))}
        yield _escaped(_encode(data)) + "\n"


def _escaped(text: str) -> str:
    for character in "\x85\u2028\u2029":  # JSON allows these, but many readers end a line at them.
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def _objects(file: Input, key: str) -> Iterator[tuple[str, dict[str, Any], int]]:
    """Each record with its place and size. Blank lines hold no record."""
    for place, data, size in _values(file, key):
        data = {key: data} if data is None or isinstance(data, str) else data
        if not isinstance(data, dict):
            raise FieldcutError(f'{file.name}, {place}: not a record. Write each one as {{"text": "..."}}.')
        if key not in data and key not in (data := with_text(data, key)):
            raise NoSuchColumn(
                f"{file.name}, {place}: no key is called {key!r}; it has {listed(list(data)) or 'none'}. "
                "Name the key that holds the text with --column, and give it to every record."
            )
        if not isinstance(data[key], str | None):
            raise FieldcutError(f"{file.name}, {place}: {key!r} is not text. Put its value in quotes.")
        yield place, data, size


def _values(file: Input, key: str) -> Iterator[tuple[str, Any, int]]:
    is_array = _ARRAY_START.match(file.rewound().peek(64))
    lines = file.lines()
    filled = ((number, line) for number, line in enumerate(lines, 1) if not line.isspace())
    try:
        head = list(islice(filled, 1))
    except LineTooLong:
        if not is_array:
            raise
        raise FieldcutError(
            f"{file.name}: it is one JSON array on a line of more than {limits.LINE_CHARACTERS:,} characters, which is "
            "the limit. Save it as JSON Lines, which may be of any size: jq -c '.[]' does that."
        ) from None
    if head and head[0][1].lstrip().startswith("["):
        array = decoded(head[0][1] + "".join(lines), file.name, head[0][0])
        old = label_studio.superseded(array, key)
        yield from ((f"record {at + 1}", data, 0) for at, data in enumerate(array) if at not in old)
    else:
        for number, line in chain(head, filled):
            yield f"line {number}", decoded(line.rstrip(), file.name, number), len(line)


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.NESTING):
        members = chain.from_iterable(each.values() if isinstance(each, dict) else each for each in level)
        level = [member for member in members if isinstance(member, dict | list)]
    return bool(level)


def _carried(data: Mapping[str, Any], replaced: Collection[str]) -> dict[str, Any]:
    """The keys of a record, less those that describe the spans that it came with."""
    stale = ("confidence", "partial", "unknown", "asked") if "spans" in data else ()
    return {key: value for key, value in data.items() if key not in replaced and key not in stale}


def _other_keys(source: Source, rows: Rows, dropped: Collection[int]) -> Sequence[Mapping[str, Any]]:
    """What else each row holds. A key that the output needs for itself gains " (input)"."""
    if source.kind == "json":
        pairs = zip(rows.objects, rows.texts, strict=True)
        kept = (_carried(data, ("spans", "text") if data.get("text") == text else ("spans",)) for data, text in pairs)
        return [{unused(key, _OURS, INPUT): value for key, value in data.items()} for data in kept]
    columns: dict[str, Sequence[Any]] = {}
    for at, title in enumerate(source.header):
        if at not in dropped and (at, title) != (source.column, "text"):
            columns[input_name(title, at, {*_OURS, *columns})] = rows.cells(at)
    if not columns:
        return [{}] * len(rows.texts)
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def _spans(parsed: Parsed, texts: Sequence[Any]) -> list[str]:
    cuts, labels = parsed.cuts, list(map(quoted, parsed.labels))
    fields, ends = cuts.fields.tolist(), _confidences(cuts.span_confidence, len(cuts.starts))
    if parsed.values is not None:
        _add_values(ends, parsed.values, parsed.labels, cuts.fields)
    return [
        f'{{"start": {a}, "end": {b}, "label": {labels[k]}, "text": {quoted(texts[row][a:b])}{end}}}'
        for row, a, b, k, end in zip(
            owners(cuts.offsets).tolist(), cuts.starts.tolist(), cuts.ends.tolist(), fields, ends, strict=True
        )
    ]


def _confidences(shares: Floats | None, count: int) -> list[str]:
    """`, "confidence": share` for each share, to four places. Each distinct share is spelled only once."""
    if shares is None:
        return [""] * count
    distinct, which = np.unique(shares.astype(np.float64).round(4), return_inverse=True)
    spelled: list[str] = np.array([f', "confidence": {share}' for share in distinct.tolist()], object)[which].tolist()
    return spelled


def _add_values(ends: list[str], values: Values, labels: Sequence[str], fields: Ints) -> None:
    """Add to `ends` the keys of each typed span's value. Each distinct meaning is spelled only once."""
    for label, kind in values.types.items():
        spans = np.flatnonzero(fields == labels.index(label))
        key = {"date": ', "date": ', "name": ""}.get(kind, ', "amount": ')
        null, own = key and f"{key}null", values.take(spans)
        rest = {at: _spelled(values.meanings[at], kind) for at in np.unique(own.which).tolist()}
        for span, written, at in zip(spans.tolist(), own.written.tolist(), own.which.tolist(), strict=True):
            ends[span] += f'{key}"{written.decode()}"{rest[at]}' if written else null + rest[at]


def _spelled(meaning: Meaning, kind: str) -> str:
    keys: dict[str, Any] = {"low": meaning.low, "high": meaning.high} if meaning.low else {}
    if beside := {"money": "currency", "quantity": "unit", "name": "name"}.get(kind):
        keys[beside] = getattr(meaning, beside)
    if len(meaning.currencies) > 1:
        keys["candidates"] = meaning.currencies
    return f", {_encode(keys)[1:-1]}" if keys else ""
