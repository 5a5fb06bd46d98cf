"""The edge-punctuation classifier: whether the examples include each mark beside a field, or leave it out."""

from collections.abc import Sequence

import numpy as np

from fieldcut.arrays import Floats, Hashes, Offsets, owners
from fieldcut.compiled import kernel
from fieldcut.learning.default.logistic import fit_logistic
from fieldcut.learning.default.masks import marked_tokens
from fieldcut.records import Record
from fieldcut.text.characters import PUNCTUATION
from fieldcut.text.edges import EDGE_FEATURES, describe_edge
from fieldcut.text.index import Index
from fieldcut.text.tokens import Tokens

_COLUMNS = 6  # Of a table of choices. `_LOW` and `_HIGH` bound the tokens of the choice's record.
_LOW, _HIGH, _EDGE, _SIDE, _FIELD, _TAKEN = range(_COLUMNS)

_STEPS = 60
_SHRINKAGE = 0.05  # The L2 penalty: more favours what all fields and marks do over what one of them does.


def learn_edge_punctuation(labels: Sequence[str], examples: Sequence[Record]) -> tuple[Hashes, Floats]:
    """Edge features and their weights, by logistic regression: a mark joins its field when they sum above zero."""
    tokens, spans = marked_tokens(labels, examples)
    choices = np.array(_choices(tokens, spans), np.int64).reshape(-1, _COLUMNS)
    keys = np.empty((len(choices), EDGE_FEATURES), np.int64)
    _describe_choices(tokens.attributes, choices, keys)
    index, rows = Index.of(keys)
    zeros, taken = np.zeros(rows.max(initial=0) + 1), choices[:, _TAKEN] > 0
    weights = fit_logistic(rows, np.ones(rows.shape), taken, zeros, zeros + _SHRINKAGE, _STEPS)
    return index.listed(), weights[1:].astype(np.float32)


def _choices(tokens: Tokens, spans: Offsets) -> list[tuple[int, ...]]:
    """A row for each mark that a field took, and for the first that it left."""
    records, kinds = owners(tokens.offsets), tokens.kinds.tolist()
    choices: list[tuple[int, ...]] = []
    for first, core_first, core_stop, stop, field in spans.tolist():
        low, high = tokens.offsets[records[first] : records[first] + 2].tolist()
        for side, inner, outer in ((-1, core_first, first), (1, core_stop - 1, stop - 1)):
            for edge in range(inner, outer + side, side):
                if low <= edge + side < high and kinds[edge + side] == PUNCTUATION:
                    choices.append((low, high, edge, side, field, int(edge != outer)))
    return choices


@kernel
def _describe_choices(attributes: Hashes, choices: Offsets, keys: Hashes) -> None:
    for i in range(len(choices)):
        low, high = choices[i, _LOW], choices[i, _HIGH]
        describe_edge(attributes[low:high], choices[i, _EDGE] - low, choices[i, _SIDE], choices[i, _FIELD], keys[i])
