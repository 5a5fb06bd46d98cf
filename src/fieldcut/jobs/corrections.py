"""Finding a person's corrections in an earlier output, so that a new output does not replace them."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from fieldcut.atomic import explaining_errors
from fieldcut.errors import FieldcutError
from fieldcut.formats.header import NoSuchColumn
from fieldcut.formats.inline import read_inline
from fieldcut.formats.opening import Input, PathLike
from fieldcut.formats.registry import EDITED_TABLES, open_source
from fieldcut.formats.source import Reading, Source
from fieldcut.formats.stamps import stamped_columns
from fieldcut.jobs.filling import find_filling
from fieldcut.jobs.job import Job, text_key

_HEAD_BYTES = 1 << 16  # Enough of a CSV file to hold its header.
_GUESS_END = re.compile(r'\], "confidence": [\d.e-]+\}\s*')

_Row = tuple[str, str]  # A row's place and its text.


def check_keeps_corrections(path: PathLike, job: Job | None = None) -> None:
    """Refuse to replace `path` if a person has corrected, accepted or marked up rows of it that `job` lacks."""
    if not Path(path).is_file():
        return
    with explaining_errors(path), warnings.catch_warnings(action="ignore"):  # Reading it may need room on the disk.
        try:
            lost = next(_lost_rows(path, job), None)
        except FieldcutError as error:
            raise FieldcutError(
                f"{path}: it may hold corrections, which replacing it would lose. Delete it, or write to another file. "
                f"It could not be checked: {error}"
            ) from None
    if lost:
        is_table = Path(path).suffix.lower() in EDITED_TABLES
        how = "cut that file itself" if is_table else "add the file to --examples, with a new -o"
        raise FieldcutError(
            f"{lost}: you have corrected or accepted it, and replacing the file would lose that. "
            f"To use your corrections, {how}. Otherwise delete the file, or write to another."
        )


def _lost_rows(path: PathLike, job: Job | None) -> Iterator[str]:
    """The place of each row whose corrections `job` would not write again."""
    suffix, examples = Path(path).suffix.lower(), [example.text for example in job.examples] if job else []
    if suffix == ".txt":
        marked = read_inline(Input(path))
        yield from _lacking(((f"{path}, the line {line.text[:60]!r}", line.text) for line in marked), examples)
    elif suffix in (".jsonl", ".ndjson"):
        yield from _lacking(_accepted_records(Input(path)), examples)
    elif suffix in EDITED_TABLES and (old := _stamped_table(path, job)):
        filling = find_filling(old, named=(), new_fields=False)
        yield from _lacking(((old.place(row), filling.typed[row].text) for row in sorted(filling.corrected)), examples)
        carried = [typed.text for typed in job.filling.typed_values.values()] if job else []
        yield from _lacking(((old.place(row), typed.text) for row, typed in filling.typed_values.items()), carried)


def _lacking(rows: Iterable[_Row], texts: Iterable[str]) -> Iterator[str]:
    """The places of the `rows` whose text is not among `texts`, spacing aside."""
    known = set(map(text_key, texts))
    return (place for place, text in rows if text_key(text) not in known)


def _accepted_records(file: Input) -> Iterator[_Row]:
    """The records that have spans and no confidence. A line that ends as a guess does is skipped, for speed."""
    for number, line in enumerate(file.lines(), 1):
        if '"spans"' not in line or _GUESS_END.fullmatch(line, line.rfind("]")):
            continue
        try:
            data = json.loads(line)
            if data.get("spans") is not None and data.get("confidence") is None:
                yield f"{file.name}, line {number}", str(data.get("text"))
        except (AttributeError, RecursionError, ValueError):  # An edit has left it malformed.
            yield f"{file.name}, line {number}", line


def _stamped_table(path: PathLike, job: Job | None) -> Source | None:
    """The table at `path`, if fieldcut has stamped it."""
    try:
        try:
            source = open_source(path, Reading(job.source.header[job.source.column] if job else None))
        except NoSuchColumn:
            source = open_source(path, Reading())
    except FieldcutError:
        with Path(path).open("rb") as file:  # A spreadsheet may have saved our CSV in another encoding.
            if Path(path).suffix.lower() in (".csv", ".tsv") and b"fieldcut" in file.read(_HEAD_BYTES):
                raise
        return None
    return source if stamped_columns(source.header) else None
