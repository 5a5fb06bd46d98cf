import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fieldcut.compiled import kernel
from fieldcut.lattice.forward_backward import posterior, span_posterior
from fieldcut.lattice.scores import ENTER, EXIT, GAP, IMPOSSIBLE, INSIDE, Scores
from fieldcut.lattice.viterbi import best_path


def random_scores(tokens, fields, seed, spread=2.0):
    rng, blank = np.random.default_rng(seed), Scores.zeros(tokens, fields)
    return Scores(*(rng.normal(0, spread, a.shape).astype(np.float32) for a in (blank.tokens, blank.transitions)))


def labellings(tokens, fields, first=0):
    """Every list of (first, stop, field) spans that fits."""
    yield []
    for start in range(first, tokens):
        for stop in range(start + 1, tokens + 1):
            for field in range(fields):
                for rest in labellings(tokens, fields, stop):
                    yield [(start, stop, field), *rest]


def usage(spans, tokens, fields):
    used, previous = Scores.zeros(tokens, fields), fields
    used.tokens[:, INSIDE, fields] = 1
    for start, stop, field in spans:
        used.tokens[start:stop, INSIDE, [field, fields]] = 1, 0
        used.tokens[start, ENTER, field] = used.tokens[stop - 1, EXIT, field] = 1
        used.transitions[previous, field] += 1
        previous = field
    used.transitions[previous, fields] += 1
    return used


def enumerated(scores):
    shape = len(scores.tokens), scores.fields
    paths = list(labellings(*shape))
    uses = [usage(spans, *shape) for spans in paths]
    totals = [(u.tokens * scores.tokens).sum() + (u.transitions * scores.transitions).sum() for u in uses]
    return paths, uses, np.array(totals, np.float64)


# Short records with 15 to 17 fields cross the edge between one set of lanes and two.
sizes = st.tuples(st.integers(0, 4), st.integers(1, 3)) | st.tuples(st.integers(1, 2), st.integers(15, 17))
lattices = st.builds(lambda size, seed: random_scores(*size, seed), sizes, st.integers(0, 1000))


@given(lattices)
def test_posteriors_agree_with_enumeration(scores):
    _, uses, totals = enumerated(scores)
    found, log_sums = posterior(scores, np.array([0, len(scores.tokens)]))
    chances = np.exp(totals - np.logaddexp.reduce(totals))
    np.testing.assert_allclose(log_sums[0], np.logaddexp.reduce(totals), atol=1e-4)
    np.testing.assert_allclose(found.tokens, np.tensordot(chances, [u.tokens for u in uses], 1), atol=1e-4)
    np.testing.assert_allclose(found.transitions[0], np.tensordot(chances, [u.transitions for u in uses], 1), atol=1e-4)


@given(lattices)
def test_the_best_path_agrees_with_enumeration(scores):
    paths, _, totals = enumerated(scores)
    fields, enters = [GAP] * len(scores.tokens), [False] * len(scores.tokens)
    for start, stop, field in paths[totals.argmax()]:
        fields[start:stop], enters[start] = [field] * (stop - start), True
    path = best_path(scores, np.array([0, len(scores.tokens)]))
    assert (path.fields.tolist(), path.enters.tolist()) == (fields, enters)


@kernel
def chance_of_span(posteriors, first, stop, field):
    return span_posterior(posteriors, first, stop, field)


@given(lattices)
def test_span_posteriors_agree_with_enumeration(scores):
    paths, _, totals = enumerated(scores)
    chances = np.exp(totals - np.logaddexp.reduce(totals))
    found, _ = posterior(scores, np.array([0, len(scores.tokens)]))
    for span in {span for spans in paths for span in spans}:
        expected = sum(chance for chance, spans in zip(chances, paths, strict=True) if span in spans)
        assert abs(chance_of_span(found.tokens, *span) - expected) < 1e-4


def test_records_in_a_batch_do_not_affect_each_other():
    scores, offsets = random_scores(12, 4, seed=0), np.array([0, 5, 5, 12])
    last = Scores(scores.tokens[5:], scores.transitions)
    np.testing.assert_array_equal(posterior(scores, offsets)[0].tokens[5:], posterior(last, np.array([0, 7]))[0].tokens)
    np.testing.assert_array_equal(best_path(scores, offsets).fields[5:], best_path(last, np.array([0, 7])).fields)


@given(st.integers(0, 1000), st.sampled_from([10.0, 100.0, 1e6]))
def test_extreme_scores_and_masks_give_finite_posteriors(seed, spread):
    scores = random_scores(300, 5, seed, spread)
    scores.tokens[np.random.default_rng(seed).random(scores.tokens.shape) < 0.3] = IMPOSSIBLE
    found, log_sums = posterior(scores, np.array([0, 300]))
    assert np.isfinite(log_sums).all() and np.isfinite(found.transitions).all()
    assert np.isfinite(found.tokens).all() and found.tokens.min() >= 0


@given(st.integers(0, 1000))
def test_each_token_of_a_long_record_is_somewhere(seed):
    found, _ = posterior(random_scores(3000, 5, seed, spread=5.0), np.array([0, 3000]))
    np.testing.assert_allclose(found.tokens[:, INSIDE].sum(axis=1), 1, atol=1e-3)
