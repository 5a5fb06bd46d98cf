"""The default method, from training data to a cutter."""

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from fieldcut.compiled.lanes import LANES, padded
from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.lattice.linear import Weights
from fieldcut.learning.data import TrainingData
from fieldcut.learning.default.calibration import calibrate
from fieldcut.learning.default.constraints import Constraints
from fieldcut.learning.default.corpus import Corpus
from fieldcut.learning.default.crf import distil, fit_plain
from fieldcut.learning.default.discovery import discover
from fieldcut.learning.default.factors import principal
from fieldcut.learning.default.novelty import novelty_of
from fieldcut.learning.default.punctuation import learn_edge_punctuation
from fieldcut.learning.default.teacher import teach
from fieldcut.learning.default.vector_check import without_harmful_vectors
from fieldcut.learning.default.vectors import token_vectors
from fieldcut.models.fields import FieldCutter
from fieldcut.text.batch import Batch
from fieldcut.text.encoder import Encoder
from fieldcut.text.tokens import tokenise

_TOKENS = 200_000  # Of unlabelled text, for up to fifteen fields. More is a little more accurate, and slower in step.
_ENOUGH_EXAMPLES = 300_000  # Characters of whole examples, past which a teacher adds time and memory but no accuracy.
_LONGEST_TEXT = 20_000  # Characters that are learned from any one unlabelled text, so that the sample holds many.
_TRANSITIONS = 30_000_000  # Expected counts held at once, a table for each text. It binds only with dozens of fields.
_MOST_SHRINKING = 4  # Wider lattices get fewer tokens, to take the same time, but no fewer than one part in this many.
_CHARACTERS_A_TOKEN = 10  # A generous guess, so that text far past the budget is not even tokenised.
_ENCODED_DIMENSIONS = 128  # Kept of an encoder's vectors. Each costs as much time as a feature.


def learn_fields(data: TrainingData, encoder: bool | str | os.PathLike[str] | None = None) -> FieldCutter:
    """Learn from examples, seeds, both or neither, with whatever unlabelled text there is."""
    network, rng = Encoder.named(encoder) if encoder else None, np.random.default_rng(data.seed)
    texts = [] if _has_enough_examples(data) else _unlabelled(data, rng)
    corpus = Corpus.of(data.labels, data.examples, texts, data.seeds, data.known)
    if not len(corpus.rows):
        raise FieldcutError("There is no text to learn from, only invisible characters. Give some rows, or examples.")
    if texts:
        corpus = replace(corpus, vectors=token_vectors(corpus, rng))
        if network:
            corpus = with_encoded(corpus, network, data, texts)
        corpus = without_harmful_vectors(corpus, rng)
    _warn_of_unused(data, corpus, network is not None)
    edges = learn_edge_punctuation(data.labels, data.examples)

    def cutter_of(part: Corpus, progress: Callable[[float], None] = lambda _: None) -> FieldCutter:
        student = fit(part, rng, progress)
        return FieldCutter.of(student, part.keys, part.rows, *edges, part.lists, novelty_of(part, student))

    cutter = cutter_of(corpus, partial(data.progress, "Learning"))
    return replace(cutter, calibration=calibrate(data, corpus, cutter_of, rng))


def fit(corpus: Corpus, rng: np.random.Generator, progress: Callable[[float], None]) -> Weights:
    """The student's weights."""
    constraints = Constraints.of(corpus)
    if corpus.records == corpus.examples:
        return constraints.add_to(fit_plain(corpus, rng))
    scores = teach(corpus, constraints, rng, progress) if corpus.examples else discover(corpus, rng, progress)
    return constraints.add_to(distil(corpus, scores, rng))


def _has_enough_examples(data: TrainingData) -> bool:
    """Whether whole examples show every field, and are so many that unlabelled text would add nothing."""
    whole = [example for example in data.examples if not (example.partial or example.unknown)]
    marked = {span.label for example in whole for span in example.spans}
    return marked.issuperset(data.labels) and sum(len(example.text) for example in whole) > _ENOUGH_EXAMPLES


def _warn_of_unused(data: TrainingData, corpus: Corpus, has_encoder: bool) -> None:
    is_enough = _has_enough_examples(data)
    marked = {span.label for example in data.examples for span in example.spans}
    unused = {"the seeds": not marked.issuperset(data.seeds), "the encoder": has_encoder}
    if corpus.records == corpus.examples and not is_enough and any(unused.values()):
        names = " and ".join(compress(unused, unused.values()))
        message = f"There is no text but the examples, so {names} went unused. Give unlabelled rows too."
    elif has_encoder and not len(corpus.encoded) and (corpus.vectors.size or is_enough):
        message = "The examples are more than the encoder reads, so it went unused. So many have little need of it."
    elif data.seeds and not any(data.seeds.values()) and not data.examples:
        message = "The seeds have no words, so names fall on fields by chance. Give a few words for each field."
    else:
        return
    warnings.warn(message, FieldcutWarning, stacklevel=4)


def _unlabelled(data: TrainingData, rng: np.random.Generator) -> list[str]:
    """A sample of the distinct texts, in random order. A copy would let a rare word confirm itself."""
    marked = {example.text for example in data.examples}
    distinct = list(dict.fromkeys(data.texts))
    width = padded(len(data.labels) + 1)
    budget = _TOKENS // min(width // LANES, _MOST_SHRINKING)
    shuffled = (distinct[i] for i in rng.permutation(len(distinct)).tolist())
    texts = [text[:_LONGEST_TEXT] for text in shuffled if text not in marked][: _TRANSITIONS // width**2]
    texts = texts[: np.searchsorted(np.cumsum(list(map(len, texts))), _CHARACTERS_A_TOKEN * budget) + 1]
    offsets = tokenise(Batch.of(texts)).offsets.tolist()
    return [text for text, first, stop in zip(texts, offsets, offsets[1:], strict=False) if first < min(stop, budget)]


def with_encoded(corpus: Corpus, encoder: Encoder, data: TrainingData, texts: Sequence[str]) -> Corpus:
    """`corpus`, with the leading principal components of the encoder's vectors, if it reads past the examples."""
    every = [*(example.text for example in data.examples), *texts]
    encoded = encoder.vectors(every, corpus.tokens, partial(data.progress, "Encoding"))
    if len(encoded) <= len(corpus.mask):
        return corpus
    standardised = (encoded - encoded.mean(axis=0)) / (encoded.std(axis=0) + 1e-6)
    components = principal(standardised, 0.5)[:, :_ENCODED_DIMENSIONS]
    return replace(corpus, encoded=components / np.sqrt((components * components).sum(axis=1).mean() + 1e-12))
