"""Reading by shapes and excerpts must give what the reader gives for each span in its whole text."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldcut.values import pieces
from fieldcut.values.context import SpanContext
from fieldcut.values.conventions import conventions_of
from fieldcut.values.nearby_marks import decimal_mark_near
from fieldcut.values.numeric import reading_of
from fieldcut.values.readers import READERS

# Each # is any digit.
BEFORE = [
    "",
    "Total: ",
    "the balance is - ",
    "paid ##/## ",
    "about $",
    "US dollars ",
    "two hundred ",
    "(",
    "#,## and ",
    "## ",
]
SPANS = {
    "money": [
        "$#,###",
        "##.##",
        "#.### €",
        "$#.# million",
        "(##.##)",
        "-£##",
        "$#-#",
        "#€##",
        "## mil",
        "####",
        "##p",
        "#e#",
    ],
    "number": [
        "#",
        "#,###",
        "# #/#",
        "#-#",
        "-#.##",
        "## m#",
        "# dozen",
        "#.#k",
        "# x 10^#",
        "fifty",
        "#億#000万",
        "٣#",
    ],
    "quantity": [
        "#,### g",
        "#.## kg",
        "## m#",
        "## M#.",
        "#/# cup",
        "#-# oz",
        "# ft ## in",
        "-## °C",
        "# bags",
        "# L/#00km",
    ],
    "year": ["1###", "19##-##", "May 20##", "####"],
}
AFTER = [
    "",
    " DR",
    " million euros",
    " United States dollars",
    ")",
    " ###",
    " to # million",
    "s ",
    ", then #.## more",
    " #/#",
]


@pytest.mark.parametrize("locale", [None, "de"])
@pytest.mark.parametrize("kind", READERS)
def test_a_column_is_read_as_its_spans_are_one_by_one(column, monkeypatch, kind, locale):
    monkeypatch.setattr(pieces, "_PIECE_CHARACTERS", 20_000)
    draw = random.Random(kind)
    around = ([""], ["", " each #,##"]) if kind == "quantity" else (BEFORE, AFTER)
    forms = [f"{draw.choice(around[0])}[{draw.choice(SPANS[kind])}]{draw.choice(around[1])}" for _ in range(250)]
    parsed = column([re.sub("#", lambda _: draw.choice("0122389"), form) for form in forms * 8], kind, locale=locale)
    for record, written, at in zip(parsed, parsed.values.written, parsed.values.which, strict=True):
        context = SpanContext(record.text, record.spans[0].start, record.spans[0].end, conventions_of(locale))
        assert (written.decode(), parsed.values.meanings[at]) == reading_of(READERS[kind](context)), record


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(st.sampled_from(["1", "25", "250", "1250", ".", ",", ".250", ",250", " ", "x"]), max_size=9).map("".join)
)
def test_the_nearby_mark_is_the_one_that_numerals_plainly_show(text):
    shown = set(re.findall(r"(?<![\d.,])(?:\d+|\d{1,3}(?:[.,]\d{3})+)([.,])\d\d?(?![.,]?\d)", text))
    groups = re.findall(r"(?<![\d.,])\d{1,3}([.,])\d{3}(?:\1\d{3})+(?![.,]?\d)", text)
    shown.update("." if group == "," else "," for group in groups)
    expected = shown.pop() if len(shown) == 1 else ""
    assert decimal_mark_near(SpanContext(text, 0, 0, conventions_of(None)), 0) == expected
