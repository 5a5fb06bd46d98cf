import itertools
import textwrap

import pytest

from fieldcut import FieldcutError, limits
from fieldcut.formats.plain.wrap_detection import refuse_wrapped
from fieldcut.formats.plain.wrapped import split_records

WORKS = [
    "Shannon, C. E. A mathematical theory of communication. Bell System Technical Journal 27, 379-423, 1948.",
    "Turing, A. M. Computing machinery and intelligence. Mind 59, 433-460, 1950.",
    "Rabiner, L. R. A tutorial on hidden Markov models and selected applications in speech recognition. "
    "Proceedings of the IEEE 77, 257-286, 1989.",
    "Kuhn, T. S. The Structure of Scientific Revolutions. Chicago: University of Chicago Press, 1962.",
    "Viterbi, A. J. Error bounds for convolutional codes and an asymptotically optimum decoding algorithm. "
    "IEEE Transactions on Information Theory 13, 260-269, 1967.",
]


def wrapped(records, width=80, after=(), **indents):
    return [line for record in records for line in (*textwrap.wrap(record, width, **indents), *after)]


def numbered(style, records=WORKS):
    return [f"{style.format(number)} {record}" for number, record in enumerate(records, 8)]


LAYOUTS = [
    ("paragraphs", WORKS, {"after": ["", " "]}),
    ("indented", WORKS, {"subsequent_indent": "\t"}),
    ("indented", WORKS, {"initial_indent": "  ", "subsequent_indent": "      "}),
    ("indented", WORKS, {"initial_indent": "    "}),
    *[("numbered", numbered(style), {}) for style in ("[{}]", "{}.", "({})", "{})", "{}", "[Key{:02}]")],
]


@pytest.mark.parametrize(("how", "records", "layout"), LAYOUTS)
@pytest.mark.parametrize("width", [40, 60, 80])
def test_wrapped_records_come_back_whole(how, records, layout, width):
    assert list(split_records([f"{line}\r\n" for line in wrapped(records, width, **layout)], how)) == records


@pytest.mark.parametrize(("how", "records", "layout"), LAYOUTS)
def test_a_wrapped_file_is_refused_with_the_option_that_reads_it(how, records, layout):
    with pytest.raises(FieldcutError, match=f"refs.txt: .* Add --records {how}"):
        refuse_wrapped(wrapped(records, **layout), "refs.txt")


def test_a_wrapped_file_with_nothing_between_records_is_refused():
    with pytest.raises(FieldcutError, match="Put a blank line between records"):
        refuse_wrapped(wrapped(WORKS), "refs.txt")


def test_a_year_or_a_page_that_starts_a_line_starts_no_record():
    lines = ["References", "1. Tides,", "1998. Vol.", "12. Leeds, 211-", "219.", "2. Waves.", "4. Foam."]
    assert list(split_records(lines, "numbered")) == [
        "References",
        "1. Tides, 1998. Vol. 12. Leeds, 211-219.",
        "2. Waves.",
        "4. Foam.",
    ]


def test_records_are_gathered_in_a_stream():
    assert next(split_records(itertools.cycle(["a", "b", ""]), "paragraphs")) == "a b"


def test_a_layout_that_never_ends_a_record_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 100)
    with pytest.raises(FieldcutError, match="--records matches"):
        next(split_records(itertools.repeat("a line"), "paragraphs"))


LOGS = [f"2024-01-05 10:{minute:02}:00 INFO worker finished its batch in {minute * 37} ms" for minute in range(60)]


@pytest.mark.parametrize(
    "lines",
    [[], [""], WORKS, numbered("[{}]"), LOGS, ["Log", "", *LOGS], [*LOGS[:6], "", *LOGS[6:12], "", *LOGS[12:]]],
)
def test_ordinary_files_are_not_refused(lines):
    assert refuse_wrapped(lines, "rows.txt") is None


@pytest.mark.parametrize("name", ["cora", "grobid", "addresses", "ingredients", "bookings"])
def test_real_files_are_not_refused_even_when_an_export_cut_their_rows_short(benchmark_set, name):
    texts = [record["text"] for record in benchmark_set(f"{name}/train")]
    assert refuse_wrapped(texts, name) is None
    assert refuse_wrapped([text[:80] for text in texts], name) is None


@pytest.mark.parametrize("style", ["[{}]", "{}.", "({})", "{})", "{}", "[Key{:02}]"])
def test_a_list_on_one_line_is_cut_at_its_numbers(style):
    assert list(split_records([" ".join(numbered(style))], "numbered")) == numbered(style)


@pytest.mark.parametrize(
    ("lines", "records"),
    [
        (["[1] Tides. [2] Ice.", "[3] Salt. [4] Foam."], ["[1] Tides.", "[2] Ice.", "[3] Salt.", "[4] Foam."]),
        (["[1] Tides, 1998.[2] Ice"], ["[1] Tides, 1998.", "[2] Ice"]),
        (["Sources: 1. Tides. Vol. 2. Hull. 2. Ice."], ["Sources:", "1. Tides. Vol. 2. Hull.", "2. Ice."]),
        (["[1] Reply to [2] below. [2] Ice."], ["[1] Reply to [2] below.", "[2] Ice."]),
        (["[1] Tides. [2] replies.", "[2] Ice. [3] is lost."], ["[1] Tides. [2] replies.", "[2] Ice. [3] is lost."]),
    ],
)
def test_only_a_number_that_starts_no_line_is_sought_inside_one(lines, records):
    assert list(split_records(lines, "numbered")) == records


def test_a_list_is_never_silently_one_record():
    with pytest.raises(FieldcutError, match="Add --records numbered"):
        refuse_wrapped([" ".join(numbered("[{}]"))], "refs.txt")
    with pytest.raises(FieldcutError, match="no record has a number"):
        list(split_records(WORKS, "numbered"))


@pytest.mark.parametrize(
    ("lines", "record"),
    [
        (["two meth-", "ods, of"], "two methods, of"),
        (["Grad-", "ing"], "Grading"),
        (["Mess\xad", "verfahren"], "Messverfahren"),
        (["a self-", "organising map"], "a self-organising map"),
        (["Berners-", "Lee"], "Berners-Lee"),
        (["tides -", "ice"], "tides - ice"),
        (["doi:10.1186/", "s13059-014"], "doi:10.1186/s13059-014"),
        (["https://a.org/meth-", "ods"], "https://a.org/meth-ods"),
        (["https://a.org/", "Accessed 2020"], "https://a.org/ Accessed 2020"),
    ],
)
def test_a_word_or_a_link_that_a_line_break_parted_is_made_whole(lines, record):
    assert list(split_records(lines, "paragraphs")) == [record]
