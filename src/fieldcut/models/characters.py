"""Wang's auto-regressive character model, with one sigmoid for each field.

σᵢ = sigmoid(ζ·σᵢ₋₁ + φ·v(i) + b), where v(i) joins the one-hot codes of the characters in a window around i.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from fieldcut import limits
from fieldcut.arrays import Characters, Floats, Ints, Offsets
from fieldcut.compiled import kernel, step
from fieldcut.models.cutter import Stored
from fieldcut.records import Cuts
from fieldcut.text.batch import Batch

# The symbols that every alphabet starts with: a character that it lacks, the void around a text, and white space.
UNKNOWN, OUTSIDE, SPACE = range(3)


@dataclass(frozen=True, eq=False)
class CharacterCutter:
    """A span is a run of characters whose most confident field is the same, and is above the threshold."""

    kind: ClassVar[str] = "characters"

    alphabet: Ints  # (code points,) the symbol of each; higher code points are UNKNOWN
    weights: Floats  # (fields, window, symbols) φ
    feedback: Floats  # (fields, 2) ζ and b
    before: int  # How many of the window's characters come before i.
    threshold: float

    def cut(self, batch: Batch, confidence: bool) -> Cuts:
        margin = self.weights.shape[1]
        symbols, offsets = spell(*batch, self.alphabet, margin)
        fields, sure = _decide(symbols, offsets, self.weights, self.feedback, self.before, self.threshold)
        cuts = Cuts(*_runs(symbols, offsets, margin, fields, sure))
        return cuts if confidence else cuts._replace(span_confidence=None, record_confidence=None)

    def stored(self) -> Stored:
        arrays = {"alphabet": self.alphabet, "weights": self.weights, "feedback": self.feedback}
        return Stored(arrays, {"before": self.before, "threshold": self.threshold})

    @classmethod
    def restored(cls, stored: Stored, fields: int) -> Self:
        alphabet = stored.array("alphabet", np.int32, (None,))
        weights = stored.array("weights", np.float32, (fields, None, None))
        before, threshold = stored.settings["before"], stored.settings["threshold"]
        _, window, symbols = weights.shape
        if alphabet.min() < 0 or max(alphabet.max(), SPACE) >= symbols:
            raise ValueError("its alphabet does not fit its weights")
        if type(before) is not int or not 0 <= before < window <= 2 * limits.WINDOW_REACH + 1:
            raise ValueError("its window is out of range")
        if not 0 < threshold < 1:
            raise ValueError("its threshold is out of range")
        return cls(alphabet, weights, stored.array("feedback", np.float32, (fields, 2)), before, threshold)


@kernel
def spell(characters: Characters, offsets: Offsets, alphabet: Ints, margin: int) -> tuple[Ints, Offsets]:
    """The texts as symbols, with `margin` OUTSIDE symbols around each, and where each text starts among them.

    Text r ends at `starts[r + 1] - margin`. No window of up to `margin` symbols reaches from one text into another.
    """
    symbols = np.empty(len(characters) + len(offsets) * margin, np.int32)
    starts = np.empty(len(offsets), np.int64)
    at = 0
    for record in range(len(offsets)):
        for _ in range(margin):
            symbols[at] = OUTSIDE
            at += 1
        starts[record] = at
        for i in range(offsets[record], offsets[min(record + 1, len(offsets) - 1)]):
            symbols[at] = alphabet[characters[i]] if characters[i] < len(alphabet) else UNKNOWN
            at += 1
    return symbols, starts


@step
def activation(weights: Floats, feedback: Floats, symbols: Ints, first: int, previous: float) -> float:
    """ζ·previous + φ·v + b for one field, whose window starts at `symbols[first]`."""
    total: float = feedback[0] * previous + feedback[1]
    for slot in range(len(weights)):
        total += weights[slot, np.uint32(symbols[np.uint64(first + slot)])]  # Unsigned indices need no wrapping.
    return total


@step
def sigmoid(x: float) -> float:
    return 1 / (1 + math.exp(-x))


@kernel
def _decide(
    symbols: Ints, starts: Offsets, weights: Floats, feedback: Floats, before: int, threshold: float
) -> tuple[Ints, Floats]:
    """Each character's field, or -1, and the model's confidence in that choice."""
    fields, sure = np.empty(len(symbols), np.int32), np.empty(len(symbols), np.float32)
    previous = np.empty(len(weights))
    for record in range(len(starts) - 1):
        for k in range(len(weights)):
            previous[k] = 0.0
        for i in range(starts[record], starts[record + 1] - weights.shape[1]):
            best = 0
            for k in range(len(weights)):
                previous[k] = sigmoid(activation(weights[k], feedback[k], symbols, i - before, previous[k]))
                best = k if previous[k] > previous[best] else best
            inside = previous[best] > threshold
            fields[i] = best if inside else -1
            sure[i] = previous[best] if inside else 1 - previous[best]
    return fields, sure


@kernel
def _runs(
    symbols: Ints, starts: Offsets, margin: int, fields: Ints, sure: Floats
) -> tuple[Offsets, Ints, Ints, Ints, Floats, Floats]:
    """The runs of each field, less white space at their edges, as the arrays of `Cuts`.

    A span is as sure as the product of its characters and their two neighbours; a record, of all its characters.
    """
    offsets, record_confidence = np.empty(len(starts), np.int64), np.empty(len(starts) - 1, np.float32)
    spans, span_confidence = np.empty((3, len(symbols)), np.int32), np.empty(len(symbols), np.float32)
    offsets[0] = n = 0
    for record in range(len(starts) - 1):
        first, stop = starts[record], starts[record + 1] - margin
        start, whole = first, 1.0
        for i in range(first, stop):
            whole *= sure[i]
            if i + 1 < stop and fields[i + 1] == fields[i]:
                continue
            left, right, product = i + 1, start, 1.0
            for j in range(max(start - 1, first), min(i + 2, stop)):
                product *= sure[j]
                if start <= j <= i and symbols[j] != SPACE:
                    left, right = min(left, j), j + 1
            if fields[i] >= 0 and left < right:
                spans[0, n], spans[1, n], spans[2, n] = left - first, right - first, fields[i]
                span_confidence[n] = product
                n += 1
            start = i + 1
        offsets[record + 1], record_confidence[record] = n, whole
    lefts, rights, labels = spans[0, :n].copy(), spans[1, :n].copy(), spans[2, :n].copy()
    return offsets, lefts, rights, labels, span_confidence[:n].copy(), record_confidence
