"""A lesson as arrays: its tokens, their features, and what the examples say about them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fieldcut.arrays import Bools, Floats, Hashes, Ints, Offsets, owners
from fieldcut.lattice.forward_backward import CEILING
from fieldcut.lattice.scores import ENTER, EXIT, IMPOSSIBLE, INSIDE, Scores
from fieldcut.records import Record
from fieldcut.text.batch import Batch
from fieldcut.text.characters import PUNCTUATION
from fieldcut.text.features import features_of
from fieldcut.text.index import Index
from fieldcut.text.tokens import SPLIT, Tokens, tokenise

# The columns of `Corpus.spans`. They count tokens of the whole corpus; the core is the span less its edge punctuation.
FIRST, CORE_FIRST, CORE_STOP, STOP, FIELD = range(5)


@dataclass(frozen=True)
class Corpus:
    """The examples come first, then the unlabelled texts."""

    fields: int
    tokens: Tokens
    keys: Hashes  # The feature of each row of weights, from row 1.
    rows: Ints  # (tokens, FEATURES)
    spans: Offsets  # (marked spans, 5)
    clamp: Floats  # (example tokens, 3, width): scores that rule out whatever contradicts an example
    complete: Bools  # (examples,) whether the clamp leaves one labelling only

    @staticmethod
    def of(labels: Sequence[str], examples: Sequence[Record], texts: Sequence[str]) -> Corpus:
        batch = Batch.of([*(example.text for example in examples), *texts])
        field_of = {label: k for k, label in enumerate(labels)}
        marked = [(i, s.start, s.end, field_of[s.label]) for i, e in enumerate(examples) for s in e.spans]
        records, starts, ends, fields = np.array(marked, np.int64).reshape(-1, 4).T
        edges = batch.offsets[records] + np.array([starts, ends])
        tokens = tokenise(_split_at(batch, edges))
        places = batch.offsets[owners(tokens.offsets)] + tokens.starts
        spans = _with_cores(tokens, *np.searchsorted(places, edges), fields)
        index, rows = Index.of(features_of(tokens))
        open_to = np.array([[e.partial or label in e.unknown for label in labels] for e in examples], np.bool_)
        open_to = open_to.reshape(len(examples), len(labels))
        clamp = _clamp(spans, open_to[owners(tokens.offsets[: len(examples) + 1])])
        return Corpus(len(labels), tokens, index.listed(), rows, spans, clamp, ~open_to.any(axis=1))

    @property
    def offsets(self) -> Offsets:
        return self.tokens.offsets

    @property
    def examples(self) -> int:
        return len(self.complete)

    @property
    def records(self) -> int:
        return len(self.offsets) - 1

    def clamped(self, scores: Scores) -> Scores:
        """`scores`, made to agree with the examples."""
        tokens = scores.tokens.copy()
        marked = tokens[: len(self.clamp)]
        marked[np.repeat(self.complete, np.diff(self.offsets[: self.examples + 1]))] = 0
        marked += self.clamp
        return Scores(tokens, scores.transitions)


def _split_at(batch: Batch, places: Offsets) -> Batch:
    """`batch`, with a token made to start at each of `places`."""
    characters = batch.characters.copy()
    characters[places[places < len(characters)]] |= np.uint32(SPLIT)
    return batch._replace(characters=characters)


def _with_cores(tokens: Tokens, first: Offsets, stop: Offsets, fields: Offsets) -> Offsets:
    """The table of spans, less any that is all white space. One that is all punctuation is its own core."""
    solid = np.r_[-1, np.flatnonzero(tokens.kinds != PUNCTUATION), len(tokens.kinds)]
    core_first, core_stop = solid[np.searchsorted(solid, first)], solid[np.searchsorted(solid, stop) - 1] + 1
    has_core = core_first < core_stop
    columns = first, np.where(has_core, core_first, first), np.where(has_core, core_stop, stop), stop, fields
    return np.column_stack(columns)[first < stop]


def _clamp(spans: Offsets, open_to: Bools) -> Floats:
    """`open_to` (tokens, fields) says which fields an unmarked token may be in."""
    fields = open_to.shape[1]
    clamp = Scores.zeros(*open_to.shape).tokens
    clamp[:, INSIDE, :fields] = np.where(open_to, 0, IMPOSSIBLE)
    for first, core_first, core_stop, stop, field in spans.tolist():
        clamp[first:stop, INSIDE, :fields] = IMPOSSIBLE
        clamp[core_first:core_stop] = IMPOSSIBLE
        clamp[core_first:core_stop, INSIDE, field] = 0
        clamp[core_first, ENTER, field] = clamp[core_stop - 1, EXIT, field] = CEILING
    return clamp
