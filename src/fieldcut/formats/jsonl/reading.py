"""Reading JSON Lines, or one JSON array of records."""

import json
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from types import NoneType
from typing import Any

from fieldcut import limits
from fieldcut.errors import FieldcutError, FieldcutWarning, counted
from fieldcut.formats.header import NoSuchColumn, listed
from fieldcut.formats.labels import label_studio, prodigy
from fieldcut.formats.labels.exports import Annotations, with_text
from fieldcut.formats.opening import Input, LineTooLong
from fieldcut.formats.source import Reading, Rows, Source, chunked
from fieldcut.records import Record, checked

_ARRAY_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s\0]*\[")  # After any byte-order mark
_WHITESPACE = " \t\r\n"
_decode_start = json.JSONDecoder().raw_decode


def decoded(text: str, name: str, line: int = 1) -> Any:
    """The JSON value in `text`, which starts on that `line` of the file `name`."""
    try:
        value, end = _decode_start(text, len(text) - len(text.lstrip(_WHITESPACE)))  # `loads` takes twice as long.
        if end < len(text) and text[end:].strip(_WHITESPACE):
            raise json.JSONDecodeError("Extra data", text, len(text) - len(text[end:].lstrip(_WHITESPACE)))
        if end > 2 * limits.NESTING and text.count("[") + text.count("{") > limits.NESTING and _is_too_deep(value):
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
        for first, chunk in chunked(_objects(file, key), lambda entry: len(entry[2])):
            _, objects, lines = zip(*chunk, strict=True)
            yield Rows(first, [data[key] for data in objects], objects=objects, lines=lines, done=file.done())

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
        keys.update(dict.fromkeys(chain.from_iterable(carried(data, ("spans",)) for data in rows.objects)))
        if len(keys) > limits.KEYS:
            raise FieldcutError(f"{source.name}: more than {limits.KEYS:,} keys cannot be columns. Write .jsonl.")
    header = tuple(keys) or source.header

    def chunks() -> Iterator[Rows]:
        for rows in source.chunks():
            yield replace(rows, columns=[[data.get(key) for data in rows.objects] for key in header])

    return replace(source, chunks=chunks, header=header, column=header.index(source.header[0]))


def _objects(file: Input, key: str) -> Iterator[tuple[str, dict[str, Any], str]]:
    """Each record with its place, and its line unless the file is one array. Blank lines hold no record."""
    for place, data, line in _values(file, key):
        if not isinstance(data, dict) or key not in data:
            data = _as_record(data, key, f"{file.name}, {place}")
            line = line and json.dumps(data, ensure_ascii=False)
        if not isinstance(data[key], (str, NoneType)):
            raise FieldcutError(f"{file.name}, {place}: {key!r} is not text. Put its value in quotes.")
        yield place, data, line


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


def _values(file: Input, key: str) -> Iterator[tuple[str, Any, str]]:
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
        yield from ((f"record {at + 1}", data, "") for at, data in enumerate(array) if at not in old)
    else:
        for number, line in chain(head, filled):
            yield f"line {number}", decoded(line := line.rstrip(), file.name, number), line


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
