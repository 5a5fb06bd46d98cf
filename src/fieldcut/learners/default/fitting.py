"""The conditional random fields: the guide, the student, and the plain one that serves when there is no text."""

import numpy as np

from fieldcut.arrays import Floats, Ints, Offsets
from fieldcut.lattice.descent import Descent, Schedule
from fieldcut.lattice.linear import Weights
from fieldcut.lattice.scores import Scores
from fieldcut.learners.default.corpus import Corpus

# The guide has little to learn from, so it hides half of its features and leans on vectors.
_GUIDE = Schedule(rate=0.09, dropout=0.47, own_cut=1.6, transition_rate=0.22, dense_rate=0.23, margin=1.3)
_STUDENT = Schedule(rate=0.18, dropout=0.38, own_cut=0.17, transition_rate=0.3)
_PLAIN = Schedule(rate=0.2, dropout=0.3, own_cut=0.8, transition_rate=0.1, margin=3.0)

_VECTOR_LENGTH, _ENCODED_LENGTH = 2.4, 1.2  # How much each kind of vector counts beside a sparse feature.
_STUDENT_EPOCHS, _EXAMPLE_WEIGHT = 6, 5  # An example is visited that many times as often as an unlabelled text.
# One descent on the examples is noisy, and the mean of several is better than any.
_DESCENTS, _EPOCHS, _FEWEST_EPOCHS = 3, 40, 6
# Tokens that they may visit in all. Past it there are fewer descents, and then fewer epochs.
_PLAIN_BUDGET = 4_000_000
_GUIDE_BUDGET, _GUIDE_SHARE = (60_000, 400_000), 6  # Within these, the guide's is that many times the corpus.


def fit_guide(examples: Corpus, corpus: Corpus, rng: np.random.Generator) -> Scores:
    """What the examples alone, and the vectors, say about every token of `corpus`."""
    budget = int(np.clip(_GUIDE_SHARE * len(corpus.rows), *_GUIDE_BUDGET))
    return _fit_examples(examples, _dense(examples), _GUIDE, budget, rng).scores(corpus.rows, _dense(corpus))


def fit_plain(corpus: Corpus, rng: np.random.Generator) -> Weights:
    """The model of a corpus that is all examples."""
    return _fit_examples(corpus, corpus.vectors[:, :0], _PLAIN, _PLAIN_BUDGET, rng)


def distil(corpus: Corpus, teacher: Scores, rng: np.random.Generator) -> Weights:
    """Sparse weights that give the teacher's posteriors on the texts, and the examples' own labels on those."""
    weights = Weights.zeros(len(corpus.keys), 0, corpus.fields)
    descent = Descent(weights, _repeated(corpus), corpus.vectors[:, :0], corpus.offsets, _STUDENT)
    target = corpus.posterior(teacher)
    repeats = np.clip(_PLAIN_BUDGET // (_STUDENT_EPOCHS * len(corpus.clamp) + 1), 1, _EXAMPLE_WEIGHT)
    turns: Offsets = np.r_[np.arange(corpus.records), np.tile(np.arange(corpus.examples), repeats - 1)]
    for _ in range(_STUDENT_EPOCHS):
        descent.visit(rng.permutation(turns), target, rng)
    return weights


def _fit_examples(
    corpus: Corpus, vectors: Floats, schedule: Schedule, budget: int, rng: np.random.Generator
) -> Weights:
    """Raise the likelihood of what is marked. A partial example's target is the model's own completion of it."""
    affordable, found = budget // max(1, len(corpus.rows)), []
    for _ in range(min(max(affordable // _EPOCHS, 1), _DESCENTS)):
        weights = Weights.zeros(len(corpus.keys), vectors.shape[1], corpus.fields)
        descent = Descent(weights, corpus.rows, vectors, corpus.offsets, schedule)
        for epoch in range(min(max(affordable, _FEWEST_EPOCHS), _EPOCHS)):
            if epoch == 0 or not corpus.complete.all():
                target = corpus.posterior(weights.scores(corpus.rows, vectors))
            descent.visit(rng.permutation(corpus.records), target, rng)
        found.append(weights)
    return Weights.mean(found)


def _dense(corpus: Corpus) -> Floats:
    return np.hstack([_VECTOR_LENGTH * corpus.vectors, _ENCODED_LENGTH * corpus.encoded])


def _repeated(corpus: Corpus) -> Ints:
    """The corpus's rows, less features seen once and only unlabelled. Those then stand for the unseen ones to come."""
    wanted = np.bincount(corpus.rows.ravel()) > 1
    wanted[corpus.rows[: len(corpus.clamp)]] = True
    return corpus.rows * wanted[corpus.rows]
