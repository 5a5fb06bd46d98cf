"""The answers file: JSON Lines examples that several tabs and commands can change without losing any."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from fieldcut import limits
from fieldcut.atomic import replacing
from fieldcut.errors import FieldcutError
from fieldcut.web.answers import KEYS, Answer, Change, Rename, field_counts, new_names
from fieldcut.web.history import History

# A writer holds the lock for milliseconds, so a wait this long means that it is stuck.
LOCK_SECONDS = 10


class ConflictError(FieldcutError):
    """Somebody else has answered a row since it was read."""


class AnswersFile:
    """Each change rereads the file under a lock and replaces it whole, so a kill leaves the old file or the new."""

    def __init__(self, path: Path) -> None:
        self.path = path
        target = path.resolve()
        self._history_path = target.with_name(f".{target.name}.history")
        self._processes = FileLock(target.with_name(f".{target.name}.lock"), LOCK_SECONDS)
        self._threads = threading.RLock()
        self._lines: dict[bytes, Answer] = {}  # The file's lines in order. Only a new line has to be parsed.
        self._history = b"", History()  # The same for the history: its bytes, and what they say.

    def read(self) -> dict[str, Answer]:
        """The answer for each text, oldest first."""
        with self._threads:
            self._lines = {
                line: self._lines.get(line) or self._parse(line, row)
                for row, line in enumerate(_bytes_of(self.path).splitlines(), 1)
                if line.strip()
            }
            return {answer.record.text: answer for answer in self._lines.values()}

    def history(self) -> History:
        """The history, for reading only. Deleting the answers file starts it afresh too."""
        with self._threads:
            stored = _bytes_of(self._history_path) if self.path.exists() else b""
            if stored != self._history[0]:
                self._history = stored, History.from_bytes(stored, self._history_path)
            return self._history[1]

    def read_with_renames(self) -> tuple[dict[str, Answer], list[Rename]]:
        """The answers, and the renames that they have had."""
        with self._threads:
            return self.read(), self.history().renames

    def apply(self, changes: Sequence[Change], renames: int | None = None, cancel: int | None = None) -> list[Change]:
        """Put all of `changes` on disk, or none. Applying them twice does no harm. Returns them as they were made.

        They were written after the first `renames` renames, and follow any later ones. If they undo a merge or a
        deletion, `cancel` is its index among the renames.
        """
        with self._locked():
            later = new_names([] if renames is None else self.history().renames[renames:])
            changes, answers = [change.relabelled(later) for change in changes], self.read()
            for change in changes:
                if _spans(answers.get(change.text)) not in (_spans(change.before), _spans(change.after)):
                    raise ConflictError("That answer has been changed elsewhere since you opened it.")
            if cancel is None:
                self._write(answers | {change.text: change.after for change in changes})
            else:
                with self.editing() as (edited, history):
                    edited.update((change.text, change.after) for change in changes)
                    history.renames[cancel] = ("", None)
            return changes

    def rename(self, old: str, new: str | None) -> list[Change]:
        """Rename a field in every answer, or delete it if `new` is None. Returns what changed."""
        with self._locked():
            before = self.read()
            with self.editing() as (answers, history):
                answers.update((text, answer.relabelled({old: new})) for text, answer in before.items())
                history.renames.append((old, new))
            after = self.read()
        return [Change(text, answer, after.get(text)) for text, answer in before.items() if after.get(text) != answer]

    @contextmanager
    def editing(self) -> Iterator[tuple[dict[str, Answer | None], History]]:
        """The answers and the history, to be changed in place. An answer that is set to None is removed."""
        with self._locked():
            self.history()
            answers: dict[str, Answer | None] = dict(self.read())
            history = History.from_bytes(self._history[0], self._history_path)
            yield answers, history
            self._write(answers)
            with replacing(self._history_path) as file:
                file.write(history.to_bytes())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with self._threads, self._processes:
                yield
        except Timeout as error:
            raise FieldcutError(f"{self.path}: locked by another `fieldcut label`. Stop that one.") from error
        except OSError as error:
            raise FieldcutError(
                f"{self.path}: cannot be written ({error.strerror}). Name another place for the answers with -o."
            ) from error

    def _parse(self, line: bytes, row: int) -> Answer:
        place = f"{self.path}, line {row}"
        try:
            data = json.loads(line)
        except (RecursionError, ValueError) as error:
            raise FieldcutError(f"{place}: not JSON. Mend the line, or name another file with -o.") from error
        return Answer.from_json(data, place)

    def _write(self, answers: Mapping[str, Answer | None]) -> None:
        """Replace the file. A line that does not change stays as it is, and keys that are not ours are kept."""
        kept = {text: answer for text, answer in answers.items() if answer and answer.known != ()}
        fields = list(field_counts(kept.values()))
        if len(fields) > limits.FIELDS:
            raise FieldcutError(f"A model holds {limits.FIELDS} fields at most. Merge or delete some.")
        old_lines = {answer.record.text: line for line, answer in self._lines.items()}
        lines = {}
        for text, answer in kept.items():
            answer, line = _with_unknown(answer, fields), old_lines.get(text, b"{}")
            old = self._lines.get(line)
            if old is not answer and (old and old.to_json()) != answer.to_json():
                line = _line(
                    answer.to_json() | {key: value for key, value in json.loads(line).items() if key not in KEYS}
                )
            lines[line] = answer
        if not self.path.exists():
            self._history_path.unlink(missing_ok=True)
        with replacing(self.path) as file:
            file.write(b"".join(line + b"\n" for line in lines))
        self._lines = lines


def _with_unknown(answer: Answer, fields: Sequence[str]) -> Answer:
    """In a filled-in row, each of `fields` that the table has no column for is unknown."""
    if answer.known is None:
        return answer
    unknown = tuple(label for label in fields if label not in answer.known)
    return (
        answer if unknown == answer.record.unknown else replace(answer, record=replace(answer.record, unknown=unknown))
    )


def _spans(answer: Answer | None) -> object:
    return answer and answer.record.spans


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise FieldcutError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error


def _line(data: Mapping[str, Any]) -> bytes:
    # A lone surrogate cannot be UTF-8, and its Python escape is also its JSON escape.
    return json.dumps(data, ensure_ascii=False).encode("utf-8", "backslashreplace")
