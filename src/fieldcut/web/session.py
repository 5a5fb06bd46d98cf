"""A file being labelled: what the page is told, and what it may do."""

from __future__ import annotations

import random
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from fieldcut import limits
from fieldcut.errors import FieldcutError
from fieldcut.jobs.job import Job, learning_job
from fieldcut.jobs.results import fitted, write_results
from fieldcut.jobs.streaming import parse_job
from fieldcut.models.model import Model
from fieldcut.records import Record
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import tokenise
from fieldcut.web.answers import Answer, AnswersFile, Change, field_counts, renaming
from fieldcut.web.relearner import Relearner
from fieldcut.web.skips import add_skip, read_skips

Json = dict[str, Any]


class Session:
    """Rows are named by their text, which still means the same after a restart or in another command."""

    def __init__(self, job: Job, answers: AnswersFile, seed: int = 0) -> None:
        """Any of the job's examples that has no answer yet is copied into `answers`."""
        self.source, self.answers = job.source, answers
        self._field_columns = [job.source.header[at] for at in job.filling.fields.values()] or None
        texts = [text or "" for rows in job.source.chunks() for text in rows.texts[:]]
        copies = Counter(text for text in texts if text.strip() and len(text) <= limits.LABELLED_CHARACTERS)
        if not copies:
            raise FieldcutError(
                f"{job.source.name}: every row is blank, or longer than the {limits.LABELLED_CHARACTERS:,} characters "
                "that the page shows. Check --column and --records."
            )
        self._rows = {text: row for row, text in reversed(list(enumerate(texts)))}  # Where each first occurs
        self._texts = list(copies)
        random.Random(seed).shuffle(self._texts)
        self._exporting = threading.Lock()  # A source makes one pass at a time.
        self._shown: set[str] = set()
        known = answers.read()
        new = [example for example in job.examples if example.text not in known]
        # Even with nothing to add, this finds a place that cannot be written before any work is done.
        answers.apply([Change(example.text, None, Answer(example)) for example in new])
        self.relearner = Relearner(self._texts, [copies[text] for text in self._texts], seed)
        self.relearner.skipped |= read_skips(answers.path)
        self._read()

    def state(self) -> Json:
        """The fields, and how the work is going."""
        answers = self._read()
        behind, outlook = self.relearner.behind, self.relearner.outlook
        return {
            "rows": len(self._texts),
            "answered": len(answers),
            "fields": list(field_counts(answers.values()).items()),
            "accepted": [answer.accepted for answer in answers.values() if answer.accepted is not None],
            "learning": behind,
            "model": outlook.models if self._model(answers) else None,
            "ranked": len(outlook.ranking),
            "right": outlook.right,
            "problem": outlook.problem,
        }

    def next_row(self, skip: str | None = None) -> Json | None:
        """The row most worth labelling, or None if none is left. Each tab gets a row of its own while they last."""
        if skip is not None:
            self.relearner.skipped.add(skip)
            add_skip(self.answers.path, skip)
        answers = self._read()
        suggested = [self._texts[row] for row in self.relearner.outlook.suggested]
        unseen = (text for text in chain(suggested, self._texts) if text not in self._shown)
        for text in chain(unseen, self._texts):
            if text not in answers and text not in self.relearner.skipped:
                self._shown.add(text)
                return self.row(text)
        return None

    def row(self, text: str) -> Json:
        """A row with its tokens, the model's proposal and its answer."""
        if len(text) > limits.LABELLED_CHARACTERS:
            raise FieldcutError(f"The page shows rows of up to {limits.LABELLED_CHARACTERS:,} characters.")
        answers = self._read()
        model, answer = self._model(answers), answers.get(text)
        tokens = tokenise(Batch.of([text]))
        return self._described(model.parse(text) if model else Record(text)) | {
            "tokens": list(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)),
            "answer": answer and answer.to_json(),
        }

    def table(self, rows: int, answered: bool) -> list[Json]:
        """The latest answers, or the unanswered rows as the model cuts them, least confident first."""
        answers = self._read()
        if answered:
            return [self._described(answer.record) for answer in islice(reversed(answers.values()), rows)]
        model, ranking = self._model(answers), self.relearner.outlook.ranking
        order = (self._texts[row] for row in ranking) if model and len(ranking) else self._texts
        texts = list(islice((text for text in order if text not in answers), rows))
        if model is None:
            return [self._described(Record(text)) for text in texts]
        records = sorted(model.parse(texts, threads=1), key=lambda record: record.confidence or 0)
        return [self._described(record) for record in records]

    def change(self, changes: Sequence[Change]) -> None:
        """Put `changes` on disk, and then learn from them."""
        self.answers.apply(changes)
        self._read()

    def rename(self, old: str, new: str | None) -> list[Change]:
        """Rename a field in every answer, or delete it if `new` is None. Returns what changed."""
        changes = renaming(self._read().values(), old, new)
        self.change(changes)
        return changes

    def finished_model(self) -> Model:
        """The model, once it has learned from every answer."""
        self._read()
        outlook = self.relearner.caught_up()
        if outlook.problem or outlook.model is None:
            raise FieldcutError(outlook.problem or "There is no model yet. Mark the fields of a row and accept it.")
        return outlook.model

    def export(self, path: Path) -> None:
        """Write the whole file with its fields. Where a row came labelled and was corrected here, the answer wins."""
        model, answers = self.finished_model(), {text: answer.record for text, answer in self._read().items()}
        with self._exporting:
            job = learning_job(fitted(self.source, path), list(answers.values()), field_columns=self._field_columns)
            marked = {row: record for row, record in job.marked.items() if answers.get(record.text, record) == record}
            filling = replace(
                job.filling, typed={row: job.filling.typed[row] for row in job.filling.typed.keys() & marked}
            )
            write_results(path, job.source, filling, parse_job(model, replace(job, marked=marked, filling=filling)))

    def _read(self) -> dict[str, Answer]:
        """The answers on disk, which another command may have changed."""
        answers = self.answers.read()
        self.relearner.teach(tuple(answer.record for answer in answers.values()))
        return answers

    def _model(self, answers: dict[str, Answer]) -> Model | None:
        """The latest model, unless it would propose a field that has since been renamed or deleted."""
        model = self.relearner.outlook.model
        return model if model and set(model.labels) <= field_counts(answers.values()).keys() else None

    def _described(self, record: Record) -> Json:
        spans = [{"start": s.start, "end": s.end, "label": s.label, "confidence": s.confidence} for s in record.spans]
        number = self.source.number(self._rows[record.text]) if record.text in self._rows else None
        return {"text": record.text, "number": number, "spans": spans, "confidence": record.confidence}
