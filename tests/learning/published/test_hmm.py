from itertools import product

import numpy as np
import pytest

import fieldcut
from fieldcut import FieldcutError, FieldcutWarning, Record, Span
from fieldcut.learning.published.em import converged
from fieldcut.models.markov import symbols_of
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import tokenise

SOURCES = ("none", "given", "learned")


def symbols(model, text):
    return symbols_of(tokenise(Batch.of([text])).words, model.cutter.vocabulary)


@pytest.mark.parametrize("parts", [*product(("learned", "diagonal", "sticky"), SOURCES, SOURCES)], ids="-".join)
def test_every_composition_is_a_distribution_whose_likelihood_climbs(lists, texts, parts):
    options = dict(zip(("transitions", "common_words", "boundaries"), parts, strict=True))
    model = fieldcut.learn(texts[5:], examples=lists[:5], method="hmm", smoothing=1e-4, **options)
    start, transitions, emissions = model.cutter.tables
    np.testing.assert_allclose([start.sum(), *transitions.sum(1), *emissions.sum(0)], 1)
    climb = model.cutter.fit.log_likelihoods
    assert climb[-1] > climb[0]
    assert parts[0] == "sticky" or np.diff(climb).min() > -1e-4  # A heavy prior trades likelihood for itself.
    assert fieldcut.evaluate(model, lists).token_accuracy > 80


def test_a_diagonal_finds_the_fields_with_no_labels(lists, texts):
    model = fieldcut.learn(texts, fields=3, method="hmm", stay=0.8)
    np.testing.assert_allclose(model.cutter.tables.transitions, 0.8 * np.eye(3) + 0.2 / 3)
    assert fieldcut.evaluate(model, lists, map=True).f1 > 95


def test_sticky_transitions_learn_which_field_follows_which(lists, texts):
    model = fieldcut.learn(texts, examples=lists[:3], method="hmm", transitions="sticky")
    fruit = model.cutter.tables.transitions[0]
    assert fruit[0] > fruit[1] > 3 * fruit[2]


def test_the_supervised_model_is_smoothed_counts():
    model = fieldcut.learn(examples=["[x x](a) [y](b)"] * 3, method="hmm", smoothing=0.5)
    tables = model.cutter.tables
    np.testing.assert_allclose(tables.emissions[symbols(model, "x y z"), 0], np.array([6.5, 0.5, 0.5]) / 7.5, 1e-5)
    np.testing.assert_allclose(tables.transitions, 0.5, 1e-5)
    np.testing.assert_allclose(tables.start, np.array([3.1, 0.1]) / 3.2, 1e-5)


def test_boundary_transitions_follow_their_formula(texts):
    options = {"stay": 0.4, "inner_stay": 0.9, "boundary_share": 0.2, "boundaries": "given"}
    transitions = fieldcut.learn(texts, fields=2, method="hmm", **options).cutter.tables.transitions
    for state, r in (0, 0.9), (2, 0.4):
        stay = r + (1 - r) / 2
        np.testing.assert_allclose(transitions[state], [0.8 * stay, (1 - r) / 2, 0.2 * stay, 0])


def test_a_users_own_tokens_replace_the_built_in_lists(lists, texts):
    model = fieldcut.learn(texts, examples=lists[:9], method="hmm", boundary_tokens=["FIG"], common_tokens=["tin"])
    fig, tin, semicolon = model.cutter.tables.emissions[symbols(model, "fig tin ;")]
    assert (fig[3:] == 1).all() and (semicolon[3:] == 0).all()
    assert (tin[:3] >= 0.5).all()


def test_text_that_examples_leave_out_stays_in_no_field():
    model = fieldcut.learn(examples=["pay [5](sum) now", "pay [7](sum) now", "[5](sum) now"], method="hmm")
    assert model.parse("pay 7 now").spans == (Span(4, 5, "sum"),)


def test_text_that_a_partial_example_leaves_open_is_learned_as_a_field(lists, texts):
    partial = [Record(record.text, record.spans[:1], partial=True) for record in lists[3:]]
    assert fieldcut.evaluate(fieldcut.learn(examples=lists[:3] + partial, method="hmm"), lists).f1 > 95


@pytest.mark.parametrize("method", ["cluster", "hmm"])
def test_examples_that_defy_the_most_extreme_settings_leave_every_number_finite(texts, method):
    extreme = dict.fromkeys(("stay", "inner_stay", "common_share", "boundary_share"), 0.9999)
    parts = {"transitions": "diagonal", "common_words": "given", "boundaries": "given", **extreme}
    examples = [" ".join(f"[w{n}]({'ab'[n % 2]})" for n in range(9))] * 3
    options = {"smoothing": 1e-4, **(parts if method == "hmm" else {})}
    model = fieldcut.learn(texts * 20, examples=examples, method=method, **options)
    assert np.isfinite([*model.cutter.fit.log_likelihoods, model.parse("w1 w2 new w3;").confidence]).all()


def test_running_out_of_passes_is_not_called_convergence(texts):
    with pytest.warns(FieldcutWarning, match="had not converged"):
        fit = fieldcut.learn(texts, fields=3, method="hmm", passes=3).cutter.fit
    assert (len(fit.log_likelihoods), fit.converged) == (3, False)
    assert fieldcut.learn(texts, fields=3, method="hmm").cutter.fit.converged


def test_creeping_away_from_the_start_is_not_called_convergence():
    assert not converged([1e-6 * 2**n for n in range(6)], tolerance=1e-4)
    assert converged([-1e-6 * 2**n for n in range(6, 0, -1)], tolerance=1e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stay": 1}, "from 0.0001 to 0.9999"),
        ({"common_share": float("nan")}, "from 0.0001 to 0.9999"),
        ({"transitions": "free"}, "learned, diagonal, sticky"),
        ({"boundary_tokens": ["e.g."]}, "4 tokens"),
        ({"common_tokens": "the"}, "list of tokens"),
        ({"boundaries": "learned", "boundary_tokens": ["."]}, "drop the list"),
        ({"passes": 0}, "whole number"),
        ({"smoothing": 0}, "0.0001"),
        ({"seeds": {"fruit": ["fig"]}}, "cannot use seed words"),
    ],
)
def test_unusable_options_are_refused(texts, options, message):
    with pytest.raises(FieldcutError, match=message):
        fieldcut.learn(texts, fields=3, method="hmm", **options)


def test_the_diagonal_beats_learned_transitions_on_citations(benchmark_set):
    texts = [record["text"] for record in benchmark_set("cora/train") + benchmark_set("cora/unlabeled")]
    models = (fieldcut.learn(texts, fields=13, method="hmm", transitions=kind) for kind in ("diagonal", "learned"))
    diagonal, learned = (fieldcut.evaluate(model, benchmark_set("cora/dev"), map=True) for model in models)
    assert diagonal.token_accuracy > max(63, learned.token_accuracy + 8)
