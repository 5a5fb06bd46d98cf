"""JSON Lines that is built from columns, against the records themselves."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

import fieldcut
from fieldcut.cli import main
from fieldcut.jobs.results import write_parsed

PIECES = st.sampled_from(
    ["£5", "€1,250.50", " ", "é", '"', "\\", "\n", "\0", "\u2028", "\x85", "\ud83d", "\ufffd", "🚲"]
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.none() | st.lists(PIECES, max_size=8).map("".join), max_size=5))
def test_each_line_says_what_its_record_says(tmp_path_factory, texts):
    path, parsed = tmp_path_factory.getbasetemp() / "written.jsonl", fieldcut.load("price").parse(texts)
    write_parsed(parsed, path, {'"copy"': texts})
    for line, text, record in zip(path.read_text("utf-8").splitlines(), texts, parsed, strict=True):
        data = json.loads(line)
        assert data["text"] == data['"copy"'] == text and abs(data["confidence"] - record.confidence) < 1e-4
        spans = [(span["start"], span["end"], span["text"], span["amount"], span["currency"]) for span in data["spans"]]
        assert spans == [
            (span.start, span.end, span.text, None if span.amount is None else str(span.amount), span.currency)
            for span in record.spans
        ]


def test_other_keys_keep_their_spelling_unless_the_output_needs_their_names(tmp_path):
    kept = '{"text":"£5","rate":1.10,"id":123456789012345678901234567890,"far":1e999,"a":{"spans":"\\u00e9"}'
    lines = [kept + "} ", "", '{"confidence": "high", "text": "£6"}', '"£7"', '{"text": "£8", "a": "\u2028"}']
    (tmp_path / "in.jsonl").write_text("\n".join(lines), "utf-8")
    assert main(["parse", "price", str(tmp_path / "in.jsonl"), "-o", str(tmp_path / "out.jsonl")]) == 0
    written = (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    assert written[0].startswith(kept + ', "spans": [')
    _, renamed, bare, broken = map(json.loads, written)
    assert (renamed["confidence (input)"], bare["text"], broken["a"]) == ("high", "£7", "\u2028")


def test_parsing_an_output_again_changes_nothing(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text('{"text": "£5", "id": 1, "confidence": "high", "confidence (input)": "low"}', "utf-8")
    assert main(["parse", "price", str(path), "-o", str(path)]) == 0
    first = path.read_text("utf-8")
    assert {"high", "low"} <= set(map(str, json.loads(first).values()))
    assert main(["parse", "price", str(path), "-o", str(path)]) == 0
    assert path.read_text("utf-8") == first
