"""From characters to spans in one kernel: tokenise, sum weights, find the best path, and weigh it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Bools, Characters, Floats, Halves, Hashes, Ints, Offsets, Shorts, aligned_zeros
from fieldcut.compiled import kernel, step
from fieldcut.compiled.lanes import LANES, padded
from fieldcut.compiled.memory import shaped
from fieldcut.lattice.forward_backward import WORK_ROWS, backward, forward
from fieldcut.lattice.scores import GAP
from fieldcut.lattice.viterbi import path_score, viterbi
from fieldcut.models.evidence import ENDS, FIELDS, STARTS, Novelty, sum_words, write_evidence
from fieldcut.models.key_table import KeyTable, row_of
from fieldcut.models.token_scores import VALUES, find_rows, sum_weights
from fieldcut.text.attributes import ATTRIBUTES, END, KIND, START
from fieldcut.text.characters import PUNCTUATION
from fieldcut.text.edges import EDGE_FEATURES, completes_pair, describe_edge
from fieldcut.text.features import CONTEXTS, FEATURES, fill_context
from fieldcut.text.lexicon import look_up, prefetch_words
from fieldcut.text.tokens import scan

_REMEMBERED = 1 << 17  # Groups' sums times the lattice's width. More are found again more often, and take more cache.


class Workspace(NamedTuple):
    """The kernel's work arrays, for one thread and one model. Pages that are never reached cost nothing."""

    attributes: Hashes  # With a row for each character, since the tokens are not yet counted
    context: Hashes
    values: Hashes
    found: Ints
    scores: Floats
    work: Floats
    path: Ints
    enters: Bools
    sums: Ints
    counts: Ints
    tags: Hashes  # This and the next are the cache of `token_scores.py`. Nothing else lasts from record to record.
    remembered: Floats

    @staticmethod
    def of(characters: int, tokens: int, fields: int) -> Workspace:
        """Room for a record of so many characters and tokens."""
        width = padded(fields + 1)
        slots = 1 << (_REMEMBERED // width).bit_length() - 1
        return Workspace(
            np.empty((characters, ATTRIBUTES), np.int64),
            np.empty((tokens, 2, CONTEXTS), np.int64),
            np.empty((tokens, VALUES), np.int64),
            np.empty((tokens, FEATURES), np.int32),
            aligned_zeros(tokens, 3, width),
            aligned_zeros(tokens + 1, WORK_ROWS, width),
            np.empty(tokens, np.int32),
            np.empty(tokens, np.bool_),
            np.empty((tokens + 1, 2), np.int32),
            np.empty(fields, np.int32),
            np.zeros(slots, np.int64),
            aligned_zeros(slots, 3, width),
        )


@kernel
def cut_batch(
    table: Ints,
    tokeniser: int,
    general: Hashes,
    classes: Shorts,
    lists: Hashes,
    keys: KeyTable,
    weights: Halves,
    blocks: tuple[int, ...],
    transitions: Floats,
    links: Floats,
    edge_keys: KeyTable,
    edge_weights: Floats,
    novelty: Novelty,
    room: Workspace,
    characters: Characters,
    edges: Offsets,
    offsets: Offsets,
    spans: Ints,
    span_evidence: Floats,
    record_evidence: Floats,
) -> int:
    """Write each record's offset into the spans, the spans, and any evidence that there is an array for.

    Return 0 or, if the workspace is too small, the fewest tokens that the next should hold. `blocks` has an item for
    each LANES of the lattice's width: that makes the width part of a type, and so a constant.
    """
    width = len(blocks) * LANES
    attributes, context = shaped(room.attributes, (ATTRIBUTES,)), shaped(room.context, (2, CONTEXTS))
    values, found = shaped(room.values, (VALUES,)), shaped(room.found, (FEATURES,))
    scores, remembered = shaped(room.scores, (3, width)), shaped(room.remembered, (3, width))
    transitions, links = shaped(transitions, (width,)), shaped(links, (width,))
    work, sums, path, enters = shaped(room.work, (WORK_ROWS, width)), shaped(room.sums, (2,)), room.path, room.enters
    offsets[0] = 0
    for record in range(len(edges) - 1):
        text, first = characters[edges[record] : edges[record + 1]], offsets[record]
        if len(text) > len(attributes):
            return len(scores)
        length = scan(text, table, tokeniser, attributes)
        if length > len(scores):
            return length
        tokens, own = attributes[:length], scores[:length]
        prefetch_words(tokens, general)
        fill_context(tokens, context)
        look_up(tokens, general, lists)
        find_rows(tokens, context, classes, keys, weights, values, found, room.tags, remembered)
        sum_weights(values, found, keys, weights, room.tags, remembered, own)
        viterbi(own, transitions, work, path, enters)
        # The spans count tokens until `_place` makes them count characters.
        stop = offsets[record + 1] = _list_spans(path[:length], enters, spans, first)
        if len(record_evidence):
            log_chance = path_score(own, transitions, path, enters) - forward(own, links, work, own)
            backward(links, work, own, links[0, :0])
            oov = sum_words(tokens, found, path, novelty.features, sums)
            evidence = record_evidence[record], span_evidence[first:stop]
            write_evidence(spans[:, first:stop], own, np.exp(log_chance), oov, sums, novelty, room.counts, *evidence)
        _place(tokens, spans, first, stop, edge_keys, edge_weights, values[0])
    return 0


@step
def _list_spans(path: Ints, enters: Bools, spans: Ints, count: int) -> int:
    """Add a path's spans to the `count` that there are, and return the new count."""
    for t in range(len(path)):
        if enters[t]:
            spans[STARTS, count], spans[FIELDS, count], count = t, path[t], count + 1
        if path[t] != GAP:
            spans[ENDS, count - 1] = t + 1
    return count


@step
def _place(
    attributes: Hashes, spans: Ints, first: int, stop: int, keys: KeyTable, edge_weights: Floats, features: Hashes
) -> None:
    """Give each span the edge punctuation that the examples would, and count its edges in characters."""
    taken = -1
    for s in range(first, stop):
        head, tail, field = spans[STARTS, s], spans[ENDS, s] - 1, spans[FIELDS, s]
        for side in (-1, 1):
            edge, other = (head, tail) if side < 0 else (tail, head)
            limit = taken if side < 0 else spans[STARTS, s + 1] if s + 1 < stop else len(attributes)
            while edge + side != limit and attributes[edge + side, KIND] == PUNCTUATION:
                describe_edge(attributes, edge, side, field, features)
                log_odds = 0.0
                for f in range(EDGE_FEATURES):
                    log_odds += edge_weights[row_of(features[f], keys)]
                if log_odds <= 0 and not completes_pair(attributes, edge, side, other):
                    break
                edge += side
            spans[STARTS if side < 0 else ENDS, s], taken = attributes[edge, START if side < 0 else END], edge
