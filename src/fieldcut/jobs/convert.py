"""`convert`: examples from any format to any other."""

import warnings
from pathlib import Path

from fieldcut.atomic import protecting
from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.formats.labels import prodigy
from fieldcut.formats.opening import PathLike, check_output, same_file
from fieldcut.formats.registry import (
    BY_SUFFIX,
    EDITED_TABLES,
    TEXT,
    TOOLS,
    Format,
    open_source,
    output_suffix,
)
from fieldcut.formats.source import Reading
from fieldcut.jobs.corrections import check_keeps_corrections
from fieldcut.jobs.examples import read_examples, write_examples
from fieldcut.records import Record, checked

# An example, a prediction (which has a confidence), or a text that nobody has labelled.
Row = Record | str


def convert(
    source: PathLike, target: PathLike, *, to: str | None = None, column: str | None = None, encoding: str | None = None
) -> int:
    """Write the rows of `source` in the format of the tool `to`, or of `target`'s extension. Returns how many."""
    form = _format(target, to)
    if same_file(source, target):
        raise FieldcutError(f"{target}: that is the input too, and another format may hold less. Write to a new file.")
    check_output(target)
    with protecting(target):
        if Path(target).suffix.lower() in EDITED_TABLES:  # Only stamps tell corrections from converted rows.
            check_keeps_corrections(target)
        rows = _held(_read(source, Reading(column, encoding=encoding)), form, source)
        write_examples(rows, target, form=form)
    return len(rows)


def _held(rows: list[Row], form: Format, source: PathLike) -> list[Row]:
    """`rows`, as far as the format can hold them. What it would misrepresent gets a warning or an error."""
    if "predictions" not in form.holds:
        _warn(sum(map(_is_guess, rows)), "predictions lose their fields, which would pass for examples")
        rows = [row.text if isinstance(row, Record) and _is_guess(row) else row for row in rows]
    if "unlabelled" not in form.holds:
        _warn(sum(isinstance(row, str) for row in rows), "unlabelled rows are left out, which would read as fieldless")
        rows = [row for row in rows if isinstance(row, Record)]
    if "no fields" not in form.holds:
        bare = sum(isinstance(row, Record) and row == Record(row.text) for row in rows)
        _warn(bare, "examples with no fields will read as unlabelled rows")
    if not rows:
        raise FieldcutError(f"{source}: it has no examples to convert. Label some rows first.")
    for number, row in enumerate(rows, 1):
        if isinstance(row, Record) and (row.partial or row.unknown) and "unknown" not in form.holds:
            raise FieldcutError(
                f"{source}, record {number}: some of its fields are unknown, and this format would say that they are "
                "absent. Finish labelling it, or write .jsonl or .txt."
            )
    return rows


def _format(target: PathLike, to: str | None) -> Format:
    if to is not None:
        if to not in TOOLS:
            raise FieldcutError(f"{to!r} is not a format. Choose one of {', '.join(TOOLS)}.")
        return TOOLS[to]
    known = [suffix for suffix, form in BY_SUFFIX.items() if form.examples or (form.is_table and form.write)]
    if (suffix := Path(target).suffix.lower() or output_suffix(target)) not in known:
        raise FieldcutError(
            f"{target}: the extension picks the format. End the name with one of {', '.join(known)}, or add --to."
        )
    return BY_SUFFIX[suffix]


def _read(path: PathLike, reading: Reading) -> list[Row]:
    if (form := BY_SUFFIX.get(Path(path).suffix.lower(), TEXT)) is TEXT or form.is_table:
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


def _is_guess(row: Row) -> bool:
    return isinstance(row, Record) and row.confidence is not None


def _warn(count: int, what: str) -> None:
    if count:
        warnings.warn(f"In this format, {what}: {count:,} of them.", FieldcutWarning, stacklevel=3)
