import json
from collections import Counter
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fieldcut
from fieldcut import limits
from fieldcut.formats import source
from fieldcut.formats.registry import open_source
from fieldcut.jobs import job as jobs
from fieldcut.jobs.examples import read_examples


def fields(record):
    return [(span["label"], span["text"]) for span in record["spans"]]


def write_jsonl(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def test_cut_turns_five_examples_into_a_table(run, files, table, stock):
    result = run("cut stock.txt --examples five.txt -o out.csv")
    assert [(row["text"], row["item"], row["town"], row["year"]) for row in table("out.csv")] == stock
    assert "of its 55 rows are wholly right" in result.err and not result.out


def test_the_same_inputs_and_seed_give_the_same_model(run, model):
    run("learn stock.txt --examples five.txt -o again.fieldcut")
    assert Path("again.fieldcut").read_bytes() == Path("stock.fieldcut").read_bytes()


@pytest.mark.parametrize("threads", [1, 2])
def test_each_row_comes_out_as_the_library_parses_it(run, model, stock, monkeypatch, threads):
    monkeypatch.setattr(source, "CHUNK_ROWS", 7)
    texts = [None, "", '🚲 e\u0301\x00 "東京"\u2028\\ \ud800; Hull (1999)', *(text for text, *_ in stock)]
    write_jsonl("in.jsonl", [{"id": [row], "text": text} for row, text in enumerate(texts)])
    records = run(f"parse stock.fieldcut in.jsonl --threads {threads}").records
    assert [(record["id"], record["text"]) for record in records] == [([n], text) for n, text in enumerate(texts)]
    for record, expected in zip(records, fieldcut.load("stock.fieldcut").parse(texts), strict=True):
        assert [(s["start"], s["end"], s["label"], s["text"]) for s in record["spans"]] == [
            (s.start, s.end, s.label, s.text) for s in expected.spans
        ]
        assert record["confidence"] == pytest.approx(expected.confidence, abs=1e-4)


@pytest.mark.parametrize("suffix", ["jsonl", "txt", "csv", "xlsx", "parquet"])
def test_no_rows_in_gives_no_rows_out(run, model, suffix):
    Path("none.txt").touch()
    assert run(f"parse stock.fieldcut none.txt -o out.{suffix}").code == 0
    assert run(f"parse stock.fieldcut out.{suffix}").records == []


def test_own_examples_come_out_as_labelled_and_partial_ones_completed(run, files, stock):
    with Path("five.txt").open("a", encoding="utf-8") as file:
        file.write(f"[{stock[5][0]}](item) \n" + stock[6][0].replace("1956", "[1956](year)") + " [](?)\n")
    records = run("cut stock.txt --examples five.txt").records
    assert fields(records[5]) == [("item", stock[5][0])] and records[5]["confidence"] == 1
    assert fields(records[6]) == list(zip(("item", "town", "year"), stock[6][1:], strict=True))


def test_records_with_spans_are_examples_and_stay_so_when_cut_in_place(run, files, stock):
    examples = read_examples("five.txt")
    marked = [
        {"text": e.text, "spans": [{"start": s.start, "end": s.end, "label": s.label} for s in e.spans]}
        for e in examples
    ]
    write_jsonl("in.jsonl", marked + [{"text": text} for text, *_ in stock[5:]])
    for _ in range(2):
        assert "5 as you labelled them" in run("cut in.jsonl -o in.jsonl").err
    assert fields(json.loads(Path("in.jsonl").read_text().splitlines()[-1]))[-1] == ("year", "2009")


def test_seeds_and_a_number_of_fields_need_no_examples(run, files, stock):
    Path("seeds.txt").write_text("item: table, lamp\ntown: Leeds, York\nyear: 1950, 1951\n")
    seeded, unnamed = (run(f"cut stock.txt {how}").records for how in ("--seeds seeds.txt", "--fields 3"))
    assert [(label, text.strip(";")) for record in seeded for label, text in fields(record)[:1]] == [
        ("item", item) for _, item, *_ in stock
    ]
    assert len(unnamed) == 60 and {label for record in unnamed for label, _ in fields(record)} == {"1", "2", "3"}


def test_a_table_in_another_encoding_is_read_once_that_is_named(run, model, table):
    Path("in.csv").write_bytes("id;text\n1;wool coat, Köln (1971)\n".encode("cp1252"))
    assert "--encoding windows-1252" in run("parse stock.fieldcut in.csv").err
    assert "No encoding is called" in run("parse stock.fieldcut in.csv --encoding rot13").err
    for name in ("in.csv", "out.csv"):  # The output is marked as UTF-8, so the option does it no harm.
        run(f"parse stock.fieldcut {name} --encoding windows-1252 -o out.csv")
        assert table("out.csv")[0]["text"] == "wool coat, Köln (1971)"


def test_nothing_to_learn_from_points_to_suggest(run, files):
    result = run("cut stock.txt")
    assert result.code == 1 and "fieldcut suggest stock.txt" in result.err


def test_suggest_writes_new_rows_ready_to_mark_and_spares_marked_files(run, files, stock, table):
    assert run("suggest stock.txt -n 4 -o first.txt").code == 0
    assert len({*Path("first.txt").read_text(encoding="utf-8").splitlines()} & {text for text, *_ in stock}) == 4
    run("suggest stock.txt -n 3 --examples five.txt -o more.csv")
    assert [list(row) for row in table("more.csv")] == [["text", "item", "town", "year"]] * 3
    assert {row["text"] for row in table("more.csv")} <= {text for text, *_ in stock[5:]}
    assert "may hold examples" in run("suggest stock.txt -o five.txt").err


def test_an_over_long_row_is_reported_in_its_place(run, model, table, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 100)
    Path("in.txt").write_text("x" * 101 + "\noak table; Hull (1999)\n")
    result = run("parse stock.fieldcut in.txt")
    long, short = result.records
    assert "101 characters" in long["error"] and not long["spans"] and len(short["spans"]) == 3
    assert "in.txt, row 1" in result.err
    run("parse stock.fieldcut in.txt -o out.csv")
    assert "101 characters" in list(table("out.csv")[0].values())[-1]


@pytest.mark.parametrize(
    "line",
    [
        "cut stock.txt --examples five.txt -o stock.txt",
        "cut stock.txt --examples five.txt -o ./five.txt",
        "cut stock.txt --examples five.txt --review five.txt",
        "cut stock.txt --examples five.txt -o a.csv --review a.csv",
        "cut stock.txt --examples five.txt --spot-check five.txt",
        "cut stock.txt --examples five.txt --review a.csv --spot-check a.csv",
        "learn stock.txt --examples five.txt -o stock.txt",
        "learn stock.txt --examples five.txt -o done.csv",
        "cut . --examples five.txt -o stock.txt",
        "cut stock.txt --examples five.txt -o out.docx",
        "cut stock.txt --examples five.txt -o missing/out.csv",
        "cut missing.txt --examples five.txt -o out.csv",
    ],
)
def test_an_output_that_would_lose_something_is_refused(run, files, line):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(line)
    assert result.code == 1 and result.err.startswith("error: ")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_csv_that_replaces_itself_keeps_its_title_and_separator(run, model):
    Path("in.csv").write_text("Stock list\nid;text\n007;oak table\n")
    run("parse stock.fieldcut in.csv -o in.csv")
    title, header, row = Path("in.csv").read_text().splitlines()
    assert title == "Stock list" and header.startswith("id;text;item;") and row.startswith("007;oak table;")


def test_a_column_with_a_fields_name_is_kept_beside_it(run, model, save, table):
    save("in.csv", [["text", "year", "confidence"], ["oak table; Hull (1999)", "2024", "high"]])
    for _ in range(2):
        run("parse stock.fieldcut in.csv -o in.csv")
        (row,) = table("in.csv")
        assert (row["year"], row["confidence"], row["year (cut)"], len(row)) == ("2024", "high", "1999", 9)


def test_formulas_stay_text_and_numbers_stay_as_they_are(run, model, save, table):
    risky, plain = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x"], ["-5.50", "+44 20 7946 0000", "007", "#N/A"]
    save("in.csv", [["text", "=note"], *([f"{cell}; Hull (1999)", cell] for cell in risky + plain)])
    run("parse stock.fieldcut in.csv -o out.xlsx")
    assert [row["=note"] for row in table("out.xlsx")] == risky + plain
    assert {cell.data_type for row in openpyxl.load_workbook("out.xlsx").active for cell in row} == {"s", "n"}
    for source_name in ("out.xlsx", "out.csv"):
        run(f"parse stock.fieldcut {source_name} -o out.csv")
        assert [row["'=note"] for row in table("out.csv")] == [f"'{cell}" for cell in risky] + plain
        assert not any(cell.startswith(("=", "@")) for row in table("out.csv") for cell in row.values())


def test_parquet_keeps_its_types_and_nulls(run, model):
    given = pa.table({"id": pa.array([7, None], pa.int8()), "tags": [["a"], []], "raw": ["lamp; Hull (1999)", None]})
    pq.write_table(given, "in.parquet")
    run("parse stock.fieldcut in.parquet -o out.parquet")
    out = pq.read_table("out.parquet")
    assert out.column_names == ["id", "tags", "raw", "item", "town", "year", "confidence"]
    assert out.select(given.column_names).to_pylist() == given.to_pylist() and out["id"].type == pa.int8()
    assert out["year"].to_pylist() == ["1999", None]


def test_json_keys_become_columns_and_columns_become_keys(run, model, table):
    write_jsonl("in.jsonl", [{"text": "oak table", "id": 1}, {"text": "lamp", "id": 2, "tags": ["é"]}])
    run("parse stock.fieldcut in.jsonl -o out.parquet")
    assert pq.read_table("out.parquet")["id"].to_pylist() == [1, 2]
    run("parse stock.fieldcut in.jsonl -o out.csv")
    assert [row["tags"] for row in table("out.csv")] == ["", '["é"]']
    assert list(run("parse stock.fieldcut out.csv").records[0]) == ["id", "tags", "text", "spans", "confidence"]


def test_the_sample_of_a_sorted_file_is_uniform(monkeypatch):
    monkeypatch.setattr("fieldcut.learning.checks.SAMPLE_ROWS", 1000)
    Path("sorted.txt").write_text("".join(f"{row // 10_000} {row}\n" for row in range(40_000)))
    sample = jobs.sample_texts(jobs.Job(open_source("sorted.txt", source.Reading())), seed=0)
    assert len(set(sample)) == 1000 and all(200 < n < 300 for n in Counter(text[0] for text in sample).values())
