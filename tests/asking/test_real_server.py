"""Against a real llama.cpp server, which the test starts with the model that FIELDCUT_TEST_GGUF names."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest

from fieldcut.cli import main
from fieldcut.jobs.examples import write_examples

PROGRAM, WEIGHTS = shutil.which("llama-server"), os.environ.get("FIELDCUT_TEST_GGUF")

pytestmark = pytest.mark.skipif(
    not (PROGRAM and WEIGHTS), reason="needs llama-server on PATH, and a chat model's file in FIELDCUT_TEST_GGUF"
)


def is_ready(port):
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [PROGRAM, "-m", WEIGHTS, "--host", "127.0.0.1", "--port", str(port), "-c", "4096", "-t", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not is_ready(port):
                assert server.poll() is None
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


@pytest.mark.parametrize("told", ["--examples six.jsonl", "--describe fields.txt"])
def test_its_answers_are_placed_and_the_table_is_written(url, sales, told, capsys):
    Path("sales.txt").write_text("".join(f"{text}\n" for text in sales.texts), encoding="utf-8")
    Path("fields.txt").write_text("item: the thing that is sold\ntown: the name of a place\nyear: four digits\n")
    write_examples(sales.examples, "six.jsonl")
    assert main(f"cut sales.txt {told} --ask small --ask-url {url} --budget 6 -o out.jsonl".split()) == 0
    assert "tokens" in capsys.readouterr().err
    [answers] = Path().glob("out.small.*.jsonl")
    assert any(
        line.get("spans") or line.get("trial spans") for line in map(json.loads, answers.read_bytes().splitlines())
    )
    assert len(Path("out.jsonl").read_bytes().splitlines()) == len(sales.texts)
