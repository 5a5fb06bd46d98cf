"""Confidence that means what it says, by cross-validation on the examples.

A student is as sure as its teacher, however wrong that is. So the whole method runs again without some examples, on a
little of the text, and how it does on those corrects a calibration that suits most domains.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fieldcut.arrays import Bools, Doubles, Floats, Ints, Offsets
from fieldcut.learners.default.corpus import Corpus
from fieldcut.learners.lesson import Lesson
from fieldcut.models.calibration import Calibration
from fieldcut.models.fields import FieldCutter
from fieldcut.records import Parsed, Record, trimmed
from fieldcut.text.batch import Batch

_FOLDS = 4
_ENOUGH_CHECKED = 150  # Held-out examples after which no further fold is run.
_FOLD_TOKENS, _FOLD_EXAMPLES = 12_000, 2_000  # The most unlabelled tokens, and examples, that a fold learns from.

# The usual weights of the evidence, and how far a domain's own may stray from them (a standard deviation).
_SPAN_PRIOR = np.array([0.0, 0.6, 0.0, 0.0, -8.0]), np.array([0.6, 0.12, 0.4, 0.1, 0.5])
_RECORD_PRIOR = np.array([0.0, 0.6, 0.0, 0.0, -8.0]), np.array([0.6, 0.12, 0.4, 0.1, 0.5])
_FIELD_SPREAD = 0.5  # The same for one field's offset.
_SCARCITY = 1.5  # A field with n examples starts this much, over √n, behind in log-odds.
_HANDICAP = 0.0  # Log-odds that a fold loses by learning from less, over √n examples.


def calibrate(
    cutter: FieldCutter,
    lesson: Lesson,
    corpus: Corpus,
    cutter_of: Callable[[Corpus], FieldCutter],
    rng: np.random.Generator,
) -> FieldCutter:
    """`cutter`, with its calibration fitted. `cutter_of` learns from a part of the corpus."""
    named = [lesson.labels.index(span.label) for example in lesson.examples for span in example.spans]
    scarcity = -_SCARCITY / np.sqrt(np.bincount(np.array(named, np.int64), minlength=corpus.fields) + 1)
    span_prior = np.r_[_SPAN_PRIOR[0], scarcity], np.r_[_SPAN_PRIOR[1], np.full(corpus.fields, _FIELD_SPREAD)]
    texts = np.arange(corpus.examples, corpus.records)
    texts = texts[corpus.offsets[texts] < len(corpus.clamp) + _FOLD_TOKENS]
    folds, trials = _folds(lesson, corpus, rng), []
    for done, (learned, held_out) in enumerate(folds):
        lesson.progress("Calibrating", done / len(folds))
        fold = cutter_of(corpus.part(np.r_[learned, texts]))
        trials.append(_trial(fold, lesson.labels, [lesson.examples[i] for i in held_out.tolist()]))
    spans, records = span_prior[0], _RECORD_PRIOR[0]
    if trials:
        span_evidence, fields, span_right, record_evidence, record_right = map(
            np.concatenate, zip(*trials, strict=True)
        )
        spans = _logistic(np.hstack([span_evidence, np.eye(corpus.fields)[fields]]), span_right, *span_prior)
        records = _logistic(record_evidence, record_right, *_RECORD_PRIOR)
    return replace(cutter, calibration=Calibration.of(spans, records))


def _folds(lesson: Lesson, corpus: Corpus, rng: np.random.Generator) -> list[tuple[Offsets, Offsets]]:
    """The examples that each fold learns from, and those that it is checked on. Copies go with their original."""
    originals = corpus.examples // (1 + lesson.copies)
    candidates, folds = rng.permutation(np.flatnonzero(corpus.complete[:originals])), []
    parts = [part[:_ENOUGH_CHECKED] for part in np.array_split(candidates, _FOLDS) if 0 < len(part) < originals]
    for held_out in parts[: -(-_ENOUGH_CHECKED // len(parts[0]))] if parts else ():
        others = np.flatnonzero(~np.isin(np.arange(corpus.examples) % originals, held_out))
        folds.append((np.sort(rng.permutation(others)[:_FOLD_EXAMPLES]), held_out))
    return folds


def _trial(
    cutter: FieldCutter, labels: tuple[str, ...], examples: Sequence[Record]
) -> tuple[Floats, Ints, Bools, Floats, Bools]:
    """Each predicted span's evidence, field and rightness; each record's evidence and rightness."""
    texts = [example.text for example in examples]
    cuts, span_evidence, record_evidence = cutter.weighed(Batch.of(texts))
    span_right, record_right = [], []
    for example, found in zip(examples, Parsed(texts, labels, cuts), strict=True):
        wanted = {trimmed(example.text, span) for span in example.spans}
        offered = [trimmed(example.text, span) for span in found.spans]
        span_right += [span in wanted for span in offered]
        record_right.append(set(offered) == wanted)
    return span_evidence, cuts.fields, np.array(span_right, np.bool_), record_evidence, np.array(record_right)


def _logistic(evidence: Floats, right: Bools, prior: Doubles, spread: Doubles) -> Doubles:
    """The likeliest weights of a logistic regression under a Gaussian prior. Steps use a bound on the curvature."""
    weights, curvature = prior.copy(), np.linalg.inv(evidence.T @ evidence / 4 + np.diag(spread**-2))
    for _ in range(100):
        errors = right - (1 + np.tanh(evidence @ weights / 2)) / 2
        weights += curvature @ (evidence.T @ errors - (weights - prior) / spread**2)
    return weights
