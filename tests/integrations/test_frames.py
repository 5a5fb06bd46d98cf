import datetime as dt
import json
from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import fieldcut
from fieldcut import FieldcutError, FieldcutWarning
from fieldcut.cli import main

ITEMS, TOWNS = ["oak table", "wool coat", "desk lamp"], ["Leeds", "York", "Köln", "Bath"]
STOCK = [(ITEMS[n % 3], TOWNS[n % 4], 1950 + n) for n in range(30)]
TEXTS = [f"{item}; {town} ({year})" for item, town, year in STOCK]
MARKED = [f"[{item}](item); [{town}](town) ([{year}](year))" for item, town, year in STOCK[:5]]
both = pytest.mark.parametrize("library", [pd, pl])


def filled(library):
    fields = {name: [row[k] for row in STOCK[:5]] + [None] * 25 for k, name in enumerate(["item", "town", "year"])}
    return library.DataFrame({"id": [f"{n:03}" for n in range(30)], "raw": TEXTS, **fields})


def rows_of(frame):
    return (frame if isinstance(frame, pl.DataFrame) else pl.from_pandas(frame)).to_dicts()


@both
def test_a_frame_gives_what_the_command_gives_for_a_table(library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("towns.txt").write_text("Cologne: Köln\nLeeds\nYork\nBath\n", encoding="utf-8")
    filled(pl).write_parquet("in.parquet")
    options = ["--type", "year=year", "--values", "town=towns.txt"]
    assert main(["cut", "in.parquet", "--column", "raw", *options, "--final", "-o", "out.parquet"]) == 0
    frame = filled(library)
    done = fieldcut.cut(frame, column="raw", types={"year": "year"}, values={"town": "towns.txt"})
    assert type(done) is type(frame) and rows_of(frame) == rows_of(filled(library))
    assert (
        rows_of(done) == pq.read_table("out.parquet").drop_columns(["year_values", "year_low", "year_high"]).to_pylist()
    )
    assert [(row["item"], row["town"], row["year_value"]) for row in rows_of(done)] == STOCK
    assert rows_of(done)[10]["town_name"] == "Cologne" and list(done.columns)[-1] == "confidence"


def test_the_index_and_the_other_columns_come_back_as_they_were():
    others = {7: pd.Categorical(["a", "b"] * 15), "mixed": [1, "x", {2}] * 10, "when": pd.Timestamp("2024", tz="UTC")}
    frame = pd.DataFrame({"raw": [*TEXTS[:29], None], **others}, index=["k", "j"] * 15)
    done = fieldcut.cut(frame, "raw", examples=MARKED)
    pd.testing.assert_frame_equal(done[list(frame.columns)], frame, check_column_type=False)
    assert done["town"].iloc[8] == "Leeds" and done[["item", "confidence"]].iloc[29].isna().all()


@both
def test_a_working_frame_can_be_corrected_and_cut_again(library):
    rows = rows_of(fieldcut.cut(filled(library), "raw", final=False))
    rows[11]["item"], rows[12]["checked"] = "lamp", "x"
    again = rows_of(fieldcut.cut(library.DataFrame(rows), "raw", final=False))
    assert [row["checked"] for row in again[10:13]] == [None, "edited", "x"] and again[11]["item"] == "lamp"


@both
def test_groups_are_exploded_with_a_saved_model(library, monkeypatch):
    monkeypatch.setattr("fieldcut.formats.frames.CHUNK_ROWS", 2)
    frame = library.DataFrame({"raw": ["was £30, now £19.99", "no price", "€5"], "n": [7, 8, 9]})
    done = fieldcut.cut(frame, "raw", model="money", explode="money")
    found = [(row["row"], row["n"], row["money_amount"]) for row in rows_of(done)]
    assert found == [(1, 7, 30), (1, 7, Decimal("19.99")), (2, 8, None), (3, 9, 5)]
    assert library is pl or done.index.tolist() == [0, 0, 1, 2]


def test_dates_take_their_year_from_a_column_and_unread_ones_are_shown():
    frame = pd.DataFrame({"raw": ["paid Dec 30", "paid Jan 2", "paid Feb 31"], "posted": pd.Timestamp("2024-01-03")})
    with pytest.warns(FieldcutWarning, match='Could not read 1 value of day.*"Feb 31"'):
        examples = [text.replace("paid ", "paid [") + "](day)" for text in frame["raw"]]
        done = fieldcut.cut(frame, "raw", examples=examples, types={"day": "date"}, reference_date="posted")
    assert done["day_value"].tolist()[:2] == [dt.datetime(2023, 12, 30), dt.datetime(2024, 1, 2)]


def test_a_language_model_labels_the_rows_and_its_answers_are_kept(tmp_path):
    asked, right = [], dict(zip(TEXTS, STOCK, strict=True))

    def chat(messages):
        rows = json.loads(messages[-1]["content"])["rows"]
        asked.extend(row["text"] for row in rows)
        answers = [{"id": row["id"], "fields": [{"label": "town", "text": right[row["text"]][1]}]} for row in rows]
        return json.dumps({"rows": answers})

    options = {"ask": chat, "describe": {"town": "where it is"}, "budget": 10, "answers": tmp_path / "answers.jsonl"}
    for _ in range(2):
        done = fieldcut.cut(pl.DataFrame({"raw": TEXTS}), **options)
        assert done.columns == ["raw", "town", "confidence"] and len(set(asked)) == len(asked) <= 10
        assert done["town"].to_list() == [town for _, town, _ in STOCK]


@both
def test_an_empty_frame_gains_the_columns(library):
    done = fieldcut.cut(library.DataFrame({"raw": TEXTS})[:0], "raw", examples=MARKED)
    assert len(done) == 0 and list(done.columns) == ["raw", "item", "town", "year", "confidence"]


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (TEXTS, {}, "takes a pandas or Polars DataFrame"),
        (filled(pl).lazy(), {}, "LazyFrame"),
        (filled(pd), {"column": "text"}, "no column is called 'text'"),
        (filled(pd), {"column": "year"}, "not text"),
        (filled(pd)[["raw"]], {}, "nothing to learn from"),
        (filled(pd).replace("York", "Hull"), {"column": "raw"}, "row 2"),
        (filled(pd), {"budget": 5}, "Name one with ask="),
        (filled(pd), {"model": "money", "examples": MARKED}, "learned already"),
        (filled(pd), {"examples": filled(pd)}, "examples is a frame"),
    ],
)
def test_what_cannot_be_cut_is_explained(frame, options, message):
    with pytest.raises(FieldcutError, match=message):
        fieldcut.cut(frame, **options)


@both
def test_the_reference_dates_may_be_given_as_a_column(library):
    frame = library.DataFrame({"raw": ["paid Jun 4", "paid Jul 5"], "on": [dt.date(2020, 7, 1), dt.date(2023, 8, 1)]})
    options = {"examples": ["paid [May 3](day)"], "types": {"day": "date"}}
    done = fieldcut.cut(frame, "raw", reference_date=frame["on"], **options)
    assert list(done["day_iso"]) == ["2020-06-04", "2023-07-05"]
    with pytest.raises(FieldcutError, match="one date for each row"):
        fieldcut.cut(frame, "raw", reference_date=[2020], **options)


def test_a_misspelled_option_is_answered_with_its_right_name():
    with pytest.raises(FieldcutError, match=r"no option 'type'\. Did you mean 'types'"):
        fieldcut.cut(filled(pd), column="raw", type={"year": "year"})
