from itertools import chain

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldcut import FieldcutError, Parsed
from fieldcut.arrays import offsets_of
from fieldcut.formats.inline import parse_inline
from fieldcut.models.groups import checked_fields, exploded
from fieldcut.records import Cuts


def parsed_from(lines, labels):
    records = list(map(parse_inline, lines))
    spans = [(span.start, span.end, labels.index(span.label)) for record in records for span in record.spans]
    offsets = offsets_of(np.array([len(record.spans) for record in records], np.int64))
    cuts = Cuts(offsets, *np.array(spans, np.int32).reshape(-1, 3).T.copy(), None, None)
    return Parsed([record.text for record in records], tuple(labels), cuts)


def records_of(lines, fields, characters=1000):
    batches = exploded(parsed_from(lines, "abcz"), list(fields), characters)
    return [pair for parsed, rows, _ in batches for pair in zip(rows.tolist(), parsed, strict=True)]


@pytest.mark.parametrize(
    ("line", "groups"),
    [
        ("[Kane](a) [12'](b), [45'](b) ([pen](c)); [Saka](a) [80'](b)", "Kane 12' / Kane 45' pen / Saka 80'"),
        ("[Kane](a) [12'](b) ([pen](c)), [45'](b), [90+2'](b)", "Kane 12' pen / Kane 45' / Kane 90+2'"),
        ("[Kane](a) [12'](b) [45'](b) [Saka](a) [80'](b) [85'](b)", "Kane 12' / Kane 45' / Saka 80' / Saka 85'"),
        ("[2](a) x [mug](b) [£8](c); [tea towel](b) [£4](c)", "2 mug £8 / tea towel £4"),
        ("[2](a) x [mug](b) [£8](c), [7up](b) [£1](c)", "2 mug £8 / 7up £1"),
        ("[tea towel](b) [£4](c), [2](a) x [mug](b) [£8](c)", "tea towel £4 / 2 mug £8"),
        ("[tea towel](b) [£4](c) [2](a) x [mug](b) [£8](c)", "tea towel £4 / 2 mug £8"),
        ("[2](a) x [mug](b) [£8](c); [£4](c) [postage](b)", "2 mug £8 / £4 postage"),
        ("[Curie](a), [M.](b) and [Curie](a), [P.](b)", "Curie M. / Curie P."),
        ("[Spain](a): [Williams](b) [47'](c), [Oyarzabal](b) [86'](c)", "Spain Williams 47' / Spain Oyarzabal 86'"),
        ("[2](a) item: [mug](b); item: [towel](b)", "2 mug / towel"),
        ("[Kane](a) [12'](b), [45'](b); [Saka](a)", "Kane 12' / Kane 45' / Saka"),
        ("[Wembley](z) [Kane](a) [12'](b), [45'](b) [FT](z)", "Wembley Kane 12' FT / Wembley Kane 45' FT"),
        ("[Wembley](z), no goals", "Wembley"),
    ],
)
def test_spans_are_grouped_as_a_reader_would(line, groups):
    found = (" ".join(span.text for span in record.spans) for _, record in records_of([line], "abc"))
    assert " / ".join(found) == groups


@pytest.mark.parametrize("fields", ["abc", "bca", "bac", "cba"])
def test_separators_outweigh_the_order_in_which_fields_are_named(fields):
    line = "[towel](b) [£4](c), [2](a) x [mug](b) [£8](c); [3](a) x [cup](b) [£2](c)"
    assert [len(record.spans) for _, record in records_of([line], fields)] == [2, 3, 3]


SPAN = st.builds(
    "[{}]({}){}".format, st.sampled_from(["é", "7"]), st.sampled_from("abcz"), st.sampled_from([" ", ", ", "; ", ": "])
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(SPAN, max_size=9).map("".join), max_size=5), st.integers(1, 2000))
def test_no_row_or_span_is_lost_and_no_group_repeats_a_field(lines, characters):
    found, given = records_of(lines, "abc", characters), parsed_from(lines, "abcz")
    assert found == [(row, record) for row, line in enumerate(lines) for _, record in records_of([line], "abc")]
    for row, whole in enumerate(given):
        groups = [record.spans for at, record in found if at == row]
        assert groups and set(chain(*groups)) == set(whole.spans)
        for spans in groups:
            assert all([span.label for span in spans].count(label) <= 1 for label in "abc")
            assert [span for span in spans if span.label == "z"] == [span for span in whole.spans if span.label == "z"]


def test_a_long_row_of_many_groups_comes_in_batches_of_bounded_size():
    parsed = parsed_from(["[mug](a), " * 2000], "a")
    sizes = [sum(map(len, groups.parsed.texts)) for groups in exploded(parsed, ["a"], 100_000)]
    assert sum(sizes) == 2000 * 10_000 and max(sizes) <= 110_000


def test_fields_may_be_named_in_any_case_and_an_unknown_one_is_refused():
    assert checked_fields("Item, price", ["item", "price", "shop"]) == ("item", "price")
    with pytest.raises(FieldcutError, match=r"no field 'cost' to explode\. The fields are item, price"):
        checked_fields(["cost"], ["item", "price"])
