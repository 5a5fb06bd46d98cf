"""Checks, made before any work, that an output can be written and that writing it loses nothing."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from pathlib import Path

from fieldcut.errors import FieldcutError
from fieldcut.formats.opening import check_output, same_file
from fieldcut.formats.registry import WRITERS
from fieldcut.jobs.examples import read_examples


def check_target(path: str, others: Iterable[str | None]) -> None:
    """Refuse to write `path` if it cannot be, or if it is one of the `others` that this command uses."""
    check_output(path)
    target = Path(path).resolve()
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
