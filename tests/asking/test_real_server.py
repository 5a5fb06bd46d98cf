"""Against a real llama.cpp server, which the test starts with the model that FIELDCUT_TEST_GGUF names."""

import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from fieldcut.cli import main
from fieldcut.jobs.examples import write_examples

PROGRAM, WEIGHTS = shutil.which("llama-server"), os.environ.get("FIELDCUT_TEST_GGUF")

pytestmark = pytest.mark.skipif(
    not (PROGRAM and WEIGHTS), reason="needs llama-server on PATH, and a chat model's file in FIELDCUT_TEST_GGUF"
)


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [PROGRAM, "-m", WEIGHTS, "--host", "127.0.0.1", "--port", str(port), "-c", "4096", "-t", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        try:
            assert any(b"listening on" in line for line in server.stdout)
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
    assert any(json.loads(line).get("spans", json.loads(line).get("trial spans")) for line in answers.open("rb"))
    assert len(Path("out.jsonl").read_bytes().splitlines()) == len(sales.texts)
