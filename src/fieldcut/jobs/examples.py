"""Reading and writing the examples in a file of any format."""

import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from fieldcut.errors import FieldcutError, FieldcutWarning, counted
from fieldcut.formats.header import NoSuchColumn, folded
from fieldcut.formats.inline import read_inline
from fieldcut.formats.opening import Input, PathLike, write_text, writing
from fieldcut.formats.output import Chunk, Layout, Output, Table
from fieldcut.formats.registry import BY_SUFFIX, TEXT, Format, function, input_format, output_suffix
from fieldcut.formats.repeats import join_values
from fieldcut.formats.source import Reading, Rows, Source
from fieldcut.formats.stamps import free_name
from fieldcut.jobs.filling import Filling, find_filling
from fieldcut.jobs.locate import locate
from fieldcut.records import UNKNOWN, Record


class TableExamples(list[Record]):
    """The examples in a table, which say nothing of a field that it has no column for."""

    def __init__(self, records: Iterable[Record], columns: Iterable[str]) -> None:
        super().__init__(records)
        self.columns = tuple(columns)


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
    form = input_format(file, Reading())
    if form is TEXT:
        return read_inline(file)
    file.keep()
    try:
        source = form.open(file, Reading(column))
        marked = source.marked()
    except NoSuchColumn:
        source = form.open(file, Reading())
        marked = source.marked()
    if not source.is_table:
        return list(marked.values())
    named = [name for name in field_columns or () if folded(name) in map(folded, source.header)]
    filling = find_filling(source, named or None, types=types, few=False)
    if filling.guesses:
        rows = counted(filling.guesses, "row")
        message = f"{file.name}: skipped {rows} of unchecked guesses. Correct or tick a row to use it."
        warnings.warn(message, FieldcutWarning, stacklevel=2)
    columns = [*filling.fields, *(source.header[at] for at in filling.empty)]
    return TableExamples(typed_examples(filling, types, locale).values(), columns)


def combined(files: Sequence[list[Record]], labels: Iterable[str] = ()) -> list[Record]:
    """What `read_examples` gave for several files. In a table, their other fields and `labels` are unknown."""
    names = dict.fromkeys([*(span.label for file in files for record in file for span in record.spans), *labels])
    examples: list[Record] = []
    for file in files:
        unknown = lacking_columns(file, names)
        examples += (replace(record, unknown=(*record.unknown, *unknown)) for record in file)
    return examples


def lacking_columns(file: list[Record], labels: Iterable[str]) -> list[str]:
    """Those of `labels` that have no column, if `file` came from a table."""
    if not isinstance(file, TableExamples):
        return []
    columns = set(map(folded, file.columns))
    return [label for label in dict.fromkeys(labels) if folded(label) not in columns]


def typed_examples(filling: Filling, types: Mapping[str, str] | None, locale: str | None) -> dict[int, Record]:
    """The example in each row that a person has filled in."""
    try:
        return dict(zip(filling.typed, locate(list(filling.typed.values()), types, locale), strict=True))
    except FieldcutError as error:
        raise FieldcutError(
            f"{error} If the column is not a field, list those that are with --field-columns."
        ) from None


def write_examples(
    rows: Sequence[Record | str], path: PathLike, labels: Collection[str] = (), form: Format | None = None
) -> None:
    """Write examples and unlabelled texts as `read_examples` reads them. A table has a column for each of `labels`."""
    form = form or BY_SUFFIX[output_suffix(path)]
    with writing(path) as file:
        if form.examples:
            for piece in function(form.examples)(rows):
                write_text(file, piece)
            return
        records = [Record(row) if isinstance(row, str) else row for row in rows]
        names = dict.fromkeys([*labels, *(span.label for record in records for span in record.spans)])
        header = ["text", *(free_name(name, ["text"]) for name in names)]
        texts, fields = [record.text for record in records], ([_cell(each, name) for each in records] for name in names)
        source = Source("-", "text", lambda: iter(()), header=tuple(header))
        table = Table(Layout(header, {}, {}), [Chunk(Rows(0, texts), [texts, *fields])])
        function(form.write)(file, Output(source, output_suffix(path), iter(()), lambda: table))


def _cell(record: Record, label: str) -> str | None:
    values = join_values(record.text[span.start : span.end] for span in record.spans if span.label == label)
    return values or (UNKNOWN if record.partial or label in record.unknown else None)
