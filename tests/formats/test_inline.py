import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldcut import FieldcutError, Record, Span
from fieldcut.formats.inline import parse_inline, to_inline

SIGNS = [*"[]()\\?nu a1\n\r\t\0\u2028\ud800🚲é\u0301", "](a)", "[](?)", "[](a?)", "u000d", "u00e9", "(a)"]
awkward = st.lists(st.sampled_from(SIGNS) | st.characters(), max_size=12).map("".join)
labels = awkward.filter(str.strip)


@st.composite
def records(draw):
    text, spans = draw(awkward), []
    for inside, label, after in draw(st.lists(st.tuples(awkward.filter(bool), labels, awkward), max_size=3)):
        spans.append(Span(len(text), len(text) + len(inside), label))
        text += inside + after
    return Record(text, tuple(spans), partial=draw(st.booleans()), unknown=tuple(draw(st.lists(labels, max_size=2))))


def fields(line):
    return [(span.label, span.text) for span in parse_inline(line).spans]


@given(records())
@settings(max_examples=300)
def test_any_record_survives_a_round_trip_as_one_line_of_a_file(record):
    (line,) = to_inline(record).encode().decode("utf-8-sig").splitlines() or [""]
    assert parse_inline(line) == record


@given(awkward)
@settings(max_examples=300)
def test_any_line_is_read_or_refused_with_its_place(line):
    try:
        record = parse_inline(line, "five.txt, line 2")
    except FieldcutError as error:
        assert str(error).startswith("five.txt, line 2")
    else:
        assert parse_inline(to_inline(record)) == record


def test_spans_index_the_text_without_its_markup():
    record = parse_inline("🚲 [A. Okafor](author), [Tides](title), [1998](date)")
    assert record == Record(
        "🚲 A. Okafor, Tides, 1998", (Span(2, 11, "author"), Span(13, 18, "title"), Span(20, 24, "date"))
    )


@pytest.mark.parametrize(
    "text",
    ["[14] [hep-ph] [REQ]($200)", "[0, 1) and ]2, 3[", "[docs](https://example.org)", r"C:\temp\ref \u00e9", "a[i]()"],
)
def test_other_brackets_and_backslashes_are_text(text):
    assert parse_inline(text) == Record(text)
    assert fields(f"{text} [1998](date)") == [("date", "1998")]


def test_a_field_may_hold_brackets_and_line_breaks():
    assert fields(r"[[14]](number) [Fale [in Polish]](title) [a\]\nb](note)") == [
        ("number", "[14]"),
        ("title", "Fale [in Polish]"),
        ("note", "a]\nb"),
    ]


@pytest.mark.parametrize("name", ["first name", "street_2", "e-mail", "著者", "नाम"])
def test_names_in_any_script_need_no_escapes(name):
    assert to_inline(Record("x", (Span(0, 1, name),))) == f"[x]({name})"


def test_plain_text_is_written_as_it_is():
    assert to_inline(Record(r"[14] C:\temp (draft)")) == r"[14] C:\temp (draft)"


def test_marks_at_the_end_say_what_is_unknown():
    assert parse_inline("[Ann](name) 1998 [](?) ") == Record("Ann 1998", (Span(0, 3, "name"),), partial=True)
    assert parse_inline("Ann 1998 [](year?) [](name?)") == Record("Ann 1998", unknown=("year", "name"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Okafor](author)", "column 7: the field 'author' has no opening"),
        ("[Okafor(author), [Tides](title)", "column 1: this field has no closing ]"),
        ("[Okafor](author, [Tides](title)", r"column 8: this field's name has no closing \)"),
        ("[1998](date", r"column 6: this field's name has no closing \)"),
        ("[A. [Okafor](family)](author)", "column 1: the field 'author' has another field inside"),
        ("in [](date)", "column 4: the field 'date' is empty"),
        ("[](?) Tides", "column 7: text follows"),
    ],
)
def test_broken_markup_is_refused_with_what_and_where(line, message):
    with pytest.raises(FieldcutError, match=f"five.txt, line 3, {message}"):
        parse_inline(line, "five.txt, line 3")


@pytest.mark.parametrize("piece", ["[", "]", "](", "[a", "\\", "[](", "[1(", "]($\\]"])
def test_long_runs_of_half_markup_are_text(piece):
    assert not parse_inline(piece * 30_000).spans
