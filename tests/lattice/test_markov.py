from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldcut.arrays import offsets_of
from fieldcut.lattice.markov import Chain, Tables, expect
from fieldcut.lattice.markov_paths import best_states, confidences

SYMBOLS = 5


def random_model(random, states, diagonal):
    transitions = 0.7 * np.eye(states) + 0.3 / states if diagonal else random.dirichlet(np.ones(states), states)
    return Tables(random.dirichlet(np.ones(states)), transitions, random.dirichlet(np.ones(SYMBOLS), states).T)


def random_texts(random, lengths):
    return random.integers(SYMBOLS, size=sum(lengths)).astype(np.int32), offsets_of(np.array(lengths))


@st.composite
def small_cases(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    states = draw(st.sampled_from([1, 2, 3, 4, 17]))
    lengths = draw(st.lists(st.integers(0, 2 if states > 4 else 5), min_size=1, max_size=3))
    return random_model(random, states, draw(st.booleans())), *random_texts(random, lengths)


def every_path(model, text):
    """The joint probability of the text and each path."""
    return {
        path: model.start[path[0]] * model.transitions[path[:-1], path[1:]].prod() * model.emissions[text, path].prod()
        for path in product(range(len(model.start)), repeat=len(text))
    }


def filled(symbols, offsets):
    return [(row, offsets[row], text) for row, text in enumerate(np.split(symbols, offsets[1:-1])) if len(text)]


@given(small_cases())
def test_likelihood_and_counts_agree_with_enumeration(case):
    model, symbols, offsets = case
    log_likelihood, counts = 0.0, Tables(*map(np.zeros_like, model))
    for _, _, text in filled(symbols, offsets):
        paths = every_path(model, text)
        whole = sum(paths.values())
        log_likelihood += np.log(whole)
        for path, joint in paths.items():
            counts.start[path[0]] += joint / whole
            np.add.at(counts.transitions, (list(path[:-1]), list(path[1:])), joint / whole)
            np.add.at(counts.emissions, (text, list(path)), joint / whole)
    ours = expect(Chain.of(model), symbols, offsets)
    assert ours[0] == pytest.approx(log_likelihood, abs=1e-4)
    for got, want in zip(ours[1], counts, strict=True):
        np.testing.assert_allclose(got, want, atol=1e-5)


@given(small_cases())
def test_the_best_path_is_the_likeliest_of_all(case):
    model, symbols, offsets = case
    states = best_states(Chain.of(model), symbols, offsets).tolist()
    for _, first, text in filled(symbols, offsets):
        paths = every_path(model, text)
        assert paths[tuple(states[first : first + len(text)])] == pytest.approx(max(paths.values()), rel=1e-5)


@given(small_cases())
def test_confidences_are_the_posteriors_of_runs_and_of_whole_texts(case):
    model, symbols, offsets = case
    chain, owners = Chain.of(model), np.arange(len(model.start), dtype=np.int32) % 3
    fields = owners[best_states(chain, symbols, offsets)]
    runs, texts = confidences(chain, symbols, offsets, fields, owners)

    def runs_of(labels):
        groups = [list(group) for _, group in groupby(range(len(labels)), labels.__getitem__)]
        return {(group[0], group[-1], labels[group[0]]) for group in groups}

    for row, first, text in filled(symbols, offsets):
        paths = [(runs_of(owners[list(path)]), joint) for path, joint in every_path(model, text).items()]
        whole, chosen = sum(joint for _, joint in paths), runs_of(fields[first : first + len(text)])
        assert texts[row] == pytest.approx(sum(joint for own, joint in paths if own == chosen) / whole, abs=1e-5)
        for run in chosen:
            assert runs[first + run[0]] == pytest.approx(sum(p for own, p in paths if run in own) / whole, abs=1e-5)


@pytest.mark.parametrize(("states", "diagonal"), [(11, True), (11, False), (26, False), (35, True)])
def test_long_texts_agree_with_hmmlearn(states, diagonal):
    hmm = pytest.importorskip("hmmlearn.hmm", reason="hmmlearn is the oracle")
    random, lengths = np.random.default_rng(states), [3000, 1, 40]
    model, (symbols, offsets) = random_model(random, states, diagonal), random_texts(random, lengths)
    peer = hmm.CategoricalHMM(states, n_features=SYMBOLS, implementation="scaling")
    peer.startprob_, peer.transmat_, peer.emissionprob_ = model.start, model.transitions, model.emissions.T
    want, posteriors = peer.score_samples(symbols[:, None], lengths)

    by_token = Chain.of(model._replace(emissions=model.emissions[symbols]))  # Its emission counts are posteriors.
    got, counts = expect(by_token, np.arange(len(symbols), dtype=np.int32), offsets)
    assert by_token.diagonal == diagonal
    assert got == pytest.approx(want, rel=1e-6)
    np.testing.assert_allclose(counts.emissions, posteriors, atol=2e-4)

    path = best_states(Chain.of(model), symbols[:3000], offsets[:2])
    steps = [model.start[path[:1]], model.transitions[path[:-1], path[1:]], model.emissions[symbols[:3000], path]]
    assert np.log(np.concatenate(steps)).sum() == pytest.approx(peer.decode(symbols[:3000, None])[0], rel=1e-6)


def test_every_token_of_a_large_corpus_is_counted_once():
    random = np.random.default_rng(0)
    symbols, offsets = random_texts(random, [0, 300_000, 0, *[100] * 3000, 0])
    _, counts = expect(Chain.of(random_model(random, 3, diagonal=True)), symbols, offsets)
    np.testing.assert_allclose(counts.emissions.sum(1), np.bincount(symbols), rtol=1e-2)
    assert counts.start.sum() == pytest.approx(3001, rel=1e-3)
