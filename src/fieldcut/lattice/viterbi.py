"""The best path on the field lattice: the forward recurrence with (max, +) for (+, ×)."""

import numpy as np

from fieldcut.arrays import Bools, Floats, Ints, Offsets
from fieldcut.compiled import kernel, step
from fieldcut.compiled.lanes import LANES, leading, load, maximum, store
from fieldcut.lattice.forward_backward import CLOSED, OPEN, WORK_ROWS
from fieldcut.lattice.scores import ENTER, EXIT, GAP, INSIDE, Path, Scores

# `work` is shaped as for the forward pass, so one array serves both. Its last rows hold margins: positive means yes.
STAYS, LEAVES = range(CLOSED + 1, WORK_ROWS)
_NEVER = -1e30  # The score of a state that no path reaches: far below any sum of IMPOSSIBLE scores.


def best_path(scores: Scores, offsets: Offsets) -> Path:
    """The highest-scoring labelling of each record."""
    path = Path(np.empty(len(scores.tokens), np.int32), np.empty(len(scores.tokens), np.bool_))
    work = np.empty((np.diff(offsets).max(initial=0) + 1, WORK_ROWS, scores.transitions.shape[1]), np.float32)
    _best_paths(scores.tokens, scores.transitions, offsets, work, *path)
    return path


@kernel
def _best_paths(scores: Floats, transitions: Floats, offsets: Offsets, work: Floats, path: Ints, enters: Bools) -> None:
    for record in range(len(offsets) - 1):
        first, stop = offsets[record], offsets[record + 1]
        viterbi(scores[first:stop], transitions, work, path[first:stop], enters[first:stop])


@step
def viterbi(scores: Floats, transitions: Floats, work: Floats, path: Ints, enters: Bools) -> None:
    """Write one record's best path. Back-pointers between fields are worked out only along that path."""
    fields, width = len(transitions) - 1, transitions.shape[1]
    for k in range(0, width, LANES):
        store(work, (0, OPEN, k), _NEVER)
        store(work, (0, CLOSED, k), _NEVER)
    work[0, CLOSED, fields] = 0.0
    for t in range(len(scores)):
        # Taking off the last step's level keeps sums small, and so precise, however long the record.
        level = work[t, CLOSED, fields if t == 0 else 0]
        for k in range(0, width, LANES):
            even = odd = work[t, CLOSED, fields] + load(transitions, (fields, k))
            for j in range(0, fields, 2):  # With two maxima, each need not wait for the other.
                even = maximum(even, work[t, CLOSED, j] + load(transitions, (j, k)))
                odd = maximum(odd, work[t, CLOSED, j + 1] + load(transitions, (j + 1, k)))
            entering = leading(maximum(even, odd) + load(scores, (t, ENTER, k)), fields - k, _NEVER)
            staying = load(work, (t, OPEN, k))
            opened = maximum(staying, entering) + (load(scores, (t, INSIDE, k)) - level)
            leaving = opened + load(scores, (t, EXIT, k))
            waiting = load(work, (t, CLOSED, k)) + (scores[t, INSIDE, fields] - level)
            store(work, (t + 1, OPEN, k), opened)
            store(work, (t + 1, CLOSED, k), maximum(leaving, waiting))
            store(work, (t + 1, STAYS, k), staying - entering)
            store(work, (t + 1, LEAVES, k), leaving - waiting)
    field, closed = _best_before(fields, transitions, work, len(scores)), True
    for t in range(len(scores) - 1, -1, -1):
        if field == fields or (closed and work[t + 1, LEAVES, field] <= 0):
            path[t], enters[t] = GAP, False
        else:
            closed = t == 0 or work[t + 1, STAYS, field] < 0
            path[t], enters[t] = field, closed
            if closed:
                field = _best_before(field, transitions, work, t)


@step
def _best_before(field: int, transitions: Floats, work: Floats, t: int) -> int:
    best, top = 0, work[t, CLOSED, 0] + transitions[0, field]
    for j in range(1, len(transitions)):
        score = work[t, CLOSED, j] + transitions[j, field]
        best, top = (j if score > top else best), max(score, top)
    return best


@step
def path_score(scores: Floats, transitions: Floats, path: Ints, enters: Bools) -> float:
    """The sum of all that one record's path uses."""
    fields = previous = len(transitions) - 1
    score = 0.0
    for t in range(len(scores)):
        field = path[t]
        score += scores[t, INSIDE, fields if field == GAP else field]
        if enters[t]:
            score, previous = score + scores[t, ENTER, field] + transitions[previous, field], field
        if field != GAP and (t + 1 == len(scores) or enters[t + 1] or path[t + 1] == GAP):
            score += scores[t, EXIT, field]
    return float(score + transitions[previous, fields])
