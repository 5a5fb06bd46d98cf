"""The thread that keeps a model, the next rows to ask about and a ranking of the file up with the answers."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

import fieldcut
from fieldcut.arrays import Offsets, offsets_of
from fieldcut.errors import FieldcutError
from fieldcut.models.model import Model
from fieldcut.records import Record, Span

# Unlabelled characters in each round: more give a better model, fewer bring an answer's effect sooner.
LEARNING_CHARACTERS = 160_000
# The same for the rough model that stands in while no model knows the current fields.
ROUGH_CHARACTERS = 20_000
# Characters ranked between looks at the answers: more spread the sorting, fewer let a new answer in sooner.
RANKING_CHARACTERS = 400_000
# Rows suggested in each round: more outlast a run of skips or several tabs, fewer are chosen sooner.
SUGGESTIONS = 20


@dataclass(frozen=True)
class Outlook:
    """All that the thread has worked out. Rows are indices into its texts."""

    examples: tuple[Record, ...] | None = None  # What the last whole round learned from
    model: Model | None = None
    models: int = 0  # How many models there have been
    suggested: Sequence[int] = ()
    ranking: Offsets = field(default_factory=lambda: np.zeros(0, np.int64))  # Rows so far, least confident first
    right: float | None = None  # The estimated share of the file that the model cuts wholly right
    problem: str | None = None


class Relearner:
    """Learns from the latest examples that it was given. Readers take `outlook`, which never blocks."""

    def __init__(self, texts: Sequence[str], copies: Sequence[int], seed: int) -> None:
        """`texts` are distinct and shuffled, so that any prefix is a fair sample. The file has `copies` of each."""
        self._texts, self._copies, self._seed = texts, np.array(copies), seed
        self._offsets = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))
        self._changed = threading.Condition()
        self._examples: tuple[Record, ...] | None = None
        self._stopped = False
        self.skipped: set[str] = set()  # Texts never to suggest
        self.outlook = Outlook()
        self._thread = threading.Thread(target=self._run, name="relearner", daemon=True)
        self._thread.start()

    def teach(self, examples: tuple[Record, ...]) -> None:
        """Learn from `examples` next, unless they are what was last given."""
        with self._changed:
            if examples != self._examples:
                self._examples = examples
                self._changed.notify_all()

    @property
    def behind(self) -> bool:
        """Whether the outlook lacks an answer."""
        return self.outlook.examples is not self._examples

    def caught_up(self) -> Outlook:
        """The outlook, once it has every answer."""
        with self._changed:
            self._changed.wait_for(lambda: self._stopped or not self.behind)
            return self.outlook

    def stop(self) -> None:
        """Start no more rounds."""
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._stopped or self.behind)
                examples = self._examples
            if self._stopped or examples is None:
                return
            try:
                self._round(examples)
            except Exception as error:  # The page shows it, and the next answer may put it right.
                problem = str(error) if isinstance(error, FieldcutError) else f"Learning failed: {error!r}"
                self._publish(replace(self.outlook, examples=examples, problem=problem))

    def _round(self, examples: tuple[Record, ...]) -> None:
        answered = {example.text for example in examples}
        labels = {span.label for example in examples for span in example.spans}
        model = None
        if labels:
            if self.outlook.model is None or not labels >= set(self.outlook.model.labels):
                self._adopt(self._learn(self._sample(ROUGH_CHARACTERS, answered), examples))
            model = self._learn(self._sample(LEARNING_CHARACTERS, answered), examples)
        self._adopt(model)
        rows = self._sample(LEARNING_CHARACTERS, answered | self.skipped)
        texts = [self._texts[row] for row in rows]
        picks = fieldcut.suggest(texts, SUGGESTIONS, examples=examples, model=model, seed=self._seed) if rows else []
        self._publish(replace(self.outlook, examples=examples, suggested=[rows[pick] for pick in picks]))
        if model is None:
            self._publish(replace(self.outlook, ranking=Outlook().ranking, right=None))
            # Kernels load, or compile, while the person is busy with the first row.
            self._learn(rows[:SUGGESTIONS], [Record("a b", (Span(0, 1, "a"), Span(2, 3, "b")))])
        else:
            self._rank(model)

    def _learn(self, rows: Sequence[int], examples: Sequence[Record]) -> Model:
        return fieldcut.learn([self._texts[row] for row in rows], examples=examples, seed=self._seed)

    def _rank(self, model: Model) -> None:
        """Rank more and more of the file, until all of it is done or there is more to learn."""
        confidence, done = np.zeros(len(self._texts), np.float32), 0
        while done < len(self._texts):
            start, done = done, self._reach(done, RANKING_CHARACTERS)
            confidence[start:done] = model.parse(self._texts[start:done], threads=1).cuts.record_confidence
            right = float(np.average(confidence[:done], weights=self._copies[:done]))
            self._publish(replace(self.outlook, ranking=np.argsort(confidence[:done]), right=right))
            if self.behind or self._stopped:
                return

    def _sample(self, characters: int, excluded: set[str]) -> list[int]:
        """The first rows that hold about this many characters, besides those `excluded`."""
        stop = self._reach(0, characters + sum(map(len, excluded)))
        return [row for row in range(stop) if self._texts[row] not in excluded]

    def _reach(self, start: int, characters: int) -> int:
        return min(int(np.searchsorted(self._offsets, self._offsets[start] + characters)), len(self._texts))

    def _adopt(self, model: Model | None) -> None:
        self._publish(replace(self.outlook, model=model, models=self.outlook.models + 1, problem=None))

    def _publish(self, outlook: Outlook) -> None:
        with self._changed:
            self.outlook = outlook
            self._changed.notify_all()
