from pathlib import Path

import pytest

from fieldcut import FieldcutError, Record, Span
from fieldcut.asking.answers import Answer, Answers, answers_beside
from fieldcut.jobs.examples import read_examples

FIELDS = {"a": "", "b": "the rest"}
RECORD = Record("é\u2028x \ud800", (Span(0, 1, "a"),), unknown=("b",))
ANSWERS = [
    Answer("mine", "trial", Record("mine", (Span(0, 2, "a"),))),
    Answer("left out", "sample", tokens=3),
    Answer(RECORD.text, "file", RECORD, 1, 40, True),
]


@pytest.fixture
def path():
    Answers("a.jsonl", "m", FIELDS).add(ANSWERS)
    return Path("a.jsonl")


def test_answers_are_read_back_only_for_the_same_model_fields_and_descriptions(path):
    assert Answers(path, "m", dict(reversed(FIELDS.items()))).all == ANSWERS
    for model, fields in [("other", FIELDS), ("m", {"a": ""}), ("m", FIELDS | {"a": "the first"})]:
        assert Answers(path, model, fields).all == []
        assert answers_beside("out.csv", model, fields) != answers_beside("out.csv", "m", FIELDS)


def test_the_file_is_an_examples_file_without_the_trial_or_rows_that_were_left_out(path):
    assert read_examples(path) == [RECORD]


def test_a_last_line_that_is_cut_short_costs_only_itself(path):
    whole = path.read_bytes()
    for lost in (1, 2, 30, len(whole.splitlines()[-1]) - 10):
        path.write_bytes(whole[:-lost])
        Answers(path, "m", FIELDS).add(ANSWERS[:1])
        assert Answers(path, "m", FIELDS).all == ANSWERS[: 3 if lost == 1 else 2] + ANSWERS[:1]


def test_a_file_of_something_else_is_refused_and_kept():
    Path("notes.txt").write_text("my notes")
    with pytest.raises(FieldcutError, match=r"notes.txt, line 1"):
        Answers("notes.txt", "m", FIELDS)
    assert Path("notes.txt").read_text() == "my notes"


def test_a_models_name_cannot_lead_out_of_the_outputs_folder():
    path = answers_beside("tables/out.csv", "../hf.co/Qwen3:8b", FIELDS)
    assert path.parent == Path("tables") and path.name.startswith("out.hf.co-Qwen3-8b.")
