"""Writing a file all at once or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from fieldcut.errors import FieldcutError

_drafts: set[Path] = set()


def discard_drafts() -> None:
    """Remove every unfinished file, for a process that is about to end without unwinding."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends, and vanishes if the block fails."""
    try:
        if Path(path).exists() and not Path(path).is_file():  # A pipe or a device cannot be replaced.
            with Path(path).open("wb") as stream:
                yield stream
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
        _drafts.add(draft)
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
            _drafts.discard(draft)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FieldcutError(
            f"{path}: cannot be written ({error.strerror or error}). Check the folder, its permissions and free space."
        ) from error
