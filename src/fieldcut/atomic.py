"""Writing a file all at once or not at all."""

import os
import shutil
import sys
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
            nameless = _nameless(target.parent)
            with draft.open("xb") if nameless is None else os.fdopen(nameless, "wb") as file:
                path_now = draft if nameless is None else f"/proc/self/fd/{nameless}"
                if target.exists():
                    shutil.copymode(target, path_now)
                yield file
                file.flush()
                os.fsync(file.fileno())
                if nameless is not None:
                    os.link(path_now, draft, src_dir_fd=nameless)  # Given a descriptor, Python follows the link.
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


def _nameless(folder: Path) -> int | None:
    """A file in `folder` that has no name yet, so that not even SIGKILL leaves it behind. Only Linux has them."""
    if sys.platform == "linux" and Path("/proc/self/fd").is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
    return None
