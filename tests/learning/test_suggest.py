import numpy as np
import pytest

import fieldcut
from fieldcut.arrays import offsets_of
from fieldcut.learning.covering import choose
from fieldcut.learning.suggest import to_review
from fieldcut.records import Cuts

pytestmark = pytest.mark.filterwarnings("ignore:Fewer than")

FURNITURE = [f"{item}; Leeds ({1950 + i})" for i, item in enumerate(["oak table", "desk lamp", "pine shelf"] * 15)]
CALLS = [f"call 555-01{i:02} after {i % 9 + 1} pm" for i in range(15)]


def test_with_no_examples_every_kind_of_row_is_covered():
    assert {row < len(FURNITURE) for row in fieldcut.suggest(FURNITURE + CALLS, 2)} == {True, False}


def test_rows_unlike_the_examples_come_first():
    examples = [f"[{item}](item); [Leeds](town) ([1900](year))" for item in ("oak table", "desk lamp", "pine shelf")]
    assert fieldcut.suggest(FURNITURE + CALLS, 1, examples=examples)[0] >= len(FURNITURE)


def test_a_review_takes_only_rows_that_the_model_doubts():
    examples = [f"[{item}](item); [Leeds](town) ([{1900 + i}](year))" for i, item in enumerate(["desk lamp"] * 12)]
    rows = [f"desk lamp; Leeds ({1950 + i})" for i in range(15)] + CALLS
    chosen = to_review(rows, 4, examples, fieldcut.learn(rows, examples=examples))
    assert [rows[row] in CALLS for row in chosen] == [True] * 4


def test_near_copies_come_after_all_other_rows():
    copies = [f"a long row that is told again and again with only one small change, number {i}" for i in range(9)]
    assert sum(row < len(copies) for row in fieldcut.suggest([*copies, "short", "(12)"], 3)) == 1


def test_blank_repeated_and_labelled_rows_are_never_suggested():
    rows = fieldcut.suggest(["a b", None, " ", "c d", "c d", "e f"], 9, examples=["[a](x) b"])
    assert sorted(rows) in ([3, 5], [4, 5])


def test_text_outside_fields_that_looks_like_a_field_comes_before_other_text():
    fees = [f"pets cost ${amount} a month" for amount in range(300, 310)]
    tours = [f"come and see it on day {day}, or call" for day in "abcdefghij"]
    rents = [f"rent is ${amount} a month" for amount in range(500, 520)]
    starts, ends, fields = np.repeat(np.array([[8], [12], [0]], np.int32), len(rents), axis=1)
    guesses = Cuts(offsets_of(np.repeat([0, 1], 20)), starts, ends, fields, np.full(len(rents), 0.9, np.float32), None)
    assert choose([*fees, *tours, *rents], 1, ["rent is $500 a month"] * 5, guesses, np.array([5]))[0] < len(fees)
