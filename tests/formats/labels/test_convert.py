import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldcut import FieldcutError, FieldcutWarning, Record, Span, convert, limits
from fieldcut.cli import main
from fieldcut.formats.inline import parse_inline, to_inline
from fieldcut.formats.registry import read_texts
from fieldcut.jobs.examples import read_examples, write_examples

TOOLS = {"label-studio": "a.json", "doccano": "a.jsonl", "conll": "a.conll", "anystyle": "a.xml", "parserator": "a.xml"}
BIKE = Record("🚲 bike £40 Leeds", (Span(7, 10, "price"),))


@pytest.fixture
def read(tmp_path):
    """The examples in a file with this content, as inline markup."""

    def read(name, content, **options):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return [to_inline(example) for example in read_examples(tmp_path / name, **options)]

    return read


def through(tool, records):
    with tempfile.TemporaryDirectory() as folder:
        write_examples(records, Path(folder, "in.jsonl"))
        convert(Path(folder, "in.jsonl"), Path(folder, TOOLS[tool]), to=tool)
        return read_examples(Path(folder, TOOLS[tool])), Path(folder, TOOLS[tool]).read_bytes()


gaps = st.text("a1 _#=|<&\\\r\n\t\xa0é🚲", max_size=5)


@st.composite
def records(draw):
    text, spans = draw(gaps), []
    labels = st.sampled_from(["a", "a", "first name", "1", "Null", "著者", 'x"<y'])
    for inside, label, after in draw(st.lists(st.tuples(gaps.map(str.strip).filter(bool), labels, gaps), max_size=4)):
        spans.append(Span(len(text), len(text) + len(inside), label))
        text += inside + after
    return Record(text if text.strip() else "x", tuple(spans))


@pytest.mark.parametrize("tool", TOOLS)
@given(st.lists(records(), max_size=3))
def test_every_format_round_trips(tool, examples):
    assert through(tool, [BIKE, *examples])[0] == [BIKE, *examples]


@pytest.mark.parametrize("tool", TOOLS)
@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 6), st.binary(max_size=2) | gaps.map(str.encode))))
def test_a_damaged_file_is_read_or_refused(tool, edits):
    content = through(tool, [BIKE, BIKE])[1]
    for at, size, new in edits[:3]:
        content = content[: at % len(content)] + new + content[at % len(content) + size :]
    assert_read_or_refused(TOOLS[tool], content)


KEYS = "data annotations annotation_id result value start end text labels label entities start_offset end_offset"
scalars = st.none() | st.booleans() | st.integers(-1, 6) | st.floats() | st.sampled_from(["", "a", "🚲 b"])
values = st.recursive(scalars, lambda v: st.lists(v, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), v))


@given(values, values, values, values)
def test_json_of_any_shape_is_read_or_refused(a, b, c, d):
    for row in (
        {"data": a, "annotations": b},
        {"data": {"x": "🚲 b", "y": "b"}, "annotations": [{"result": [a, {"value": {"text": b, "labels": c}}]}]},
        task("🚲 b", [{"start": a, "end": 2, "labels": [c], "text": d}]),
        {"text": "🚲 b", "label": [[0, 2, "a"], [a, b, c]], "offsets": d},
        {"data": "🚲 b", "entities": [{"start_offset": 0, "end_offset": 2, "label": c}, d]},
    ):
        assert_read_or_refused("a.json", json.dumps([row]).encode())


def assert_read_or_refused(name, content):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        try:
            examples = read_examples(Path(folder, name))
        except FieldcutError as error:
            assert name in str(error)
        else:
            assert all(span.text == r.text[span.start : span.end] != "" for r in examples for span in r.spans)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "[" * 100_000, "nested more than"),
        ("a.xml", "<a>" * 100_000, "inside another field"),
        ("a.xml", '<!DOCTYPE d [<!ENTITY a "aaaa">]><d><s><x>&a;</x></s></d>', "DOCTYPE"),
        ("a.xml", '<?xml version="1.0" encoding="none"?><d/>', "not valid XML"),
        ("a.xml", "<d><s><x>A & B</x></s></d>", "line 1"),
        ("a.conll", "Tides B-title\n1998\n", "line 2"),
        ("a.jsonl", {"text": "abc", "label": [[1, 9, "x"]]}, "line 1: a label is empty or outside"),
        ("a.jsonl", {"text": "abc", "label": [[0, 2, "x"], [1, 3, "y"]]}, "overlap"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_the_cause(read, name, content, message):
    with pytest.raises(FieldcutError, match=message):
        read(name, content)


def task(text, *annotations, **flags):
    results = [[{"type": "labels", "value": region} for region in regions] for regions in annotations]
    return {"id": 1, "data": {"text": text}, "annotations": [{"result": result, **flags} for result in results]}


def region(start, end, text, label="price"):
    return {"start": start, "end": end, "text": text, "labels": [label]}


@pytest.mark.parametrize(("text", "start"), [(BIKE.text, 7), (BIKE.text, 8), ("a\r\nb\r\n£40", 4)])
def test_label_studio_offsets_are_checked_against_the_stored_text(read, text, start):
    assert "[£40](price)" in read("a.json", [task(text, [region(start, start + 3, "£40")])])[0]
    with pytest.raises(FieldcutError, match="'£45' is not at"):
        read("a.json", [task(text, [region(start, start + 3, "£45")])])


def test_label_studio_tasks_that_nobody_annotated_are_unlabelled_text(read, tmp_path):
    guessed = {"data": {"text": "£3"}, "predictions": task("£3", [region(0, 2, "£3")])["annotations"]}
    tasks = [task("£1", [region(0, 2, "£1")], was_cancelled=True), task("£2"), guessed, task("free", [])]
    assert read("a.json", tasks) == ["free"]
    assert read_texts(tmp_path / "a.json") == ["£1", "£2", "£3", "free"]


def test_the_latest_of_several_annotations_is_taken(read):
    assert read("a.json", [task("£1", [region(0, 2, "£1")], [region(1, 2, "1")])]) == ["£[1](price)"]


def test_label_studio_text_is_found_under_any_name_and_in_the_short_export(read):
    full = task("", [region(0, 2, "£1")]) | {"data": {"source": "shop", "advert": "£1 each"}}
    short = {"advert": "£1 each", "created_at": "2024", "annotation_id": 4, "ner": [region(0, 2, "£1")]}
    assert read("a.json", [full]) == read("a.json", [short]) == ["[£1](price) each"]


@pytest.mark.parametrize("start", [7, 8])
def test_doccano_offsets_may_be_code_points_or_utf16_units(read, start):
    entity = {"id": 1, "label": "price", "start_offset": start, "end_offset": start + 3}
    for row in ({"data": BIKE.text, "label": [[start, start + 3, "price"]]}, {"text": BIKE.text, "entities": [entity]}):
        assert read("a.jsonl", row) == [to_inline(BIKE)]


def test_doccano_is_written_as_its_page_counts():
    assert json.loads(through("doccano", [BIKE])[1])["label"] == [[8, 11, "price"]]


def test_where_both_counts_fit_a_row_the_other_rows_decide(read):
    rows = [{"text": "🚲🚲 a b c", "label": [[5, 6, "x"]]}, {"text": BIKE.text, "label": [[7, 10, "price"]]}]
    assert read("a.json", rows)[0] == "🚲🚲 a [b](x) c"
    assert read("a.json", rows[:1]) == ["🚲🚲 [a](x) b c"]


def test_empty_labels_and_other_uses_of_those_keys_are_not_examples(read):
    rows = [{"text": "a", "label": label} for label in ([], "spam", ["spam"], [1, 2, 3], {"urls": []})]
    assert read("a.json", rows) == []


@pytest.mark.parametrize(
    "tags", ["I-a I-a B-a O I-b", "B-a I-a B-a O B-b", "B-a L-a U-a O U-b", "B-a E-a S-a O S-b"], ids=str
)
@pytest.mark.parametrize("layout", ["{1} {2}\n", "{1} -X- _ {2}\r\n", "{0}\t{1}\tNN\t{2}\n"])
def test_conll_is_read_in_every_scheme_and_layout(read, tags, layout):
    tokens = zip(range(1, 6), ["Li", "Wu", "Ng", "#", "98"], tags.split(), strict=True)
    sentence = "".join(layout.format(*token) for token in tokens)
    assert (
        read("a.conll", f"-DOCSTART- -X- O\n\n# id = 1\n{sentence}\n\n{sentence}")
        == ["[Li Wu](a) [Ng](a) # [98](b)"] * 2
    )


def test_parserator_tokens_join_into_fields(read):
    tokens = "<Number>7</Number> <Street>Mill</Street> <Street>Lane,</Street> <Null>near</Null> <Street>Quay</Street>"
    assert read("a.xml", f"<AddressCollection>\n  <AddressString>{tokens}</AddressString>\n</AddressCollection>") == [
        "[7](Number) [Mill Lane,](Street) near [Quay](Street)"
    ]


@pytest.mark.parametrize("indent", ["", "\n    "])
def test_anystyle_segments_are_parted_by_one_space(read, indent):
    fields = f"{indent}<author>Li &amp; Wu.</author>{indent}<container-title>Mind,</container-title>{indent}"
    assert read("a.xml", f"<dataset><sequence>{fields}</sequence></dataset>") == [
        "[Li & Wu.](author) [Mind,](container-title)"
    ]


def test_a_prediction_never_becomes_an_example(tmp_path):
    spans = [{"start": 0, "end": 2, "label": "price"}]
    rows = [{"text": "£1", "spans": spans, "confidence": 0.5}, {"text": "£2"}, {"text": "£3", "spans": spans}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert convert(tmp_path / "in.jsonl", tmp_path / "a.json") == 3
    assert json.loads((tmp_path / "a.json").read_bytes())[0]["predictions"][0]["score"] == 0.5
    with pytest.warns(FieldcutWarning):
        assert convert(tmp_path / "in.jsonl", tmp_path / "a.conll") == 1
    assert read_examples(tmp_path / "a.json") == read_examples(tmp_path / "a.conll") == [parse_inline("[£3](price)")]


@pytest.mark.parametrize(("line", "message"), [("[a](x) b [](?)", "unknown"), (r"[a\u0000](x)", "XML cannot hold")])
def test_what_a_format_cannot_hold_is_refused_and_nothing_is_written(tmp_path, line, message):
    (tmp_path / "in.txt").write_text(line)
    with pytest.raises(FieldcutError, match=message):
        convert(tmp_path / "in.txt", tmp_path / "a.xml")
    assert [path.name for path in tmp_path.iterdir()] == ["in.txt"]


def test_the_command_carries_the_sample_examples_through_every_extension(tmp_path):
    five = source = Path(__file__).parents[3] / "examples" / "five.txt"
    for name in ("a.json", "a.conll", "a.xml", "a.csv", "a.jsonl", "a.txt"):
        assert main(["convert", str(source), "-o", str(tmp_path / name)]) == 0
        source = tmp_path / name
    assert source.read_bytes() == five.read_bytes()
    assert main(["convert", str(source), "-o", str(source)]) == 1


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("0\tAnn\tB-a\n1\tran\tO\n", ["[Ann](a) ran"]),
        ("1 Ann B-a\n2 ran O\n\n3 Bob B-a\n", ["[Ann](a) ran", "[Bob](a)"]),
        ("1\tAnn\t_\tB-a\n2-3\tdel\t_\t_\n2\tde\t_\tO\n3\tel\t_\tO\n3.1\tva\t_\t_\n", ["[Ann](a) del"]),
        ("1-2\tdel\tO\n1\tde\tO\n2\tel\tB-a\n3\tRey\tI-a\n", ["de [el Rey](a)"]),
        ("1\tAnn\t_\tSpaceAfter=No|NER=S-a\n2\t!\t_\tNER=O\n", ["[Ann](a)!"]),
        ("1 CD B-a\n7 CD O\n", ["[1](a) 7"]),
        ("-DOCSTART- -X- O\nAnn -X- _ B-First Name\nB -X- _ B-Plan O\n", ["[Ann](First Name) [B](Plan O)"]),
    ],
)
def test_conll_token_numbers_and_names_with_spaces(read, content, expected):
    assert read("a.conll", content) == expected


def test_label_studio_regions_stay_on_the_text_that_they_were_marked_on(read):
    result = [{"to_name": "note", "value": region(0, 2, "£1")}]
    tasks = [{"data": {"text": "£1", "note": "£1 paid"}, "annotations": [{"result": result}]}]
    with pytest.raises(FieldcutError, match="--column note"):
        read("a.json", tasks)
    assert read("a.json", tasks, column="note") == ["[£1](price) paid"]
    assert read("a.json", tasks, column="text") == []
    tasks[0]["data"] = {"title": "£1", "note": "£1 paid"}
    assert read("a.json", tasks) == ["[£1](price) paid"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("dated", [True, False])
def test_the_short_export_gives_each_task_its_latest_annotation(read, order, dated):
    old = {"id": 1, "text": "£1", "annotation_id": 9 if dated else 1, "label": [region(1, 2, "1")]}
    new = old | {"annotation_id": 2, "label": [region(0, 2, "£1")]}
    if dated:
        old["updated_at"], new["updated_at"] = "2026-01-01T00:00:00Z", "2026-01-01T00:00:00.5Z"
    assert read("a.json", [old, new][::order]) == ["[£1](price)"]


def test_only_what_prodigy_accepted_is_an_example(read, tmp_path):
    span = {"start": 0, "end": 1, "label": "x"}
    rows = [{"text": f"{answer} it", "spans": [span], "answer": answer} for answer in ("reject", "ignore", "accept")]
    rows += [rows[2] | {"_view_id": "ner"}, rows[2] | {"spans": [span | {"answer": "reject"}]}]
    with pytest.warns(match="2 declined records"):
        assert read("a.json", rows) == ["[a](x)ccept it", "[a](x)ccept it [](?)", "accept it [](?)"]
    convert(tmp_path / "a.json", tmp_path / "b.jsonl")
    assert len(read_examples(tmp_path / "b.jsonl")) == 3


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ({"annotations": [{"label": 3, "start_offset": 0, "end_offset": 3, "user": 1}]}, r"[Ann](\3) Lee"),
        ({"annotations": [{"label": "a", "start_offset": 0, "end_offset": 3, "user": n} for n in (1, 2)]}, None),
        ({"entities": [{"label": "a", "start": 0, "end": 3}]}, None),
        ({"label": [[0, 3, "a"]] * 2}, None),
        ({"spans": [{"start": 0, "end": 3, "label": "a"}] * 2}, None),
    ],
)
def test_labels_are_kept_in_other_shapes_and_when_given_twice(read, marks, expected):
    assert read("a.jsonl", {"text": "Ann Lee", **marks}) == [expected or "[Ann](a) Lee"]


def test_an_array_on_one_long_line_is_refused_as_an_array(read, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 100)
    with pytest.raises(FieldcutError, match=r"one JSON array .* JSON Lines"):
        read("a.json", ["a text"] * 50)
