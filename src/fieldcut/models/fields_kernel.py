"""From characters to spans in one kernel: tokenise, sum weights, find the best path, and weigh it."""

import numpy as np

from fieldcut.arrays import Characters, Doubles, Floats, Hashes, Ints, Offsets
from fieldcut.compiled import kernel, step
from fieldcut.lattice.forward_backward import WORK_ROWS, backward, forward, span_posterior
from fieldcut.lattice.linear import sum_rows
from fieldcut.lattice.scores import GAP
from fieldcut.lattice.viterbi import viterbi
from fieldcut.text.characters import PUNCTUATION
from fieldcut.text.edges import EDGE_FEATURES, completes_pair, describe_edge
from fieldcut.text.features import FEATURES, describe
from fieldcut.text.index import slot_of
from fieldcut.text.tokens import END, KIND, START, TRAITS, scan

STARTS, ENDS, FIELDS = range(3)  # The rows of `spans`.


@kernel
def cut_batch(
    characters: Characters,
    edges: Offsets,
    table: Ints,
    keys: Hashes,
    rows: Ints,
    weights: Floats,
    transitions: Floats,
    links: Floats,
    habit_keys: Hashes,
    habit_votes: Floats,
    calibration: Doubles,
    offsets: Offsets,
    spans: Ints,
    span_confidence: Floats,
    record_confidence: Floats,
) -> None:
    """Fill `offsets` and `spans`, and the confidences unless their arrays are empty."""
    longest, width = 0, transitions.shape[1]
    for record in range(len(edges) - 1):
        longest = max(longest, edges[record + 1] - edges[record])
    traits, features = np.empty((longest + 1, TRAITS), np.int64), np.empty((1, FEATURES), np.int64)[0]
    found, path, enters = np.empty(FEATURES, np.int32), np.empty(longest, np.int32), np.empty(longest, np.bool_)
    all_scores, work = np.empty((longest, 3, width), np.float32), np.empty((longest + 1, WORK_ROWS, width), np.float32)
    offsets[0] = 0
    for record in range(len(edges) - 1):
        length = scan(characters[edges[record] : edges[record + 1]], table, traits)
        tokens, scores = traits[:length], all_scores[:length]
        for t in range(length):
            describe(tokens, t, features)
            for f in range(FEATURES):
                found[f] = rows[slot_of(features[f], keys)]
            sum_rows(weights, found, 1.0, scores[t])
        viterbi(scores, transitions, work, path, enters)
        first = stop = offsets[record]
        for t in range(length):
            if enters[t]:
                spans[STARTS, stop], spans[FIELDS, stop], stop = t, path[t], stop + 1
            if path[t] != GAP:
                spans[ENDS, stop - 1] = t + 1
        offsets[record + 1] = stop
        if len(record_confidence):
            forward(scores, links, work, scores)
            backward(links, work, scores, links[0, :0])
            whole = 1.0
            for s in range(first, stop):
                span_confidence[s] = span_posterior(scores, spans[STARTS, s], spans[ENDS, s], spans[FIELDS, s])
                whole *= span_confidence[s]
            record_confidence[record] = whole
        taken = 0
        for s in range(first, stop):
            head, tail, field = spans[STARTS, s], spans[ENDS, s] - 1, spans[FIELDS, s]
            limit = spans[STARTS, s + 1] if s + 1 < stop else length
            start = _widened(tokens, head, tail, -1, taken - 1, field, habit_keys, habit_votes, features)
            taken = _widened(tokens, tail, head, 1, limit, field, habit_keys, habit_votes, features) + 1
            spans[STARTS, s], spans[ENDS, s] = tokens[start, START], tokens[taken - 1, END]


@step
def _widened(
    traits: Hashes,
    edge: int,
    other_edge: int,
    side: int,
    limit: int,
    field: int,
    keys: Hashes,
    votes: Floats,
    features: Hashes,
) -> int:
    """A field's outermost token on `side`, once it has taken the punctuation that the examples would give it."""
    while edge + side != limit and traits[edge + side, KIND] == PUNCTUATION:
        describe_edge(traits, edge, side, field, features)
        vote = 0.0
        for f in range(EDGE_FEATURES):
            vote += votes[slot_of(features[f], keys)]
        if vote <= 0 and not completes_pair(traits, edge, side, other_edge):
            break
        edge += side
    return edge
