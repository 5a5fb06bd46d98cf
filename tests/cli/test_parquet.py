"""Parquet columns that pass through, folders of parts, and runs that repeat."""

import datetime as dt
import json
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fieldcut

TEXT = "oak table; Hull (1999)"
ADDED = ["item", "town", "year", "confidence"]


def write(name, columns, **options):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table({"text": [TEXT], **columns}), name, **options)


@pytest.mark.parametrize(
    "times", [pa.array([dt.datetime(9999, 12, 31)]), pa.array([1_700_000_000_123_456_789], pa.timestamp("ns"))]
)
def test_int96_times_are_unchanged(run, times):
    write("in.parquet", {"at": times}, use_deprecated_int96_timestamps=True, store_schema=False)
    run("parse price in.parquet -o out.parquet")
    assert pq.read_table("out.parquet")["at"].chunk(0) == times


def test_values_that_python_or_json_lack_pass_through(run, files):
    fine = pa.array([1_700_000_000_123_456_789], pa.timestamp("ns"))
    columns = {
        "fine": (fine, "2023-11-14 22:13:20.123456789"),
        "far": (pa.array([3_000_000], pa.date32()), "10183-09-21"),
        "nan": ([float("nan")], None),
        "bytes": ([b"\0\xff"], "AP8="),
        "small": (pa.array([0.1], pa.float32()), 0.1),
        "list": ([[float("-inf")]], ["-Infinity"]),
        "struct": (pa.StructArray.from_arrays([fine], ["at"]), {"at": "2023-11-14 22:13:20.123456789"}),
        "map": (pa.array([[("a", 0.1)]], pa.map_(pa.string(), pa.float32())), [["a", 0.1]]),
    }
    write("in.parquet", {name: given for name, (given, _) in columns.items()})
    (record,) = run("cut in.parquet --examples five.txt").records
    assert [record[name] for name in columns] == [written for _, written in columns.values()]


@pytest.mark.filterwarnings("ignore:The DataFrame has column names of mixed type")
def test_pandas_reads_a_column_that_was_filled_in_and_keeps_its_index(run, rows):
    frame = pd.DataFrame([[cell or None for cell in row] for row in rows[1:]], columns=rows[0]).set_index("id")
    frame.astype({"year": "Int64"}).to_parquet("in.parquet")
    run("cut in.parquet --column raw -o out.parquet")
    out = pd.read_parquet("out.parquet")
    assert list(out.index) == list(frame.index) and out["year"].iloc[-1] == "2009"


def test_pandas_reads_a_frame_whose_columns_were_numbered(run, model):
    pd.DataFrame([[7, TEXT]]).to_parquet("in.parquet")
    run("parse stock.fieldcut in.parquet --column 1 -o out.parquet")
    assert list(pd.read_parquet("out.parquet")) == ["0", "1", *ADDED]


def test_blank_and_repeated_names_and_empty_objects_give_a_readable_file(run, model):
    Path("in.csv").write_text(f"a,text,A,\n1,{TEXT},2,3\n")
    run("parse stock.fieldcut in.csv -o out.parquet")
    assert list(pd.read_parquet("out.parquet")) == ["a", "text", "A (input)", "column 4", *ADDED]
    Path("in.jsonl").write_text(json.dumps({"text": TEXT, "more": {}}))
    run("parse stock.fieldcut in.jsonl -o out.parquet")
    assert pd.read_parquet("out.parquet")["more"][0] == "{}"


def test_a_folder_of_parts_is_one_table(run):
    write("t/code=007/day=2024-01-02/part-0.snappy.parquet", {"n": pa.array([1], pa.int32())})
    write("t/code=a%2Fb/day=__HIVE_DEFAULT_PARTITION__/part-0.snappy.parquet", {"n": [2], "late": ["x"]})
    write("t/_temporary/0/part-1.parquet", {})
    Path("t/_SUCCESS").touch(), Path("t/code=007/.part-0.snappy.parquet.crc").write_bytes(b"\xff")
    run("parse price t -o out.parquet")
    assert pq.read_table("out.parquet", columns=["n", "late", "code", "day"]).to_pylist() == [
        {"n": 1, "late": None, "code": "007", "day": dt.date(2024, 1, 2)},
        {"n": 2, "late": "x", "code": "a/b", "day": None},
    ]
    Path("t/_delta_log").mkdir()
    assert "deleted rows" in run("parse price t").err


def test_a_dictionary_of_string_views_is_text():
    texts = pa.DictionaryArray.from_arrays(pa.array([0, None], pa.int8()), pa.array(["£5"], pa.string_view()))
    for column in (texts, pa.chunked_array([texts])):
        assert fieldcut.load("price").parse(column).to_arrow()["money"].to_pylist() == ["£5", None]


def test_a_run_replaces_the_guesses_of_an_earlier_run_and_no_others(run, model):
    write("in.parquet", {"town": ["mine"]})
    run("parse stock.fieldcut in.parquet --type year=year -o in.parquet")
    run("parse price in.parquet -o in.parquet")
    table = pq.read_table("in.parquet")
    pq.write_table(table.set_column(0, "text", [["wool coat; York (1975)"]]), "in.parquet")
    run("parse stock.fieldcut in.parquet -o in.parquet")
    (row,) = pq.read_table("in.parquet").to_pylist()
    assert list(row) == [name for name in table.column_names if not name.startswith("year_")]
    assert (row["town"], row["town (cut)"], row["year"]) == ("mine", "York", "1975")


def test_columns_that_may_have_been_corrected_are_not_replaced_in_place(run, model):
    write("in.parquet", {})
    run("parse stock.fieldcut in.parquet -o in.parquet")
    pq.write_table(pq.read_table("in.parquet").replace_schema_metadata(), "in.parquet")
    assert "whether they were corrected" in run("parse stock.fieldcut in.parquet -o in.parquet").err


def test_views_of_text_pass_through_an_exploded_table(run):
    tags = pa.array([["a"], None], pa.list_(pa.string_view()))
    pq.write_table(pa.table({"text": pa.array(["£5 or £6", "£7"], pa.string_view()), "tags": tags}), "in.parquet")
    assert run("parse money in.parquet --explode money -o out.parquet").code == 0
    assert pq.read_table("out.parquet")["tags"].to_pylist() == [["a"], ["a"], None]


def test_a_whole_float_of_the_input_stays_a_float_in_csv(run, table):
    pq.write_table(pa.table({"text": ["£5"], "weight": [2.0]}), "in.parquet")
    assert run("parse price in.parquet -o out.csv").code == 0
    assert table("out.csv")[0]["weight"] == "2.0"
