"""The registry of formats: a file's extension picks its reader or writer."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from importlib import import_module
from itertools import accumulate
from pathlib import Path

from fieldcut.errors import FieldcutError, FieldcutWarning, counted
from fieldcut.formats.filling import Filling, find_filling
from fieldcut.formats.header import NoSuchColumn, folded
from fieldcut.formats.inline import to_inline
from fieldcut.formats.jsonl import tabulated, write_jsonl, write_jsonl_examples
from fieldcut.formats.lines import read_folder, read_inline, write_inline
from fieldcut.formats.locate import locate
from fieldcut.formats.opening import Input, PathLike, same_file, write_text, writing
from fieldcut.formats.partitions import parquet_parts
from fieldcut.formats.repeats import UNKNOWN, join_values
from fieldcut.formats.source import Changes, Reading, Result, Rows, Source
from fieldcut.formats.stamps import free_name
from fieldcut.records import Parsed, Record

# Each format's module, which has a function `read_MODULE(file, reading)`. Any other extension is a text file.
READERS = {
    ".txt": "lines",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".parquet": "parquet",
    ".conll": "labels.conll",
    ".iob": "labels.conll",
    ".bio": "labels.conll",
    ".xml": "labels.tags",
}
TABLES = (".csv", ".tsv", ".xlsx", ".parquet")
WRITERS = (".jsonl", ".ndjson", ".txt", *TABLES)

_JSON_START = re.compile(rb'(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*\{[\s\0]*"')


def open_source(path: PathLike, reading: Reading) -> Source:
    """The rows of a file, a folder or standard input."""
    if Path(path).is_dir():
        if not (parts := parquet_parts(path)):
            return read_folder(path, reading.encoding)
        from fieldcut.formats.parquet import read_parts

        return read_parts(path, parts, reading)
    file = Input(path, reading.encoding)
    return _read(file, _format(file, reading), reading)


def read_texts(
    path: PathLike, *, column: str | None = None, records: str | None = None, sheet: str | None = None
) -> list[str]:
    """The text of each row. A null is empty."""
    source = open_source(path, Reading(column, records, sheet))
    return [text or "" for rows in source.chunks() for text in rows.texts[:]]


def read_examples(
    path: PathLike,
    *,
    column: str | None = None,
    field_columns: Sequence[str] | None = None,
    types: Mapping[str, str] | None = None,
    locale: str | None = None,
    encoding: str | None = None,
) -> list[Record]:
    """The examples in a file of any format. Predictions that nobody has checked are left out.

    `column` and `field_columns` apply only where the file has such columns, since they may describe another file.
    """
    file = Input(path, encoding)
    module = _format(file, Reading())
    if module == "lines":
        return read_inline(file)
    file.keep()
    try:
        source = _read(file, module, Reading(column))
        marked = source.marked()
    except NoSuchColumn:
        source = _read(file, module, Reading())
        marked = source.marked()
    if not source.is_table:
        return list(marked.values())
    named = [name for name in field_columns or () if folded(name) in map(folded, source.header)]
    filling = find_filling(source, named or None, types=types, few=False)
    if filling.guesses:
        rows = counted(filling.guesses, "row")
        message = f"{file.name}: skipped {rows} of unchecked guesses. Correct or tick a row to use it."
        warnings.warn(message, FieldcutWarning, stacklevel=2)
    return list(typed_examples(filling, types, locale).values())


def typed_examples(filling: Filling, types: Mapping[str, str] | None, locale: str | None) -> dict[int, Record]:
    """The example in each row that a person has filled in."""
    try:
        return dict(zip(filling.typed, locate(list(filling.typed.values()), types, locale), strict=True))
    except FieldcutError as error:
        raise FieldcutError(
            f"{error} If the column is not a field, list those that are with --field-columns."
        ) from None


def output_suffix(path: PathLike, default: str = ".jsonl") -> str:
    """The extension that picks the format of an output. Standard output, a pipe or a device gets `default`."""
    suffix = Path(path).suffix.lower()
    if suffix in WRITERS:
        return suffix
    if os.fspath(path) == "-" or (Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir()):
        return default
    raise FieldcutError(f"{path}: the extension picks the format. End the name with one of {', '.join(WRITERS)}.")


def write_results(path: PathLike, source: Source, filling: Filling, results: Iterator[Result]) -> Changes:
    """Write the rows of `source` with their fields. For a table, a JSON Lines source must be `tabulated`."""
    suffix, in_place = output_suffix(path), same_file(path, source.name)
    _check_formulas(source, suffix)
    with writing(path) as file:
        if suffix in TABLES:
            from fieldcut.formats.tables import write_table

            return write_table(file, suffix, source, filling, results, in_place)
        if suffix == ".txt":
            write_inline(file, results)
        else:
            stale = () if filling.stamp is None else (*filling.fields.values(), *filling.derived, filling.stamp)
            write_jsonl(file, source, results, stale, in_place)
    return Changes()


def fitted(source: Source, path: PathLike) -> Source:
    """`source`, in the shape that the output `path` needs. One that cannot go there is refused before any work."""
    if os.fspath(path) == "-":  # Which also stands for no output at all
        return source
    suffix = output_suffix(path)
    source = tabulated(source) if source.kind == "json" and suffix in TABLES else source
    _check_formulas(source, suffix)
    if suffix == ".xlsx":
        from fieldcut.formats.excel import check_fits

        if source.size is None:
            source.keep()
        for size in accumulate(len(rows.texts) for rows in source.chunks()) if source.size is None else [source.size]:
            check_fits(1 + size, len(source.header))
    return source


def _check_formulas(source: Source, suffix: str) -> None:
    """Only a copy of a workbook keeps its formulas. Any other output with its columns needs their results."""
    if source.kind == "excel" and suffix != ".txt" and not source.keeps_workbook(suffix):
        from fieldcut.formats.excel import check_computed

        check_computed(source)


def write_parsed(parsed: Parsed, path: PathLike) -> None:
    """Write texts and their fields, in any output format."""
    rows = Rows(0, parsed.texts, [parsed.texts[:]])
    write_results(path, Source("-", "text", lambda: iter([rows])), Filling(), iter([Result(rows, parsed)]))


def write_examples(records: Sequence[Record], path: PathLike, labels: Collection[str] = ()) -> None:
    """Write examples in the form that `read_examples` reads. A table has a column for each of `labels` too."""
    _write_records(records, path, output_suffix(path), labels, marked=True)


def write_unmarked(texts: Sequence[str], path: PathLike, labels: Collection[str] = ()) -> None:
    """Write texts that are ready to be marked up, or filled in under `labels`."""
    _write_records(list(map(Record, texts)), path, output_suffix(path, ".txt"), labels, marked=False)


def _write_records(
    records: Sequence[Record], path: PathLike, suffix: str, labels: Collection[str], marked: bool
) -> None:
    with writing(path) as file:
        if suffix == ".txt":
            write_text(file, "".join(to_inline(record) + "\n" for record in records))
        elif suffix in TABLES:
            from fieldcut.formats.tables import write_cells

            names = dict.fromkeys([*labels, *(span.label for record in records for span in record.spans)])
            columns = [[_cell(record, name) for record in records] for name in names]
            header = ["text", *(free_name(name, ["text"]) for name in names)]
            write_cells(file, suffix, header, [[[record.text for record in records], *columns]])
        else:
            write_jsonl_examples(file, records, marked)


def _cell(record: Record, label: str) -> str | None:
    values = join_values(record.text[span.start : span.end] for span in record.spans if span.label == label)
    return values or (UNKNOWN if record.partial or label in record.unknown else None)


def _format(file: Input, reading: Reading) -> str:
    """The reader's module. With no known extension, as on standard input, the first bytes and the options decide."""
    if file.suffix in READERS and (file.suffix != ".txt" or reading.column is None):  # Excel saves tables as .txt too.
        return READERS[file.suffix]
    if _JSON_START.match(file.rewound().peek(64)):
        return "jsonl"
    return "lines" if reading.column is None else "delimited"


def _read(file: Input, module: str, reading: Reading) -> Source:
    if module != "lines" and reading.records is not None:
        raise FieldcutError(f"{file.name}: each row is a record already. Leave out --records, which is for text files.")
    source: Source = getattr(import_module(f"fieldcut.formats.{module}"), f"read_{module.split('.')[-1]}")(
        file, reading
    )
    return source
