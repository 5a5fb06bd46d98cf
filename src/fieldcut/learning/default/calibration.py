"""Calibrating confidence by cross-validation on the examples.

A student is as sure as its teacher, however wrong that is. So teacher and student are fitted again without some
examples, on part of the text, and their results on those examples correct a prior that suits most domains.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Bools, Doubles, Floats, Offsets
from fieldcut.learning.data import TrainingData
from fieldcut.learning.default.corpus import Corpus
from fieldcut.learning.default.logistic import fit_logistic
from fieldcut.models.calibration import CONSTANT, Calibration
from fieldcut.models.fields import FieldCutter
from fieldcut.models.parsed import Parsed
from fieldcut.records import Record, trimmed
from fieldcut.text.batch import Batch

_FOLDS = 4
_ENOUGH_CHECKED = 150  # Held-out examples after which no further fold is run.
_FOLD_TOKENS, _FOLD_EXAMPLES = 12_000, 20_000  # The most unlabelled tokens, and examples, that a fold learns from.
_FEWEST = 3  # Fewer examples than this, or none, lower confidence no further.
_STEPS = 1000  # Of each logistic regression.


class _Prior(NamedTuple):
    """The weights of the evidence that suit most domains, and the standard deviation of one domain's own."""

    mean: Doubles
    spread: Doubles

    def lowered(self, by: float) -> "_Prior":
        return self._replace(mean=self.mean - by * np.eye(len(self.mean))[CONSTANT])


_SPANS = _Prior(np.array([0.3, 0.55, -8.0]), np.array([0.5, 0.1, 0.5]))
_RECORDS = _Prior(np.array([-0.3, 0.75, -8.0]), np.array([0.6, 0.1, 0.5]))
_FIELD_SPREAD = 0.5
# Learning from n examples costs this much, over √n, in log-odds: of a span, of a record, and of a field with n spans.
_FEW_FOR_SPANS, _FEW_FOR_RECORDS, _FEW_FOR_FIELD = 3.0, 6.0, 1.0


def calibrate(
    data: TrainingData, corpus: Corpus, cutter_of: Callable[[Corpus], FieldCutter], rng: np.random.Generator
) -> Calibration:
    """The calibration for the cutter of the whole corpus. `cutter_of` learns one from a part of it."""
    marked = [data.labels.index(span.label) for example in data.examples for span in example.spans]
    scarcity = -_FEW_FOR_FIELD / np.sqrt(np.bincount(np.array(marked, np.int64), minlength=corpus.fields) + 1)
    root = np.sqrt(max(corpus.examples / (1 + data.copies), _FEWEST))
    spans, records = _SPANS.lowered(_FEW_FOR_SPANS / root), _RECORDS.lowered(_FEW_FOR_RECORDS / root)
    spans = _Prior(np.r_[spans.mean, scarcity], np.r_[spans.spread, np.full(corpus.fields, _FIELD_SPREAD)])
    texts = np.arange(corpus.examples, corpus.records)
    texts = texts[corpus.offsets[texts + 1] <= len(corpus.mask) + _FOLD_TOKENS]
    folds, trials = _folds(data, corpus, rng), []
    for done, (learned, held_out) in enumerate(folds):
        data.progress("Calibrating", done / len(folds))
        cutter = cutter_of(corpus.part(np.r_[learned, texts]))
        trials.append(_trial(cutter, data.labels, [data.examples[i] for i in held_out.tolist()]))
    if not trials:
        return Calibration.of(spans.mean, records.mean)
    span_evidence, span_right, record_evidence, record_right = map(np.concatenate, zip(*trials, strict=True))
    return Calibration.of(
        _logistic(span_evidence, span_right, spans), _logistic(record_evidence, record_right, records)
    )


def _folds(data: TrainingData, corpus: Corpus, rng: np.random.Generator) -> list[tuple[Offsets, Offsets]]:
    """The examples that each fold learns from, and those that it is checked on. Copies go with their original."""
    originals, folds, checked = corpus.examples // (1 + data.copies), [], 0
    for part in np.array_split(rng.permutation(np.flatnonzero(corpus.complete[:originals])), _FOLDS):
        held_out = part[: _ENOUGH_CHECKED - checked]
        if 0 < len(held_out) < originals:
            others = np.flatnonzero(~np.isin(np.arange(corpus.examples) % originals, held_out))
            folds.append((np.sort(rng.permutation(others)[:_FOLD_EXAMPLES]), held_out))
            checked += len(held_out)
    return folds


def _trial(
    cutter: FieldCutter, labels: tuple[str, ...], examples: Sequence[Record]
) -> tuple[Floats, Bools, Floats, Bools]:
    """Each predicted span's evidence and field, and whether it is right; each record's evidence, and whether it is."""
    texts = [example.text for example in examples]
    cuts, span_evidence, record_evidence = cutter.weighed(Batch.of(texts))
    span_right, record_right = [], []
    for example, found in zip(examples, Parsed(texts, labels, cuts), strict=True):
        wanted = {trimmed(example.text, span) for span in example.spans}
        offered = [trimmed(example.text, span) for span in found.spans]
        span_right += [span in wanted for span in offered]
        record_right.append(set(offered) == wanted)
    span_evidence = np.hstack([span_evidence, np.eye(len(labels), dtype=np.float32)[cuts.fields]])
    return span_evidence, np.array(span_right, np.bool_), record_evidence, np.array(record_right)


def _logistic(evidence: Floats, right: Bools, prior: _Prior) -> Doubles:
    columns = np.broadcast_to(np.arange(len(prior.mean)), evidence.shape)
    return fit_logistic(columns, evidence.astype(np.float64), right, prior.mean, prior.spread**-2, _STEPS)
