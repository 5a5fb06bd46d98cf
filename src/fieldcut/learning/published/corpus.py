"""The training data as the word-level models see it: symbols, and the fields that the examples allow each token."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Bools, Doubles, Hashes, Ints, Offsets, owners
from fieldcut.errors import FieldcutError
from fieldcut.learning.data import TrainingData
from fieldcut.learning.masks import open_fields, span_table, token_ranges
from fieldcut.models.markov import symbols_of
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import Tokens, tokenise

# Unlabelled words seen fewer times than this share one symbol with unseen words, and so teach it where those occur.
LEAST_COUNT = 2
# So do all but this many words. More would grow every table for words that are seen too seldom to tell much.
MOST_WORDS = 50_000


class Masked(NamedTuple):
    """The examples' tokens. Those with the same symbol and the same allowed fields are one case."""

    cases: Ints  # (tokens,)
    offsets: Offsets
    symbols: Offsets  # (cases,)
    allowed: Bools  # (cases, fields)


@dataclass(frozen=True)
class Corpus:
    """Field k is the training data's. If the examples leave text in no field, one more field at the end holds it."""

    vocabulary: Hashes  # (words,) sorted; the symbol `words` stands for any other word
    symbols: Ints  # (tokens,) of the unlabelled texts
    offsets: Offsets
    examples: Masked

    @staticmethod
    def of(data: TrainingData, listed: Collection[str] = ()) -> Corpus:
        """The corpus of `data`. The `listed` tokens have symbols of their own however rare they are."""
        texts = tokenise(Batch.of(data.texts))
        examples = tokenise(Batch.of([example.text for example in data.examples]))
        if not len(texts.words) + len(examples.words):
            raise FieldcutError("There is no text to learn from. Give some rows that are not blank.")
        kept = [_commonest(texts.words, LEAST_COUNT), _commonest(examples.words, 1), _words(listed)]
        vocabulary = np.unique(np.concatenate(kept))
        masked = _masked(data, examples, symbols_of(examples.words, vocabulary))
        return Corpus(vocabulary, symbols_of(texts.words, vocabulary), texts.offsets, masked)

    @property
    def fields(self) -> int:
        return int(self.examples.allowed.shape[1])

    @property
    def tokens(self) -> int:
        return len(self.symbols) + len(self.examples.cases)

    @property
    def records(self) -> int:
        return len(self.offsets) + len(self.examples.offsets) - 2

    def frequencies(self) -> Doubles:
        """How often each symbol occurs."""
        symbols = np.concatenate([self.symbols, self.examples.symbols[self.examples.cases]])
        return np.bincount(symbols, minlength=len(self.vocabulary) + 1).astype(np.float64)

    def among(self, listed: Collection[str]) -> Bools:
        """Which symbols stand for one of the `listed` tokens."""
        return np.append(np.isin(self.vocabulary, _words(listed)), False)


def token_list(name: str, tokens: Collection[str]) -> tuple[str, ...]:
    """A user's list of tokens, checked."""
    if isinstance(tokens, str) or not isinstance(tokens, Collection) or not all(isinstance(t, str) for t in tokens):
        raise FieldcutError(f'{name} must be a list of tokens, such as [".", "the"].')
    listed = tuple(tokens)
    if not listed:
        raise FieldcutError(f"{name} is empty. List some tokens, or leave it out to use the built-in list.")
    for token, count in zip(listed, np.diff(tokenise(Batch.of(listed)).offsets), strict=True):
        if count != 1:
            raise FieldcutError(f"{name}: {token!r} is {count} tokens. List each word, number or mark by itself.")
    return listed


def _commonest(tokens: Hashes, least: int) -> Hashes:
    words, counts = np.unique(tokens, return_counts=True)
    return words[np.argsort(-counts, kind="stable")[: min(MOST_WORDS, np.count_nonzero(counts >= least))]]


def _words(listed: Collection[str]) -> Hashes:
    return tokenise(Batch.of(list(listed))).words


def _masked(data: TrainingData, tokens: Tokens, symbols: Ints) -> Masked:
    """A token is in the first span that it overlaps; unmarked, it is in no field or in one that is left open."""
    gap, spans = len(data.labels), span_table(data.labels, data.examples)
    unmarked, kinds = np.unique(open_fields(data.labels, data.examples), axis=0, return_inverse=True)
    choices = np.vstack([np.eye(gap, gap + 1, dtype=np.bool_), np.pad(unmarked, (0, 1), constant_values=True)[:-1]])
    chosen = gap + kinds.ravel()[owners(tokens.offsets)]  # For each token, its row of `choices`.
    for first, stop, field in np.column_stack([*token_ranges(spans, tokens), spans[:, 3]])[::-1].tolist():
        chosen[first:stop] = field
    allowed = choices[:, : gap + (~choices[chosen, :gap].any(axis=1)).any()]
    pairs, cases = np.unique(chosen + len(choices) * symbols.astype(np.int64), return_inverse=True)
    return Masked(cases.astype(np.int32), tokens.offsets, pairs // len(choices), allowed[pairs % len(choices)])
