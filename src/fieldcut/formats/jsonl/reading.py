"""Reading JSON Lines, or one JSON array of records."""

import json
import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress, count
from operator import itemgetter
from types import NoneType
from typing import Any, NamedTuple

from fieldcut import limits
from fieldcut.errors import FieldcutError, FieldcutWarning, counted
from fieldcut.formats.header import NoSuchColumn, listed
from fieldcut.formats.labels import label_studio, prodigy
from fieldcut.formats.labels.exports import KEYS, Annotations, with_text
from fieldcut.formats.opening import Input, LineTooLong
from fieldcut.formats.source import Reading, Rows, Source, chunked
from fieldcut.records import Record, checked

_ARRAY_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s\0]*\[")  # After any byte-order mark
_decode_start = json.JSONDecoder().raw_decode


class _Records(NamedTuple):
    """Some records of a file."""

    unit: str  # What `numbers` count: "line", or "record" in an array
    numbers: Sequence[int]
    objects: list[Any]
    lines: list[str]  # Each record's line. An array has none.

    def place(self, at: int) -> str:
        return f"{self.unit} {self.numbers[at]}"


def decoded(text: str, name: str, line: int = 1) -> Any:
    """The JSON value in `text`, which starts on that `line` of the file `name`."""
    return _decoded_each([text], name, [line])[0]


def read(file: Input, reading: Reading) -> Source:
    """The records of `file`: one a line, or all in one array."""
    key = reading.column or "text"

    def chunks() -> Iterator[Rows]:
        first = 0
        for records, texts in _with_texts(file, key):
            yield Rows(first, texts, objects=records.objects, lines=records.lines, done=file.done())
            first += len(texts)

    def objects() -> Iterator[tuple[int, str, dict[str, Any]]]:
        """The row, the place and the keys of each record that has any key which marks fields."""
        first = 0
        for records, texts in _with_texts(file, key):
            for at, data in enumerate(records.objects):
                if "spans" in data or not KEYS.isdisjoint(data):
                    yield first + at, records.place(at), data
            first += len(texts)

    def marked() -> dict[int, Record]:
        examples, guesses, declined, annotations = {}, 0, 0, Annotations(reading.column is not None)
        for row, place, data in objects():
            if data.get("spans") is not None and data[key] is not None:
                if prodigy.is_declined(data):
                    declined += 1
                elif data.get("confidence") is None:
                    examples[row] = checked({**prodigy.accepted(data), "text": data[key]}, f"{file.name}, {place}")
                else:
                    guesses += 1
            if row not in examples:
                annotations.add(row, data, data[key], f"{file.name}, {place}")
        for number, noun, mark in ((guesses, "prediction", "confidence"), (declined, "declined record", "answer")):
            if number:
                message = (
                    f'{file.name}: did not learn from {counted(number, noun)}. To accept one, delete its "{mark}".'
                )
                warnings.warn(message, FieldcutWarning, stacklevel=2)
        return dict(sorted((examples | annotations.examples()).items()))

    return Source(file.name, "json", chunks, file.keep, header=(key,), marked=marked)


def tabulated(source: Source) -> Source:
    """A JSON Lines source with a column for each of its keys. It takes a pass to find them."""
    source.keep()
    keys: dict[str, None] = {}
    for rows in source.chunks():
        keys.update(dict.fromkeys(chain.from_iterable(carried(data, ("spans",)) for data in rows.objects)))
        if len(keys) > limits.KEYS:
            raise FieldcutError(f"{source.name}: more than {limits.KEYS:,} keys cannot be columns. Write .jsonl.")
    header = tuple(keys) or source.header

    def chunks() -> Iterator[Rows]:
        for rows in source.chunks():
            yield replace(rows, columns=[[data.get(key) for data in rows.objects] for key in header])

    return replace(source, chunks=chunks, header=header, column=header.index(source.header[0]))


def _with_texts(file: Input, key: str) -> Iterator[tuple[_Records, list[str | None]]]:
    """Each chunk of records, and their texts."""
    for records in _records(file, key):
        objects, lines = records.objects, records.lines
        for at in [at for at, data in enumerate(objects) if type(data) is not dict or key not in data]:
            objects[at] = _as_record(objects[at], key, f"{file.name}, {records.place(at)}")
            if lines:
                lines[at] = json.dumps(objects[at], ensure_ascii=False)
        texts = list(map(itemgetter(key), objects))
        if not set(map(type, texts)) <= {str, NoneType}:
            place = records.place(next(at for at, text in enumerate(texts) if not isinstance(text, str | None)))
            raise FieldcutError(f"{file.name}, {place}: {key!r} is not text. Put its value in quotes.")
        yield records, texts


def _as_record(value: Any, key: str, place: str) -> dict[str, Any]:
    """The record for a bare text, or for an object that keeps its text somewhere other than under `key`."""
    if value is None or isinstance(value, str):
        return {key: value}
    if not isinstance(value, dict):
        raise FieldcutError(f'{place}: not a record. Write each one as {{"text": "..."}}.')
    if key not in (data := with_text(value, key)):
        raise NoSuchColumn(
            f"{place}: no key is called {key!r}; it has {listed(list(data)) or 'none'}. "
            "Name the key that holds the text with --column, and give it to every record."
        )
    return data


def _records(file: Input, key: str) -> Iterator[_Records]:
    """The values in `file`, a chunk at a time. Blank lines hold none."""
    is_array = _ARRAY_START.match(file.rewound().peek(64))
    lines, head = file.lines(), []
    try:
        for line in lines:
            head.append(line)
            if not line.isspace():
                break
    except LineTooLong:
        if not is_array:
            raise
        raise FieldcutError(
            f"{file.name}: it is one JSON array on a line of more than {limits.LINE_CHARACTERS:,} characters, which is "
            "the limit. Save it as JSON Lines, which may be of any size: jq -c '.[]' does that."
        ) from None
    if head and head[-1].lstrip().startswith("["):
        array = decoded(head[-1] + "".join(lines), file.name, len(head))
        old = label_studio.superseded(array, key)
        for _, kept in chunked((at for at in range(len(array)) if at not in old), lambda _: 0):
            yield _Records("record", [at + 1 for at in kept], [array[at] for at in kept], [])
        return
    for first, chunk in chunked(map(str.rstrip, chain(head, lines)), len):
        if filled := list(filter(None, chunk)):
            numbers = list(compress(count(first + 1), chunk))
            yield _Records("line", numbers, _decoded_each(filled, file.name, numbers), filled)


def _decoded_each(texts: Sequence[str], name: str, lines: Sequence[int]) -> list[Any]:
    """The value in each of `texts`, which start on those `lines`. `json.loads` would take twice as long."""
    values: list[Any] = []
    try:
        for text in texts:
            value, end = _decode_start(text, 0 if text[:1] == "{" else _after_spaces(text, 0))
            if end < len(text) and (end := _after_spaces(text, end)) < len(text):
                raise json.JSONDecodeError("Extra data", text, end)
            if end > 2 * limits.NESTING and text.count("[") + text.count("{") > limits.NESTING and _is_too_deep(value):
                raise RecursionError
            values.append(value)
    except RecursionError:
        line = lines[len(values)]
        raise FieldcutError(f"{name}, line {line}: nested more than {limits.NESTING} deep. Flatten it.") from None
    except ValueError as error:
        cause = getattr(error, "msg", "a number is too long").removesuffix(" at").removesuffix(" starting")
        line = lines[len(values)] + getattr(error, "lineno", 1) - 1
        raise FieldcutError(
            f"{name}, line {line}: not valid JSON ({cause}, at column {getattr(error, 'colno', 1)}). "
            "JSON has double quotes, and no comments, code fences or trailing commas."
        ) from None
    return values


def _after_spaces(text: str, start: int) -> int:
    return len(text) - len(text[start:].lstrip(" \t\r\n"))


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.NESTING):
        members = chain.from_iterable(each.values() if isinstance(each, dict) else each for each in level)
        level = [member for member in members if isinstance(member, dict | list)]
    return bool(level)


def carried(data: Mapping[str, Any], replaced: Collection[str]) -> dict[str, Any]:
    """The keys of a record, less those that describe the spans that it came with."""
    stale = ("confidence", "partial", "unknown", "asked") if "spans" in data else ()
    return {key: value for key, value in data.items() if key not in replaced and key not in stale}
