"""The rows that a person has skipped. They are no examples, so they are kept in a hidden file beside the answers."""

import json
from contextlib import suppress
from pathlib import Path


def read_skips(answers: Path) -> set[str]:
    """The texts that were skipped. One that cannot be read is only asked about again."""
    skips = set()
    with suppress(OSError):
        for line in _path(answers).read_bytes().splitlines():
            with suppress(ValueError):
                skips.add(str(json.loads(line)))
    return skips


def add_skip(answers: Path, text: str) -> None:
    """Remember one more."""
    with suppress(OSError), _path(answers).open("ab") as file:
        file.write(f"{json.dumps(text)}\n".encode())


def _path(answers: Path) -> Path:
    return answers.with_name(f".{answers.name}.skipped")
