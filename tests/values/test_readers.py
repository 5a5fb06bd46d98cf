import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldcut.values.readers import values_in


@pytest.mark.parametrize(
    ("kind", "marked", "expected"),
    [
        ("number", "two", "2"),
        ("number", "Twenty-one", "21"),
        ("number", "5 1/3", "5.333333333333"),
        ("number", "½", "0.5"),
        ("number", "1½", "1.5"),
        ("number", "3/4 cup", "0.75"),
        ("number", "two and a half", "2.5"),
        ("number", "a dozen", "12"),
        ("number", "2br", "2"),
        ("number", "1,200 ft2", "1200"),
        ("number", "3.142", "3.142"),
        ("number", "1.5 million", "1500000"),
        ("number", "400m", "400"),
        ("number", "[400] mm", "400"),
        ("number", "at -[3] degrees", "-3"),
        ("number", ".[5]", "0.5"),
        ("number", "2-3", "2 to 3"),
        ("number", "¼-2", "0.25 to 2"),
        ("number", "¾ to 1", "0.75 to 1"),
        ("number", "1–1½", "1 to 1.5"),
        ("number", "1/2-1", "0.5 to 1"),
        ("number", "3 and 3/4", "3.75"),
        ("number", "3 & ½", "3.5"),
        ("number", "3 und 1/8", "3.125"),
        ("number", "three and 1/4", "3.25"),
        ("number", "three and three quarters", "3.75"),
        ("number", "tres y cuarto", "3.25"),
        ("number", "6.02e3", "6020"),
        ("number", "-4", "-4"),
        ("number", "- 4", "-4"),
        ("money", "CHARGE [(31.00)]", "-31.00"),
        ("money", "CHARGE [7.25 DR]", "-7.25"),
        ("money", "REFUND [7.25 CR]", "7.25"),
        ("money", "20 -35 EUR", "20 to 35"),
        ("number", "half a dozen", "6"),
        ("number", "a third", "0.333333333333"),
        ("number", "twenty-third", None),
        ("number", "once", None),
        ("money", "once euros", "11"),
        ("number", "10²", None),
        ("year", "１９９８", "1998"),
        ("year", "the [1990]s", None),
        ("number", "1/0", None),
        ("number", "studio", None),
        ("year", "1971b", "1971"),
        ("year", "(May 12, 2003).", "2003"),
        ("year", "'98", None),
        ("year", "1998-2001", "1998 to 2001"),
        ("year", "[1998]7", None),
        ("money", "$1,200/mo", "1200"),
        ("money", "about $[1.2] million", "1200000"),
        ("money", "950", "950"),
        ("money", "$900-1100", "900 to 1100"),
        ("money", "[$5]-7k", "5000"),
        ("money", "50%", None),
        ("money", "negotiable", None),
    ],
)
def test_a_span_gives_its_one_value_or_none(value, kind, marked, expected):
    assert value(kind, marked) == expected


@given(st.integers(1, 10**10), st.sampled_from(["en", "de", "fr", "es"]))
def test_numbers_that_another_library_spells_are_read_back(value, number, language):
    num2words = pytest.importorskip("num2words", reason="needs num2words to spell the numbers").num2words
    assert value("money", f"{num2words(number, lang=language)} EUR", language) == str(number)


def test_every_value_in_a_text_is_listed_with_its_edges():
    text = "two beds, 1 1/2 baths, 1.3k"
    assert [(text[a:b], value) for a, b, value in values_in(text, "number")] == [
        ("two", 2),
        ("1 1/2", 1.5),
        ("1.3k", 1300),
    ]


@pytest.mark.parametrize(
    ("text", "expected"), [("2.5M", "2500000"), ("1.2B", "1200000000"), ("12B", "12"), ("2m", "2")]
)
def test_a_capital_after_a_plain_number_is_a_scale_where_that_is_likelier(value, text, expected):
    assert value("number", text) == expected
