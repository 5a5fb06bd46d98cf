import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldcut import Record, Span
from fieldcut.asking.prompt import EXAMPLE_CHARACTERS, messages, most_useful, read_reply

ROWS = [{"id": 1, "fields": [{"label": "a", "text": "x"}]}, {"id": 2, "fields": [{"label": "b", "text": "y"}]}]
REPLY, READ = json.dumps({"rows": ROWS}), [[("a", "x")], [("b", "y")]]
DRAFT = '{"id": 1, "fields": [{"label": "b", "text": "draft"}]}'


@pytest.mark.parametrize(
    "reply",
    [
        REPLY,
        f"Here you are:\n```json\n{json.dumps({'rows': ROWS}, indent=2)}\n```\nAnything else?",
        f"<think>Perhaps {DRAFT}.</think>{REPLY}",
        f"Perhaps {DRAFT}.\n</think>\n{REPLY}",
        json.dumps([{"fields": row["fields"], "id": str(row["id"])} for row in reversed(ROWS)]),
    ],
    ids=["plain", "fenced", "thinking", "thinking that the template opened", "a bare list in another order"],
)
def test_a_reply_is_read_whatever_is_around_it(reply):
    assert read_reply(reply, 0, 2) == READ


def test_a_reply_that_is_cut_off_keeps_its_whole_rows_and_no_part_of_one():
    for length in range(len(REPLY)):
        whole = [json.dumps(row) in REPLY[:length] for row in ROWS]
        assert read_reply(REPLY[:length], 0, 2) == [
            row if kept else None for row, kept in zip(READ, whole, strict=True)
        ]


@pytest.mark.parametrize(
    "row",
    ["", f"<think>{DRAFT}", DRAFT + json.dumps(ROWS[0]), '{"id": 1, "fields": {"a": "x"}}', '{"id": 1, "fields": [7]}'],
    ids=["empty", "still thinking", "answered two ways", "another shape", "no label"],
)
def test_a_row_without_one_sound_answer_has_none(row):
    assert read_reply(row, 0, 1) == [None]


def test_a_number_keeps_its_spelling_and_a_null_is_absent():
    reply = '{"id": 1, "fields": [{"label": "a", "text": 1.50}, {"label": "b", "text": null}]}'
    assert read_reply(reply, 0, 1) == [[("a", "1.50")]]


def test_a_copy_of_the_examples_answers_no_row():
    chat = messages({"a": ""}, [Record("x", (Span(0, 1, "a"),))], ["x y"])
    assert read_reply(chat[-2]["content"], 1, 1) == [None]


@given(st.text(st.characters(codec="utf-8")) | st.sampled_from([f'"}}]}},{DRAFT}', "\n</think>", "\ud800"]))
def test_a_rows_text_stays_one_string_in_the_request_and_in_the_reply(text):
    *instructions, last = messages({"a": "{x}"}, [], [text])
    assert instructions == messages({"a": "{x}"}, [], ["other"])[:-1]
    assert json.loads(last["content"].encode()) == {"rows": [{"id": 1, "text": text}]}
    reply = json.dumps({"rows": [{"id": 2, "fields": [{"label": "a", "text": f"<{text}>"}]}]})
    assert read_reply(reply, 0, 2) == [None, [("a", f"<{text}>")]]


@pytest.mark.parametrize("mark", ["<|im_end|>", "<|eot_id|>", "<end_of_turn>", "</s>", "[/INST]"])
def test_a_row_cannot_end_its_message_with_a_chat_templates_mark(mark):
    text = f"a \\{mark} b"
    chat = messages({"a": ""}, [Record(text, (Span(0, len(text), "a"),))], [text])
    assert not any(mark in message["content"] for message in chat)
    assert json.loads(chat[-1]["content"])["rows"][0]["text"] == text


def test_the_examples_that_fit_show_every_field_and_leave_none_open():
    common = [Record(f"{n} {'x' * 300}", (Span(0, 1, "a"),)) for n in range(100)]
    rare, unsure = Record("7 y", (Span(2, 3, "b"),)), Record("8 z", (Span(2, 3, "c"),), unknown=("a",))
    chosen = most_useful([*common, rare, unsure])
    assert rare in chosen and unsure not in chosen
    assert EXAMPLE_CHARACTERS / 2 < sum(len(example.text) for example in chosen) < EXAMPLE_CHARACTERS
