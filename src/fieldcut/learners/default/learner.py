"""The default method, from a lesson to a cutter."""

import numpy as np

from fieldcut.arrays import Offsets
from fieldcut.errors import FieldcutError
from fieldcut.lattice.descent import Schedule, descend
from fieldcut.lattice.forward_backward import posterior
from fieldcut.lattice.linear import Weights
from fieldcut.lattice.scores import Scores
from fieldcut.learners.default.corpus import Corpus
from fieldcut.learners.default.habits import learn_habits
from fieldcut.learners.lesson import Lesson
from fieldcut.models.fields import CALIBRATION, FieldCutter

_SCHEDULE = Schedule(rate=0.3, dropout=0.2, own_cut=0.25, transition_rate=0.3)
_VISITS, _MOST_EPOCHS, _FEWEST_EPOCHS = 20_000, 30, 5


def learn_fields(lesson: Lesson) -> FieldCutter:
    """Fit a conditional random field to the examples."""
    if not lesson.examples:
        raise FieldcutError("The default method needs examples. Mark the fields of a few rows.")
    corpus, rng = Corpus.of(lesson.labels, lesson.examples, ()), np.random.default_rng(lesson.seed)
    target, _ = posterior(corpus.clamped(Scores.zeros(len(corpus.rows), corpus.fields)), corpus.offsets)
    weights, vectors = Weights.zeros(len(corpus.keys), 0, corpus.fields), np.zeros((len(corpus.rows), 0), np.float32)
    epochs = int(np.clip(_VISITS // corpus.records, _FEWEST_EPOCHS, _MOST_EPOCHS))
    visits: Offsets = np.concatenate([rng.permutation(corpus.records) for _ in range(epochs)])
    descend(weights, corpus.rows, vectors, corpus.offsets, target, visits, _SCHEDULE, rng)
    return FieldCutter(corpus.keys, weights.rows[1:], weights.transitions, *learn_habits(corpus), np.zeros(CALIBRATION))
