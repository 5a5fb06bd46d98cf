"""A file being labelled: what the page is told, and what it may do."""

from __future__ import annotations

import threading
from collections.abc import Collection, Iterator
from itertools import chain, islice
from pathlib import Path

from fieldcut.errors import FieldcutError
from fieldcut.models.model import Model
from fieldcut.web.answers import Json
from fieldcut.web.asker import Asker
from fieldcut.web.export import Settings, export, with_answers
from fieldcut.web.history import InputHistory
from fieldcut.web.inputs import Input, Rows
from fieldcut.web.merging import asked_in, merge_examples
from fieldcut.web.progress import drawn_row, progress
from fieldcut.web.relearner import Relearner
from fieldcut.web.skips import add_skip, read_skips
from fieldcut.web.snapshot import Snapshot
from fieldcut.web.store import AnswersFile

# Rows that a language model is asked about before their turn. More hide a slower one, and are chosen by an older model.
ASKED_AHEAD = 3


class Session:
    """The input and the answers are read again as they change, so changes made anywhere else are seen."""

    def __init__(self, given: Input, answers: AnswersFile, asker: Asker | None = None) -> None:
        self.input, self.answers, self.asker = given, answers, asker
        self._ahead: list[str] = []  # Rows that were sent to the language model before their turn
        self._reading = threading.RLock()  # A source makes one pass at a time.
        self._skipped = read_skips(answers.path)
        self._shown: set[str] = set()
        self._readings = self._updated = 0
        self._unreadable: str | None = None  # Why the input's last change could not be read
        self._stamp = given.stamp()
        # Even with nothing to merge, this finds a place that cannot be written before any work is done.
        self._current = self._read_input()

    @property
    def relearner(self) -> Relearner:
        return self._current[1]

    def close(self) -> None:
        """Stop the work in the background."""
        self.relearner.stop()
        if self.asker:
            self.asker.stop()

    def follow_input(self) -> None:
        """Read the input again if it has changed."""
        if self.input.stamp() != self._stamp:
            self._reread()

    def look(self) -> Snapshot:
        """The input as it was last read, the answers as they are on disk, and what has been learned so far."""
        rows, relearner = self._current
        answers, renames = self.answers.read_with_renames()
        relearner.teach(examples := tuple(answer.record for answer in answers.values()))
        question = self.asker and self.asker.question(examples, renames)
        asked = asked_in(rows.job, self.answers.history().field_names(self.input.name)) if rows.job.asked else {}
        return Snapshot(rows, answers, renames, relearner.learned, asked | (question.records if question else {}))

    def state(self, now: Snapshot) -> Json:
        """The fields, and how the work is going. `version` changes whenever a row's cut may have."""
        learned, examples, asker = now.learned, now.examples, self.asker
        is_learning = learned.examples != examples
        is_ranking = now.model is not None and not learned.problem and not learned.is_ranked
        return progress(now) | {
            "version": f"{self._readings} {learned.models} {learned.rankings} {len(now.asked)} {hash(examples)}",
            "rows": len(now.rows.texts),
            "ranked": len(learned.ranking),
            "fields": list(now.fields.items()),
            "renames": now.renames,
            "columns": list(now.rows.columns.items()),
            "filled": len(now.rows.job.marked),
            "updated": self._updated,
            "model": learned.models if now.model else None,
            "learning": is_learning,
            "asked": len(now.unchecked),
            "asking": bool(asker and asker.waiting),
            "working": is_learning or is_ranking or bool(asker and asker.waiting),
            "problem": self._unreadable or learned.problem or (asker and asker.problem),
        }

    def skip(self, text: str) -> None:
        """Never offer this row again."""
        self._skipped.add(text)
        add_skip(self.answers.path, text)

    def next_row(self, now: Snapshot, check: int | None = None) -> Json | None:
        """The next row of the spot check `check`, or else the row most worth labelling, or None if none is left.

        Each tab gets a row of its own while they last.
        """
        if check is not None and (drawn := drawn_row(now, check, self.input.seed)):
            return now.row(drawn, is_drawn=True) | {"drawn": True}
        text = next(self._to_label(now), None)
        if text is None:
            return None
        self._shown.add(text)
        self._ask_ahead(now, text)
        return now.row(text)

    def decline(self, columns: Collection[str]) -> None:
        """Take every filled-in column as a field, except for `columns`."""
        with self.answers.editing() as (_, history):
            history.inputs.setdefault(self.input.name, InputHistory()).declined = list(map(str, columns))
        self._reread()
        self._updated = 0

    def finished_model(self) -> Model:
        """The model, once it has learned from every answer."""
        self.look()
        learned = self.relearner.caught_up()
        if learned.problem or learned.model is None:
            raise FieldcutError(learned.problem or "There is no model yet. Mark the fields of a row and accept it.")
        return learned.model

    def export(self, path: Path, settings: Settings) -> list[str]:
        """Write the input as it is now, with its fields. Returns lines that tell of values that were not read."""
        with self._reading:
            self.follow_input()
            now, model = self.look(), self.finished_model()
            if self._unreadable:
                raise FieldcutError(self._unreadable)
            job = with_answers(now.rows.job, now.answers, self.answers.history().field_names(self.input.name))
            unread = export(path, job, model, settings)
            if self.input.stamp() != now.rows.stamp or not now.fields.keys() <= set(model.labels):
                raise FieldcutError("The input or its fields changed during the export. Export it again.")
            return unread

    def _to_label(self, now: Snapshot) -> Iterator[str]:
        """The rows that are neither answered nor skipped, in the order to show them. One may come more than once."""
        texts = now.rows.texts
        first = chain(self._ahead, (texts[row] for row in now.learned.suggested), texts)
        unseen = (text for text in first if text not in self._shown and text in now.rows.copies)
        return (text for text in chain(unseen, texts) if text not in now.answered and text not in self._skipped)

    def _ask_ahead(self, now: Snapshot, text: str) -> None:
        """Ask the language model, if there is one, about `text` and the rows that will follow it."""
        if self.asker and (question := self.asker.question(now.examples, now.renames)):
            self._ahead = list(dict.fromkeys(islice(self._to_label(now), 2 * ASKED_AHEAD)))[:ASKED_AHEAD]
            self.asker.ask(question, [text, *self._ahead], now.examples)

    def _read_input(self) -> tuple[Rows, Relearner]:
        seen = self.answers.history().inputs.get(self.input.name, InputHistory())
        rows = self.input.read(seen.declined)
        self._updated += merge_examples(self.answers, self.input, rows)
        self._readings += 1
        return rows, Relearner(rows.texts, [rows.copies[text] for text in rows.texts], self._skipped, self.input.seed)

    def _reread(self) -> None:
        """If the input cannot be read, as while it is being saved, the page says so and goes on with the old rows."""
        with self._reading:
            self._stamp, old = self.input.stamp(), self.relearner
            try:
                self._current, self._unreadable = self._read_input(), None
                old.stop()
            except FieldcutError as error:
                self._unreadable = str(error)
