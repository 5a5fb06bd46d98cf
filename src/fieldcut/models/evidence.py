"""Evidence about whether a predicted span or record is right.

A student is sure of whatever it taught itself, so its posterior is not enough. Most of the evidence is novelty: how
much of a prediction no example shows. A word's novelty is the cube of the share of its NOVELTY_FEATURES that the
student has weights for, and that no example has on a word in the same field. A feature counts twice if the text has it
so often that the examples must have missed a whole kind of row.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Bools, Bytes, Floats, Hashes, Ints
from fieldcut.compiled import step
from fieldcut.lattice.forward_backward import span_posterior
from fieldcut.lattice.scores import GAP
from fieldcut.models.cutter import Stored
from fieldcut.text.attributes import KIND
from fieldcut.text.characters import DIGIT, PUNCTUATION
from fieldcut.text.features import NOVELTY_FEATURES, OWN_ENDING, OWN_PREFIX, OWN_WORD

# The columns of the evidence about a record or a span. Those from SPANS on are the square roots of sums.
CONSTANT, LOG_ODDS, OOV = range(3)  # One, the lattice's posterior, and the record's out-of-vocabulary rate.
SPANS = 3  # The record's spans.
NOVEL_INSIDE, NOVEL_OUTSIDE = range(4, 6)  # The novelty of its own words in fields, and of the record's words in none.
NOVEL_TRANSITIONS, NOVEL_COUNTS = range(6, 8)  # How many of its transitions, and of its fields' counts, are novel.
EVIDENCE = 8

COUNTS = 3  # A record has a field never, once, or more often.
TWICE = 2  # The most that a feature counts.
STARTS, ENDS, FIELDS = range(3)  # The rows of an array of spans.

_ALL_NOVEL = len(NOVELTY_FEATURES) ** 3
_OOV_POWER = 4  # Of the share of unknown words. Higher forgives more new names in a row that is otherwise familiar.
_SURE = 1e-4  # No posterior is taken to be nearer than this to 0 or 1.


class Novelty(NamedTuple):
    """What no example shows. With K fields, index K stands for no field, or for the start or the end of a record."""

    features: Bytes  # (features, K + 1) how many times a feature counts, on a word in a field
    transitions: Bools  # (K + 1, K + 1, 2) one field after another, without and with words between them
    counts: Bools  # (K, COUNTS) a field, so many times in a record

    @staticmethod
    def everywhere(novel: bool, features: int, fields: int) -> Novelty:
        """Tables in which everything is novel, or nothing is."""
        of_features = np.full((features, fields + 1), novel, np.uint8)
        return Novelty(of_features, np.full((fields + 1, fields + 1, 2), novel), np.full((fields, COUNTS), novel))

    def stored(self) -> dict[str, Bools | Bytes]:
        """All that `restored` needs."""
        return {f"novelty_{name}": table for name, table in self._asdict().items()}

    @staticmethod
    def restored(stored: Stored, features: int, fields: int) -> Novelty:
        """The tables that were stored."""
        tables = Novelty.everywhere(False, features, fields).stored().items()
        found = Novelty(*(stored.array(name, table.dtype.type, table.shape) for name, table in tables))
        if (found.features > TWICE).any():
            raise ValueError("its table of novel features is out of range")
        return found


@step
def sum_words(attributes: Hashes, found: Ints, path: Ints, novel_features: Bytes, sums: Ints) -> float:
    """Set `sums[t]` to the number of words before token t, and their novelty. Return the out-of-vocabulary rate.

    `found` has the rows of each token's features. The rate is near 1 in another script, and near 0 if half of the
    words are known.
    """
    words = novelty = spelled = unknown = sums[0, 0] = sums[0, 1] = 0
    for t in range(len(attributes)):
        state, novel = np.uint32(novel_features.shape[1] - 1 if path[t] == GAP else path[t]), 0
        for f in NOVELTY_FEATURES:
            novel += novel_features[np.uint32(found[t, f]), state]
        is_word = attributes[t, KIND] != PUNCTUATION
        sums[t + 1, 0], sums[t + 1, 1] = words, novelty = words + is_word, novelty + is_word * novel * novel * novel
        is_spelled = is_word & (attributes[t, KIND] != DIGIT)
        spelled += is_spelled
        unknown += is_spelled & ((found[t, OWN_WORD] | found[t, OWN_PREFIX] | found[t, OWN_ENDING]) == 0)
    return (unknown / max(spelled, 1)) ** _OOV_POWER


@step
def write_evidence(
    spans: Ints,
    posteriors: Floats,
    chance: float,
    oov: float,
    sums: Ints,
    novelty: Novelty,
    counts: Ints,
    of_record: Floats,
    of_spans: Floats,
) -> None:
    """Write the evidence about a record whose best path has these `spans` and this `chance`, and about each span.

    `sums` and `oov` are from `sum_words`. `counts` is room for a number for each field.
    """
    fields, count, length = len(counts), len(of_spans), len(posteriors)
    inside = odd_counts = 0
    for k in range(fields):
        counts[k] = 0
    for s in range(count):
        counts[spans[FIELDS, s]] = min(counts[spans[FIELDS, s]] + 1, COUNTS - 1)
        inside += sums[spans[ENDS, s], 1] - sums[spans[STARTS, s], 1]
    for k in range(fields):
        odd_counts += novelty.counts[k, counts[k]]
    outside = sums[length, 1] - inside
    transitions = before = _is_novel_transition(spans, 0, length, sums, novelty.transitions)
    for s in range(count):
        first, stop, field = spans[STARTS, s], spans[ENDS, s], spans[FIELDS, s]
        after = _is_novel_transition(spans, s + 1, length, sums, novelty.transitions)
        novel = sums[stop, 1] - sums[first, 1]
        own, odd_count = span_posterior(posteriors, first, stop, field), novelty.counts[field, counts[field]]
        _write(of_spans[s], own, oov, count, novel, outside, before + after, odd_count)
        transitions, before = transitions + after, after
    _write(of_record, chance, oov, count, inside, outside, transitions, odd_counts)


@step
def _is_novel_transition(spans: Ints, s: int, length: int, sums: Ints, novel: Bools) -> int:
    """Of the transition into span s, or past the last span into the end of the record."""
    edge = len(novel) - 1
    previous, done = (spans[FIELDS, s - 1], spans[ENDS, s - 1]) if s else (edge, 0)
    field, first = (spans[FIELDS, s], spans[STARTS, s]) if s < spans.shape[1] else (edge, length)
    return np.int64(novel[previous, field, np.int64(sums[first, 0] > sums[done, 0])])  # type: ignore[return-value]


@step
def _write(
    evidence: Floats, chance: float, oov: float, spans: int, inside: int, outside: int, transitions: int, counts: int
) -> None:
    chance = min(max(chance, _SURE), 1 - _SURE)
    evidence[CONSTANT], evidence[LOG_ODDS], evidence[OOV] = 1.0, np.log(chance / (1 - chance)), oov
    evidence[SPANS] = spans
    evidence[NOVEL_INSIDE], evidence[NOVEL_OUTSIDE] = inside / _ALL_NOVEL, outside / _ALL_NOVEL
    evidence[NOVEL_TRANSITIONS], evidence[NOVEL_COUNTS] = transitions, counts
    for e in range(SPANS, EVIDENCE):
        evidence[e] = np.sqrt(evidence[e])
