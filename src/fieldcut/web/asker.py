"""The thread that asks a language model about the rows that the page is about to show."""

import glob
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from fieldcut.asking.answers import Answers, answers_beside
from fieldcut.asking.descriptions import fields_of
from fieldcut.asking.labeller import Labeller
from fieldcut.asking.prompt import Fields
from fieldcut.asking.server import Server
from fieldcut.errors import FieldcutError
from fieldcut.records import Record
from fieldcut.web.answers import Rename, new_names


@dataclass(frozen=True)
class Question:
    """What the language model has said about one set of fields."""

    labeller: Labeller
    earlier: dict[str, Record]  # From other runs
    sent: set[str] = field(default_factory=set)  # In this run

    @property
    def records(self) -> dict[str, Record]:
        return self.earlier | _records(self.labeller.answers)


class Asker:
    """No method waits for the language model. Its answers are only proposals, and are kept in files of their own."""

    def __init__(
        self, model: str, url: str | None, descriptions: Mapping[str, str], budget: int, beside: Sequence[Path]
    ) -> None:
        """New answers go beside the first of the files `beside`. Earlier ones are looked for beside them all."""
        self.model, self.host, self.budget = model, Server(model, url).host, budget
        self._url, self._descriptions, self._beside = url, descriptions, beside
        self._questions: dict[frozenset[tuple[str, str]], Question] = {}
        self._lock = threading.Lock()
        self._pool = ThreadPoolExecutor(1, "asker")
        self.waiting = 0  # Rows that have been sent and not answered
        self.problem: str | None = None

    def question(self, examples: Sequence[Record], renames: Sequence[Rename]) -> Question | None:
        """The question about the fields of `examples` and the described ones, or None if there are no fields."""
        names = new_names(renames)
        described = {name: text for label, text in self._descriptions.items() if (name := names.get(label, label))}
        if not described and not any(example.spans for example in examples):
            return None
        fields = fields_of(examples, described)
        with self._lock:
            if (key := frozenset(fields.items())) not in self._questions:
                path = answers_beside(self._beside[0], self.model, fields)
                self._questions[key] = Question(Labeller(self.model, fields, self._url, path), self._earlier(fields))
            return self._questions[key]

    def ask(self, question: Question, texts: Iterable[str], examples: Sequence[Record]) -> None:
        """Send those of `texts` that have not been sent, as far as the budget allows."""
        with self._lock:
            known = question.sent | question.records.keys()
            left = self.budget - sum(len(each.sent) for each in self._questions.values())
            if new := [text for text in dict.fromkeys(texts) if text not in known][:left]:
                question.sent.update(new)
                self.waiting += len(new)
                self._pool.submit(self._send, question.labeller, new, examples)

    def stop(self) -> None:
        """Send nothing more."""
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _send(self, labeller: Labeller, texts: Sequence[str], examples: Sequence[Record]) -> None:
        try:
            labeller.label(texts, examples)
            failed = [labeller.failed[text] for text in texts if text in labeller.failed]
            if failed or not labeller.is_down:
                self.problem = f"{self.model} did not answer: {failed[0]}" if failed else None
        except FieldcutError as error:
            self.problem = str(error)
        finally:
            with self._lock:
                self.waiting -= len(texts)

    def _earlier(self, fields: Fields) -> dict[str, Record]:
        ending = glob.escape(answers_beside("*", self.model, fields).name.removeprefix("*"))
        paths = sorted({path for file in self._beside for path in file.parent.glob(f"*{ending}")})
        return {text: record for path in paths for text, record in _records(Answers(path, self.model, fields)).items()}


def _records(answers: Answers) -> dict[str, Record]:
    return {answer.text: answer.record for answer in answers.all if answer.record}
