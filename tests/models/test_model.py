import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fieldcut
from fieldcut import FieldcutError, limits
from fieldcut.models.model import BATCH_CHARACTERS


def test_a_model_that_has_been_used_pickles(any_model, stock_texts):
    expected = any_model.parse(stock_texts)
    copy = pickle.loads(pickle.dumps(any_model))
    assert list(copy.parse(stock_texts)) == list(expected)
    np.testing.assert_equal(copy.parse(stock_texts).cuts, expected.cuts)


def test_threads_change_nothing(any_model, stock_texts):
    texts = stock_texts * (3 * BATCH_CHARACTERS // len("".join(stock_texts)))
    np.testing.assert_equal(any_model.parse(texts, threads=3).cuts, any_model.parse(texts, threads=1).cuts)


def test_one_model_serves_many_threads_from_its_first_call(any_model, stock_texts):
    fresh, texts = pickle.loads(pickle.dumps(any_model)), stock_texts * 10
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(fresh.parse, texts)) == list(any_model.parse(texts))


@pytest.mark.parametrize("confidence", [True, False])
def test_empty_rows_keep_their_places(any_model, stock_texts, confidence):
    parsed = any_model.parse(["", None, stock_texts[0], " \t", float("nan")], confidence=confidence)
    assert [record.text for record in parsed] == ["", "", stock_texts[0], " \t", ""]
    assert [record.spans for record in parsed] == [(), (), any_model.parse(stock_texts[0]).spans, (), ()]
    assert list(any_model.parse([], confidence=confidence)) == []


def test_an_over_long_row_is_refused_in_its_place(any_model, stock_texts):
    long = "x" * (limits.RECORD_CHARACTERS + 1)
    first, refused, last = any_model.parse([stock_texts[0], long, stock_texts[1]])
    assert (first, last) == tuple(any_model.parse(stock_texts[:2]))
    assert (refused.spans, refused.confidence) == ((), 0)
    assert "1,000,001 characters" in refused.error
    assert any_model.parse(long) == refused


def test_a_row_at_the_limit_is_cut_to_its_end(stock_models, stock_texts):
    record = stock_models["fields"].parse(" ".join(stock_texts * 2000)[: limits.RECORD_CHARACTERS])
    assert record.error is None
    assert record.spans[-1].end > limits.RECORD_CHARACTERS - 30
    assert 0 <= record.confidence <= 1


def test_a_string_that_misstates_its_length_cannot_lead_a_kernel_astray(any_model, stock_texts):
    class Boastful(str):
        def __len__(self):
            return 900_000

    text = stock_texts[0]
    assert any_model.parse(Boastful(text)) == any_model.parse([Boastful(text)])[0] == any_model.parse(text)


@pytest.mark.parametrize("confidence", [-1, 0.5, "yes", np.True_])
def test_any_true_value_asks_for_confidences(any_model, confidence):
    assert any_model.parse("lamp", confidence=confidence).confidence == any_model.parse("lamp").confidence


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (None, {}, "found NoneType"),
        (b"lamp", {}, "found bytes"),
        (["lamp", 7], {}, "row 2: found int"),
        (["lamp"], {"threads": 0}, "threads is 0"),
        (["lamp"], {"threads": "2"}, "threads is '2'"),
    ],
)
def test_a_wrong_argument_is_named(stock_models, texts, options, message):
    with pytest.raises(FieldcutError, match=message):
        stock_models["fields"].parse(texts, **options)


def test_too_many_fields_are_refused_before_any_learning(stock_texts):
    with pytest.raises(FieldcutError, match=f"limit is {limits.FIELDS}"):
        fieldcut.learn(stock_texts, fields=10**12)


def test_a_name_that_could_not_head_a_column_is_refused(stock_models, stock_texts):
    with pytest.raises(FieldcutError, match="not valid Unicode"):
        fieldcut.learn(stock_texts, seeds={"\ud800": ["oak"]})
    with pytest.raises(FieldcutError, match="no name"):
        stock_models["fields"].rename({"item": "\ud800"})


def test_a_parsed_span_is_like_one_made_by_hand(stock_models, stock_texts):
    span = stock_models["fields"].parse(stock_texts[0]).spans[0]
    assert type(span) is fieldcut.Span and {span} == {fieldcut.Span(0, 9, "item")} == {pickle.loads(pickle.dumps(span))}
    with pytest.raises(AttributeError):
        span.start = 1
