"""Calibrating confidence by cross-validation on the examples.

Teacher and student are fitted again without some examples, on part of the text, and their results on those examples
correct a prior that suits most domains. The examples need not be typical of the text: the regression is on evidence
that says how novel each row is, so what it learns from easy or hard rows holds for the rest.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Bools, Doubles, Floats, Offsets
from fieldcut.learning.data import TrainingData
from fieldcut.learning.default.corpus import Corpus
from fieldcut.learning.default.logistic import fit_logistic
from fieldcut.models.calibration import UNCHECKED_SPREAD, Calibration
from fieldcut.models.evidence import CONSTANT, EVIDENCE, NOVEL_OUTSIDE
from fieldcut.models.fields import FieldCutter
from fieldcut.models.parsed import Parsed
from fieldcut.records import Record, trimmed
from fieldcut.text.batch import Batch

_FOLDS = 4
_ENOUGH_CHECKED = 150  # Held-out examples after which no further fold is run.
_FOLD_TOKENS, _FOLD_EXAMPLES = 12_000, 3_000  # The most unlabelled tokens, and examples, that a fold learns from.
_STEPS = 1000  # Of each logistic regression.


class _Prior(NamedTuple):
    """The weights of the evidence that suit most domains, and the standard deviation of one domain's own."""

    mean: Doubles
    spread: Doubles

    def at_coverage(self, coverage: float) -> "_Prior":
        """A novel word outside fields says less, the more of the examples' words are outside too."""
        return self._replace(mean=self.mean * np.where(np.arange(EVIDENCE) == NOVEL_OUTSIDE, coverage, 1))


# `benchmarks/confidence.py --split dev --priors` prints the means.
_SPREAD = np.array([0.3, 0.1, 0.5, 0.1, 0.1, 0.1, 0.1, 0.1])
_SPANS = _Prior(np.array([1.01, 0.53, -8.0, -0.28, -1.0, -0.98, -0.25, -1.31]), _SPREAD)
_RECORDS = _Prior(np.array([-0.08, 0.62, -8.0, 0.17, -0.89, -4.97, -0.14, -0.64]), _SPREAD)
_FIELD_SPREAD = 0.5
_LOOSE_SPREAD, _FAR_WORSE = 1.5, 1.0  # Noisy examples need a loose prior, which is taken if it is lower by so much.
_FOLD_HANDICAP = 0.5  # In log-odds. A fold learns from fewer examples and less text than the model does.
_UNTAUGHT_SPANS, _UNTAUGHT_RECORDS = 3.0, 5.0  # What having no examples costs in log-odds, since nothing is novel then.
# With r held-out answers right, no confidence is above 1 − 1 / (r + this). Higher lets a few examples claim more.
_TRUST = 7
# With n examples held out, the spread of the calibration is the first + the second / √n.
_LEAST_ERROR, _FEW_ERROR = 0.17, 0.55


def calibrate(
    data: TrainingData, corpus: Corpus, cutter_of: Callable[[Corpus], FieldCutter], rng: np.random.Generator
) -> Calibration:
    """The calibration for the cutter of the whole corpus. `cutter_of` learns one from a part of it."""
    texts = np.arange(corpus.examples, corpus.records)
    texts = texts[corpus.offsets[texts + 1] <= len(corpus.mask) + _FOLD_TOKENS]
    folds, trials = _folds(data, corpus, rng), []
    for done, (learned, held_out) in enumerate(folds):
        data.progress("Calibrating", done / len(folds))
        cutter = cutter_of(corpus.part(np.r_[learned, texts]))
        trials.append(trial(cutter, data.labels, [data.examples[i] for i in held_out.tolist()]))
    of_spans, of_records = (prior.at_coverage(corpus.coverage()) for prior in (_SPANS, _RECORDS))
    of_spans = _Prior(np.r_[of_spans.mean, np.zeros(corpus.fields)], np.r_[_SPREAD, [_FIELD_SPREAD] * corpus.fields])
    spans, records, right, spread = of_spans.mean, of_records.mean, np.zeros(2), UNCHECKED_SPREAD
    if trials:
        span_evidence, span_right, record_evidence, record_right = map(np.concatenate, zip(*trials, strict=True))
        spans = _logistic(span_evidence, span_right, of_spans)
        records = _logistic(record_evidence, record_right, of_records)
        right = np.array([span_right.sum(), record_right.sum()])
        spread = _LEAST_ERROR + _FEW_ERROR / np.sqrt(len(record_right))
    elif not corpus.examples:
        spans[CONSTANT] -= _UNTAUGHT_SPANS
        records[CONSTANT] -= _UNTAUGHT_RECORDS
    parts = spans[:EVIDENCE], spans[EVIDENCE:], records, 1 - 1 / (right + _TRUST), [spread]
    return Calibration(*(np.array(part, np.float32) for part in parts))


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


def trial(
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
    """The fitted weights. The prior on the constant is loosened if far fewer answers are right than it expects."""
    columns = np.broadcast_to(np.arange(len(prior.mean)), evidence.shape)
    is_constant = np.arange(len(prior.mean)) == CONSTANT
    mean = prior.mean - _FOLD_HANDICAP * is_constant
    usual, loose = (
        fit_logistic(columns, evidence.astype(np.float64), right, mean, spread**-2, _STEPS)
        for spread in (prior.spread, np.where(is_constant, _LOOSE_SPREAD, prior.spread))
    )
    return np.asarray(
        (loose if loose[CONSTANT] < usual[CONSTANT] - _FAR_WORSE else usual) + _FOLD_HANDICAP * is_constant
    )
