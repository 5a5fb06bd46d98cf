"""Testing a labeller on some of the user's examples, against fieldcut alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt

from fieldcut.asking.labeller import Labeller
from fieldcut.asking.prompt import is_complete
from fieldcut.evaluation.scores import Evaluation, score
from fieldcut.models.model import Model
from fieldcut.records import Record

# Examples are tested a fold at a time, until the labeller is clearly better or worse. More judge better, and leave
# less of the budget for other rows.
_FOLDS, _FOLD_ROWS = 3, 4
_FEWEST_RIGHT = 3  # A labeller that gets this many right, and none wrong, passes with no comparison.
_BUDGET_SHARE = 1 / 3


@dataclass(frozen=True)
class Trial:
    """How a labeller and fieldcut did on examples that neither was shown."""

    sent: int = 0
    labeller: Evaluation | None = None  # None if it answered none.
    alone: Evaluation | None = None  # None if the labeller passed with no comparison.

    @property
    def lead(self) -> float:
        """How many fewer mistakes the labeller made, in standard deviations of that number between equals."""
        if self.labeller is None or self.alone is None:
            return 0.0
        theirs, ours = _mistakes(self.labeller), _mistakes(self.alone)
        return (ours - theirs) / sqrt(max(1, ours + theirs))

    @property
    def is_failed(self) -> bool:
        return self.lead < -1 or (self.labeller is None and self.sent > 1)


def run_trial(
    labeller: Labeller, examples: Sequence[Record], room: int, learn: Callable[[Sequence[Record]], Model]
) -> Trial:
    """Test `labeller` on examples that its prompt leaves out. `room` is how many more rows may be sent."""
    stages = {answer.text: answer.stage for answer in labeller.answers.all}
    # An example that corrects an earlier answer is no fair test, since it was chosen for being wrong.
    fair = [each for each in examples if is_complete(each) and stages.get(each.text, "trial") == "trial"]
    tested = [each for each in fair if each.text in stages]
    tested = [*tested, *[each for each in fair if each.text not in stages][: int(room * _BUDGET_SHARE)]]
    size = min(_FOLD_ROWS, len(examples) // 2)
    trial, gold, answers, guesses = Trial(), list[Record](), list[Record](), list[Record]()
    for fold in filter(None, (tested[k * size : (k + 1) * size] for k in range(_FOLDS))):
        shown = [each for each in examples if each not in fold]
        if unsent := [each.text for each in fold if each.text not in stages]:
            labeller.label(unsent, shown, "trial")
        replied = {answer.text: answer.record for answer in labeller.answers.all}
        sent = trial.sent + sum(each.text in replied for each in fold)
        answered = {each: answer for each in fold if (answer := replied.get(each.text))}
        gold += answered
        answers += answered.values()
        if not answered:
            trial = Trial(sent, trial.labeller, trial.alone)
            continue
        if not (theirs := score(gold, answers)).mistakes and len(gold) >= _FEWEST_RIGHT:
            return Trial(sent, theirs)
        guesses += learn(shown).parse([each.text for each in answered])
        trial = Trial(sent, theirs, score(gold, guesses))
        if abs(trial.lead) > 2:
            break
    return trial


def _mistakes(evaluation: Evaluation) -> int:
    """Wrong spans. One that is misplaced is both missed and spurious, and counts once."""
    return sum(max(len(mistake.missed), len(mistake.spurious)) for mistake in evaluation.mistakes)
