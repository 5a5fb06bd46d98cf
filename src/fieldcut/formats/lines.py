"""Text files: a record a line, records that span lines, a folder with a file for each, and inline-marked lines."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import IO

from fieldcut.errors import FieldcutError, FieldcutWarning, counted
from fieldcut.formats.inline import parse_inline, to_inline
from fieldcut.formats.opening import Input, PathLike, read_text, write_text
from fieldcut.formats.source import Reading, Result, Rows, Source, chunked, text_rows
from fieldcut.formats.stamps import stamp_of
from fieldcut.formats.wrap_detection import refuse_wrapped
from fieldcut.formats.wrapped import LINES_TO_JUDGE, split_records
from fieldcut.records import Record

_STAMPED = re.compile(r"\?(g[0-9a-f]{8}) ?(.*)", re.DOTALL)
_NEAR_MARKUP = re.compile(r"\]\s+\(([^()]{1,100})\)|\)\s*\[([^\[\]]{1,100})\]")  # [text] (name) or (text)[name]


def read_lines(file: Input, reading: Reading) -> Source:
    """The records of a text file. Without --records, a file whose lines look wrapped is refused."""

    def chunks() -> Iterator[Rows]:
        lines = (line.rstrip("\r\n") for line in file.lines())
        if reading.records is None:
            head = list(islice(lines, LINES_TO_JUDGE))
            refuse_wrapped(head, file.name)
            return text_rows(chain(head, lines), file.done)
        return text_rows(split_records(lines, reading.records), file.done)

    return Source(file.name, "text", chunks, file.keep)


def read_folder(path: PathLike, encoding: str | None = None) -> Source:
    """A record for each file in a folder and its subfolders, in order of name. Hidden files are left out."""
    names = sorted(file.relative_to(path).as_posix() for file in Path(path).rglob("*") if file.is_file())
    names = [name for name in names if "/." not in f"/{name}"]
    if not names:
        raise FieldcutError(f"{path}: the folder holds no files. Give a file, or a folder with a file for each record.")

    def chunks() -> Iterator[Rows]:
        contents = (read_text(Path(path, name), encoding).rstrip("\r\n") for name in names)
        for first, texts in chunked(contents, len):
            stop = first + len(texts)
            yield Rows(first, texts, [names[first:stop], texts], done=stop / len(names))

    return Source(os.fspath(path), "text", chunks, header=("file", "text"), column=1)


def read_inline(file: Input) -> list[Record]:
    """The examples in a file of inline-marked lines. Unmarked lines and unedited guesses are skipped."""
    examples, unmarked, guesses = {}, 0, 0
    for number, line in enumerate(file.lines(), 1):
        line = line.rstrip("\r\n")
        if stamped := _STAMPED.fullmatch(line):
            line = stamped[2]
        if stamped and stamped[1] == stamp_of([line.strip()]):
            guesses += 1
        elif line.strip():
            record = parse_inline(line, f"{file.name}, line {number}")
            if stamped or record.spans or record.partial or record.unknown:
                examples[number] = record
            else:
                unmarked += 1
    for count, what in (
        (unmarked, "with nothing marked. Mark each field as [text](name)"),
        (guesses, "of unchecked guesses. Correct a line, or delete its leading ?g… to accept it"),
    ):
        if count:
            warnings.warn(f"{file.name}: skipped {counted(count, 'line')} {what}.", FieldcutWarning, stacklevel=2)
    _warn_of_typos(file.name, examples)
    return list(examples.values())


def _warn_of_typos(name: str, examples: Mapping[int, Record]) -> None:
    """Warn of mistyped markup, such as `[York] (town)`, where the name in it is one of the fields."""
    labels = {span.label for record in examples.values() for span in record.spans}
    for number, record in examples.items():
        if slip := next((found[0] for found in _NEAR_MARKUP.finditer(record.text) if labels & {*found.groups()}), None):
            message = f"{name}, line {number}: took {slip!r} for text. Mark a field as [text](name), with no space."
            warnings.warn(message, FieldcutWarning, stacklevel=3)


def write_inline(file: IO[bytes], results: Iterable[Result]) -> None:
    """Write each record on a line, with its fields marked. A guess starts with its stamp."""
    for result in results:
        lines = []
        for row, record in enumerate(result.parsed):
            line, own = to_inline(record), result.own.get(row)
            is_guess = record.text and (own is None or own.partial or own.unknown)
            lines.append(f"?{stamp_of([line.strip()])} {line}\n" if is_guess else f"{line}\n")
        write_text(file, "".join(lines))
