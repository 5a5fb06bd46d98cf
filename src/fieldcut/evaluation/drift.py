"""`drift`: whether the text of a run still looks like the text that the model learned from.

Every measure is a mean over rows of a number from 0 to 1. On the scale 2·arcsin √mean (Cohen's h), such a mean of n
rows has a standard error of at most about 1/√n, whatever its value, so one rule serves all of them:

    drifted  ⇔  |h(run) − h(learned)|  >  tolerance + SIGMAS · √(1/rows of the run + 1/rows of the summary)

The second term keeps small runs quiet, and the first keeps large runs from reporting differences that do not matter.
"""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldcut.arrays import Bools, Floats, Offsets
from fieldcut.errors import FieldcutError
from fieldcut.evaluation.inspection import summary_of
from fieldcut.models.model import Model
from fieldcut.models.parsed import Parsed
from fieldcut.models.statistics import SAMPLE_CHARACTERS, SAMPLE_ROWS, Words, fields_held
from fieldcut.text.batch import Batch
from fieldcut.text.column import as_column

SIGMAS = 2.75  # Standard errors. More give fewer false alarms on small runs, but need more rows to detect drift.
TOLERANCE = 0.2  # Cohen's "small" effect: from 50% to 60%, or from 2% to 6%
CONFIDENCE_TOLERANCE = 0.5  # Wider, since a model is more confident on its learning text than on similar new text.
TAIL = 0.02  # The share of the learning text that counts as very short, as very long, or as mostly unseen
SAMPLE_EVERY = 32  # After SAMPLE_ROWS rows, one row in this many is measured. Higher is faster, but less sensitive.
# Copies of a row are no new evidence, so a run's sample size is its number of distinct rows, kept within these bounds.
MIN_SAMPLE_SIZE = 100  # A feed that repeats one error message is still detected.
MAX_SAMPLE_SIZE = 10_000  # Bounds the memory for counting distinct rows.

_CONFIDENCE = "confidence"


@dataclass(frozen=True)
class Measure:
    """One comparison of a run with the learning text."""

    name: str
    learned: float
    found: float
    drifted: bool

    def __str__(self) -> str:
        return f"{self.name}: {self.found:.0%}, against {self.learned:.0%} when the model learned"


@dataclass(frozen=True)
class Drift:
    """How a run compares with the learning text. Blank rows are counted, and left out of the measures."""

    rows: int
    blank: int
    measures: tuple[Measure, ...]

    @property
    def reasons(self) -> list[str]:
        """A line for each way in which the text has drifted."""
        emptied = ["every row is blank"] if self.blank == self.rows > SIGMAS**2 else []
        return emptied + [str(measure) for measure in self.measures if measure.drifted]

    @property
    def drifted(self) -> bool:
        """Whether the text has drifted in any way."""
        return bool(self.reasons)

    def to_json(self) -> dict[str, Any]:
        """The report that `fieldcut parse --report` writes."""
        return {"drifted": self.drifted, "reasons": self.reasons} | asdict(self)


def drift(model: Model, parsed: Parsed | Iterable[Parsed]) -> Drift:
    """Compare what `model` has parsed, whole or as a stream of parts, with the text that it learned from."""
    monitor = DriftMonitor(model)
    for part in [parsed] if isinstance(parsed, Parsed) else parsed:
        monitor.add(part)
    return monitor.report()


class DriftMonitor:
    """Measures a run part by part, in constant memory."""

    def __init__(self, model: Model) -> None:
        self._labels, self._summary = model.labels, summary_of(model)
        self._random = np.random.default_rng(0)
        self._rows = self._blank = self._rows_measured = self._characters_measured = 0
        self._distinct: set[int] = set()
        # For each measure: Σ weight · value, Σ weight and Σ weight², where a row's weight is 1 / sampling rate.
        self._sums: dict[str, NDArray[np.float64]] = {}

    def add(self, parsed: Parsed) -> None:
        """Measure the next part of the run."""
        if not isinstance(parsed, Parsed) or parsed.labels != self._labels:
            raise FieldcutError("drift needs what this model has parsed. Give it `model.parse(texts)`.")
        lengths = as_column(parsed.texts).lengths
        filled = np.flatnonzero(lengths)
        self._rows, self._blank = self._rows + len(lengths), self._blank + len(lengths) - len(filled)
        if not len(filled):
            return
        rows = self._sample(filled, int(lengths.sum()))
        texts = [parsed.texts[row] or "" for row in rows.tolist()]
        self._distinct.update(map(hash, texts[: MAX_SAMPLE_SIZE - len(self._distinct)]))
        words = Words.of(Batch.of(texts), self._summary.tokeniser)
        unseen = words.share(~np.isin(words.hashes, self._summary.familiar), len(rows))
        holds, confidence = fields_held(parsed.cuts, len(self._labels))[rows], parsed.cuts.record_confidence
        weight = len(filled) / len(rows)
        measured = self._measured(holds, lengths[rows], unseen, None if confidence is None else confidence[rows])
        for name, values in measured.items():
            sums = weight * np.array([values.sum(), len(rows), weight * len(rows)])
            self._sums[name] = self._sums.get(name, 0) + sums

    def report(self) -> Drift:
        """The comparison for the rows added so far."""
        summary = self._summary
        learned = self._measured(summary.holds, summary.lengths, summary.unseen, summary.confidence)
        sample_size = max(len(self._distinct), MIN_SAMPLE_SIZE)
        measures = [
            _compared(name, learned[name], total / weights, rows=min(weights**2 / squares, sample_size))
            for name, (total, weights, squares) in self._sums.items()
            if len(learned[name])
        ]
        return Drift(self._rows, self._blank, tuple(measures))

    def _sample(self, rows: Offsets, characters: int) -> Offsets:
        """A random sample of `rows`: all that fit in what is left of the first sample, or one in SAMPLE_EVERY."""
        wanted = min(1 - self._rows_measured / SAMPLE_ROWS, 1 - self._characters_measured / SAMPLE_CHARACTERS)
        share = max(1 / SAMPLE_EVERY, wanted * min(SAMPLE_ROWS / len(rows), SAMPLE_CHARACTERS / characters))
        size = min(math.ceil(share * len(rows)), len(rows))
        self._rows_measured += size
        self._characters_measured += characters * size // len(rows)
        return self._random.choice(rows, size, replace=False)

    def _measured(self, holds: Bools, lengths: Offsets, unseen: Floats, confidence: Floats | None) -> dict[str, Any]:
        """Each measure's value for each row."""
        shortest, longest = np.quantile(self._summary.lengths, [TAIL, 1 - TAIL])
        return {
            **{f"rows with {label}": held for label, held in zip(self._labels, holds.T, strict=True)},
            "unseen words": unseen,
            "unusually unfamiliar rows": unseen > np.quantile(self._summary.unseen, 1 - TAIL),
            "unusually short rows": lengths < shortest,
            "unusually long rows": lengths > longest,
            **({} if confidence is None else {_CONFIDENCE: confidence}),
        }


def _compared(name: str, values: NDArray[Any], found: float, rows: float) -> Measure:
    learned = float(values.mean())
    rise = _h(found, rows) - _h(learned, len(values))
    # A field may drift either way. Confidence drifts only by falling, and the other measures only by rising.
    worse = abs(rise) if name.startswith("rows with ") else -rise if name == _CONFIDENCE else rise
    tolerance = CONFIDENCE_TOLERANCE if name == _CONFIDENCE else TOLERANCE
    drifted = worse > tolerance + SIGMAS * math.sqrt(1 / rows + 1 / len(values))
    return Measure(name, round(learned, 4), round(float(found), 4), drifted)


def _h(mean: float, rows: float) -> float:
    """The arcsine transform. Anscombe's correction keeps a mean of 0 or 1 over a few rows from looking extreme."""
    return 2 * math.asin(math.sqrt((min(mean, 1) * rows + 3 / 8) / (rows + 3 / 4)))
