"""Each fault that a server may have, against a local one that has it."""

import json
import socket
import threading
from pathlib import Path

import pytest

from fieldcut import FieldcutError
from fieldcut.asking.labeller import BATCH_ROWS, Labeller

pytest.importorskip("openai", reason="needs the llm extra")

FIELDS, KEY = dict.fromkeys(("item", "town", "year"), ""), "sk-not-a-real-key"
AT_ONCE = {"Retry-After-Ms": "1"}


def error(status, message, headers=AT_ONCE):
    return status, {"error": {"message": message}}, headers


def rows_of(request):
    return [row["text"] for row in json.loads(request["messages"][-1]["content"])["rows"]]


@pytest.fixture
def label(server, sales):
    def label(texts=sales.texts[: 3 * BATCH_ROWS], url=server.url):
        labeller = Labeller("model", FIELDS, url, "answers.jsonl")
        labeller.label(texts, sales.examples)
        answered = [answer.record for answer in labeller.answers.all if answer.record]
        assert all(record == sales.by_text[record.text] for record in answered)
        return labeller, len(answered)

    return label


def test_rows_go_in_batches_side_by_side_with_a_schema(server, label):
    together = threading.Barrier(3, timeout=20)
    server.fault = lambda *_: together.wait() * 0 or None
    labeller, answered = label()
    assert (answered, len(server.requests)) == (48, 3)
    assert server.requests[0]["response_format"]["type"] == "json_schema"
    assert sum(answer.tokens for answer in labeller.answers.all) == pytest.approx(3000, abs=24)


def test_a_passing_503_costs_nothing(server, label):
    server.fault = lambda number, _: error(503, "busy") if number == 2 else None
    assert label()[1] == 48


@pytest.mark.parametrize("reply", [error(503, "busy"), error(400, "unsafe"), (200, b"<html>"), (200, {"choices": []})])
def test_a_request_that_always_fails_costs_only_its_own_rows(server, label, sales, reply):
    server.fault = lambda _, request: reply if sales.texts[0] in rows_of(request) else None
    labeller, answered = label()
    assert (answered, list(labeller.failed)) == (32, sales.texts[:BATCH_ROWS])


def test_a_server_that_is_down_is_given_up(server, label, sales):
    server.fault = lambda *_: error(503, "down")
    labeller, _ = label(sales.texts)
    assert labeller.is_down and len(labeller.failed) < len(sales.texts)


def test_a_429_is_retried_only_after_the_wait_that_it_asks_for(server, label, sales):
    server.fault = lambda number, _: error(429, "slow down", {"Retry-After": "1"}) if number == 1 else None
    assert label(sales.texts[:2])[1] == 2
    assert server.requests[1]["time"] - server.requests[0]["time"] >= 1


def test_an_empty_reply_costs_only_its_own_rows(server, label):
    server.fault = lambda number, _: "" if number == 1 else None
    assert label()[1] == 32


def test_a_reply_that_finds_nothing_in_any_row_teaches_nothing(server, label):
    server.fault = lambda *_: json.dumps({"rows": [{"id": number, "fields": []} for number in range(99)]})
    assert label()[1] == 0


def test_a_reply_that_is_cut_off_costs_its_last_row_and_makes_later_requests_smaller(server, label, sales):
    server.fault = lambda _, request: sales.expert(request["messages"])[:-20]
    labeller, answered = label(sales.texts[:BATCH_ROWS])
    labeller.label(sales.texts[BATCH_ROWS : 2 * BATCH_ROWS], sales.examples)
    assert answered == 15 and [len(rows_of(request)) for request in server.requests] == [16, 8, 8]


@pytest.mark.parametrize("option", ["response_format", "temperature"])
@pytest.mark.parametrize("says", ["Unsupported parameter: {}", "Bad request"])
def test_an_option_that_is_refused_is_left_out_from_then_on(server, label, sales, option, says):
    server.fault = lambda _, request: error(400, says.format(option)) if option in request else None
    labeller, answered = label(sales.texts[:2])
    server.requests.clear()
    labeller.label(sales.texts[2:4], sales.examples)
    assert answered == 2 and len(server.requests) == 1


@pytest.mark.parametrize("says", ["This model's maximum context length is 512", "exceeds the available context size"])
def test_a_row_that_overflows_the_context_costs_only_itself(server, label, sales, says):
    server.fault = lambda _, request: error(400, says) if max(map(len, rows_of(request))) > 500 else None
    labeller, answered = label([*sales.texts[:5], "long " * 150, *sales.texts[5:9]])
    assert (answered, list(labeller.failed), labeller.is_down) == (9, ["long " * 150], False)


def test_a_small_context_gets_fewer_examples(server, label, sales):
    server.fault = lambda _, r: error(400, "prompt is too long") if len(r["messages"][2]["content"]) > 500 else None
    assert label(sales.texts[:2])[1] == 2


@pytest.mark.parametrize(
    ("reply", "remedy"),
    [
        (error(401, f"Incorrect API key: {KEY}"), "Check that OPENAI_API_KEY may use model"),
        (error(404, 'model "model" not found, try pulling it'), "after --ask. It has: small, large"),
        (error(400, "The model `model` does not exist"), "has no model 'model'"),
        ((404, b"404 page not found"), "ends in /v1"),
        ((307, b"", {"Location": "/elsewhere"}), "ends in /v1"),
    ],
)
def test_a_wrong_key_model_or_path_is_an_error_at_the_first_request(server, label, sales, monkeypatch, reply, remedy):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    server.fault = lambda *_: reply
    with pytest.raises(FieldcutError, match=remedy) as raised:
        label(sales.texts[:2])
    assert KEY not in str(raised.value) and not Path("answers.jsonl").exists()
    assert [request["key"] for request in server.requests] == [f"Bearer {KEY}"]


def test_a_key_that_the_server_repeats_is_not_passed_on(server, label, sales, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.fault = lambda *_: error(402, f"no credit for {KEY}")
    assert "no credit for [key]" in label(sales.texts[:1])[0].failed[sales.texts[0]]


def test_an_address_where_nothing_listens_is_an_error_that_shows_no_password(label):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        port = closed.getsockname()[1]
    with pytest.raises(FieldcutError, match=rf"^127.0.0.1:{port} does not answer .*Start the server"):
        label(url=f"http://me:secret@127.0.0.1:{port}/v1")


@pytest.mark.parametrize("url", [None, "127.0.0.1:8080", "http://", "http://127.0.0.1:port"])
def test_there_is_no_default_address(url):
    with pytest.raises(FieldcutError, match="--ask-url or OPENAI_BASE_URL"):
        Labeller("model", FIELDS, url)


def test_the_address_may_come_from_the_environment(server, label, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert label(url=None)[1] == 48


def test_nothing_is_sent_if_the_answers_could_not_be_kept(server, sales):
    with pytest.raises(FieldcutError, match="cannot be written"):
        Labeller("model", FIELDS, server.url, "absent/answers.jsonl").label(sales.texts, [])
    assert server.requests == []
