from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fieldcut.lattice.forward_backward import posterior
from fieldcut.lattice.linear import Weights
from fieldcut.lattice.scores import ENTER, EXIT, GAP, INSIDE, Scores
from fieldcut.lattice.viterbi import best_path
from fieldcut.learning.default.corpus import Corpus
from fieldcut.models.evidence import Novelty
from fieldcut.models.fields import FieldCutter
from fieldcut.text.batch import Batch
from fieldcut.text.features import GROUPS, NOVELTY_FEATURES, OWN_ENDING, OWN_PREFIX, OWN_WORD


def path_total(scores, path):
    tokens, fields = np.arange(len(path.fields)), scores.fields
    leaves = (path.fields != GAP) & np.r_[path.enters[1:] | (path.fields[1:] == GAP), True][: len(tokens)]
    order = [fields, *path.fields[path.enters], fields]
    return (
        scores.tokens[tokens, INSIDE, np.where(path.fields == GAP, fields, path.fields)].sum()
        + scores.tokens[tokens, ENTER, path.fields][path.enters].sum()
        + scores.tokens[tokens, EXIT, path.fields][leaves].sum()
        + scores.transitions[order[:-1], order[1:]].sum()
    ), leaves


# No brackets or quotes: those would join a span after the lattice has found it.
@given(
    st.text("abC 019,.-\n東é🚲", max_size=12) | st.just("a1, " * 200), st.sampled_from([1, 3, 17]), st.integers(0, 99)
)
def test_the_fused_kernel_scores_as_the_learner_does(text, fields, seed):
    corpus, rng = Corpus.of([str(k) for k in range(fields)], [], [text]), np.random.default_rng(seed)
    weights = Weights.zeros(len(corpus.keys), 0, fields)
    weights.rows[1:] = rng.normal(0, 0.5, weights.rows[1:].shape).astype(np.float16)
    weights.transitions[:] = rng.normal(size=weights.transitions.shape)
    no_edges = np.empty(0, np.int64), np.empty(0, np.float32)
    novelty = Novelty.everywhere(False, len(corpus.keys), fields)
    cutter = FieldCutter.of(weights, corpus.keys, corpus.rows, *no_edges, corpus.lists, novelty)
    cuts = cutter.cut(Batch.of([text]), confidence=True)

    scores: Scores = weights.scores(corpus.rows, corpus.vectors)
    path = best_path(scores, corpus.offsets)
    total, leaves = path_total(scores, path)
    assert cuts.starts.tolist() == corpus.tokens.starts[path.enters].tolist()
    assert cuts.ends.tolist() == corpus.tokens.ends[leaves].tolist()
    assert cuts.fields.tolist() == path.fields[path.enters].tolist()
    assert abs(cuts.record_confidence[0] - np.exp(total - posterior(scores, corpus.offsets)[1][0])) < 1e-3


def test_a_row_has_one_result_whatever_was_parsed_before_it(stock_models):
    rng, cutter = np.random.default_rng(0), stock_models["fields"].cutter
    pieces = ["oak", "Leeds", "TABLE", "1950", "7", "é", "東", " ", " ", "\n", *";,.()-/:&£"]
    texts = ["".join(rng.choice(pieces, 30)) for _ in range(3000)]  # These overfill the cache of sums.
    texts.insert(2900, "oak table; York (1950) " * 2000)  # This one outgrows the usual workspace, twice.
    together = cutter.cut(Batch.of(texts), confidence=True)
    for row in range(2890, 2910):
        alone = replace(cutter).cut(Batch.of([texts[row]]), confidence=True)
        assert all(map(np.array_equal, alone, together.rows(row, row + 1)))


def test_the_features_that_novelty_reads_are_in_no_group():
    grouped = [f for group in GROUPS for f in group]
    assert len(set(grouped)) == len(grouped) and not {*NOVELTY_FEATURES, OWN_WORD, OWN_PREFIX, OWN_ENDING} & {*grouped}
