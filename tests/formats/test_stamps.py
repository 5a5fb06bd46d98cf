import random
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from fieldcut.formats.arrow_stamps import row_stamps
from fieldcut.formats.arrow_text import text_array
from fieldcut.formats.stamps import read_title, stamp_of, stamp_title, stamped_columns

DERIVED = ["confidence", "checked"]


def with_the_hash_of(name):
    def short_hash(name):
        return stamp_title([name], DERIVED).partition("-")[0]

    return next(other for number in count() if short_hash(other := f"note {number}") == short_hash(name))


def test_the_title_grows_by_two_characters_for_a_field():
    assert len(stamp_title(["author", "title", "venue", "volume", "pages", "year"], DERIVED)) == 31


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.text(min_size=1), min_size=2, max_size=20, unique=True), st.integers(0, 300))
def test_the_columns_are_found_wherever_they_are_moved_among_others(names, others):
    fields, derived = names[:-1], names[-1:]
    header = [*names, *(f"column {number}" for number in range(others))]
    random.Random(others).shuffle(header)
    assert read_title(stamp_title(fields, derived), header) == (tuple(fields), tuple(derived))


def test_a_column_that_shares_a_hash_is_not_taken_for_the_field():
    title, other = stamp_title(["item", "town"], DERIVED), with_the_hash_of("town")
    assert stamped_columns(["item", "town", *DERIVED, title, other]) == {"item", "town", *DERIVED, title}
    fields, derived = read_title(title, ["item", *DERIVED, title, other])
    assert None in (*fields, *derived)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.none() | st.text("aé🚲\0\ud83d")] * 3), min_size=1))
def test_columns_give_the_stamp_of_each_row(rows):
    assert row_stamps([text_array(cells) for cells in zip(*rows, strict=True)]).to_pylist() == list(map(stamp_of, rows))
