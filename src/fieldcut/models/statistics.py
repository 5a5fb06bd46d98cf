"""Reference statistics of parsed text: a model's summary, and the same measures of a later run."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Bools, Floats, Hashes, Offsets, offsets_of, owners
from fieldcut.models.model import Model
from fieldcut.models.summary import TYPICAL_WORDS, Summary
from fieldcut.records import Cuts, Record
from fieldcut.text.batch import Batch
from fieldcut.text.characters import PUNCTUATION
from fieldcut.text.tokens import TOKENISER, tokenise

# The sample ends at whichever comes first. More make finer drift visible; fewer keep learning quick and the file small.
SAMPLE_ROWS, SAMPLE_CHARACTERS = 2_000, 400_000
# Different records that must share a word before the summary holds its hash, and its spelling. More reveal less.
SEVERAL, MANY = 3, 10


class Words(NamedTuple):
    """The tokens of a batch that are not punctuation."""

    hashes: Hashes
    rows: Offsets
    starts: Offsets  # From the start of the batch
    ends: Offsets
    hidden: Bools

    @staticmethod
    def of(batch: Batch, tokeniser: int = TOKENISER) -> Words:
        """The words of every text."""
        tokens = tokenise(batch, tokeniser)
        kept = np.flatnonzero(tokens.kinds < PUNCTUATION)
        rows = owners(tokens.offsets)[kept]
        origins = batch.offsets[rows]
        return Words(
            tokens.words[kept], rows, origins + tokens.starts[kept], origins + tokens.ends[kept], tokens.hidden[kept]
        )

    def share(self, chosen: Bools, rows: int) -> Floats:
        """For each row, the share of its words that are `chosen`."""
        totals = np.maximum(np.bincount(self.rows, minlength=rows), 1)
        return (np.bincount(self.rows[chosen], minlength=rows) / totals).astype(np.float32)


def fields_held(cuts: Cuts, fields: int) -> Bools:
    """Whether each record has each field, as (records, fields)."""
    holds = np.zeros((len(cuts.offsets) - 1, fields), np.bool_)
    holds[owners(cuts.offsets), cuts.fields] = True
    return holds


def summarise(model: Model, texts: Sequence[str], examples: Sequence[Record]) -> Summary:
    """The summary of `model`, which learned from `texts` and `examples`."""
    labelled = [example.text for example in examples]
    sample, fields = _sample([*texts, *labelled]), len(model.labels)
    batch, cuts = Batch.of(sample), model.parse(sample, threads=1).cuts
    words = Words.of(batch)
    fields_of = _fields_of_words(words, batch, cuts, fields)
    hashes, spellings = np.unique(words.hashes, return_inverse=True)

    # Copies of a record count once, so that repeating a record does not make its words common.
    numbers: dict[str, int] = {}
    originals = np.array([numbers.setdefault(text, row) for row, text in enumerate(sample)])
    keys, records = _in_records(spellings, originals[words.rows])
    # A row with no copy has helped to make its own words familiar, as no later row will have.
    alone = np.bincount(originals)[originals] == 1
    unfamiliar = records[spellings] - alone[words.rows] < SEVERAL

    def spelled(word: int) -> str:
        return "".join(map(chr, batch.characters[words.starts[word] : words.ends[word]]))

    typical = _typical(spellings, np.where(words.hidden, fields, fields_of), originals[words.rows], fields)
    taught = set(labelled)
    assert cuts.record_confidence is not None
    return Summary(
        sizes=np.bincount(fields_of, minlength=fields + 1),
        follows=_follows(cuts, fields),
        typical=tuple(_varied({spelled(word): score for word, score in best}) for best in typical),
        holds=fields_held(cuts, fields),
        lengths=np.diff(batch.offsets),
        unseen=words.share(unfamiliar, len(sample)),
        confidence=cuts.record_confidence[[text not in taught for text in sample]].clip(0, 1),
        familiar=hashes[keys[records >= SEVERAL]],
    )


def _sample(texts: Sequence[str]) -> list[str]:
    drawn = random.Random(0).sample(texts, min(len(texts), SAMPLE_ROWS))
    offsets = offsets_of(np.array([len(text) for text in drawn]))
    return drawn[: np.searchsorted(offsets, SAMPLE_CHARACTERS)]


def _fields_of_words(words: Words, batch: Batch, cuts: Cuts, fields: int) -> Offsets:
    """The field that each word starts in, or `fields` for none."""
    origins = batch.offsets[owners(cuts.offsets)]
    spans = np.searchsorted(origins + cuts.starts, words.starts, side="right") - 1  # −1 is the empty span added below.
    inside = words.starts < np.append(origins + cuts.ends, 0)[spans]
    return np.where(inside, np.append(cuts.fields, fields)[spans], fields).astype(np.int64)


def _in_records(keys: Offsets, records: Offsets) -> tuple[Offsets, Offsets]:
    """The distinct keys, and how many different records have each."""
    pairs = np.sort(keys * SAMPLE_ROWS + records)
    return np.unique(pairs[np.diff(pairs, prepend=-1) > 0] // SAMPLE_ROWS, return_counts=True)


def _typical(spellings: Offsets, fields_of: Offsets, records: Offsets, fields: int) -> list[list[tuple[int, float]]]:
    """Each field's best words, as their first use in it. score = records that have it there · P(field | word)²"""
    uses = spellings * (fields + 1) + fields_of
    (keys, counts), firsts = _in_records(uses, records), np.unique(uses, return_index=True)[1]
    spelling, field_of = np.divmod(keys, fields + 1)
    scores = counts * (counts / np.bincount(spelling, counts)[spelling]) ** 2
    ranked = np.argsort(-scores, kind="stable")
    ranked = ranked[counts[ranked] >= MANY]
    best = (ranked[field_of[ranked] == field][: 5 * TYPICAL_WORDS] for field in range(fields))
    return [list(zip(firsts[own].tolist(), scores[own].tolist(), strict=True)) for own in best]


def _varied(scores: dict[str, float]) -> dict[str, float]:
    """The best of some words, which come best first. Each initial or number halves the worth of the next."""
    worth, varied = {"initial": 1.0, "number": 1.0}, {}
    for word, score in scores.items():
        kind = "number" if word.isdecimal() else "initial" if len(word) == 1 and word.isupper() else None
        varied[word] = score * worth[kind] if kind else score
        if kind:
            worth[kind] /= 2
    return {word: round(varied[word], 2) for word in sorted(varied, key=lambda word: -varied[word])[:TYPICAL_WORDS]}


def _follows(cuts: Cuts, fields: int) -> Offsets:
    sequence = np.insert(cuts.fields, cuts.offsets, fields)
    follows = np.zeros((fields + 1, fields + 1), np.int64)
    np.add.at(follows, (sequence[:-1], sequence[1:]), 1)
    return follows
