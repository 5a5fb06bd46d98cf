"""`convert`: examples from any format to any other."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fieldcut.atomic import protecting
from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.formats.files import READERS, TABLES, WRITERS, open_source, output_suffix, read_examples, write_examples
from fieldcut.formats.jsonl import write_jsonl_examples
from fieldcut.formats.labels import conll, doccano, label_studio, prodigy, tags
from fieldcut.formats.opening import PathLike, check_output, same_file, write_text, writing
from fieldcut.formats.source import Reading
from fieldcut.records import Record, checked

# An example, a prediction (which has a confidence), or a text that nobody has labelled.
Row = Record | str


@dataclass(frozen=True)
class Tool:
    """A tool's format, and what it can hold besides whole examples."""

    suffixes: tuple[str, ...]  # The extensions that pick it
    written: Callable[[Sequence[Any]], Iterator[str]]
    unlabelled: bool = False
    predictions: bool = False


TOOLS = {
    "label-studio": Tool((".json",), label_studio.written, unlabelled=True, predictions=True),
    "doccano": Tool((), doccano.written, unlabelled=True),
    "conll": Tool((".conll", ".iob", ".bio"), conll.written),
    "anystyle": Tool((".xml",), tags.written_anystyle),
    "parserator": Tool((), tags.written_parserator),
}


def convert(
    source: PathLike, target: PathLike, *, to: str | None = None, column: str | None = None, encoding: str | None = None
) -> int:
    """Write the rows of `source` in the format of the tool `to`, or of `target`'s extension. Returns how many."""
    tool = _tool(target, to)
    if same_file(source, target):
        raise FieldcutError(f"{target}: that is the input too, and another format may hold less. Write to a new file.")
    check_output(target)
    with protecting(target):
        rows = _read(source, Reading(column, encoding=encoding))
        if not (tool and tool.predictions):
            _warn(sum(map(_is_guess, rows)), "predictions lose their fields, which would pass for examples")
            rows = [row.text if isinstance(row, Record) and _is_guess(row) else row for row in rows]
        if tool and not tool.unlabelled:
            _warn(
                sum(isinstance(row, str) for row in rows), "unlabelled rows are left out, which would read as fieldless"
            )
            rows = [row for row in rows if isinstance(row, Record)]
        if not rows:
            raise FieldcutError(f"{source}: it has no examples to convert. Label some rows first.")
        if tool:
            _write_for_tool(rows, target, tool, source)
        else:
            _write_our_own(rows, target)
    return len(rows)


def _tool(target: PathLike, to: str | None) -> Tool | None:
    if to is not None:
        if to not in TOOLS:
            raise FieldcutError(f"{to!r} is not a format. Choose one of {', '.join(TOOLS)}.")
        return TOOLS[to]
    by_suffix = {suffix: tool for tool in TOOLS.values() for suffix in tool.suffixes}
    suffix = Path(target).suffix.lower()
    if suffix and suffix not in (*by_suffix, *WRITERS):
        known = ", ".join((*WRITERS, *by_suffix))
        raise FieldcutError(f"{target}: the extension picks the format. End the name with one of {known}, or add --to.")
    return by_suffix.get(suffix)


def _read(path: PathLike, reading: Reading) -> list[Row]:
    if READERS.get(Path(path).suffix.lower()) not in ("jsonl", "labels.conll", "labels.tags"):
        return list(read_examples(path, column=reading.column, encoding=reading.encoding))
    source = open_source(path, reading)
    source.keep()
    with warnings.catch_warnings(action="ignore", category=FieldcutWarning):  # Predictions are accounted for here.
        examples = source.marked()
    rows: list[Row] = []
    for chunk in source.chunks():
        for text, data in zip(chunk.texts, chunk.objects or [{}] * len(chunk.texts), strict=True):
            if len(rows) not in examples and text and data.get("spans") is not None and not prodigy.is_declined(data):
                rows.append(checked({**data, "text": text}, source.place(len(rows))))
            else:
                rows.append(examples.get(len(rows), text or ""))
    return rows


def _write_for_tool(rows: list[Row], target: PathLike, tool: Tool, source: PathLike) -> None:
    for number, row in enumerate(rows, 1):
        if isinstance(row, Record) and (row.partial or row.unknown):
            raise FieldcutError(
                f"{source}, record {number}: some of its fields are unknown, and this format would say that they are "
                "absent. Finish labelling it, or write .jsonl or .txt."
            )
    with writing(target) as file:
        for piece in tool.written(rows):
            write_text(file, piece)


def _write_our_own(rows: list[Row], target: PathLike) -> None:
    records = [Record(row) if isinstance(row, str) else row for row in rows]
    if output_suffix(target) in (".txt", *TABLES):
        bare = sum(isinstance(row, Record) and row == Record(row.text) for row in rows)
        _warn(bare, "examples with no fields will read as unlabelled rows")
        write_examples(records, target)
        return
    with writing(target) as file:
        for row, record in zip(rows, records, strict=True):
            write_jsonl_examples(file, [record], marked=isinstance(row, Record))


def _is_guess(row: Row) -> bool:
    return isinstance(row, Record) and row.confidence is not None


def _warn(count: int, what: str) -> None:
    if count:
        warnings.warn(f"In this format, {what}: {count:,} of them.", FieldcutWarning, stacklevel=3)
