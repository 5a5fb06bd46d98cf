import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldcut import FieldcutError
from fieldcut.formats.repeats import join_values
from fieldcut.jobs.locate import Filled, locate, occurs


def examples(*rows, **options):
    return locate([Filled(text, cells, "rows.csv, row 2") for text, cells in rows], **options)


def found(text, cell, **options):
    (example,) = examples((text, {"field": cell}), **options)
    return [span.text for span in example.spans]


@pytest.mark.parametrize(
    ("text", "cell", "spelling"),
    [
        ("by ADA  LOVELACE, 1843", " Ada Lovelace", "ADA  LOVELACE"),
        ("🚲 A.M.\u202fTuring\n(ed.)", "A. M. Turing (ed.)", "A.M.\u202fTuring\n(ed.)"),
        ("Große Straße 4", "GROSSE STRASSE", "Große Straße"),
        ("Go\u0308del’s proof, 12–15", "Gödel's", "Go\u0308del’s"),
        ("pp. 12–15", "12-15", "12–15"),
        ("東京都港区", "港区", "港区"),
        ("DryerCall: 555", "dryer", "Dryer"),
        ("400g flour", "g", "g"),
        ("agent 007", 7, "007"),
        ("agent 007", "7", "007"),
        ("in 1998.", 1998.0, "1998"),
        ("£1,200.00 pcm", 1200, "1,200.00"),
        ("1.200,50 €", 1200.5, "1.200,50"),
        ("£3.50", "3.5", "3.50"),
        ("at −4 degrees", -4, "−4"),
        ("1 1/3 cups", 1.33333333333333, "1 1/3"),
        ("rate 7.5% fixed", 0.075, "7.5%"),
        ("2014;37(2):211,215", 211, "211"),
        ("Softw., June 1978.", dt.datetime(1978, 6, 1), "June 1978"),
        ("Softw., June 1978.", "Jun-78", "June 1978"),
        ("on 3rd March 2021 at", dt.date(2021, 3, 3), "3rd March 2021"),
        ("due 5/1/24", dt.datetime(2024, 1, 5), "5/1/24"),
        ("due Jan. 5, 2024", "1/5/2024", "Jan. 5, 2024"),
        ("pp. 12-15.", dt.datetime(2026, 12, 15), "12-15"),
        ("1/2 cup", dt.datetime(2026, 1, 2), "1/2"),
        ("at 3:30 pm sharp", dt.time(15, 30), "3:30 pm"),
        ("[2024-01-05T10:02:03]", dt.datetime(2024, 1, 5, 10, 2, 3), "2024-01-05T10:02:03"),
        ("flag true", True, "true"),
    ],
)
def test_a_value_is_found_whatever_happened_to_it_in_its_cell(text, cell, spelling):
    assert occurs(cell, text)
    assert found(text, cell) == [spelling]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("Tides, 1998", "1989"),
        ("Tides, 1998", 199),
        ("two beds, $1200", 2),
        ("Springer", "ring"),
        ("cafe\u0301", "cafe"),
        ("5 January 2023", dt.date(2024, 1, 5)),
    ],
)
def test_an_absent_value_is_refused_with_its_cell(text, cell):
    assert not occurs(cell, text)
    with pytest.raises(FieldcutError, match=r'refs.xlsx, row 7, cell C7: the year ".*" is not in that row'):
        locate([Filled(text, {"year": cell}, "refs.xlsx, row 7", {"year": "C7"})])


@pytest.mark.parametrize(
    ("kind", "text", "cell", "spelling"),
    [
        ("number", "Two bedrooms, $1200", 2, "Two"),
        ("number", "one bed for $1,200", "1", "one"),
        ("number", "½ cup", 0.5, "½"),
        ("number", "two beds", "two", "two"),
        ("money", "2 beds, $1.2k a month", 1200, "$1.2k"),
        ("money", "rent £1,200 pcm", 1200.0, "£1,200"),
        ("year", "Tides (1971b)", 1971, "1971"),
    ],
)
def test_a_typed_field_matches_by_value(kind, text, cell, spelling):
    assert occurs(cell, text, kind)
    assert found(text, cell, types={"field": kind}) == [spelling]


def test_a_blank_is_absent_and_a_question_mark_is_unknown():
    (example,) = examples(("Tides? 1998", {"a": None, "b": " ", "c": float("nan"), "title": " ? ", "year": 1998}))
    assert [span.label for span in example.spans] == ["year"]
    assert example.unknown == ("title",)


def test_a_repeated_field_has_a_span_for_each_value():
    assert found("Li, Li and either | or", join_values(["Li", "Li", "either | or"])) == ["Li", "Li", "either | or"]
    assert found("Li and Wu", "Li|Wu") == ["Li", "Wu"]


def test_a_value_keeps_out_of_a_longer_one():
    (example,) = examples(("The 1998 floods. 1998", {"year": 1998, "title": "The 1998 floods"}))
    assert [(span.start, span.label) for span in example.spans] == [(0, "title"), (17, "year")]


@pytest.mark.parametrize(("other", "start"), [({"beds": 3}, 0), ({"beds": 1}, 7)])
def test_a_value_that_occurs_twice_goes_where_the_other_rows_have_it(other, start):
    assert examples(("2 bed, 2 bath", {"beds": 2}), ("3 bed, 1 bath", other))[0].spans[0].start == start


def test_a_value_that_occurs_twice_goes_beside_its_fields_name():
    (example,) = examples(("Pay 900 now, then rent is 900", {"Rent": 900}))
    assert example.spans[0].start == 26


def test_with_nothing_else_to_go_on_equal_values_follow_the_columns():
    (example,) = examples(("New York, New York", {"city": "New York", "state": "New York"}))
    assert [span.label for span in example.spans] == ["city", "state"]


def test_two_cells_cannot_share_their_text():
    with pytest.raises(FieldcutError, match="only where another value is"):
        examples(("Tides, 1998", {"title": "Tides, 1998", "year": 1998}))


@given(st.lists(st.text("ab1é|. ", min_size=1, max_size=4).map(str.strip).filter(bool), max_size=4), st.text())
def test_values_copied_from_a_text_are_all_placed(values, tail):
    cells = {str(at): join_values([value]) for at, value in enumerate(values)}
    (example,) = examples(("; ".join([*values, tail]), cells))
    assert sorted(span.label for span in example.spans) == list(cells)


@given(st.text(), st.text(max_size=5) | st.floats() | st.integers() | st.datetimes() | st.times())
def test_any_cell_is_found_or_refused(text, cell):
    try:
        found(text, cell)
    except FieldcutError as error:
        assert "row 2" in str(error)
    else:
        assert occurs(cell, text)


def test_citations_copied_into_cells_come_back_as_their_spans(benchmark_set):
    records = benchmark_set("cora/dev")[:20]
    rows = []
    for record in records:
        values = {}
        for span in record["spans"]:
            values.setdefault(span["label"], []).append(record["text"][span["start"] : span["end"]])
        rows.append((record["text"], {label: join_values(texts) for label, texts in values.items()}))
    got = [[{"start": s.start, "end": s.end, "label": s.label} for s in example.spans] for example in examples(*rows)]
    assert got == [record["spans"] for record in records]
