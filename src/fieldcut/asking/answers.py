"""The answers file: JSON Lines examples, each added as it arrives, with what a later run needs to go on from them."""

import hashlib
import json
import os
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from fieldcut.asking.prompt import Fields
from fieldcut.errors import FieldcutError
from fieldcut.formats.jsonl.reading import decoded
from fieldcut.formats.opening import PathLike, write_text
from fieldcut.records import Record, checked

# Why a row was sent: to test the labeller, or as a choice from the learning sample, or from the whole file.
Stage = Literal["trial", "sample", "file"]


@dataclass(frozen=True)
class Answer:
    """What came of sending one row."""

    text: str
    stage: Stage
    record: Record | None = None  # None if the reply left the row out.
    unplaced: int = 0
    tokens: int = 0  # The row's share of its request's.
    agreed: bool = False  # Whether fieldcut had guessed the same.


def question_id(model: str, fields: Fields) -> str:
    """A short name for what is asked, and of whom. Answers to one question are no answers to another."""
    return hashlib.sha256(json.dumps([model, sorted(fields.items())]).encode()).hexdigest()[:8]


def answers_beside(output: PathLike, model: str, fields: Fields) -> Path:
    """Where the answers go for `output`: for out.csv, a name such as out.qwen3-8b.1a2b3c4d.jsonl."""
    name = re.sub(r"[^\w.]+", "-", model)[-60:].strip("-.")
    return Path(output).with_name(f"{Path(output).stem}.{name}.{question_id(model, fields)}.jsonl")


class Answers:
    """The answers to one question, oldest first. With no `path`, they are kept only in memory."""

    def __init__(self, path: PathLike | None, model: str, fields: Fields) -> None:
        self.path = None if path is None else Path(path)
        self._question = {"model": model, "question": question_id(model, fields)}
        self._lock = threading.Lock()
        self.all: list[Answer] = [] if self.path is None else self._read(self.path)

    def add(self, answers: Sequence[Answer]) -> None:
        """Keep `answers`, which are on disk when this returns. Adding none checks that the file can be written."""
        with self._lock:
            self.all += answers
            if self.path is None:
                return
            lines = (json.dumps(_to_json(answer) | self._question, ensure_ascii=False) + "\n" for answer in answers)
            try:
                with self.path.open("a+b") as file:
                    file.seek(max(0, file.tell() - 1))
                    write_text(file, "\n" * (file.read(1) not in b"\n") + "".join(lines))
                    file.flush()
                    os.fsync(file.fileno())
                if not self.path.stat().st_size:
                    self.path.unlink()
            except OSError as error:
                raise FieldcutError(
                    f"{self.path}: cannot be written ({error.strerror}). Check the folder's permissions and free space."
                ) from error

    def _read(self, path: Path) -> list[Answer]:
        data, answers = path.read_bytes() if path.exists() else b"", []
        lines = data.decode("utf-8-sig", "replace").split("\n")
        for number, line in enumerate(lines, 1):
            try:
                entry = decoded(line.strip() or "null", str(path), number)
            except FieldcutError:
                if number < len(lines) or not line.startswith("{"):
                    raise
                os.truncate(path, data.rfind(b"\n") + 1)  # A kill or a full disk cut the last line short.
                break
            if isinstance(entry, dict) and entry.get("question") == self._question["question"]:
                answers.append(_from_json(entry, f"{path}, line {number}"))
        return answers


def _spans_key(stage: object) -> str:
    """An answer about one of the user's own examples must not be read as an example in its place."""
    return "trial spans" if stage == "trial" else "spans"


def _to_json(answer: Answer) -> dict[str, Any]:
    data: dict[str, Any] = {"text": answer.text}
    if record := answer.record:
        data[_spans_key(answer.stage)] = [{"start": s.start, "end": s.end, "label": s.label} for s in record.spans]
        data |= {"unknown": record.unknown} if record.unknown else {}
    return data | {name: getattr(answer, name) for name in ("stage", "unplaced", "tokens", "agreed")}


def _from_json(data: dict[str, Any], place: str) -> Answer:
    spans = data.get(_spans_key(data.get("stage")))
    record = checked(data | {"spans": spans or ()}, place)
    match data:
        case {"stage": "trial" | "sample" | "file", "unplaced": int(unplaced), "tokens": int(tokens)}:
            answered = None if spans is None else record
            return Answer(record.text, data["stage"], answered, unplaced, tokens, bool(data.get("agreed")))
    raise FieldcutError(f"{place}: not as fieldcut wrote it. Delete the line, and its row may be asked again.")
