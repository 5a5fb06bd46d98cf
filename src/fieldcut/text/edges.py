"""Whether the punctuation beside a field belongs to it.

Fields are learned and found without their edge punctuation, which people include or not as they like. A classifier
with the features here learns from the examples which marks to put back.
"""

from fieldcut.arrays import Hashes
from fieldcut.compiled import step
from fieldcut.text.attributes import (
    CLOSE_ROUND,
    CLOSE_SQUARE,
    NESTING,
    OPEN_ROUND,
    OPEN_SQUARE,
    QUOTE,
    SHAPE,
    SPACING,
    SPACING_ROOM,
    mix,
)
from fieldcut.text.characters import KIND_BITS
from fieldcut.text.index import key_of

EDGE_FEATURES = 6


@step
def describe_edge(attributes: Hashes, edge: int, side: int, field: int, keys: Hashes) -> None:
    """Write the features of the punctuation mark beside a field's token `edge`, on `side` (−1 or 1)."""
    mark = edge + side
    separator = SPACING_ROOM * attributes[max(edge, mark), SPACING] + side
    beyond = attributes[mark + side, SHAPE] if 0 <= mark + side < len(attributes) else 0
    sign = mix(attributes[mark, SHAPE], separator)
    inner = mix(sign, attributes[edge, SHAPE])
    values = (separator, sign, inner, mix(sign, field), mix(inner, field), mix(mix(sign, beyond), field))
    for f in range(EDGE_FEATURES):
        keys[f] = key_of(values[f], f)


@step
def completes_pair(attributes: Hashes, edge: int, side: int, other_edge: int) -> bool:
    """Whether the mark beside `edge` is a bracket or quote whose partner is inside the field."""
    mark = attributes[edge + side, SHAPE] >> KIND_BITS
    paired = mark == QUOTE or (mark in (CLOSE_ROUND, CLOSE_SQUARE) if side > 0 else mark in (OPEN_ROUND, OPEN_SQUARE))
    return bool(paired and attributes[edge, NESTING] > attributes[other_edge, NESTING])
