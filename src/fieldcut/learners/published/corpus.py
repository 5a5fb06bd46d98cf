"""A lesson as the word-level models see it: symbols, and the fields that the examples allow each token."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from fieldcut.arrays import Bools, Doubles, Hashes, Ints, Offsets
from fieldcut.errors import FieldcutError
from fieldcut.learners.lesson import Lesson
from fieldcut.models.markov import symbols_of
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import Tokens, tokenise

# Unlabelled words seen fewer times than this share one symbol with unseen words, and so teach it where those occur.
LEAST_COUNT = 2


@dataclass(frozen=True)
class Corpus:
    """Field k is the lesson's. If the examples leave text in no field, one more field at the end holds it."""

    vocabulary: Hashes  # (words,) sorted; the symbol `words` stands for any other word
    symbols: Ints  # (tokens,) of the unlabelled texts
    offsets: Offsets
    example_symbols: Ints  # (example tokens,)
    example_offsets: Offsets
    allowed: Bools  # (example tokens, fields)

    @staticmethod
    def of(lesson: Lesson, listed: Collection[str] = ()) -> Corpus:
        """The corpus of `lesson`. The `listed` tokens have symbols of their own however rare they are."""
        texts = tokenise(Batch.of(lesson.texts))
        examples = tokenise(Batch.of([example.text for example in lesson.examples]))
        if not len(texts.words) + len(examples.words):
            raise FieldcutError("There is no text to learn from. Give some rows that are not blank.")
        words, counts = np.unique(texts.words, return_counts=True)
        vocabulary = np.unique(np.concatenate([words[counts >= LEAST_COUNT], examples.words, _words(listed)]))
        unlabelled, labelled = symbols_of(texts.words, vocabulary), symbols_of(examples.words, vocabulary)
        return Corpus(vocabulary, unlabelled, texts.offsets, labelled, examples.offsets, _allowed(lesson, examples))

    @property
    def fields(self) -> int:
        return int(self.allowed.shape[1])

    @property
    def tokens(self) -> int:
        return len(self.symbols) + len(self.example_symbols)

    def frequencies(self) -> Doubles:
        """How often each symbol occurs."""
        symbols = np.concatenate([self.symbols, self.example_symbols])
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


def _words(listed: Collection[str]) -> Hashes:
    return tokenise(Batch.of(list(listed))).words


def _allowed(lesson: Lesson, tokens: Tokens) -> Bools:
    """A token is in the first span that it overlaps; unmarked, it is in no field or in one that is left open."""
    gap = len(lesson.labels)
    allowed = np.zeros((len(tokens.words), gap + 1), bool)
    needs_gap = False
    for example, first, stop in zip(lesson.examples, tokens.offsets[:-1], tokens.offsets[1:], strict=True):
        own, starts, ends = allowed[first:stop], tokens.starts[first:stop], tokens.ends[first:stop]
        left_open = [example.partial or label in example.unknown for label in lesson.labels]
        own[:] = [*left_open, True]
        for span in reversed(example.spans):
            inside = slice(np.searchsorted(ends, span.start, "right"), np.searchsorted(starts, span.end))
            own[inside] = np.arange(gap + 1) == lesson.labels.index(span.label)
        needs_gap |= not any(left_open) and bool(own[:, gap].any())
    return allowed if needs_gap else allowed[:, :gap]
