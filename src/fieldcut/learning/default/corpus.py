"""The training data as arrays: its tokens, their features, and what the examples say about them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fieldcut.arrays import Bools, Floats, Hashes, Ints, Offsets, offsets_of
from fieldcut.lattice.forward_backward import posterior
from fieldcut.lattice.scores import ENTER, INSIDE, Posterior, Scores
from fieldcut.learning.default.masks import marked_tokens, mask_of
from fieldcut.learning.default.seeds import find_seeds
from fieldcut.records import Record
from fieldcut.text.features import constraint_keys, features_of
from fieldcut.text.index import Index
from fieldcut.text.tokens import Tokens

_PHRASE = 6  # Spans of up to this many tokens, on average, count as phrases.


@dataclass(frozen=True)
class Corpus:
    """The examples come first, then the unlabelled texts."""

    labels: Sequence[str]
    tokens: Tokens
    context: Hashes  # (tokens, 2, CONTEXTS)
    keys: Hashes  # The feature of each row of weights, from row 1. The values of CONSTRAINT come first, in order.
    rows: Ints  # (tokens, FEATURES)
    caseless_rows: Ints  # The same, had the text been all in one case.
    lists: Hashes  # The seeds, as a table of `text/lexicon.py`
    mask: Floats  # (example tokens, 3, width): scores that rule out whatever contradicts an example
    complete: Bools  # (examples,) whether the mask leaves only one labelling
    # What only the teacher sees. Each is (tokens, dimensions), with no dimensions if it is not used.
    seeded: Bools  # Whether the token is part of a seed of each field.
    vectors: Floats  # Learned from the text itself.
    encoded: Floats  # From a pretrained encoder, which may have read only the first records.

    @staticmethod
    def of(
        labels: Sequence[str],
        examples: Sequence[Record],
        texts: Sequence[str],
        seeds: Mapping[str, Sequence[str]] = {},
        known: Collection[str] = (),
    ) -> Corpus:
        tokens, spans = marked_tokens(labels, examples, texts)
        seeded, lists = find_seeds(labels, seeds, [*(example.text for example in examples), *texts], tokens, known)
        keys, context = features_of(tokens, lists)
        index, (_, rows, caseless) = Index.of_several(
            constraint_keys(), keys, features_of(tokens, lists, caseless=True)[0]
        )
        mask, complete = mask_of(labels, examples, tokens, spans)
        none = np.zeros((len(rows), 0), np.float32)
        return Corpus(
            labels, tokens, context, index.listed(), rows, caseless, lists, mask, complete, seeded, none, none[:0]
        )

    @property
    def fields(self) -> int:
        return len(self.labels)

    @property
    def offsets(self) -> Offsets:
        return self.tokens.offsets

    @property
    def examples(self) -> int:
        return len(self.complete)

    @property
    def records(self) -> int:
        return len(self.offsets) - 1

    def part(self, records: Offsets) -> Corpus:
        """The corpus of only these records, which are in rising order."""
        offsets = offsets_of(lengths := np.diff(self.offsets)[records])
        kept = np.repeat(self.offsets[records] - offsets[:-1], lengths) + np.arange(offsets[-1])
        return replace(
            self,
            tokens=Tokens(self.tokens.attributes[kept], offsets),
            mask=self.mask[kept[kept < len(self.mask)]],
            complete=self.complete[records[records < self.examples]],
            encoded=self.encoded[kept[kept < len(self.encoded)]],
            **{name: getattr(self, name)[kept] for name in ("context", "rows", "caseless_rows", "vectors", "seeded")},
        )

    def in_fields(self) -> Bools:
        """Whether each token of the examples is marked as part of a field."""
        return np.asarray(self.mask[:, INSIDE, self.fields] < 0)

    def known(self) -> Bools:
        """Whether the examples settle the field of each of their tokens."""
        return self.in_fields() | self.complete.repeat(np.diff(self.offsets[: self.examples + 1]))

    def coverage(self) -> float:
        """The share of the examples' tokens that are in fields, of those that they settle."""
        return float((self.in_fields().sum() + 1) / (self.known().sum() + 1))

    def shortness(self) -> float:
        """1 if the examples' spans are phrases. It falls with the root of their length if they are whole sentences."""
        spans = (self.mask[:, ENTER] > 0).sum()
        return float(min(1.0, np.sqrt((_PHRASE * spans + 1) / (self.in_fields().sum() + 1))))

    def marked_posterior(self) -> Posterior:
        """What the mask alone expects, in a corpus that is all examples."""
        return posterior(Scores(self.mask, Scores.zeros(0, self.fields).transitions), self.offsets)[0]

    def posterior(self, scores: Scores) -> Posterior:
        """What `scores` expect of every token, where the examples allow it."""
        tokens = scores.tokens.copy()
        marked = tokens[: len(self.mask)]
        marked[np.repeat(self.complete, np.diff(self.offsets[: self.examples + 1]))] = 0
        marked += self.mask
        return posterior(Scores(tokens, scores.transitions), self.offsets)[0]
