"""The examples' spans as ranges of tokens, and as a label mask: scores that rule out every other labelling."""

from collections.abc import Sequence

import numpy as np

from fieldcut.arrays import Bools, Floats, Offsets, owners
from fieldcut.lattice.forward_backward import CEILING
from fieldcut.lattice.scores import ENTER, EXIT, IMPOSSIBLE, INSIDE, Scores
from fieldcut.learning.masks import open_fields, span_table, token_ranges
from fieldcut.records import Record
from fieldcut.text.batch import Batch
from fieldcut.text.characters import PUNCTUATION
from fieldcut.text.tokens import SPLIT, Tokens, tokenise

# In a partial example, the cost for each token of finding a field again that the person has already marked there.
_MARKED_ALREADY = 3.0


def marked_tokens(
    labels: Sequence[str], examples: Sequence[Record], texts: Sequence[str] = ()
) -> tuple[Tokens, Offsets]:
    """The tokens of the examples and then the texts, split wherever a span starts or ends; and the table of spans.

    A row of the table is (first, core's first, core's stop, stop, field). The core leaves out edge punctuation.
    """
    batch = Batch.of([*(example.text for example in examples), *texts])
    spans = span_table(labels, examples)
    records, starts, ends, fields = spans.T
    edges = batch.offsets[records] + np.array([starts, ends])
    characters = batch.characters.copy()
    characters[edges[edges < len(characters)]] |= np.uint32(SPLIT)
    tokens = tokenise(batch._replace(characters=characters))
    first, stop = token_ranges(spans, tokens)
    words = np.r_[-1, np.flatnonzero(tokens.kinds != PUNCTUATION), len(tokens.kinds)]
    core_first, core_stop = words[np.searchsorted(words, first)], words[np.searchsorted(words, stop) - 1] + 1
    has_core = core_first < core_stop  # A span that is all punctuation is its own core.
    columns = first, np.where(has_core, core_first, first), np.where(has_core, core_stop, stop), stop, fields
    return tokens, np.column_stack(columns)[first < stop]


def mask_of(labels: Sequence[str], examples: Sequence[Record], tokens: Tokens, spans: Offsets) -> tuple[Floats, Bools]:
    """Scores for the examples' tokens that rule out whatever contradicts them; and which examples leave no choice."""
    fields, records = len(labels), owners(tokens.offsets[: len(examples) + 1])
    open_to = open_fields(labels, examples)
    unmarked = np.where(open_to, 0, IMPOSSIBLE).astype(np.float32)
    unmarked[records[spans[:, 0]], spans[:, 4]] -= _MARKED_ALREADY
    mask = Scores.zeros(len(records), fields).tokens
    mask[:, INSIDE, :fields] = unmarked[records]
    mask[tokens.kinds[: len(records)] == PUNCTUATION, ENTER:] = IMPOSSIBLE
    for first, core_first, core_stop, stop, field in spans.tolist():
        mask[first:stop, INSIDE, :fields] = IMPOSSIBLE
        mask[core_first:core_stop] = IMPOSSIBLE
        mask[core_first:core_stop, INSIDE, field] = 0
        mask[core_first, ENTER, field] = mask[core_stop - 1, EXIT, field] = CEILING
    return mask, np.logical_not(open_to.any(axis=1))
