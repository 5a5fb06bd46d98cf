"""Writing a file all at once or not at all, and never over a read-only file or one that has just been saved."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import BinaryIO

from fieldcut.errors import FieldcutError

PathLike = str | os.PathLike[str]
_Version = tuple[int, int, int] | None  # A file's inode, size and time of last change. None if there is no file.

_drafts: set[Path] = set()
_protected: ContextVar[Mapping[Path, _Version]] = ContextVar("protected")


def check_writable(path: PathLike) -> None:
    """Refuse a path that `replacing` could not write, so that no work is done for nothing."""
    with explaining_errors(path):
        if _is_stream(path):
            return
        target = _real(path)
        if target.is_dir() or not target.parent.is_dir():
            cause = "it is a folder" if target.is_dir() else "its folder does not exist"
            raise FieldcutError(f"{path}: cannot be written, since {cause}. Check the path.")
        if _is_read_only(target):
            raise FieldcutError(f"{path}: it is read-only. Make it writable, or write to another file.")
        tempfile.TemporaryFile(dir=target.parent).close()


@contextmanager
def protecting(*paths: PathLike | None) -> Iterator[None]:
    """Within the block, `replacing` spares any of `paths` that someone else has saved since the block began."""
    versions = {_real(path): _version(path) for path in paths if path is not None}
    token = _protected.set({**versions, **_protected.get({})})
    try:
        yield
    finally:
        _protected.reset(token)


def is_protected(path: PathLike) -> bool:
    """Whether an enclosing `protecting` block names `path`."""
    return _real(path) in _protected.get({})


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends, and vanishes if the block fails.

    If someone has saved `path` meanwhile, or made it read-only, the new file is kept beside it and an error says so.
    """
    check_writable(path)
    with explaining_errors(path):
        if _is_stream(path):
            with Path(path).open("wb") as stream:
                yield stream
            return
        target = _real(path)
        expected = _protected.get({}).get(target, _version(target))
        draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.part")
        _drafts.add(draft)
        try:
            with _drafting(draft, target) as file:
                yield file
            if _version(target) not in (expected, None) or _is_read_only(target):
                kept = draft.replace(_unused_name(target))
                raise FieldcutError(
                    f"{path}: it was changed during this run, so it was not replaced. The run's result is in {kept}. "
                    "Keep the one that you want, or run again."
                )
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
            _drafts.discard(draft)


def discard_drafts() -> None:
    """Remove every unfinished file, for a process that is about to end without unwinding."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _drafting(draft: Path, target: Path) -> Iterator[BinaryIO]:
    """A new file with the permissions of `target`. When the block ends, it is on disk as `draft`."""
    nameless = _nameless(draft.parent)
    with draft.open("xb") if nameless is None else os.fdopen(nameless, "wb") as file:
        path_now = draft if nameless is None else f"/proc/self/fd/{nameless}"
        if target.exists():
            shutil.copymode(target, path_now)
        yield file
        file.flush()
        os.fsync(file.fileno())
        if nameless is not None:
            os.link(path_now, draft, src_dir_fd=nameless)  # Given a descriptor, Python follows the link.


def _nameless(folder: Path) -> int | None:
    """A file in `folder` that has no name yet, so that not even SIGKILL leaves it behind. Only Linux has them."""
    if sys.platform == "linux" and Path("/proc/self/fd").is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
    return None


@contextmanager
def explaining_errors(path: PathLike) -> Iterator[None]:
    """Within the block, a failure of the system is reported as the reason why `path` cannot be written."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FieldcutError(
            f"{path}: cannot be written ({error.strerror or error}). Check the folder, its permissions and free space."
        ) from error


def _real(path: PathLike) -> Path:
    """`path` with its links followed. Unlike `Path.resolve`, this raises no RuntimeError for a loop of links."""
    return Path(os.path.realpath(path))


def _is_stream(path: PathLike) -> bool:
    """Whether `path` is a pipe or a device, which is written to and not replaced."""
    return Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir()


def _is_read_only(target: Path) -> bool:
    """The mode is checked as well as access, since root has access even to a file that is marked read-only."""
    try:
        return not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK))
    except FileNotFoundError:
        return False


def _version(path: PathLike) -> _Version:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _unused_name(target: Path) -> Path:
    """`refs.new-1.csv` for `refs.csv`, or the first such name that is free."""
    names = (target.with_stem(f"{target.stem}.new-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
