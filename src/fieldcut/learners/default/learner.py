"""The default method, from a lesson to a cutter."""

import os
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from fieldcut.arrays import Floats
from fieldcut.compiled.lanes import LANES, padded
from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.lattice.linear import Weights
from fieldcut.learners.default.calibrating import calibrate
from fieldcut.learners.default.checking import without_harmful_vectors
from fieldcut.learners.default.corpus import Corpus
from fieldcut.learners.default.discovery import discover
from fieldcut.learners.default.factors import principal
from fieldcut.learners.default.fitting import distil, fit_plain
from fieldcut.learners.default.habits import learn_habits
from fieldcut.learners.default.seeds import find_seeds
from fieldcut.learners.default.teacher import teach
from fieldcut.learners.default.vectors import token_vectors
from fieldcut.learners.lesson import Lesson
from fieldcut.models.fields import FieldCutter
from fieldcut.text.batch import Batch
from fieldcut.text.encoder import Encoder
from fieldcut.text.tokens import tokenise

_TOKENS = 200_000  # Of unlabelled text, for up to fifteen fields. More is a little more accurate, and slower in step.
_LONGEST_TEXT = 20_000  # Characters that are learned from any one unlabelled text, so that the sample holds many.
_TRANSITIONS = 30_000_000  # Expected counts held at once, a table for each text. It binds only with dozens of fields.
_MOST_SHRINKING = 4  # Wider lattices get fewer tokens, to take the same time, but no fewer than one part in this many.
_CHARACTERS_A_TOKEN = 10  # A generous guess, so that text far past the budget is not even tokenised.
_ENCODED_DIMENSIONS = 128  # Kept of an encoder's vectors. Each costs the guide as much as a feature.


def learn_fields(lesson: Lesson, encoder: bool | str | os.PathLike[str] | None = None) -> FieldCutter:
    """Learn from examples, seeds, both or neither, with whatever unlabelled text there is."""
    network, rng = Encoder.named(encoder) if encoder else None, np.random.default_rng(lesson.seed)
    texts = _unlabelled(lesson, rng)
    corpus = Corpus.of(lesson.labels, lesson.examples, texts)
    if not len(corpus.rows):
        raise FieldcutError("There is no text to learn from, only invisible characters. Give some rows, or examples.")
    if texts:
        if lesson.seeds:
            corpus = replace(corpus, seeded=find_seeds(lesson, corpus.tokens))
        corpus = replace(corpus, vectors=token_vectors(corpus, rng))
        if network:
            every = [*(example.text for example in lesson.examples), *texts]
            encoded = network.vectors(every, corpus.tokens, partial(lesson.progress, "Encoding"))
            corpus = replace(corpus, encoded=_reduced(encoded))
        corpus = without_harmful_vectors(corpus, rng)
    elif unused := [name for name, given in (("the seeds", lesson.seeds), ("the encoder", network)) if given]:
        message = f"There is no text but the examples, so {' and '.join(unused)} went unused. Give unlabelled rows too."
        warnings.warn(message, FieldcutWarning, stacklevel=3)
    habits = learn_habits(lesson.labels, lesson.examples)

    def cutter_of(part: Corpus, progress: Callable[[float], None] = lambda _: None) -> FieldCutter:
        return FieldCutter.of(fit(part, rng, progress), part.keys, part.rows, *habits)

    cutter = cutter_of(corpus, partial(lesson.progress, "Learning"))
    return replace(cutter, calibration=calibrate(lesson, corpus, cutter_of, rng))


def fit(corpus: Corpus, rng: np.random.Generator, progress: Callable[[float], None]) -> Weights:
    """The student's weights."""
    if corpus.records == corpus.examples:
        return fit_plain(corpus, rng)
    teacher = teach if corpus.examples else discover
    return distil(corpus, teacher(corpus, rng, progress), rng)


def _unlabelled(lesson: Lesson, rng: np.random.Generator) -> list[str]:
    """A sample of the distinct texts, in random order. A copy would let a rare word confirm itself."""
    marked = {example.text for example in lesson.examples}
    distinct = [text[:_LONGEST_TEXT] for text in dict.fromkeys(lesson.texts) if text not in marked]
    width = padded(len(lesson.labels) + 1)
    budget = _TOKENS // min(width // LANES, _MOST_SHRINKING)
    texts = [distinct[i] for i in rng.permutation(len(distinct))[: _TRANSITIONS // width**2].tolist()]
    texts = texts[: np.searchsorted(np.cumsum(list(map(len, texts))), _CHARACTERS_A_TOKEN * budget) + 1]
    offsets = tokenise(Batch.of(texts)).offsets.tolist()
    return [text for text, first, stop in zip(texts, offsets, offsets[1:], strict=False) if first < min(stop, budget)]


def _reduced(encoded: Floats) -> Floats:
    """The leading principal components, half whitened, with a mean squared length of one."""
    components = principal(encoded - encoded.mean(axis=0), 0.5)[:, :_ENCODED_DIMENSIONS]
    return np.asarray(components / np.sqrt((components * components).sum(axis=1).mean() + 1e-12), np.float32)
