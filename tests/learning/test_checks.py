import warnings

import numpy as np
import pytest

import fieldcut
from fieldcut import FieldcutError, FieldcutWarning
from fieldcut.learning.checks import SAMPLE_ROWS, sample_rows, warn_of_odd_labels
from fieldcut.records import checked_examples
from fieldcut.text.column import as_column


def examples_of(*labels):
    return checked_examples([" ".join(f"[x]({label})" for label in labels)] * 3)


@pytest.mark.parametrize("pair", [("title", "Title"), ("author", "auhtor"), ("pages", "page"), ("year", "ｙｅａｒ")])
def test_labels_that_differ_by_case_or_a_typo_are_reported(pair):
    with pytest.warns(FieldcutWarning, match="learned as two fields"):
        warn_of_odd_labels(examples_of(*pair), ())


def test_labels_that_are_meant_to_differ_are_not():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        warn_of_odd_labels(examples_of("line1", "line2", "date", "rate", "state"), ())
    assert not caught


def test_a_field_with_two_examples_is_reported():
    with pytest.warns(FieldcutWarning, match=r"Fewer than 3 examples of: b \(2\)"):
        warn_of_odd_labels(checked_examples(["[x](a) [y](b)", "[x](a) [y](b)", "[x](a)"]), ())


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ([(0, 3), (2, 4)], "example 2: the spans .* overlap"),
        ([(2, 9)], "example 2: the span .* outside the text"),
        ([(0.5, 2)], "example 2: the span .* whole numbers"),
    ],
)
def test_an_unsound_span_is_refused_with_its_place(spans, message):
    bad = {"text": "abcd", "spans": [{"start": start, "end": end, "label": "x"} for start, end in spans]}
    with pytest.raises(FieldcutError, match=message):
        fieldcut.learn(examples=["[a](x)", bad])


def test_nothing_to_learn_from_points_to_suggest():
    with pytest.raises(FieldcutError, match="suggest"):
        fieldcut.learn(["a b"])


def test_rows_without_spans_point_to_cut():
    with pytest.raises(FieldcutError, match=r"fieldcut\.cut\(frame"):
        fieldcut.learn(["a b"], examples=[{"text": "oak table, York", "town": "York"}])


def test_a_large_sorted_column_is_sampled_evenly():
    rows = sample_rows(as_column(["x"] * 10 * SAMPLE_ROWS), np.random.default_rng(0))
    np.testing.assert_allclose(np.bincount(rows // SAMPLE_ROWS), SAMPLE_ROWS / 10, rtol=0.1)
