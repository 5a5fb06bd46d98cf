import pickle
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldcut import FieldcutError, Model, Parsed
from fieldcut.arrays import offsets_of
from fieldcut.formats.repeats import join_values, split_values
from fieldcut.records import Cuts, Meaning, Values
from fieldcut.text.batch import Batch
from fieldcut.text.column import as_column

texts = st.text("ab |\\,é日🚲\0\n", max_size=14)


class Commas:
    """Cuts at commas, and gives a piece the field that its length picks."""

    def cut(self, batch, confidence):
        counts, spans = [], []
        for first, last in pairwise(batch.offsets):
            edges = [-1, *np.flatnonzero(batch.characters[first:last] == ord(",")), last - first]
            found = [(a + 1, b, (b - a) % 3) for a, b in pairwise(edges) if b > a + 1]
            counts.append(len(found))
            spans += found
        starts, ends, fields = np.array(spans, np.int32).reshape(-1, 3).T.copy()
        sure = (np.ones(len(spans), np.float32), np.full(len(counts), 0.5, np.float32)) if confidence else (None, None)
        return Cuts(offsets_of(np.array(counts, np.int64)), starts, ends, fields, *sure)


MODEL = Model(("x", "y", "z"), Commas())
ROWS = ["🚲,é,日本", None, "", "abc"]


def table_by_loop(parsed):
    return {
        label: [join_values(s.text for s in record.spans if s.label == label) or None for record in parsed]
        for label in parsed.labels
    }


@given(st.lists(texts.filter(bool)))
def test_values_that_share_a_cell_come_apart_again(values):
    assert split_values(join_values(values)) == values


def test_ordinary_values_are_not_escaped():
    assert join_values(["a|b", r"C:\temp", "either | or"]) == r"a|b | C:\temp | either \| or"


@given(st.lists(st.none() | texts), st.integers(0, 3), st.booleans())
def test_the_table_holds_what_the_records_do(rows, skipped, arrow):
    column = pa.array(rows, pa.large_string())[skipped:] if arrow else rows[skipped:]
    parsed = MODEL.parse(column, confidence=False)
    assert list(parsed) == list(MODEL.parse(rows[skipped:]))
    table = parsed.to_arrow()
    table.validate(full=True)
    assert table.to_pydict() == table_by_loop(parsed)


@pytest.mark.parametrize(
    "array",
    [
        pa.array(ROWS),
        pa.array(ROWS, pa.string_view()),
        pa.array(ROWS).dictionary_encode(),
        pa.chunked_array([ROWS[:1], [], ROWS[1:]], pa.string()),
    ],
)
def test_every_kind_of_arrow_text_reads_alike(array):
    column = as_column(array)
    assert list(column) == column[:] == ROWS
    for got, want in zip(column.batch(0, 4), Batch.of([row or "" for row in ROWS]), strict=True):
        np.testing.assert_array_equal(got, want)


def test_bytes_under_a_null_are_ignored():
    _, offsets, data = pa.array(["a", "stale", "b"]).buffers()
    array = pa.StringArray.from_buffers(3, offsets, data, pa.py_buffer(bytes([0b101])))
    assert MODEL.parse(array).to_arrow()["z"].to_pylist() == ["a", None, "b"]


def test_a_null_text_gives_a_null_row():
    assert MODEL.parse(ROWS).to_arrow()["confidence"].to_pylist() == [0.5, None, 0.5, 0.5]
    assert MODEL.parse(pa.nulls(2)).to_arrow().to_pylist() == [dict.fromkeys(["x", "y", "z", "confidence"])] * 2


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_pandas_keeps_its_index_and_nulls(dtype):
    pd = pytest.importorskip("pandas")
    series = pd.Series(ROWS, index=pd.Index([9, 7, 7, 1], name="id"), dtype=dtype)
    frame = pickle.loads(pickle.dumps(MODEL.parse(series))).to_pandas()
    assert frame.index.identical(series.index)
    assert frame["z"].iloc[0] == "🚲 | é"
    assert frame.iloc[1].isna().all()


@pytest.mark.parametrize("dtype", ["String", "Categorical"])
def test_polars_goes_in_and_comes_out(dtype):
    pl = pytest.importorskip("polars")
    parsed = MODEL.parse(pl.Series(ROWS, dtype=getattr(pl, dtype)), confidence=False)
    assert parsed.to_polars().to_dict(as_series=False) == table_by_loop(MODEL.parse(ROWS))


def test_typed_fields_get_numbers_beside_their_text():
    meanings = [Meaning(codes) for codes in ((), ("GBP",), ("EUR",), ("USD", "CAD"))]
    written, which = np.array([b"9.5", b"1998", b"", b"30", b"1000", b""]), np.array([1, 0, 0, 2, 3, 0])
    values = Values({"z": "money", "y": "year"}, written, which, meanings, has_ranges=False)
    parsed = replace(MODEL.parse(["£9.5,'98", "£tbc", "€ 30,$ 1k,£tbc", ""], confidence=False), values=values)
    assert parsed.to_arrow().drop_columns("x").to_pydict() == {
        "y": ["'98", None, None, None],
        "y_value": [1998, None, None, None],
        "y_values": [None] * 4,
        "z": ["£9.5", "£tbc", "€ 30 | $ 1k | £tbc", None],
        "z_amount": [Decimal("9.5"), None, None, None],
        "z_amounts": [None, None, "30 | 1000 | ?", None],
        "z_currency": ["GBP", None, "EUR | ? | ?", None],
    }
    pytest.importorskip("pandas")
    assert parsed.to_pandas()["z_amount"].sum() == Decimal("9.5")


def test_a_lone_surrogate_does_not_stop_the_table():
    pd = pytest.importorskip("pandas")
    assert MODEL.parse(pd.Series(["\ud800,b"], index=[5], dtype=object)).to_pandas().loc[5, "z"] == "\ufffd | b"


def test_a_field_named_confidence_keeps_its_column():
    parsed = MODEL.parse(["ab,abc,a"])
    table = Parsed(parsed.texts, ("confidence", "y", "z"), parsed.cuts).to_arrow()
    assert table.to_pylist() == [{"confidence": "ab", "y": "abc", "z": "a", "confidence_": 0.5}]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (pa.array([None, 7]), "row 2: found int"),
        (pa.table({"raw": ["a"]}), "a whole table"),
        (pa.array([b"\xff"]).view(pa.string()), "damaged"),
    ],
)
def test_what_is_not_a_column_of_text_is_refused(given, message):
    with pytest.raises(FieldcutError, match=message):
        MODEL.parse(given)
