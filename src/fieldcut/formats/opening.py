"""Opening what a user names: a file, a pipe, or `-` for standard input or output."""

import codecs
import io
import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, BinaryIO, cast

import webencodings

from fieldcut import limits
from fieldcut.atomic import PathLike as PathLike
from fieldcut.atomic import check_writable, is_protected, replacing
from fieldcut.errors import FieldcutError

_BLOCK = 1 << 16
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class LineTooLong(FieldcutError):
    """A line of a file is past the limit."""


class Input:
    """Bytes to read, one pass at a time. A pipe allows only one pass, unless `keep` is called first."""

    def __init__(self, path: PathLike, encoding: str | None = None) -> None:
        """Text is in `encoding`, or else UTF-8, unless it starts with a byte-order mark."""
        self._encoding = _encoding_called(encoding or "utf-8")
        piped = os.fspath(path) == "-"
        self.name = "standard input" if piped else os.fspath(path)
        self.suffix = Path(path).suffix.lower()
        if piped and sys.stdin is None:
            raise FieldcutError("Standard input is closed. Name a file in place of -.")
        try:
            self._file = cast(io.BufferedReader, sys.stdin.buffer if piped else Path(path).open("rb"))  # noqa: SIM115
        except OSError as error:
            raise FieldcutError(f"{path}: cannot be read ({error.strerror or error}). Check the path.") from error
        if not piped:
            weakref.finalize(self, self._file.close)
        self._start = self._file.tell() if self._file.seekable() else None
        if not piped and is_protected(path):  # An output too: a save during the run must not change what the run reads.
            with self._file:
                self._copy(Path(path).resolve().parent)

    def keep(self) -> None:
        """Allow any number of passes. A pipe is copied to a temporary file that has no name."""
        if self._start is None:
            self._copy()

    def _copy(self, folder: Path | None = None) -> None:
        with tempfile.TemporaryFile(dir=folder) as copy:
            shutil.copyfileobj(self._file, copy)
            copy.flush()  # If the disk is full, fail here and not when the copy is collected.
            descriptor = os.dup(copy.fileno())
        self._file, self._start = os.fdopen(descriptor, "rb"), 0
        weakref.finalize(self, self._file.close)

    def rewound(self) -> io.BufferedReader:
        """The bytes, from their start."""
        if self._start is not None:
            self._file.seek(self._start)
        return self._file

    def done(self) -> float:
        """The share that this pass has read, or 0 where the size is unknown."""
        return 0.0 if self._start is None else self._file.tell() / max(1, os.fstat(self._file.fileno()).st_size)

    def needs_mark(self) -> bool:
        """Whether a UTF-8 copy must start with a byte-order mark, for the program that saved this file to read it."""
        return self._encoding.name != "utf-8" or self.rewound().peek(3).startswith(_MARKS)

    def lines(self) -> Iterator[str]:
        """The lines, each with its line end."""
        return chain.from_iterable(map(_lines_of, self.blocks()))

    def blocks(self) -> Iterator[str]:
        """The text, some whole lines at a time."""
        number, rest = 0, ""  # `rest` is the last line so far, which the next block may continue.
        try:
            blocks = iter(partial(self.rewound().read1, _BLOCK), b"")
            for block in webencodings.iter_decode(blocks, self._encoding, "strict")[0]:
                if not (number or rest) and block.count("\0") > max(8, len(block) / 3):
                    raise FieldcutError(
                        f"{self.name}: it is full of NUL characters, as UTF-32 or unmarked UTF-16 would be. "
                        "If it is text, save it again as UTF-8."
                    )
                rest += block
                if len(rest) > limits.LINE_CHARACTERS:
                    self._check_lengths(_lines_of(rest), number)
                end = block.rfind("\n") + 1
                if end := block.rfind("\r", end, -1) + 1 or end:  # A last \r may be half of a line end.
                    end += len(rest) - len(block)
                    whole, rest = rest[:end], rest[end:]
                    number += whole.count("\n") or whole.count("\r")
                    yield whole
        except UnicodeError as error:
            read = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            number += 1 + rest.count("\n") + read.count(b"\n")
            raise FieldcutError(
                f"{self.name}, line {number}: not {self._encoding.name.upper()} text. Save it again as UTF-8 "
                '(in Excel, "CSV UTF-8"), or if it is the main input, name its encoding, as in '
                "--encoding windows-1252. Unpack a compressed file, and save any other workbook as .xlsx."
            ) from None
        if rest:
            yield rest

    def _check_lengths(self, lines: list[str], before: int) -> None:
        if len(longest := max(lines, key=len)) > limits.LINE_CHARACTERS:
            raise LineTooLong(
                f"{self.name}, line {before + lines.index(longest) + 1}: longer than the limit of "
                f"{limits.LINE_CHARACTERS:,} characters. Put each record on a line of its own."
            )


def _lines_of(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _encoding_called(name: str) -> Any:
    try:
        " ".encode(name)  # Unlike a look-up, this refuses codecs that are not for text.
    except (LookupError, ValueError):
        raise FieldcutError(f"No encoding is called {name!r}. Use a name such as windows-1252 or shift_jis.") from None
    codec = codecs.lookup(name)
    return webencodings.Encoding(codec.name, codec)


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """All of a text file."""
    return "".join(Input(path, encoding).lines())


def check_output(path: PathLike) -> None:
    """Refuse an output that `writing` could not write."""
    if os.fspath(path) != "-":
        check_writable(path)
    elif sys.stdout is None:
        raise FieldcutError("Standard output is closed, so the result has nowhere to go. Send it to a file.")


@contextmanager
def writing(path: PathLike) -> Iterator[BinaryIO]:
    """Standard output for `-`, or else a file that is written all at once or not at all."""
    if os.fspath(path) == "-":
        check_output(path)
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with replacing(path) as file:
            yield file


def write_text(file: IO[bytes], text: str) -> None:
    """Add `text` to `file`. A lone surrogate, which UTF-8 cannot hold, is written as a \\u escape."""
    file.write(text.encode("utf-8", "backslashreplace"))


def same_file(first: PathLike, second: PathLike) -> bool:
    """Whether two paths lead to one file, or will once it is written."""
    if "-" in (os.fspath(first), os.fspath(second)):
        return False
    one, other = Path(first), Path(second)
    return one.is_file() and one.samefile(other) if other.exists() else os.path.realpath(one) == os.path.realpath(other)
