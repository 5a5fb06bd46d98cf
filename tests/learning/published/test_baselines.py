import numpy as np
import pytest

import fieldcut
from fieldcut import Span
from fieldcut.models.markov import symbols_of
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import tokenise


def test_majority_gives_all_text_to_the_field_with_most_tokens():
    record = fieldcut.learn(examples=["[x](a) [y y y](b)"] * 30, method="majority").parse(" any words at all ")
    assert record.spans == (Span(1, 17, "b"),)
    assert record.confidence == pytest.approx(0.75, abs=0.01)


def test_clusters_find_the_fields_and_change_only_after_a_boundary(lists, texts):
    starts = (fieldcut.learn(texts, fields=3, method="cluster", seed=seed) for seed in range(5))
    model = max(starts, key=lambda model: model.cutter.fit.log_likelihoods[-1])
    assert fieldcut.evaluate(model, lists, map=True).f1 > 95
    assert [span.text for span in model.parse("fig fig fig tin; nile nile").spans] == ["fig fig fig tin;", "nile nile"]


def test_the_likelihood_is_that_of_a_naive_bayes_mixture_over_the_pieces(texts):
    cutter = fieldcut.learn(texts, fields=2, method="cluster").cutter
    shares, words = cutter.tables.start[:2], cutter.tables.emissions[:, :2] + cutter.tables.emissions[:, 2:]
    pieces = [tokenise(Batch.of([f"{piece};"])).words for text in texts for piece in text.split(";")[:-1]]
    total = sum(np.log(shares @ words[symbols_of(piece, cutter.vocabulary)].prod(0)) for piece in pieces)
    assert cutter.fit.log_likelihoods[-1] == pytest.approx(total / sum(map(len, pieces)), rel=1e-4)


def test_examples_name_the_clusters_even_where_they_cut_inside_a_piece(lists, texts):
    examples = [*lists[:3], "[fig](fruit) [tin](metal) [nile](river) [fig](fruit) [tin](metal)"]
    assert fieldcut.evaluate(fieldcut.learn(texts, examples=examples, method="cluster"), lists).f1 > 95
