"""Whether the punctuation beside a field belongs to it.

Fields are learned and found without their edge punctuation, which people include or not as they like. The examples'
habit is learned apart, as weights on the features here, and puts the punctuation back.
"""

from fieldcut.arrays import Hashes
from fieldcut.compiled import step
from fieldcut.text.characters import KIND_BITS
from fieldcut.text.index import key_of
from fieldcut.text.tokens import (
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

EDGE_FEATURES = 6


@step
def describe_edge(traits: Hashes, edge: int, side: int, field: int, keys: Hashes) -> None:
    """Write the features of the punctuation mark beside a field's token `edge`, on `side` (−1 or 1)."""
    mark = edge + side
    joint = SPACING_ROOM * traits[max(edge, mark), SPACING] + side
    beyond = traits[mark + side, SHAPE] if 0 <= mark + side < len(traits) else 0
    sign = mix(traits[mark, SHAPE], joint)
    inner = mix(sign, traits[edge, SHAPE])
    values = (joint, sign, inner, mix(sign, field), mix(inner, field), mix(mix(sign, beyond), field))
    for f in range(EDGE_FEATURES):
        keys[f] = key_of(values[f], f)


@step
def completes_pair(traits: Hashes, edge: int, side: int, other_edge: int) -> bool:
    """Whether the mark beside `edge` is a bracket or quote whose partner is inside the field."""
    mark = traits[edge + side, SHAPE] >> KIND_BITS
    paired = mark == QUOTE or (mark in (CLOSE_ROUND, CLOSE_SQUARE) if side > 0 else mark in (OPEN_ROUND, OPEN_SQUARE))
    return bool(paired and traits[edge, NESTING] > traits[other_edge, NESTING])
