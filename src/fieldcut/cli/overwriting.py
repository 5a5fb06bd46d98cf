"""Checks, made before any work, that an output can be written and that writing it loses nothing."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from pathlib import Path

from fieldcut.errors import FieldcutError
from fieldcut.formats.files import WRITERS, open_source, read_examples
from fieldcut.formats.filling import find_filling
from fieldcut.formats.opening import same_file
from fieldcut.formats.source import Reading
from fieldcut.jobs import Job

# The largest old output that is searched for corrections. More protects larger tables, and slows each run that repeats.
SEARCHED_BYTES = 20_000_000


def check_target(path: str, others: Iterable[str | None]) -> None:
    """Refuse to write `path` if it cannot be, or if it is one of the `others` that this command uses."""
    target = Path(path).resolve()
    if path != "-" and (target.is_dir() or not target.parent.is_dir()):
        cause = "it is a folder" if target.is_dir() else "its folder does not exist"
        raise FieldcutError(f"{path}: cannot be written, since {cause}. Check the path.")
    for other in filter(None, others):
        if same_file(path, other) or (target.is_file() and Path(other).resolve() in target.parents):
            raise FieldcutError(f"{path}: this command also uses that file, and would lose it. Write to another.")


def check_model_name(path: str) -> None:
    """Refuse to save a model under a name that a table or examples would have."""
    if Path(path).suffix.lower() in WRITERS:
        raise FieldcutError(f"{path}: the output is a model, so end its name with .fieldcut. `cut` writes fields.")


def check_holds_no_examples(path: str) -> None:
    """Refuse to replace a file that a person has marked up."""
    if path == "-" or not Path(path).is_file() or not Path(path).stat().st_size:
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            if not read_examples(path):
                return
    except FieldcutError:
        pass  # It may be work in progress, with a slip in it.
    raise FieldcutError(f"{path}: it exists and may hold examples, which would be lost. Write to another file.")


def check_keeps_corrections(path: str, job: Job) -> None:
    """Refuse to replace an earlier run's table if a person has since corrected rows that `job` has no example of."""
    old = Path(path)
    if old.suffix.lower() not in (".csv", ".tsv", ".xlsx") or not old.is_file() or old.stat().st_size > SEARCHED_BYTES:
        return
    if same_file(path, job.source.name):
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            source = open_source(path, Reading(job.source.header[job.source.column]))
            filling = find_filling(source, named=())
    except FieldcutError:
        return  # It is not an output of this text.
    known = {example.text.strip() for example in job.examples}
    if lost := [row for row in filling.corrected if filling.typed[row].text.strip() not in known]:
        raise FieldcutError(
            f"{source.place(min(lost))}: you have corrected or ticked it, and replacing the file would lose that. "
            "To keep your corrections, cut that file itself. Otherwise delete it, or write to another."
        )
