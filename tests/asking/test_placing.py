import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldcut.asking.placing import place

LABELS = ("n", "unit", "food")


def placed(text, *values):
    record, unplaced = place([text], [values], LABELS)[0]
    return [(span.label, span.start, span.text) for span in record.spans], record.unknown, unplaced


def test_a_value_keeps_the_rows_own_spelling_and_the_fields_own_name():
    found = placed("2 Cups  plain flour", ("N", "2"), ("unit", "cups"), ("food", "plain  flour"))
    assert found == ([("n", 0, "2"), ("unit", 2, "Cups"), ("food", 8, "plain flour")], (), 0)


@pytest.mark.parametrize("unit", ["cup", "cupfuls", "tablespoons"], ids=["part of a word", "reworded", "copied"])
def test_a_value_that_the_row_lacks_leaves_its_field_unknown(unit):
    found = placed("3 cups flour", ("n", "3"), ("unit", unit), ("food", "flour"))
    assert found == ([("n", 0, "3"), ("food", 7, "flour")], ("unit",), 1)


def test_a_value_that_occurs_twice_is_unknown_unless_the_other_values_settle_it():
    assert placed("eggs, 2 or 2 large", ("food", "eggs"), ("n", "2")) == ([("food", 0, "eggs")], ("n",), 1)
    assert placed("2 eggs, cut in 2", ("n", "2"), ("food", "eggs")) == ([("n", 0, "2"), ("food", 2, "eggs")], (), 0)
    assert placed("7 up x 7", ("n", "7"), ("food", "7 up")) == ([("food", 0, "7 up"), ("n", 7, "7")], (), 0)


def test_order_settles_nothing_in_a_reply_that_does_not_keep_it():
    answers = [[("food", "eggs"), ("n", "2")], [("food", "figs"), ("n", "3")]]
    assert place(["2 eggs, cut in 2", "3 figs"], answers, LABELS)[0].record.unknown == ("n",)


def test_values_that_overlap_are_both_unknown():
    found = placed("3 egg cups", ("n", "3"), ("food", "egg cups"), ("unit", "cups"))
    assert found == ([("n", 0, "3")], ("unit", "food"), 2)


def test_a_label_that_is_no_field_leaves_the_absent_fields_unknown():
    assert placed("3 figs", ("n", "3"), ("fruit", "figs")) == ([("n", 0, "3")], ("unit", "food"), 1)


def test_an_answer_about_another_row_gives_no_span_even_where_a_value_happens_to_fit():
    assert placed("figs, cut in 3", ("n", "3"), ("unit", "cups"), ("food", "flour")) == ([], LABELS, 3)


@given(st.lists(st.tuples(st.sampled_from(["1", "2", "egg", "egg cup", "cup"]), st.sampled_from([*LABELS, None]))))
def test_a_right_answer_never_becomes_a_wrong_span(pieces):
    text, right = "", []
    for value, label in pieces:
        right += [(label, len(text), value)] if label else []
        text += f"{value} "
    spans, unknown, unplaced = placed(text, *((label, value) for label, _, value in right))
    assert set(spans) <= set(right)
    assert {label for label, *_ in set(right) - set(spans)} == set(unknown)
    assert unplaced == len(right) - len(spans)
