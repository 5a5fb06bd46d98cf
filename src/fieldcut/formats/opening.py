"""Opening what a user names: a file, a pipe, or `-` for standard input or output."""

from __future__ import annotations

import io
import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, BinaryIO, cast

from fieldcut import limits
from fieldcut.atomic import replacing
from fieldcut.errors import FieldcutError

PathLike = str | os.PathLike[str]


class Input:
    """Bytes to read, one pass at a time. A pipe allows one pass, unless it is kept."""

    def __init__(self, path: PathLike) -> None:
        piped = os.fspath(path) == "-"
        self.name = "standard input" if piped else os.fspath(path)
        self.suffix = Path(path).suffix.lower()
        try:
            self._file = cast(io.BufferedReader, sys.stdin.buffer if piped else Path(path).open("rb"))  # noqa: SIM115
        except OSError as error:
            raise FieldcutError(f"{path}: cannot be read ({error.strerror or error}). Check the path.") from error
        if not piped:
            weakref.finalize(self, self._file.close)
        self._start = self._file.tell() if self._file.seekable() else None

    def keep(self) -> None:
        """Allow any number of passes. A pipe is copied to a temporary file that has no name."""
        if self._start is None:
            copy = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, copy.close)
            shutil.copyfileobj(self._file, copy)
            self._file, self._start = cast(io.BufferedReader, copy), 0

    def rewound(self) -> io.BufferedReader:
        """The bytes, from their start."""
        if self._start is not None:
            self._file.seek(self._start)
        return self._file

    def done(self) -> float:
        """The share that this pass has read, or 0 where the size is unknown."""
        return 0.0 if self._start is None else self._file.tell() / max(1, os.fstat(self._file.fileno()).st_size)

    def lines(self) -> Iterator[str]:
        """The lines, each with its line end."""
        text = io.TextIOWrapper(self.rewound(), encoding="utf-8-sig", newline="")
        number = 0
        try:
            for number, line in enumerate(iter(partial(text.readline, limits.LINE_CHARACTERS + 1), ""), 1):
                if len(line) > limits.LINE_CHARACTERS:
                    raise FieldcutError(
                        f"{self.name}, line {number}: longer than the limit of {limits.LINE_CHARACTERS:,} characters. "
                        "Put each record on a line of its own."
                    )
                yield line
        except UnicodeDecodeError as error:
            number += 1 + error.object.count(b"\n", 0, error.start)
            raise FieldcutError(
                f"{self.name}, line {number}: not UTF-8 text. If it is text, save it again with the UTF-8 encoding "
                '(in Excel, "CSV UTF-8"). Unpack a compressed file, and save any other workbook as .xlsx.'
            ) from None
        finally:
            if not text.closed:
                text.detach()  # Or the wrapper would close the file when it is collected.


def read_text(path: PathLike) -> str:
    """All of a text file."""
    return "".join(Input(path).lines())


@contextmanager
def writing(path: PathLike) -> Iterator[BinaryIO]:
    """Standard output for `-`, or else a file that is written all at once or not at all."""
    if os.fspath(path) == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with replacing(path) as file:
            yield file


def write_text(file: IO[bytes], text: str) -> None:
    """Add `text` to `file`. A lone surrogate, which UTF-8 cannot hold, is spelled as JSON spells it."""
    file.write(text.encode("utf-8", "backslashreplace"))


def same_file(first: PathLike, second: PathLike) -> bool:
    """Whether two paths lead to one file, or will once it is written."""
    if "-" in (os.fspath(first), os.fspath(second)):
        return False
    one, other = Path(first), Path(second)
    return one.is_file() and one.samefile(other) if other.exists() else one.resolve() == other.resolve()
