"""The thread that relearns after each answer, chooses the next rows to ask about, and ranks the file by confidence."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fieldcut.arrays import Offsets, offsets_of
from fieldcut.errors import FieldcutError
from fieldcut.evaluation.estimate import Estimate, estimated
from fieldcut.learning.learn import learn
from fieldcut.learning.suggest import suggest
from fieldcut.models.model import Model
from fieldcut.models.parsed import Parsed
from fieldcut.records import Record, Span

# Unlabelled characters in each round: more give a better model, fewer bring an answer's effect sooner.
LEARNING_CHARACTERS = 160_000
# The same for the quick model that is used while no model knows the current fields.
ROUGH_CHARACTERS = 20_000
# Characters ranked between checks for a new answer: more sort less often, fewer start the next round sooner.
RANKING_CHARACTERS = 400_000
# Rows suggested in each round: more outlast a run of skips or several tabs, fewer are chosen sooner.
SUGGESTIONS = 20


@dataclass(frozen=True)
class Learned:
    """All that the thread has worked out. Rows are indices into its texts."""

    examples: tuple[Record, ...] | None = None  # What the last whole round learned from
    model: Model | None = None
    models: int = 0  # How many models there have been
    suggested: Sequence[int] = ()
    ranking: Offsets = field(default_factory=lambda: np.zeros(0, np.int64))  # Rows so far, least confident first
    parsed: tuple[Parsed, ...] = ()  # Those rows as the model cut them, in the order of the texts
    rankings: int = 0  # How many rankings have been started
    is_ranked: bool = False  # Whether the ranking is the current model's, and covers every row
    right: Estimate | None = None  # The share of unanswered rows that the model cuts wholly right
    problem: str | None = None


class Relearner:
    """Learns from the latest examples that it was given. Readers take `learned`, which never blocks."""

    def __init__(self, texts: Sequence[str], copies: Sequence[int], skipped: set[str], seed: int) -> None:
        """`texts` are distinct and shuffled, so that any prefix is a fair sample. The file has `copies` of each.

        No text that is in `skipped`, now or later, is suggested.
        """
        self._texts, self._copies, self._seed = texts, np.array(copies), seed
        self._offsets = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))
        self._changed = threading.Condition()
        self._examples: tuple[Record, ...] | None = None
        self._stopped = False
        self._skipped = skipped
        self.learned = Learned()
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
        """Whether an answer has yet to be learned from."""
        return self.learned.examples is not self._examples

    def caught_up(self) -> Learned:
        """What has been learned, once that includes every answer."""
        with self._changed:
            self._changed.wait_for(lambda: self._stopped or not self.behind)
            return self.learned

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
                self._publish(replace(self.learned, examples=examples, problem=problem))

    def _round(self, examples: tuple[Record, ...]) -> None:
        answered = {example.text for example in examples}
        labels = {span.label for example in examples for span in example.spans}
        model = None
        if labels:
            if self.learned.model is None or not labels >= set(self.learned.model.labels):
                self._adopt(self._learn(self._sample(ROUGH_CHARACTERS, answered), examples))
            model = self._learn(self._sample(LEARNING_CHARACTERS, answered), examples)
        self._adopt(model)
        rows = self._sample(LEARNING_CHARACTERS, answered | self._skipped)
        texts = [self._texts[row] for row in rows]
        picks = suggest(texts, SUGGESTIONS, examples=examples, model=model, seed=self._seed) if rows else []
        self._publish(replace(self.learned, examples=examples, suggested=[rows[pick] for pick in picks]))
        if model is None:
            self._publish(replace(self.learned, ranking=Learned().ranking, parsed=(), right=None))
            # Kernels load, or compile, while the person is busy with the first row.
            self._learn(rows[:SUGGESTIONS], [Record("a b", (Span(0, 1, "a"), Span(2, 3, "b")))])
        else:
            self._rank(model, {example.text for example in examples if not (example.partial or example.unknown)})

    def _learn(self, rows: Sequence[int], examples: Sequence[Record]) -> Model:
        return learn([self._texts[row] for row in rows], examples=examples, seed=self._seed)

    def _rank(self, model: Model, answered: set[str]) -> None:
        """Rank more and more of the file, until all of it is done or there is more to learn."""
        confidence, done = np.zeros(len(self._texts), np.float32), 0
        guessed = self._copies * np.fromiter((text not in answered for text in self._texts), np.bool_)
        learned = replace(self.learned, parsed=(), rankings=self.learned.rankings + 1)
        while done < len(self._texts):
            start, done = done, self._reach(done, RANKING_CHARACTERS)
            parsed = model.parse(self._texts[start:done], threads=1)
            confidence[start:done] = parsed.cuts.record_confidence
            rows = int(guessed[:done].sum())
            right = estimated(model, float(confidence[:done] @ guessed[:done]) / rows, rows) if rows else None
            ranking, is_ranked = np.argsort(confidence[:done]), done == len(self._texts)
            learned = replace(learned, ranking=ranking, parsed=(*learned.parsed, parsed), is_ranked=is_ranked)
            self._publish(replace(learned, right=right))
            if self.behind or self._stopped:
                return

    def _sample(self, characters: int, excluded: set[str]) -> list[int]:
        """The first rows that hold about this many characters, besides those `excluded`."""
        stop = self._reach(0, characters + sum(map(len, excluded)))
        return [row for row in range(stop) if self._texts[row] not in excluded]

    def _reach(self, start: int, characters: int) -> int:
        return min(int(np.searchsorted(self._offsets, self._offsets[start] + characters)), len(self._texts))

    def _adopt(self, model: Model | None) -> None:
        self._publish(replace(self.learned, model=model, models=self.learned.models + 1, is_ranked=False, problem=None))

    def _publish(self, learned: Learned) -> None:
        with self._changed:
            self.learned = learned
            self._changed.notify_all()
