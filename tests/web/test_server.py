import csv
import io
import json
import random
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from labelling_driver import Command, saved

from fieldcut.cli import main
from fieldcut.jobs.examples import read_examples

FILLED = """id,raw,item,town
007,bike; Leeds,bike,Leeds
008,oak table; York,oak,York
009,coat; Bath,,
010,lamp; Hull,,
011,kettle; Truro,,
012,,,
"""


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "stock.csv"
    path.write_text(FILLED, encoding="utf-8")
    with Command(path, "--column", "raw") as running:
        yield running


@pytest.fixture
def many(tmp_path):
    path = tmp_path / "stock.txt"
    path.write_text("".join(f"lot {row}, Leeds\n" for row in range(1000)), encoding="utf-8")
    return path


def test_the_page_is_served_on_loopback_and_names_no_other_site(command):
    assert urlsplit(command.address).hostname == "127.0.0.1"
    status, page = command.request("", None, "GET")
    assert status == 200 and b"http" not in page


@pytest.mark.parametrize("path", ["/", "/main.js", "/api/state", "/wrong/api/state", "/%C3%A9/api/state"])
def test_a_request_without_the_token_is_refused(command, path):
    assert command.request(path)[0] == command.request(path, None, "GET")[0] == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "localhost.example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_host_name_or_origin_is_refused(command, headers):
    assert command.request("api/state", **headers)[0] == 403


@pytest.mark.parametrize(
    ("action", "body"),
    [
        ("change", "{"),
        ("change", "[]"),
        ("change", '{"changes": [{"before": null, "after": null}]}'),
        (
            "change",
            '{"changes": [{"before": null, "after": {"text": "a", "spans": [{"start": 0, "end": 9, "label": "x"}]}}]}',
        ),
        ("rename", '{"old": "item", "new": " "}'),
        ("row", '{"text": 5}'),
        ("export", '{"suffix": "/../x.csv"}'),
    ],
)
def test_a_malformed_request_gets_a_message_and_changes_nothing(command, action, body):
    before = command.state["fields"]
    status, reply = command.request(f"api/{action}", body)
    assert status in (400, 422) and json.loads(reply)["error"]
    assert command.state["fields"] == before


def test_filled_rows_are_answers_and_an_export_keeps_the_columns_and_the_pages_corrections(command):
    before = command.call("row", text="oak table; York")["row"]["answer"]
    assert [(span["end"], span["label"]) for span in before["spans"]] == [(3, "item"), (15, "town")]
    after = {"text": before["text"], "spans": [{"start": 0, "end": 9, "label": "item"}, before["spans"][1]]}
    command.call("change", changes=[{"before": before, "after": after}])
    status, table = command.request("api/export", '{"suffix": ".csv"}')
    rows = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
    assert status == 200 and [row["id"] for row in rows] == ["007", "008", "009", "010", "011", "012"]
    assert [row["item"] for row in rows[:3]] == ["bike", "oak table", "coat"]


def test_the_table_lists_unanswered_rows_least_confident_first(command):
    command.wait_until_learned()
    rows = command.table("unsure")["rows"]
    assert sorted(row["number"] for row in rows) == [4, 5, 6]  # As a spreadsheet numbers them
    assert [row["confidence"] for row in rows] == sorted(row["confidence"] for row in rows)


def test_kills_at_random_moments_lose_no_answer_of_two_commands_on_one_file(many, answers):
    chance, confirmed = random.Random(0), []

    def work(seed, seconds):
        with Command(many, "--seed", seed) as running:
            return running.answer_until_killed(seconds)

    for turn in range(2):
        with ThreadPoolExecutor(2) as pool:
            jobs = [pool.submit(work, 2 * turn + one, chance.uniform(0.3, 0.8)) for one in range(2)]
        confirmed += [text for job in jobs for text in job.result()]
        assert set(confirmed) <= {example.text for example in read_examples(answers)}
    assert confirmed


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_stops_the_command_which_says_where_the_answers_are(texts, answers, stop, code):
    with Command(texts) as running:
        running.call("state")
        running.process.send_signal(stop)
        said = running.process.stderr.read()
        assert running.process.wait() == code
    assert str(answers) in said and "Traceback" not in said
    assert saved(answers) == {}


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("- ", "-o answers.jsonl"),
        ("stock.txt -o answers.csv", "end the name with .jsonl"),
        ("stock.txt -o nowhere/answers.jsonl", "folder does not exist"),
        ("stock.txt -o guesses.jsonl", "line 1: not an example"),
        ("guesses.jsonl -o guesses.jsonl", "would lose it"),
        ("blank.txt", "every row is blank"),
        ("stock.txt --port {port}", "leave --port out"),
    ],
)
@pytest.mark.filterwarnings("ignore::fieldcut.FieldcutWarning")
def test_what_cannot_work_is_refused_with_its_remedy(texts, monkeypatch, capsys, arguments, remedy):
    monkeypatch.chdir(texts.parent)
    guesses = '{"text": "a", "spans": [], "confidence": 0.5}\n'
    texts.with_name("guesses.jsonl").write_text(guesses)
    texts.with_name("blank.txt").write_text("\n \n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["label", *arguments.format(port=taken.getsockname()[1]).split()]) == 1
    assert remedy in capsys.readouterr().err
    assert texts.with_name("guesses.jsonl").read_text() == guesses
