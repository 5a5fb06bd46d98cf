"""How likely each answer is to be wholly right, from the trial and from a model that has not seen that answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from fieldcut.asking.prompt import is_complete
from fieldcut.evaluation.scores import Evaluation, score
from fieldcut.models.model import Model
from fieldcut.records import Record

_FOLDS = 3  # More give each model more to learn from, and take longer.
_SAME_MISTAKE = 0.3  # How often the model and the labeller are wrong alike, when both are wrong.
_AGREEMENT_ROWS = 2  # The share of answers that the model agrees with counts as this many rows of the trial.
_MOST = 0.99  # Only a person's own example is certain.


def with_confidence(
    answers: Sequence[Record],
    examples: Sequence[Record],
    trial: Evaluation | None,
    learn: Callable[[Sequence[Record]], Model],
) -> list[Record]:
    """`answers`, each with a confidence by Bayes' rule. With a the labeller's accuracy, and c the model's confidence:

    odds if they agree = a/(1 − a) · c / (same · (1 − c))
    odds if they differ = a/(1 − a) · (1 − c) / (1 − same · (1 − c))
    """
    guesses: dict[str, Record] = {}
    for fold in range(min(_FOLDS, len(answers))):
        others = [*examples, *(answer for k, answer in enumerate(answers) if k % _FOLDS != fold)]
        if any(example.spans for example in others):
            guesses |= {each.text: each for each in learn(others).parse([a.text for a in answers[fold::_FOLDS]])}
    agreed = {a.text for a in answers if a.text in guesses and not score([a], [guesses[a.text]]).mistakes}
    agreement = (len(agreed) + 1) / (len(answers) + 2)
    right, tested = (trial.records - len(trial.mistakes), trial.records) if trial else (0, 0)
    accuracy = (right + _AGREEMENT_ROWS * agreement) / (tested + _AGREEMENT_ROWS)

    def confidence(answer: Record) -> float:
        if answer.text not in guesses:
            return accuracy
        sure = guesses[answer.text].confidence or 0.0
        alike = _SAME_MISTAKE * (1 - sure)
        if_right, if_wrong = (sure, alike) if answer.text in agreed else (1 - sure, 1 - alike)
        chance = min(_MOST, accuracy * if_right / (accuracy * if_right + (1 - accuracy) * if_wrong))
        return chance if is_complete(answer) else min(chance, sure)  # The model guesses the fields that are unknown.

    return [replace(answer, confidence=confidence(answer)) for answer in answers]
