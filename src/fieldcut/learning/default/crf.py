"""The conditional random fields: the supervised one, the student, and a plain one for when there is no text."""

import numpy as np

from fieldcut.arrays import Floats, Ints, Offsets, owners
from fieldcut.lattice.adagrad import AdaGrad, Settings
from fieldcut.lattice.linear import Weights
from fieldcut.lattice.scores import Scores
from fieldcut.learning.default.corpus import Corpus
from fieldcut.learning.default.flags import class_flags

# The supervised CRF has few examples, so it drops half of its features on each visit and relies on dense ones.
_SUPERVISED = Settings(rate=0.08, dropout=0.51, own_cut=1.6, transition_rate=0.38, dense_rate=0.15, margin=1.8)
_STUDENT = Settings(rate=0.12, dropout=0.41, own_cut=0.17, transition_rate=0.45)
_PLAIN = Settings(rate=0.2, dropout=0.3, own_cut=0.8, transition_rate=0.1, margin=3.0)

_VECTOR_LENGTH, _FLAG_LENGTH, _ENCODED_LENGTH = 2.0, 2.0, 1.2  # How much each counts beside a sparse feature.
_ENCODED_SHARE = 1.0  # The weight of the CRF that sees the encoder's vectors, in its mean with the one that does not.
_STUDENT_EPOCHS, _EXAMPLE_WEIGHT = 6, 5  # An example is visited that many times as often as an unlabelled text.
_CASELESS_SHARE = 0.3  # Of the visits to a row, those that hide its case. More helps only rows in one case.
# One run of AdaGrad on the examples is noisy, and the mean of several is better than any.
_RUNS, _EPOCHS, _FEWEST_EPOCHS = 3, 40, 6
# Tokens that they may visit in all. Past it there are fewer runs, and then fewer epochs.
_PLAIN_BUDGET = 4_000_000
_SUPERVISED_BUDGET, _SUPERVISED_SHARE = (60_000, 400_000), 6  # Its bounds, and its size in corpora.


def fit_supervised(examples: Corpus, corpus: Corpus, rng: np.random.Generator) -> Scores:
    """What the examples say about every token of `corpus`, helped by vectors and word classes."""
    budget = int(np.clip(_SUPERVISED_SHARE * len(corpus.rows), *_SUPERVISED_BUDGET))
    flag_length = _FLAG_LENGTH * examples.shortness()  # A word's class says little about the topic of a sentence.
    learned, applied = (
        np.hstack([_VECTOR_LENGTH * part.vectors, flag_length * class_flags(part, examples)], dtype=np.float32)
        for part in (examples, corpus)
    )
    scores = _fit_examples(examples, learned, _SUPERVISED, budget, rng).scores(corpus.rows, applied)
    if read := len(corpus.encoded):
        learned = np.hstack([learned, _ENCODED_LENGTH * examples.encoded])
        applied = np.hstack([applied[:read], _ENCODED_LENGTH * corpus.encoded])
        informed = _fit_examples(examples, learned, _SUPERVISED, budget, rng).scores(corpus.rows[:read], applied)
        scores.tokens[:read] += _ENCODED_SHARE * (informed.tokens - scores.tokens[:read])
        scores.transitions[:] += _ENCODED_SHARE * (informed.transitions - scores.transitions)
    return scores


def fit_plain(corpus: Corpus, rng: np.random.Generator) -> Weights:
    """The model of a corpus that is all examples."""
    return _fit_examples(corpus, corpus.vectors[:, :0], _PLAIN, _PLAIN_BUDGET, rng, _CASELESS_SHARE)


def distil(corpus: Corpus, teacher: Scores, rng: np.random.Generator) -> Weights:
    """Sparse weights that give the teacher's posteriors on the texts, and the examples' own labels on those."""
    weights, (cased, caseless) = Weights.zeros(len(corpus.keys), 0, corpus.fields), _repeated(corpus)
    rows, target = cased.copy(), corpus.posterior(teacher)
    optimiser = AdaGrad(weights, rows, corpus.vectors[:, :0], corpus.offsets, _STUDENT)
    repeats = np.clip(_PLAIN_BUDGET // (_STUDENT_EPOCHS * len(corpus.mask) + 1), 1, _EXAMPLE_WEIGHT)
    for _ in range(_STUDENT_EPOCHS):
        _hide_case(rows, cased, caseless, corpus.offsets, _CASELESS_SHARE, rng)
        turns = np.r_[np.arange(corpus.records), np.tile(_examples_to_visit(corpus, rng), repeats - 1)]
        optimiser.visit(rng.permutation(turns), target, rng)
    return weights


def _fit_examples(
    corpus: Corpus, vectors: Floats, settings: Settings, budget: int, rng: np.random.Generator, caseless: float = 0.0
) -> Weights:
    """Raise the likelihood of what is marked. A partial example's target is the model's own completion of it."""
    affordable, found, rows = budget // max(1, len(corpus.rows)), [], corpus.rows.copy()
    epochs = min(max(affordable, _FEWEST_EPOCHS), _EPOCHS)
    target = corpus.marked_posterior()
    for _ in range(min(max(affordable // _EPOCHS, 1), _RUNS)):
        weights = Weights.zeros(len(corpus.keys), vectors.shape[1], corpus.fields)
        optimiser = AdaGrad(weights, rows, vectors, corpus.offsets, settings)
        for epoch in range(epochs):
            if not corpus.complete.all():
                target = corpus.posterior(weights.scores(corpus.rows, vectors))
            if caseless:
                _hide_case(rows, corpus.rows, corpus.caseless_rows, corpus.offsets, caseless, rng)
            # An untrained model's completions are noise, so the complete examples come first.
            is_early = epoch < epochs // 4 and corpus.complete.any()
            turns = np.flatnonzero(corpus.complete) if is_early else _examples_to_visit(corpus, rng)
            optimiser.visit(rng.permutation(turns), target, rng)
        found.append(weights)
    return Weights.mean(found)


def _examples_to_visit(corpus: Corpus, rng: np.random.Generator) -> Offsets:
    """The complete examples, and as many partial ones, at random, as keep most of the tokens marked and not guessed."""
    if corpus.complete.all() or not corpus.complete.any():
        return np.arange(corpus.examples)
    surplus = np.bincount(owners(corpus.offsets[: corpus.examples + 1]), 2 * corpus.known() - 1, corpus.examples)
    order = np.r_[np.flatnonzero(corpus.complete), rng.permutation(np.flatnonzero(~corpus.complete))]
    return np.asarray(order[np.cumsum(surplus[order]) - surplus[order] >= 0])


def _hide_case(
    rows: Ints, cased: Ints, caseless: Ints, offsets: Offsets, share: float, rng: np.random.Generator
) -> None:
    """Fill `rows` from `caseless` for this share of the records, and from `cased` for the rest."""
    hidden = (rng.random(len(offsets) - 1) < share).repeat(np.diff(offsets))
    rows[:] = cased
    rows[hidden] = caseless[hidden]


def _repeated(corpus: Corpus) -> tuple[Ints, Ints]:
    """Its rows, cased and caseless. Features seen once, and only in unlabelled text, map to the unknown feature."""
    both = corpus.rows, corpus.caseless_rows
    wanted = np.maximum(*(np.bincount(rows.ravel(), minlength=len(corpus.keys) + 1) for rows in both)) > 1
    for rows in both:
        wanted[rows[: len(corpus.mask)]] = True
    renumbered = np.arange(len(wanted), dtype=np.int32) * wanted
    return renumbered[corpus.rows], renumbered[corpus.caseless_rows]
