"""The conditional random fields: the supervised one, the student, and a plain one for when there is no text."""

import numpy as np

from fieldcut.arrays import Floats, Ints, Offsets
from fieldcut.lattice.adagrad import AdaGrad, Settings
from fieldcut.lattice.linear import Weights
from fieldcut.lattice.scores import Scores
from fieldcut.learning.default.corpus import Corpus

# The supervised CRF has few examples, so it drops half of its features on each visit and relies on vectors.
_SUPERVISED = Settings(rate=0.09, dropout=0.47, own_cut=1.6, transition_rate=0.22, dense_rate=0.23, margin=1.3)
_STUDENT = Settings(rate=0.18, dropout=0.38, own_cut=0.17, transition_rate=0.3)
_PLAIN = Settings(rate=0.2, dropout=0.3, own_cut=0.8, transition_rate=0.1, margin=3.0)

_VECTOR_LENGTH, _ENCODED_LENGTH = 2.4, 1.2  # How much each kind of vector counts beside a sparse feature.
_STUDENT_EPOCHS, _EXAMPLE_WEIGHT = 6, 5  # An example is visited that many times as often as an unlabelled text.
# One run of AdaGrad on the examples is noisy, and the mean of several is better than any.
_RUNS, _EPOCHS, _FEWEST_EPOCHS = 3, 40, 6
# Tokens that they may visit in all. Past it there are fewer runs, and then fewer epochs.
_PLAIN_BUDGET = 4_000_000
_SUPERVISED_BUDGET, _SUPERVISED_SHARE = (60_000, 400_000), 6  # Its bounds, and its size in corpora.


def fit_supervised(examples: Corpus, corpus: Corpus, rng: np.random.Generator) -> Scores:
    """What the examples alone, and the vectors, say about every token of `corpus`."""
    budget = int(np.clip(_SUPERVISED_SHARE * len(corpus.rows), *_SUPERVISED_BUDGET))
    return _fit_examples(examples, _dense(examples), _SUPERVISED, budget, rng).scores(corpus.rows, _dense(corpus))


def fit_plain(corpus: Corpus, rng: np.random.Generator) -> Weights:
    """The model of a corpus that is all examples."""
    return _fit_examples(corpus, corpus.vectors[:, :0], _PLAIN, _PLAIN_BUDGET, rng)


def distil(corpus: Corpus, teacher: Scores, rng: np.random.Generator) -> Weights:
    """Sparse weights that give the teacher's posteriors on the texts, and the examples' own labels on those."""
    weights = Weights.zeros(len(corpus.keys), 0, corpus.fields)
    optimiser = AdaGrad(weights, _repeated(corpus), corpus.vectors[:, :0], corpus.offsets, _STUDENT)
    target = corpus.posterior(teacher)
    repeats = np.clip(_PLAIN_BUDGET // (_STUDENT_EPOCHS * len(corpus.mask) + 1), 1, _EXAMPLE_WEIGHT)
    turns: Offsets = np.r_[np.arange(corpus.records), np.tile(np.arange(corpus.examples), repeats - 1)]
    for _ in range(_STUDENT_EPOCHS):
        optimiser.visit(rng.permutation(turns), target, rng)
    return weights


def _fit_examples(
    corpus: Corpus, vectors: Floats, settings: Settings, budget: int, rng: np.random.Generator
) -> Weights:
    """Raise the likelihood of what is marked. A partial example's target is the model's own completion of it."""
    affordable, found = budget // max(1, len(corpus.rows)), []
    for _ in range(min(max(affordable // _EPOCHS, 1), _RUNS)):
        weights = Weights.zeros(len(corpus.keys), vectors.shape[1], corpus.fields)
        optimiser = AdaGrad(weights, corpus.rows, vectors, corpus.offsets, settings)
        for epoch in range(min(max(affordable, _FEWEST_EPOCHS), _EPOCHS)):
            if epoch == 0 or not corpus.complete.all():
                target = corpus.posterior(weights.scores(corpus.rows, vectors))
            optimiser.visit(rng.permutation(corpus.records), target, rng)
        found.append(weights)
    return Weights.mean(found)


def _dense(corpus: Corpus) -> Floats:
    return np.hstack([_VECTOR_LENGTH * corpus.vectors, _ENCODED_LENGTH * corpus.encoded])


def _repeated(corpus: Corpus) -> Ints:
    """The corpus's rows. Features seen once, and only in unlabelled text, map to the unknown feature."""
    wanted = np.bincount(corpus.rows.ravel()) > 1
    wanted[corpus.rows[: len(corpus.mask)]] = True
    return corpus.rows * wanted[corpus.rows]
