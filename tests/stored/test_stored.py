import csv
import json
import shutil
from pathlib import Path

import pytest

import fieldcut
from fieldcut.cli import main
from fieldcut.web.store import AnswersFile

STORED = Path(__file__).parent / "0.1.0"
MODELS = ["default", "majority", "cluster", "hmm", "characters", "typed", "merged"]


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def marks(records):
    return [(r["text"], [(s["start"], s["end"], s["label"]) for s in r["spans"]]) for r in records]


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", MODELS)
def test_a_stored_model_gives_the_spans_that_it_gave(name, saved_again, tmp_path):
    model = fieldcut.load(STORED / f"{name}.fieldcut")
    if saved_again:
        model.save(tmp_path / "again.fieldcut")
        model = fieldcut.load(tmp_path / "again.fieldcut")
    rows = [row for row in lines_of(STORED / "spans.jsonl") if row["model"] == name]
    parsed = model.parse([row["text"] for row in rows])
    spans = [[[s.start, s.end, s.label, None if s.amount is None else str(s.amount)] for s in r.spans] for r in parsed]
    assert rows
    assert spans == [row["spans"] for row in rows]
    assert [record.confidence for record in parsed] == pytest.approx([row["confidence"] for row in rows], abs=0.002)
    assert [field.label for field in fieldcut.inspect(model).fields] == list(model.labels)


@pytest.mark.filterwarnings("ignore:.*unchecked guesses")
@pytest.mark.parametrize("name", ["corrected.csv", "corrected.xlsx"])
@pytest.mark.parametrize("runs", [0, 2])
def test_a_stored_table_keeps_its_corrections(name, runs, tmp_path):
    table = shutil.copy(STORED / name, tmp_path)
    for _ in range(runs):
        assert main(["cut", table, "--column", "citation", "--type", "year=year", "-o", table]) == 0
    fieldcut.convert(table, tmp_path / "held.jsonl", column="citation")
    held = [record for record in lines_of(tmp_path / "held.jsonl") if record.get("spans")]
    assert marks(held) == marks(r for r in lines_of(STORED / "corrections.jsonl") if r.get("spans"))


def test_a_stored_table_gains_no_second_set_of_columns(tmp_path):
    table = shutil.copy(STORED / "corrected.csv", tmp_path)
    assert main(["cut", table, "--column", "citation", "--type", "year=year", "-o", table]) == 0
    before, after = (
        next(csv.reader(Path(path).read_text("utf-8-sig").splitlines())) for path in (STORED / "corrected.csv", table)
    )
    assert after[: len(before) - 1] == before[:-1] and after[len(before) :] == ["year_low", "year_high"]


def test_a_stored_answers_file_opens_whole(tmp_path):
    answers = shutil.copy(STORED / "answers.jsonl", tmp_path)
    held = [answer.to_json() for answer in AnswersFile(Path(answers)).read().values()]
    assert json.loads(json.dumps(held)) == lines_of(Path(answers))
    fieldcut.convert(answers, tmp_path / "answers.txt")
    assert (tmp_path / "answers.txt").read_text("utf-8") == (STORED / "answers.txt").read_text("utf-8")
