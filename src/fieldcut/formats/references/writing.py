"""Writing records as a file of references."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO

from fieldcut.errors import FieldcutError
from fieldcut.formats.opening import PathLike, write_text, writing
from fieldcut.formats.output import Output
from fieldcut.formats.references.bibtex import bibtex_entries
from fieldcut.formats.references.entries import check_parts, entries_of
from fieldcut.formats.references.ris import ris_entries
from fieldcut.models.parsed import Parsed
from fieldcut.records import Record

_WRITERS = {".ris": ris_entries, ".bib": bibtex_entries}


def write_references(records: Iterable[Record], path: PathLike, *, cite: Mapping[str, str] | None = None) -> None:
    """Write `records` to a .ris or .bib file, atomically.

    Fields with usual names find their places. `cite` gives the places of others, as in {"writer": "author"}.
    """
    if (suffix := Path(path).suffix.lower()) not in _WRITERS:
        raise FieldcutError(f"{path}: the extension picks the format. End the name with .ris or .bib.")
    if hasattr(records, "columns"):
        raise FieldcutError("records is a table. Give what a model's parse returns, as in model.parse(frame['text']).")
    check_parts(cite or {}, records.labels if isinstance(records, Parsed) else list(cite or ()))
    with writing(path) as file:
        _write(file, suffix, records, cite or {})


def write(file: IO[bytes], output: Output) -> None:
    """Write an entry for each row that has text."""
    _write(file, output.suffix, (record for result in output.results for record in result.parsed), output.cite)


def _write(file: IO[bytes], suffix: str, records: Iterable[Record], cite: Mapping[str, str]) -> None:
    for text in _WRITERS[suffix](entries_of(records, cite)):
        write_text(file, text)
