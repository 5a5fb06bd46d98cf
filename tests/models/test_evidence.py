from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fieldcut
from fieldcut.formats.inline import parse_inline
from fieldcut.lattice.linear import Weights
from fieldcut.lattice.scores import GAP
from fieldcut.lattice.viterbi import best_path
from fieldcut.learning.default.corpus import Corpus
from fieldcut.models.evidence import NOVEL_INSIDE, SPANS, Novelty
from fieldcut.models.fields import FieldCutter
from fieldcut.text.batch import Batch
from fieldcut.text.characters import PUNCTUATION
from fieldcut.text.features import NOVELTY_FEATURES


def plain_evidence(corpus, path, novelty):
    """The sums for the record, and then for each span, by their definitions."""
    fields, is_word = corpus.fields, corpus.tokens.kinds != PUNCTUATION
    states = np.where(path.fields == GAP, fields, path.fields)
    novel = is_word * novelty.features[corpus.rows[:, NOVELTY_FEATURES] - 1, states[:, None]].mean(axis=1) ** 3
    owner = np.where(path.fields == GAP, -1, np.cumsum(path.enters) - 1)
    spans = [np.flatnonzero(owner == s) for s in range(path.enters.sum())]
    chain = [(fields, -1, -1), *((states[span[0]], span[0], span[-1]) for span in spans), (fields, len(states), 0)]
    steps = [int(novelty.transitions[a[0], b[0], int(is_word[a[2] + 1 : b[1]].any())]) for a, b in pairwise(chain)]
    counts = [int(novelty.counts[k, min((states[path.enters] == k).sum(), 2)]) for k in range(fields)]
    outside = novel[owner < 0].sum()
    return [
        [len(spans), novel[owner >= 0].sum(), outside, sum(steps), sum(counts)],
        *(
            [len(spans), novel[span].sum(), outside, steps[s] + steps[s + 1], counts[states[span[0]]]]
            for s, span in enumerate(spans)
        ),
    ]


@settings(derandomize=True, max_examples=60)
@given(st.text("abC 019,.-", max_size=16), st.sampled_from([1, 3]), st.integers(0, 99))
def test_the_kernel_finds_the_novelty_that_is_defined(text, fields, seed):
    corpus, rng = Corpus.of([str(k) for k in range(fields)], [], [text]), np.random.default_rng(seed)
    weights = Weights.zeros(len(corpus.keys), 0, fields)
    weights.rows[1:] = rng.normal(0, 0.5, weights.rows[1:].shape).astype(np.float16)
    novelty = Novelty(*(rng.random(table.shape) < 0.6 for table in Novelty.everywhere(True, len(corpus.keys), fields)))
    novelty = novelty._replace(features=rng.integers(3, size=novelty.features.shape, dtype=np.uint8))
    no_edges = np.empty(0, np.int64), np.empty(0, np.float32)
    cutter = FieldCutter.of(weights, corpus.keys, corpus.rows, *no_edges, corpus.lists, novelty)
    _, of_spans, of_record = cutter.weighed(Batch.of([text]))
    path = best_path(weights.scores(corpus.rows, corpus.vectors), corpus.offsets)
    expected = np.array(plain_evidence(corpus, path, novelty))
    assert np.r_[of_record, of_spans][:, SPANS:] ** 2 == pytest.approx(expected, abs=1e-4)


def test_nothing_in_an_example_is_novel():
    examples = ["[oak table](item); in [Leeds](town)", "[York](town): [lamp](item), [desk](item) sold", "none here"] * 3
    model = fieldcut.learn(examples=examples)
    _, of_spans, of_records = model.cutter.weighed(Batch.of([parse_inline(line).text for line in examples]))
    assert len(of_spans) == 15 and not np.r_[of_spans, of_records][:, NOVEL_INSIDE:].any()
    assert model.cutter.novelty.counts.tolist() == [[False, False, False], [False, False, True]]
