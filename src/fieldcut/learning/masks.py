"""What the examples allow each of their tokens to be."""

from collections.abc import Sequence

import numpy as np

from fieldcut.arrays import Bools, Offsets, owners
from fieldcut.records import Record
from fieldcut.text.tokens import Tokens


def span_table(labels: Sequence[str], examples: Sequence[Record]) -> Offsets:
    """(spans, 4): each span's example, start, end and field."""
    field_of = {label: k for k, label in enumerate(labels)}
    marked = [(i, s.start, s.end, field_of[s.label]) for i, example in enumerate(examples) for s in example.spans]
    return np.array(marked, np.int64).reshape(-1, 4)


def token_ranges(spans: Offsets, tokens: Tokens) -> tuple[Offsets, Offsets]:
    """The first token that each row of a span table overlaps, and the one after its last."""
    records, (examples, starts, ends, _) = owners(tokens.offsets) << 32, spans.T
    first = np.searchsorted(records | tokens.ends, examples << 32 | starts, "right")
    return first, np.searchsorted(records | tokens.starts, examples << 32 | ends)


def open_fields(labels: Sequence[str], examples: Sequence[Record]) -> Bools:
    """(examples, fields): whether an example's unmarked text may hold each field."""
    rows = [[example.partial or label in example.unknown for label in labels] for example in examples]
    return np.array(rows, np.bool_).reshape(len(examples), len(labels))
