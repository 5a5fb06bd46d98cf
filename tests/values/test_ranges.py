from decimal import Decimal

import pytest


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("number", "2 to 3", "2 to 3"),
        ("number", "2-3 br", "2 to 3"),
        ("number", "two or three", "2 to 3"),
        ("number", "½–1", "0.5 to 1"),
        ("number", "1-1/2", "1.5"),
        ("number", "-5 to -2", "-5 to -2"),
        ("number", "between 5 and 7 million", "5000000 to 7000000"),
        ("number", "5 and 7", None),
        ("number", "3-2", None),
        ("number", "1-2-3", None),
        ("quantity", "4.2–4.8 kg", "4.2 to 4.8 kilogram"),
        ("quantity", "12 oz. to 16 oz.", "12 to 16 ounce"),
        ("quantity", "5-7 m", "5 to 7 meter"),
        ("quantity", "2 bis 3 Tage", "2 to 3 day"),
        ("quantity", "2-3 bags", "2 to 3"),
        ("quantity", "500 g - 1 kg", None),
        ("money", "$900-1,200", "900 to 1200"),
        ("money", "£40k to £50k", "40000 to 50000"),
        ("money", "5–7 million euros", "5000000 to 7000000"),
        ("money", "$5 or €7", None),
        ("money", "$900 and $1,200", None),
        ("year", "1998-2001", "1998 to 2001"),
        ("year", "(1998–99)", "1998 to 1999"),
        ("year", "1999/00", "1999 to 2000"),
        ("year", "1998-06", "1998"),
        ("year", "2019-08-20", "2019"),
        ("year", "1998, 2001", None),
        ("year", "2001-1998", None),
    ],
)
def test_two_rising_ends_make_a_range(value, kind, text, expected):
    assert value(kind, text) == expected


def test_a_range_has_ends_and_no_amount(column):
    parsed = column(["4.2–4.8 kg", "5 kg", "[1-2 g] and [3 bags]"], "quantity")
    (span,) = parsed[0].spans
    assert (span.amount, span.low, span.high, span.unit) == (None, Decimal("4.2"), Decimal("4.8"), "kilogram")
    assert parsed.unread() == {}
    assert parsed.to_arrow().drop_columns(["x", "confidence"]).to_pydict() == {
        "x_amount": [None, 5, None],
        "x_amounts": [None, None, "1 to 2 | 3"],
        "x_unit": ["kilogram", "kilogram", "gram | ?"],
        "x_low": [4.2, None, None],
        "x_high": [4.8, None, None],
    }
