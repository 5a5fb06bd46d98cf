"""The one list of formats. A file's extension picks its format."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from fieldcut.errors import FieldcutError
from fieldcut.formats.opening import Input, PathLike
from fieldcut.formats.parquet.partitions import parquet_parts
from fieldcut.formats.plain.lines import read_folder
from fieldcut.formats.source import Reading, Source


@dataclass(frozen=True)
class Format:
    """A format's extensions and functions. A function is named as `module:name`, and imported only when it is used."""

    suffixes: tuple[str, ...]
    read: str = ""  # (Input, Reading) -> Source
    write: str = ""  # (file, Output) -> None
    examples: str = ""  # (examples and unlabelled texts) -> the file's text, in pieces. A table needs none.
    check: str = ""  # (Source) -> None. It refuses, before any work, a source that the format cannot hold.
    is_table: bool = False
    is_edited: bool = False  # People correct such a table by hand, so its guesses are always stamped.
    # What `examples` can hold besides whole examples: "unlabelled" rows, "predictions", "unknown" fields, "no fields".
    holds: tuple[str, ...] = ("unlabelled", "unknown")

    def open(self, file: Input, reading: Reading) -> Source:
        """The rows of `file`."""
        if self is not TEXT and reading.records is not None:
            raise FieldcutError(
                f"{file.name}: each row is a record already. Leave out --records, which is for text files."
            )
        source: Source = function(self.read)(file, reading)
        return source


_ROWS = ("no fields", "unlabelled")
FORMATS = {
    "jsonl": Format(
        (".jsonl", ".ndjson"),
        "jsonl.reading:read",
        "jsonl.writing:write",
        "jsonl.writing:written",
        holds=(*_ROWS, "unknown"),
    ),
    "text": Format((".txt",), "plain.lines:read", "inline:write", "inline:written"),
    "csv": Format((".csv", ".tsv"), "delimited.reading:read", "delimited.writing:write", is_table=True, is_edited=True),
    "xlsx": Format(
        (".xlsx",),
        "excel.sheets:read",
        "excel.writing:write",
        check="excel.writing:check_room",
        is_table=True,
        is_edited=True,
    ),
    "xlsm": Format((".xlsm",), "excel.sheets:read", is_table=True),
    "parquet": Format((".parquet",), "parquet.files:read", "parquet.files:write", is_table=True),
    "references": Format((".ris", ".bib"), write="references.writing:write"),
    "label-studio": Format(
        (".json",), "jsonl.reading:read", "", "labels.label_studio:written", holds=(*_ROWS, "predictions")
    ),
    "doccano": Format((), "", "", "labels.doccano:written", holds=_ROWS),
    "conll": Format((".conll", ".iob", ".bio"), "labels.conll:read", "", "labels.conll:written", holds=("no fields",)),
    "anystyle": Format((".xml",), "labels.tags:read", "", "labels.tags:written_anystyle", holds=("no fields",)),
    "parserator": Format((), "", "", "labels.tags:written_parserator", holds=("no fields",)),
}
TEXT = FORMATS["text"]
BY_SUFFIX = {suffix: form for form in FORMATS.values() for suffix in form.suffixes}
WRITERS = tuple(suffix for suffix, form in BY_SUFFIX.items() if form.write)
EDITED_TABLES = tuple(suffix for suffix, form in BY_SUFFIX.items() if form.is_edited)
TOOLS = {name: form for name, form in FORMATS.items() if form.examples and not form.write}

_JSON_START = re.compile(rb'(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*\{[\s\0]*"')


def function(name: str) -> Any:
    """The function that a `Format` names."""
    return resolve_name(f"fieldcut.formats.{name}")


def open_source(path: PathLike, reading: Reading) -> Source:
    """The rows of a file, a folder or standard input."""
    if Path(path).is_dir():
        if not (parts := parquet_parts(path)):
            return read_folder(path, reading.encoding)
        from fieldcut.formats.parquet.files import read_parts

        return read_parts(path, parts, reading)
    file = Input(path, reading.encoding)
    return input_format(file, reading).open(file, reading)


def read_texts(
    path: PathLike,
    *,
    column: str | None = None,
    records: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> list[str]:
    """The text of each record in a file of any format, as the commands read it. A null is empty."""
    source = open_source(path, Reading(column, records, sheet, encoding))
    return [text or "" for rows in source.chunks() for text in rows.texts[:]]


def input_format(file: Input, reading: Reading) -> Format:
    """The format of `file`. With no known extension, as on standard input, the first bytes and options tell."""
    form = BY_SUFFIX.get(file.suffix)
    if form and form.read and (form is not TEXT or reading.column is None):  # Excel saves tables as .txt too.
        return form
    if _JSON_START.match(file.rewound().peek(64)):
        return FORMATS["jsonl"]
    return TEXT if reading.column is None else FORMATS["csv"]


def examples_suffix(path: PathLike, default: str = ".jsonl") -> str:
    """`output_suffix`, for a file that is to be read back as examples."""
    if not BY_SUFFIX[suffix := output_suffix(path, default)].read:
        readable = ", ".join(each for each in WRITERS if BY_SUFFIX[each].read)
        raise FieldcutError(f"{path}: a {suffix} file cannot be read back as examples. End the name with {readable}.")
    return suffix


def output_suffix(path: PathLike, default: str = ".jsonl") -> str:
    """The extension that picks the format of an output. Standard output, a pipe or a device gets `default`."""
    suffix = Path(path).suffix.lower()
    if suffix in WRITERS:
        return suffix
    if os.fspath(path) == "-" or (Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir()):
        return default
    raise FieldcutError(f"{path}: the extension picks the format. End the name with one of {', '.join(WRITERS)}.")
