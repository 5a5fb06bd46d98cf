"""Word vectors from the user's own text, so that one example of "cups" also says something about "ounces"."""

import numpy as np

from fieldcut.arrays import Floats, Ints, owners
from fieldcut.learning.default.corpus import Corpus
from fieldcut.learning.default.factors import Table, row_vectors
from fieldcut.learning.default.templates import classes_by
from fieldcut.text.attributes import NEW_LINE, TOUCHING
from fieldcut.text.characters import PUNCTUATION

# The dimensions of a token's vector: its word's role and topic, its clause's topic, and each neighbour's role.
ROLE, TOPIC, NEIGHBOUR = 48, 32, 16
_OTHERS = 0.3  # The length of all the other parts, beside the word's own role.

# Words have like roles when they share these, each with its weight.
_CONTEXTS = {
    "neighbour before": 1.0,
    "neighbour after": 1.0,
    "near word before": 0.7,
    "near word after": 0.7,
    "shape": 0.7,
    "position": 0.7,
    "magnitude": 0.5,
    "stem": 0.5,
    "ending": 0.5,
}
_RARE_CONTEXT = 3  # A context that is seen this often or less links too few words to be worth its column.


def token_vectors(corpus: Corpus, rng: np.random.Generator) -> Floats:
    """(tokens, ROLE + 2 · TOPIC + 2 · NEIGHBOUR), in that order."""
    words, clause, is_word = classes_by(corpus, "word"), clauses(corpus), corpus.tokens.kinds != PUNCTUATION
    height = int(words.max()) + 1
    roles = row_vectors(_contexts(corpus, words), height, ROLE, rng)[words]
    topics = row_vectors(Table.counted(words[is_word], clause[is_word]), height, TOPIC, rng)[words] * is_word[:, None]
    roles, topics = roles - roles.mean(axis=0), topics - topics.mean(axis=0)
    records = owners(corpus.offsets)
    beside = [np.roll(roles[:, :NEIGHBOUR], by, axis=0) * (np.roll(records, by) == records)[:, None] for by in (1, -1)]
    return np.hstack([roles, _OTHERS * np.hstack([topics, means(topics, clause)[clause], *beside])])


def clauses(corpus: Corpus) -> Ints:
    """For each token, the number of its clause: the run up to a line's end, or to punctuation and a space."""
    spacing, after_mark = corpus.tokens.spacing, np.roll(corpus.tokens.kinds == PUNCTUATION, 1)
    return np.cumsum((spacing >= NEW_LINE) | (after_mark & (spacing != TOUCHING)), dtype=np.int32) - np.int32(1)


def means(values: Floats, groups: Ints) -> Floats:
    """The mean of the rows of `values`, whose width is whole lanes, in each of `groups`."""
    sizes = np.bincount(groups)
    shares = (1 / sizes[groups]).astype(np.float32)
    return Table(groups, np.arange(len(groups), dtype=np.int32), shares).times(values, len(sizes))


def _contexts(corpus: Corpus, words: Ints) -> Table:
    parts, used = [], 0
    for name, weight in _CONTEXTS.items():
        context = classes_by(corpus, name)
        common = np.bincount(context) > _RARE_CONTEXT
        columns, kept = (used + np.cumsum(common) - 1).astype(np.int32), common[context]
        parts.append(Table.counted(words[kept], columns[context[kept]], weight))
        used += int(common.sum())
    return Table(*map(np.concatenate, zip(*parts, strict=True)))
