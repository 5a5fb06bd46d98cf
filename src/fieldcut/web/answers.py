"""The answers file: JSON Lines examples that several tabs and commands can change without losing any."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from fieldcut import limits
from fieldcut.atomic import replacing
from fieldcut.errors import FieldcutError
from fieldcut.records import Record, checked

# A writer holds the lock for milliseconds, so a wait this long means that it is stuck.
LOCK_SECONDS = 10

_OWN_KEYS = {"text", "spans", "partial", "unknown", "accepted"}


@dataclass(frozen=True)
class Answer:
    """An example, and whether it is the model's proposal unchanged (None if there was no proposal)."""

    record: Record
    accepted: bool | None = field(default=None, compare=False)

    @staticmethod
    def from_json(data: Any, place: str) -> Answer:
        """The answer that a JSON object describes."""
        record = checked(data, place)
        if "spans" not in data or record.confidence is not None:
            raise FieldcutError(f"{place}: not an example. Keep the answers in a file of their own, named with -o.")
        accepted = data.get("accepted")
        return Answer(record, accepted if isinstance(accepted, bool) else None)

    def to_json(self) -> dict[str, Any]:
        """The answer as an ordinary example."""
        record = self.record
        spans = [{"start": span.start, "end": span.end, "label": span.label} for span in record.spans]
        rare = {"partial": record.partial or None, "unknown": record.unknown or None, "accepted": self.accepted}
        return {"text": record.text, "spans": spans} | {key: value for key, value in rare.items() if value is not None}


@dataclass(frozen=True)
class Change:
    """The answer for `text` goes from `before` to `after`. None is no answer, and swapping the two undoes it."""

    text: str
    before: Answer | None
    after: Answer | None


class ConflictError(FieldcutError):
    """Somebody else has answered a row since it was read."""


class AnswersFile:
    """Each change rereads the file under a lock and replaces it whole, so a kill leaves the old file or the new."""

    def __init__(self, path: Path) -> None:
        self.path = path
        target = path.resolve()
        self._processes = FileLock(target.with_name(f".{target.name}.lock"), LOCK_SECONDS)
        self._threads = threading.RLock()
        self._lines: dict[bytes, Answer] = {}  # The file's lines in order. Only a new line has to be parsed.

    def read(self) -> dict[str, Answer]:
        """The answer for each text, oldest first."""
        with self._threads:
            try:
                lines = self.path.read_bytes().splitlines()
            except FileNotFoundError:
                lines = []
            except OSError as error:
                raise FieldcutError(f"{self.path}: cannot be read ({error.strerror}). Check the path.") from error
            self._lines = {
                line: self._lines.get(line) or self._parse(line, row)
                for row, line in enumerate(lines, 1)
                if line.strip()
            }
            return {answer.record.text: answer for answer in self._lines.values()}

    def apply(self, changes: Sequence[Change]) -> None:
        """Put all of `changes` on disk, or none. Applying them twice does no harm."""
        try:
            with self._threads, self._processes:
                answers = self.read()
                for change in changes:
                    if answers.get(change.text) not in (change.before, change.after):
                        raise ConflictError("Another tab or command has changed that answer since you opened it.")
                lines = self._changed({change.text: change.after for change in changes})
                if len(field_counts(lines.values())) > limits.FIELDS:
                    raise FieldcutError(f"A model holds {limits.FIELDS} fields at most. Merge or delete some.")
                with replacing(self.path) as file:
                    file.write(b"".join(line + b"\n" for line in lines))
                self._lines = lines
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

    def _changed(self, new: Mapping[str, Answer | None]) -> dict[bytes, Answer]:
        """The lines with `new` answers in their old places or at the end. Keys that are not ours are kept."""
        lines, placed = {}, set()
        for line, old in self._lines.items():
            text = old.record.text
            if text not in new:
                lines[line] = old
            elif answer := new[text]:
                theirs = {key: value for key, value in json.loads(line).items() if key not in _OWN_KEYS}
                lines[_line(answer.to_json() | theirs)] = answer
                placed.add(text)
        return lines | {
            _line(answer.to_json()): answer for text, answer in new.items() if answer and text not in placed
        }


def field_counts(answers: Iterable[Answer]) -> dict[str, int]:
    """How many spans each field has, in order of first use."""
    counts: dict[str, int] = {}
    for answer in answers:
        for span in answer.record.spans:
            counts[span.label] = counts.get(span.label, 0) + 1
    return counts


def renaming(answers: Iterable[Answer], old: str, new: str | None) -> list[Change]:
    """The changes that give the field `old` the name `new`, or that delete it if `new` is None."""
    changes = []
    for answer in answers:
        record = answer.record
        spans = [replace(span, label=new or "") if span.label == old else span for span in record.spans]
        unknown = [new if label == old else label for label in record.unknown]
        renamed = replace(record, spans=tuple(s for s in spans if s.label), unknown=tuple(filter(None, unknown)))
        if renamed != record:
            changes.append(Change(record.text, answer, replace(answer, record=renamed)))
    return changes


def _line(data: Mapping[str, Any]) -> bytes:
    # A lone surrogate cannot be UTF-8, and its Python escape is also its JSON escape.
    return json.dumps(data, ensure_ascii=False).encode("utf-8", "backslashreplace")
