"""At a limit the job is done, and past it the refusal is clear, both under a cap on memory."""

import json
import os
import subprocess
import sys

import pytest

import fieldcut
from fieldcut import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux, which enforces a cap on address space")

GIGABYTE = 1 << 30
CAPPED_COMMAND = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv.pop(1)),) * 2)
from fieldcut.cli import main
sys.exit(main())
"""


@pytest.fixture
def capped(tmp_path):
    def run(gigabytes, *words):
        command = [sys.executable, "-c", CAPPED_COMMAND, str(int(gigabytes * GIGABYTE)), *words]
        environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}  # Each thread reserves room.
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")

    return run


def save_model(fields, path):
    with pytest.warns(fieldcut.FieldcutWarning, match="Fewer than"):
        fieldcut.learn(examples=[f"[word{k}](f{k})" for k in range(fields)]).save(path)


@pytest.mark.parametrize(("fields", "gigabytes"), [(3, 2), (50, 3), (limits.FIELDS, 7)])
def test_the_longest_record_is_parsed_and_a_longer_one_keeps_its_row(capped, tmp_path, fields, gigabytes):
    save_model(fields, tmp_path / "model")
    longest = ("x" * 99 + " ") * (limits.RECORD_CHARACTERS // 100 - 1) + "x" * 100
    (tmp_path / "rows.txt").write_text(f"{longest}\n{longest}x\nword1\n")
    done = capped(gigabytes, "parse", "model", "rows.txt", "--threads", "1")
    assert done.returncode == 0, done.stderr
    at, past, after = map(json.loads, done.stdout.splitlines())
    assert "error" not in at
    assert "limit is 1,000,000" in past["error"]
    assert [span["label"] for span in after["spans"]] == ["f1"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["parse", "money", "endless.txt"], f"{limits.LINE_CHARACTERS:,} characters"),
        (["parse", "endless.txt", "rows.txt"], "larger than any model"),
        (["cut", "rows.txt", "--fields", "1000000000"], f"limit is {limits.FIELDS}"),
        (["cut", "rows.txt", "--examples", "long.txt"], f"limit is {limits.RECORD_CHARACTERS:,}"),
        (["parse", "money", "deep.jsonl"], f"{limits.NESTING}"),
    ],
)
def test_input_far_past_a_limit_is_refused_in_little_memory(capped, tmp_path, words, message):
    with (tmp_path / "endless.txt").open("wb") as sparse:
        sparse.write(b"x" * 100_000)
        sparse.truncate(8 * GIGABYTE)
    (tmp_path / "rows.txt").write_text("oak table, 1950\n")
    (tmp_path / "long.txt").write_text("[oak](item) " * limits.RECORD_CHARACTERS)
    (tmp_path / "deep.jsonl").write_text('{"text": "oak", "a": ' + "[" * 1_000_000 + "]" * 1_000_000 + "}\n")
    done = capped(2, *words)
    assert done.returncode == 1
    assert done.stderr.startswith("error: ") and message in done.stderr
