"""Text files: a record a line, records that span lines, or a folder with a file for each."""

import os
import warnings
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from pathlib import Path

from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.formats.opening import Input, PathLike, read_text
from fieldcut.formats.plain import numbered
from fieldcut.formats.plain.wrap_detection import refuse_wrapped
from fieldcut.formats.plain.wrapped import LINES_TO_JUDGE, split_records
from fieldcut.formats.source import Reading, Rows, Source, chunked, text_rows


def read(file: Input, reading: Reading) -> Source:
    """The records of a text file. Without --records, a file whose lines look wrapped is refused."""

    def chunks() -> Iterator[Rows]:
        lines = (line.rstrip("\r\n") for line in file.lines())
        if reading.records is None:
            head = list(islice(lines, LINES_TO_JUDGE))
            refuse_wrapped(head, file.name)
            return text_rows(chain(head, lines), file.done)
        return text_rows(split_records(lines, reading.records), file.done)

    @cache  # Each pass over the file meets the heading.
    def note_heading(heading: str) -> None:
        warnings.warn(f"{file.name}: took {heading!r} as a heading. It is not a record.", FieldcutWarning, stacklevel=2)

    def numbered_chunks() -> Iterator[Rows]:
        items = numbered.items(split_records(file.lines(), "numbered"), note_heading)
        for first, chunk in chunked(items, lambda item: len(item[1])):
            texts = [text for _, text in chunk]
            yield Rows(first, texts, [[marker for marker, _ in chunk], texts], done=file.done())

    if reading.records == "numbered":
        return Source(file.name, "text", numbered_chunks, file.keep, header=numbered.HEADER, column=1)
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
