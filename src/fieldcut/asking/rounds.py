"""The loop that spends a budget: choose rows, ask, relearn."""

import heapq
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from fieldcut import limits
from fieldcut.asking.answers import Answer, Stage
from fieldcut.asking.confidence import with_confidence
from fieldcut.asking.labeller import Labeller
from fieldcut.asking.trial import Trial, run_trial
from fieldcut.errors import FieldcutWarning, counted
from fieldcut.formats.header import listed
from fieldcut.jobs.job import text_key
from fieldcut.learning import checks
from fieldcut.learning.data import Progress, quiet
from fieldcut.learning.learn import learn
from fieldcut.learning.suggest import suggest
from fieldcut.models.model import Model
from fieldcut.records import Record
from fieldcut.text.column import as_column

Chunks = Callable[[], Iterable[Sequence[str | None]]]  # Each call is a pass over all the rows.

_ROUNDS, _FEWEST_ROWS = 10, 8  # More rounds choose better; each relearns, and sends the prompt again.
_CANDIDATES = 4  # A round's rows are the most varied among this many times as many of the most doubtful.
_FILE_SHARE, _FILE_POOL = 0.25, 2_000  # Of the budget, for the whole file's most doubtful rows; and how many are kept.
_RECENT, _AGREED = 30, 27  # The loop stops once fieldcut had guessed this many of the last so many answers.
# If a labeller's values are mostly not in their rows, it is stopped after this many rows; and its answers are dropped
# if it was asked about this many. Fewer would act on bad luck.
_ENOUGH_TO_STOP, _ENOUGH_TO_DROP = 60, 4
_TRIAL_TEXTS = 1_000  # Unlabelled rows that fieldcut has in the trial. More are slower, and add little.


@dataclass(frozen=True)
class Outcome:
    """What came of asking."""

    examples: list[Record]  # The answers that can be learned from, each with its confidence.
    answers: list[Answer]  # Every row that was sent and replied to, in this run or an earlier one.
    earlier: int  # How many of them are from an earlier run.
    trial: Trial
    is_settled: bool  # Whether the loop stopped because fieldcut's guesses agreed with the answers.


class Loop:
    """One run of asking. `sample` is a sample of the unlabelled rows among `chunks`."""

    def __init__(
        self,
        labeller: Labeller,
        budget: int,
        examples: Sequence[Record],
        sample: Sequence[str],
        chunks: Chunks,
        seed: int = 0,
        progress: Progress = quiet,
    ) -> None:
        self.labeller, self.budget, self.examples, self.sample = labeller, budget, examples, sample
        self.chunks, self.seed, self.progress = chunks, seed, progress
        self._own = {text_key(example.text) for example in examples}
        # Earlier answers about rows that are no longer here are neither used nor counted.
        self._absent = {answer.text for answer in labeller.answers.all} - {example.text for example in examples}
        self.characters = 0  # In all the rows
        for column in map(as_column, chunks()):
            self.characters += int(column.lengths.sum())
            self._absent.difference_update(column[:] if self._absent else ())
        self.is_sampled = len(sample) == checks.SAMPLE_ROWS or self.characters > checks.SAMPLE_CHARACTERS

    @property
    def answers(self) -> list[Answer]:
        return [answer for answer in self.labeller.answers.all if answer.text not in self._absent]

    @property
    def room(self) -> int:
        """How many more rows may be sent."""
        return max(0, self.budget - len(self.answers) - len(self.labeller.failed))

    def most_to_send(self) -> int:
        """How many rows `run` may send."""
        if self.is_sampled:
            return self.room
        answered = {answer.text for answer in self.answers}
        return min(self.room, len(self._unasked(self.sample)) + sum(e.text not in answered for e in self.examples))

    def run(self) -> Outcome:
        """Test the labeller, ask about the sample and then about the whole file, and weigh the answers."""
        earlier = len(self.answers)
        self.progress("Asking", 0)
        texts = self.sample[:: ceil(len(self.sample) / _TRIAL_TEXTS) or 1]
        trial = run_trial(self.labeller, self.examples, self.room, lambda shown: self._learn(shown, texts))
        if trial.is_failed:
            self._warn(trial)
            return Outcome([], self.answers, earlier, trial, False)
        stage: Stage = "sample"
        self._rounds(stage, self.sample, int(self.budget * _FILE_SHARE) if self.is_sampled else 0)
        if self.is_sampled and self._is_open(stage := "file") and (model := self._model()):
            self._rounds(stage, self._most_doubtful(model), 0)
        self.progress("Checking the answers", 0)
        usable = [] if self.examples and self._is_useless() else self._usable()
        examples = with_confidence(usable, self.examples, trial.labeller, self._learn)
        self._warn(trial)
        found = {span.label for example in (*self.examples, *examples) for span in example.spans}
        if examples and (absent := [label for label in self.labeller.fields if label not in found]):
            message = f"No answer has {listed(absent)}. If some rows do, mark one as an example, or raise the budget."
            warnings.warn(message, FieldcutWarning, stacklevel=3)
        return Outcome(examples, self.answers, earlier, trial, self.room > 0 and self._is_settled(stage))

    def _rounds(self, stage: Stage, pool: Sequence[str], reserve: int) -> None:
        """Ask about rows of `pool` until only `reserve` of the budget is left."""
        reserve -= min(reserve, sum(answer.stage == "file" for answer in self.answers))
        while self.room > reserve and self._is_open(stage) and (copies := self._unasked(pool)):
            count = min(self.room - reserve, max(_FEWEST_ROWS, ceil(self.budget / _ROUNDS)))
            model = self._model()
            texts = self._choose(copies, count, model)
            guesses = model.parse(texts) if model else ()
            self.labeller.label(texts, self.examples, stage, guesses, self._show_progress)

    def _choose(self, copies: Mapping[str, int], count: int, model: Model | None) -> list[str]:
        """Varied rows among those whose copies are expected to hold the most mistakes."""
        texts = list(copies)
        if model and (confidence := model.parse(texts).cuts.record_confidence) is not None:
            doubt = (1 - confidence) * np.fromiter(copies.values(), np.int64)
            texts = [texts[row] for row in np.argsort(-doubt, kind="stable")[: _CANDIDATES * count].tolist()]
        labelled = self._labelled() if model else ()
        return [texts[row] for row in suggest(texts, count, examples=labelled, model=model, seed=self.seed)]

    def _most_doubtful(self, model: Model) -> list[str]:
        """The least confident distinct rows of the whole file, in one pass and in flat memory."""
        self.progress("Finding doubtful rows", 0)
        kept: dict[str, float] = {}
        for texts in self.chunks():
            confidence = model.parse(texts).cuts.record_confidence
            assert confidence is not None
            bar = max(kept.values()) if len(kept) == _FILE_POOL else np.inf
            found = {texts[row] or "": confidence[row].item() for row in np.flatnonzero(confidence < bar).tolist()}
            kept |= {text: found[text] for text in self._unasked(found)}
            kept = dict(heapq.nsmallest(_FILE_POOL, kept.items(), key=lambda pair: pair[1]))
        return list(kept)

    def _unasked(self, texts: Iterable[str]) -> dict[str, int]:
        """The distinct `texts` that may still be sent, and how many copies each has."""
        sent = {text_key(text) for text in (*self.labeller.failed, *(answer.text for answer in self.answers))}
        closed, spelling = {"", *self._own, *sent}, dict[str, str]()
        return Counter(
            spelling.setdefault(key, text)
            for text in texts
            if len(text) <= limits.LABELLED_CHARACTERS and (key := text_key(text)) not in closed
        )

    def _is_open(self, stage: Stage) -> bool:
        """Whether asking more is of use."""
        is_over = self.labeller.is_down or self._is_settled(stage) or self._is_useless(_ENOUGH_TO_STOP)
        return self.room > 0 and not is_over

    def _is_settled(self, stage: Stage) -> bool:
        recent = [answer.agreed for answer in self.answers if answer.stage == stage and answer.record][-_RECENT:]
        return sum(recent) >= _AGREED

    def _is_useless(self, fewest: int = _ENOUGH_TO_DROP) -> bool:
        """Whether `fewest` rows were sent, and no more than half of the values in the replies could be placed.

        The trial does not count: a small model may pass it, and still fail on rows that are unlike the examples.
        """
        answers = [answer for answer in self.answers if answer.stage != "trial"]
        placed = sum(len(answer.record.spans) for answer in answers if answer.record)
        return len(answers) >= fewest and placed <= sum(answer.unplaced for answer in answers)

    def _usable(self) -> list[Record]:
        """The answers that say something, less those that the user's examples outrank. The fullest come first."""
        records = [a.record for a in self.answers if a.record and a.stage != "trial" and _is_usable(a.record)]
        # Replies arrive in any order, and the first example decides the order of the columns.
        records.sort(key=lambda record: (-len({span.label for span in record.spans}), record.text))
        return [record for record in records if text_key(record.text) not in self._own]

    def _labelled(self) -> list[Record]:
        return [*self.examples, *self._usable()]

    def _model(self) -> Model | None:
        labelled = self._labelled()
        return self._learn(labelled) if any(example.spans for example in labelled) else None

    def _learn(self, examples: Sequence[Record], texts: Sequence[str] = ()) -> Model:
        """A model for the loop's own use. One that has no unlabelled text chooses rows as well, and learns faster."""
        with warnings.catch_warnings(action="ignore", category=FieldcutWarning):
            return learn(texts, examples=examples, seed=self.seed)

    def _show_progress(self) -> None:
        self.progress("Asking", 1 - self.room / self.budget)

    def _warn(self, trial: Trial) -> None:
        name, failed, messages = self.labeller.name, self.labeller.failed, []
        if trial.is_failed and trial.labeller and trial.alone:
            messages.append(
                f"On {trial.labeller.records} of your examples, {name} scored an F1 of {trial.labeller.f1:.0f}, and "
                f"fieldcut alone {trial.alone.f1:.0f}. Going on without it. Try a larger model, or describe the fields."
            )
        elif trial.is_failed or self._is_useless():
            then = "Going on without it" if self.examples else "Expect many mistakes"
            again = f", or delete {path} to try this one again" if (path := self.labeller.answers.path) else ""
            messages.append(f"Little or nothing that {name} replied could be used. {then}. Try another model{again}.")
        if failed:
            messages.append(
                f"The requests for {counted(len(failed), 'row')} failed ({next(reversed(failed.values()))}). "
                "Run the same again to ask about as many more."
            )
        for message in messages:
            warnings.warn(message, FieldcutWarning, stacklevel=4)


def _is_usable(record: Record | None) -> bool:
    return record is not None and bool(record.spans or not record.unknown)
