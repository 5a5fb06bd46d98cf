"""Files of inline markup: an example on each line, as in `[A. Okafor](author), [Tides](title)`."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import IO

from fieldcut.errors import FieldcutWarning, counted
from fieldcut.formats.opening import Input, write_text
from fieldcut.formats.output import Output
from fieldcut.formats.stamps import SPOT_CHECK, stamp_of
from fieldcut.records import Record, checked
from fieldcut.text.inline import write_markup

_STAMPED = re.compile(r"\?(g[0-9a-f]{8}) ?(.*)", re.DOTALL)
_SPOT_CHECK = f"?{SPOT_CHECK}:"  # It starts the line that stands for that column.
_NEAR_MARKUP = re.compile(r"\]\s+\(([^()]{1,100})\)|\)\s*\[([^\[\]]{1,100})\]")  # [text] (name) or (text)[name]


def parse_inline(line: str, place: str = "example") -> Record:
    """The record that `line` marks up. `place` starts any error message."""
    return checked(line, place)


def to_inline(record: Record) -> str:
    """The line that `parse_inline` reads back as `record`."""
    return write_markup(record.pieces(), [*record.unknown, *([""] if record.partial else [])])


def written(rows: Sequence[Record | str]) -> Iterator[str]:
    """The lines of examples and unlabelled texts."""
    return (to_inline(Record(row) if isinstance(row, str) else row) + "\n" for row in rows)


def read_inline(file: Input) -> list[Record]:
    """The examples in a file of inline-marked lines. Unmarked lines and unedited guesses are skipped."""
    examples, unmarked, guesses = {}, 0, 0
    for number, line in enumerate(file.lines(), 1):
        line = line.rstrip("\r\n")
        if stamped := _STAMPED.fullmatch(line):
            line = stamped[2]
        if stamped and stamped[1] == stamp_of([line.strip()]):
            guesses += 1
        elif line.strip() and not line.startswith(_SPOT_CHECK):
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


def read_spot_check(file: Input) -> list[str]:
    """The cells of a spot check's column."""
    return [cell for line in file.lines() if line.startswith(_SPOT_CHECK) for cell in line.split()[2:]]


def _warn_of_typos(name: str, examples: Mapping[int, Record]) -> None:
    """Warn of mistyped markup, such as `[York] (town)`, where the name in it is one of the fields."""
    labels = {span.label for record in examples.values() for span in record.spans}
    for number, record in examples.items():
        if slip := next((found[0] for found in _NEAR_MARKUP.finditer(record.text) if labels & {*found.groups()}), None):
            message = f"{name}, line {number}: took {slip!r} for text. Mark a field as [text](name), with no space."
            warnings.warn(message, FieldcutWarning, stacklevel=3)


def write(file: IO[bytes], output: Output) -> None:
    """Write each record on a line, with its fields marked. A guess starts with its stamp."""
    for result in output.results:
        lines = []
        for row, record in enumerate(result.parsed):
            line, own = to_inline(record), result.own.get(row)
            is_guess = record.text and (own is None or own.partial or own.unknown)
            lines.append(f"?{stamp_of([line.strip()])} {line}\n" if is_guess else f"{line}\n")
        if SPOT_CHECK in output.source.header:
            cells = result.rows.cells(output.source.header.index(SPOT_CHECK))
            lines.append(" ".join([_SPOT_CHECK, *map(str, cells)]) + "\n")
        write_text(file, "".join(lines))
