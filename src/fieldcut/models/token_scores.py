"""A token's scores while parsing: the sum of its features' weights.

Each of the GROUPS of features takes few values, so its sum is kept in a direct-mapped cache: `sums[slot]` is that of
the values whose hash is `tags[slot]`. A sum is the same whether it is found there or not, so no result depends on the
texts that came before.
"""

from fieldcut.arrays import Floats, Halves, Hashes, Ints, Shorts
from fieldcut.compiled import step
from fieldcut.compiled.lanes import HALF_SCALE, LANES, load, load_halves, splat, store
from fieldcut.compiled.memory import prefetch
from fieldcut.lattice.scores import ENTER, EXIT, INSIDE
from fieldcut.models.key_table import KeyTable, home_of, row_from, row_of
from fieldcut.text.attributes import ENTRY, GOLDEN
from fieldcut.text.features import FEATURES, GROUPS, describe, feature_key
from fieldcut.text.lexicon import FORM

_UNGROUPED = tuple(f for f in range(FEATURES) if not any(f in group for group in GROUPS))
_BEFORE, _AFTER, _PLACE, _CLASSES = GROUPS
_GROUPS = len(GROUPS)
VALUES = FEATURES + _GROUPS  # A token's row of `values` ends with the tag of each group.


@step
def find_rows(
    attributes: Hashes,
    context: Hashes,
    classes: Shorts,
    keys: KeyTable,
    weights: Halves,
    values: Hashes,
    found: Ints,
    tags: Hashes,
    sums: Floats,
) -> None:
    """For one record, put the value of each grouped feature in `values`, and the row of each other one in `found`.

    Each loop asks for the memory that the next will read, so that the waits overlap.
    """
    for t in range(len(attributes)):
        prefetch(classes, (attributes[t, ENTRY], FORM))
    for t in range(len(attributes)):
        describe(attributes, context, classes, t, values[t])
        for f in _UNGROUPED:
            values[t, f] = key = feature_key(values[t, f], f)
            found[t, f] = home = home_of(key, keys.homes)
            prefetch(keys.slots, home)
        _tag(values[t], _BEFORE, 0, tags, sums)
        _tag(values[t], _AFTER, 1, tags, sums)
        _tag(values[t], _PLACE, 2, tags, sums)
        _tag(values[t], _CLASSES, 3, tags, sums)
    for t in range(len(attributes)):
        for f in _UNGROUPED:
            found[t, f] = row = row_from(found[t, f], values[t, f], keys)
            prefetch(weights, (row, 0))
            prefetch(weights, (row, weights.shape[1] - 1))


@step
def sum_weights(
    values: Hashes, found: Ints, keys: KeyTable, weights: Halves, tags: Hashes, sums: Floats, scores: Floats
) -> None:
    """After `find_rows`, fill the record's `scores`."""
    for t in range(len(scores)):
        own, rows = values[t], found[t]
        before = _summed(own, rows, _BEFORE, 0, keys, weights, tags, sums)
        after = _summed(own, rows, _AFTER, 1, keys, weights, tags, sums)
        place = _summed(own, rows, _PLACE, 2, keys, weights, tags, sums)
        classes = _summed(own, rows, _CLASSES, 3, keys, weights, tags, sums)
        _sum(weights, rows, _UNGROUPED, scores[t])
        for k in range(0, scores.shape[2], LANES):
            for part in range(3):
                grouped = load(sums, (before, part, k)) + load(sums, (after, part, k))
                grouped += load(sums, (place, part, k)) + load(sums, (classes, part, k))
                store(scores, (t, part, k), load(scores, (t, part, k)) + grouped)


@step
def _tag(values: Hashes, group: tuple[int, ...], number: int, tags: Hashes, sums: Floats) -> None:
    """Hash the values of one token's `group`, and ask for its slot."""
    tag = GOLDEN
    for f in group:
        tag = (tag + values[f]) * GOLDEN
    values[FEATURES + number], slot = tag, _slot_of(tag, number, tags)
    prefetch(tags, slot)
    for part in range(3):
        prefetch(sums, (slot, part, 0))


@step
def _slot_of(tag: int, number: int, tags: Hashes) -> int:
    """No two groups share a slot, so none can evict another's sum for the same token."""
    return (tag >> 40) & (len(tags) - _GROUPS) | number


@step
def _summed(
    values: Hashes,
    rows: Ints,
    group: tuple[int, ...],
    number: int,
    keys: KeyTable,
    weights: Halves,
    tags: Hashes,
    sums: Floats,
) -> int:
    """The slot that has, or is now given, the sum of one token's `group`."""
    tag = values[FEATURES + number]
    slot = _slot_of(tag, number, tags)
    if tags[slot] != tag:
        tags[slot] = tag
        for f in group:
            rows[f] = row_of(feature_key(values[f], f), keys)
        _sum(weights, rows, group, sums[slot])
    return slot


@step
def _sum(weights: Halves, rows: Ints, features: tuple[int, ...], scores: Floats) -> None:
    """A row of `weights` has no padding, so the lanes past the last state get numbers that mean nothing."""
    states = weights.shape[1] // 3
    for k in range(0, scores.shape[1], LANES):
        inside, enter, leave = splat(0.0), splat(0.0), splat(0.0)
        for f in features:
            inside += load_halves(weights, (rows[f], INSIDE * states + k))
            enter += load_halves(weights, (rows[f], ENTER * states + k))
            leave += load_halves(weights, (rows[f], EXIT * states + k))
        store(scores, (INSIDE, k), inside * HALF_SCALE)
        store(scores, (ENTER, k), enter * HALF_SCALE)
        store(scores, (EXIT, k), leave * HALF_SCALE)
