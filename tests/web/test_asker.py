"""The page with `--ask`, against a stand-in for a language model's server."""

import json
import socket

import pytest
from labelling_driver import saved

from fieldcut import FieldcutError
from fieldcut.asking.server import Reply, Server
from fieldcut.cli import main


@pytest.fixture
def ask():
    """The options that name a server. The tests replace its methods, so nothing reaches its port."""
    with socket.create_server(("127.0.0.1", 0)) as own:
        yield "--ask", "tiny", "--ask-url", f"http://127.0.0.1:{own.getsockname()[1]}/v1"


@pytest.fixture
def sent(monkeypatch):
    """The rows that reach the language model. It takes the first word for the item, and the last for the town."""
    texts = []

    def reply(_, messages, schema):
        rows = json.loads(messages[-1]["content"])["rows"]
        texts.extend(row["text"] for row in rows)
        ends = ({"item": row["text"].split()[0], "town": row["text"].split()[-1]} for row in rows)
        fields = ([{"label": label, "text": text} for label, text in own.items()] for own in ends)
        return Reply(
            json.dumps({"rows": [{"id": row["id"], "fields": own} for row, own in zip(rows, fields, strict=True)]})
        )

    monkeypatch.setattr(Server, "connect", lambda _: None)
    monkeypatch.setattr(Server, "reply", reply)
    return texts


@pytest.fixture
def describe(tmp_path):
    (tmp_path / "fields.txt").write_text("item: what is sold\ntown: where")
    return "--describe", str(tmp_path / "fields.txt")


def test_its_answer_is_the_proposal_and_no_answer_until_accepted(visit, texts, answers, stock, ask, describe, sent):
    person = visit(texts, *ask, *describe, "--budget", 5)
    person.page.wait_for_selector("#row-note:text-is('proposed by tiny')")
    text = person.text
    assert person.spans == [(0, 1, "item"), stock[text][2]] and saved(answers) == {}
    person.accept()
    assert person.page.inner_text("#row-note") == "proposed by tiny"  # It was asked ahead of its turn.
    assert saved(answers) == {text: [(0, 1, "item"), stock[text][2]]}
    person.accept()
    person.accept()
    person.wait_until(lambda: len(person.table("asked")) == 2)
    assert len(sent) == len(set(sent)) == 5


@pytest.mark.parametrize("labelled", ["stock.txt", "out.csv"])
def test_the_answers_of_an_earlier_run_can_be_checked(serve, texts, tmp_path, ask, describe, sent, labelled):
    assert main(["cut", str(texts), *ask, *describe, "--budget", "8", "-o", str(tmp_path / "out.csv")]) == 0
    served = serve(tmp_path / labelled, *(*ask, *describe) * (labelled == "stock.txt"))
    assert sorted(row["text"] for row in served.table("asked")["rows"]) == sorted(sent) != []
    assert served.state["answered"] == 0


def test_a_spot_check_is_of_fieldcuts_own_guesses(serve, texts, answer, stock, ask, sent):
    answer(*range(28))
    served = serve(texts, *ask)
    text = served.call("next")["row"]["text"]
    served.wait_until_learned()
    assert served.call("row", text=text)["row"]["asked"]
    drawn = served.call("next", check=1)["row"]
    assert [(span["start"], span["end"], span["label"]) for span in drawn["spans"]] == stock[drawn["text"]]


def test_a_refusal_is_shown_and_the_model_still_proposes(serve, texts, answer, ask, monkeypatch):
    def refuse(_):
        raise FieldcutError("no such model")

    monkeypatch.setattr(Server, "connect", refuse)
    answer(0, 1)
    served = serve(texts, *ask)
    assert served.call("next")["row"]["proposed"]
    served.wait_until_learned()
    assert served.state["problem"] == "no such model"
