"""From characters to spans in one kernel: tokenise, sum weights, find the best path, and weigh it."""

import numpy as np

from fieldcut.arrays import Bools, Characters, Floats, Hashes, Ints, Offsets
from fieldcut.compiled import kernel, step
from fieldcut.lattice.forward_backward import WORK_ROWS, backward, forward
from fieldcut.lattice.linear import sum_rows
from fieldcut.lattice.scores import GAP
from fieldcut.lattice.viterbi import path_score, viterbi
from fieldcut.models.evidence import ENDS, EVIDENCE, FIELDS, STARTS, Novelty, sum_words, write_evidence
from fieldcut.text.attributes import ATTRIBUTES, END, KIND, START
from fieldcut.text.characters import PUNCTUATION
from fieldcut.text.edges import EDGE_FEATURES, completes_pair, describe_edge
from fieldcut.text.features import CONTEXTS, FEATURES, describe, fill_context
from fieldcut.text.index import slot_of
from fieldcut.text.lexicon import look_up
from fieldcut.text.tokens import scan

_USUAL_TOKENS = 256  # The large work arrays start with room for so many, and grow.


@kernel
def cut_batch(
    characters: Characters,
    edges: Offsets,
    weigh: bool,
    table: Ints,
    tokeniser: int,
    general: Hashes,
    classes: Ints,
    lists: Hashes,
    keys: Hashes,
    rows: Ints,
    weights: Floats,
    transitions: Floats,
    links: Floats,
    edge_keys: Hashes,
    edge_weights: Floats,
    novelty: Novelty,
) -> tuple[Offsets, Ints, Floats, Floats]:
    """Each record's offset into the spans, the spans with room to spare, and their evidence and the records'."""
    records, longest, width = len(edges) - 1, 0, transitions.shape[1]
    for record in range(records):
        longest = max(longest, edges[record + 1] - edges[record])
    # These have room for a token at each character. Pages that are never reached cost nothing.
    # The spans count tokens until `_place` makes them count characters.
    offsets, spans = np.empty(records + 1, np.int64), np.empty((3, len(characters)), np.int32)
    span_evidence = np.empty((weigh * len(characters), EVIDENCE), np.float32)
    record_evidence = np.empty((weigh * records, EVIDENCE), np.float32)
    attributes, features = np.empty((longest, ATTRIBUTES), np.int64), np.empty(FEATURES, np.int64)
    path, enters = np.empty(longest, np.int32), np.empty(longest, np.bool_)
    sums, counts = np.empty((longest + 1, 2), np.int32), np.empty(len(novelty.counts), np.int32)
    context, found, scores, work = _room(min(longest, _USUAL_TOKENS), width)
    offsets[0] = 0
    for record in range(records):
        length = scan(characters[edges[record] : edges[record + 1]], table, tokeniser, attributes)
        first = offsets[record]
        if length > len(scores):
            context, found, scores, work = _room(length, width)
        tokens, own = attributes[:length], scores[:length]
        look_up(tokens, general, lists)
        _score(tokens, context, classes, features, keys, rows, found, weights, own)
        viterbi(own, transitions, work, path, enters)
        stop = offsets[record + 1] = _list_spans(path[:length], enters, spans, first)
        if weigh:
            log_chance = path_score(own, transitions, path, enters) - forward(own, links, work, own)
            backward(links, work, own, links[0, :0])
            oov = sum_words(tokens, found, path, novelty.features, sums)
            evidence = record_evidence[record], span_evidence[first:stop]
            write_evidence(spans[:, first:stop], own, np.exp(log_chance), oov, sums, novelty, counts, *evidence)
        _place(tokens, spans, first, stop, edge_keys, edge_weights, features)
    return offsets, spans, span_evidence, record_evidence


@kernel
def _room(tokens: int, width: int) -> tuple[Hashes, Ints, Floats, Floats]:
    context, found = np.empty((tokens, 2, CONTEXTS), np.int64), np.empty((tokens, FEATURES), np.int32)
    return (
        context,
        found,
        np.empty((tokens, 3, width), np.float32),
        np.empty((tokens + 1, WORK_ROWS, width), np.float32),
    )


@step
def _score(
    attributes: Hashes,
    context: Hashes,
    classes: Ints,
    features: Hashes,
    keys: Hashes,
    rows: Ints,
    found: Ints,
    weights: Floats,
    scores: Floats,
) -> None:
    """Find the rows of every token's features, and then sum them. Two loops overlap more loads than one."""
    fill_context(attributes, context)
    for t in range(len(attributes)):
        describe(attributes, context, classes, t, features)
        for f in range(FEATURES):
            found[t, f] = rows[slot_of(features[f], keys)]
    for t in range(len(attributes)):
        sum_rows(weights, found[t], 1.0, scores[t])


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
    attributes: Hashes, spans: Ints, first: int, stop: int, keys: Hashes, edge_weights: Floats, features: Hashes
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
                    log_odds += edge_weights[slot_of(features[f], keys)]
                if log_odds <= 0 and not completes_pair(attributes, edge, side, other):
                    break
                edge += side
            spans[STARTS if side < 0 else ENDS, s], taken = attributes[edge, START if side < 0 else END], edge
