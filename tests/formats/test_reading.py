"""Files as people really save them give the clean file's rows, or a message that names the cause."""

import datetime
import json
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldcut import FieldcutError, Record, Span, limits
from fieldcut.formats import opening
from fieldcut.formats.registry import open_source, read_texts
from fieldcut.formats.seeds import read_seeds
from fieldcut.formats.source import Reading
from fieldcut.jobs.examples import read_examples, write_examples

pytestmark = pytest.mark.filterwarnings("ignore::fieldcut.errors.FieldcutWarning")

TEXTS = ["oak table, Köln", "red bicycle; York", "wool coat, Hull"]
CLEAN = 'id,raw\n1,"oak table, Köln"\n2,red bicycle; York\n3,"wool coat, Hull"\n'
SEMICOLONS = 'id;raw\n1;oak table, Köln\n2;"red bicycle; York"\n3;wool coat, Hull\n'


@pytest.fixture
def saved(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return saved


@pytest.mark.parametrize("column", [None, "RAW"])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SEMICOLONS,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN + "\n\n",
        CLEAN.encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        "sep=;\n" + SEMICOLONS,
        "Stock list,\n,\n" + CLEAN,
        CLEAN.replace("\n", ",\n"),
        'id, raw\n1, "oak table, Köln"\n2, red bicycle; York\n3, "wool coat, Hull"',
        "id\traw \n" + "".join(f"1\t{text}\n" for text in TEXTS),
        "raw\n" + "\n".join(TEXTS),
        'raw\n"oak table, Köln"\nred bicycle; York\n"wool coat, Hull"\n',
    ],
)
def test_every_way_of_saving_a_table_gives_its_texts(saved, content, column):
    assert read_texts(saved("stock.CSV", content), column=column) == TEXTS


def test_excels_unicode_text_is_a_table_when_a_column_is_named(saved):
    content = "id\traw\r\n" + "".join(f"1\t{text}\r\n" for text in TEXTS)
    assert read_texts(saved("stock.txt", content.encode("utf-16")), column="raw") == TEXTS


@given(st.text("aé🚲\r\n"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.integers(1, 5))
def test_lines_do_not_depend_on_where_blocks_end(tmp_path_factory, text, encoding, block):
    path = tmp_path_factory.getbasetemp() / "blocks.txt"
    path.write_bytes(text.encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(opening, "_BLOCK", block)
        assert list(opening.Input(path).lines()) == text.splitlines(keepends=True)


def test_a_quote_in_unquoted_tsv_is_text(saved):
    assert read_texts(saved("a.tsv", 'id\ttext\n1\t"Tides", 1998\n2\t5" nail\n')) == ['"Tides", 1998', '5" nail']


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "name,home\nAda Quill,12 High St\n", "--column from 'name', 'home'"),
        ("a.csv", 'id,text\n1,"open\n2,b\n', "line 2: the quotes do not pair up"),
        ("a.csv", "id,text\n1,oak table, Leeds\n", "row 2: 3 cells under 2"),
        ("a.csv", '"oak table, Leeds"\n"red coat, York"\n', "does not look like a column name"),
        ("a.csv", "text,text\na,b\n", "2 columns are called"),
        ("a.csv", "", "empty"),
        ("a.txt", "one\ntwo\nKöln".encode("latin-1"), "line 3: not UTF-8"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b",}\n', "line 3: not valid JSON"),
        ("a.txt", CLEAN.encode("utf-32"), "full of NUL"),
        ("a.txt", b"o\0a\0k\0" * 9, "full of NUL"),
        ("a.jsonl", '{"raw": "a"}\n', "it has 'raw'"),
        ("a.jsonl", '{"text": 7}\n', "is not text"),
        ("a.jsonl", '{"text": "a", "more": ' + "[" * 150 + "]" * 150 + "}", "nested more than"),
        ("a.jsonl", "[" * 100_000, "nested more than"),
        ("a.xlsx", CLEAN, "not a readable .xlsx"),
        ("a.parquet", CLEAN, "not a readable Parquet"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(saved, name, content, message):
    with pytest.raises(FieldcutError, match=message):
        read_texts(saved(name, content))


def test_lines_end_only_at_line_ends(saved):
    assert read_texts(saved("a.log", "\ufeffa\x0cb\u2028c\r\n\nd\x00\re")) == ["a\x0cb\u2028c", "", "d\x00", "e"]


def test_a_line_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 100)
    with pytest.raises(FieldcutError, match="line 2: longer than the limit"):
        read_texts(saved("a.txt", "a\n" + "b" * 200))


def test_records_may_span_lines_or_fill_files(saved, tmp_path):
    assert read_texts(saved("b.txt", "oak\ntable\n\nred coat\n"), records="paragraphs") == ["oak table", "red coat"]
    saved("a.txt", "lamp\n"), saved(".hidden", "no")
    assert read_texts(tmp_path) == ["lamp", "oak\ntable\n\nred coat"]


@pytest.mark.parametrize("slip", ["[York] (town)", "(York)[town]"])
def test_markup_with_a_slip_in_it_is_pointed_out(saved, slip):
    with pytest.warns(match="line 2: took") as warned:
        read_examples(saved("a.txt", f"[lamp](item) [14] (new) [Hull](town)\n[coat](item) {slip}\n"))
    assert len(warned) == 1


def test_a_json_array_reads_as_json_lines_do(saved):
    assert read_texts(saved("a.json", json.dumps([{"text": "a"}, "b", {"text": None}], indent=1))) == ["a", "b", ""]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_lines_are_known_without_an_extension(saved, encoding):
    assert read_texts(saved("dump", '{"text": "Köln"}'.encode(encoding))) == ["Köln"]


def test_the_data_sheet_is_found_among_others(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "Notes"
    sheet = book.create_sheet("stock")
    for row in [["Stock list"], [], ["id", "raw"], *enumerate(TEXTS), [3, datetime.datetime(1998, 5, 1)], [4, 7]]:
        sheet.append([None, *row])
    sheet["C8"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    assert read_texts(tmp_path / "a.xlsx", column="raw") == [*TEXTS, "1998-05-01 0:00:00", "007"]
    assert read_texts(tmp_path / "a.xlsx", sheet="sheet") == []


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 20_000)
    with pytest.raises(FieldcutError, match="unpacks to 20,000 bytes"):
        read_texts(tmp_path / "a.xlsx")


def test_a_stray_far_cell_is_refused_without_filling_the_gap(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD5000"] = "text", "stray"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(FieldcutError, match="stray cells"):
        read_texts(tmp_path / "a.xlsx")


def test_parquet_finds_its_text_column_and_refuses_numbers(tmp_path):
    pq.write_table(pa.table({"id": [1, 2, 3], "raw": pa.array(TEXTS).dictionary_encode()}), tmp_path / "a.parquet")
    assert read_texts(tmp_path / "a.parquet") == TEXTS
    with pytest.raises(FieldcutError, match="holds int64"):
        read_texts(tmp_path / "a.parquet", column="id")


@pytest.mark.parametrize("suffix", ["parquet", "csv", "jsonl"])
@pytest.mark.parametrize("is_late", [False, True])
def test_a_wide_side_column_makes_chunks_short(tmp_path, suffix, is_late):
    """Parquet stores a repeated value once, and the first rows say nothing of a column that fills up later."""
    pages = [""] * 300 + [f"{n}{'x' * 100_000}" for n in range(400)] if is_late else ["x" * 100_000] * 400
    table, path = pa.table({"text": ["oak table"] * len(pages), "page": pages}), tmp_path / f"a.{suffix}"
    if suffix == "jsonl":
        path.write_text("\n".join(map(json.dumps, table.to_pylist())))
    else:
        (pq.write_table if suffix == "parquet" else pyarrow.csv.write_csv)(table, path)
    sizes = [len(rows.texts) for rows in open_source(path, Reading()).chunks()]
    assert sum(sizes) == len(pages) and max(sizes) < 400


def test_a_prediction_is_never_an_example_and_an_empty_list_is_one(saved):
    lines = ['{"text": "a", "spans": []}', '{"text": "b"}', '{"text": "c", "spans": [], "confidence": 0}']
    assert read_examples(saved("a.jsonl", "\n".join(lines))) == [Record("a")]


def test_exported_offsets_and_labels_are_tidied(saved):
    line = '{"text": "ab", "spans": [{"start": 0.0, "end": 1.0, "label": " anne\u0301e "}]}'
    assert read_examples(saved("a.jsonl", line)) == [Record("ab", (Span(0, 1, "année"),))]


def test_a_line_that_is_not_yet_marked_is_no_example(saved):
    with pytest.warns(match="skipped 1 line with nothing marked"):
        assert read_examples(saved("a.txt", "[a](x)\n\nb\n")) == [Record("a", (Span(0, 1, "x"),))]


@pytest.mark.parametrize("suffix", ["txt", "jsonl", "csv", "tsv", "xlsx", "parquet"])
def test_examples_survive_every_format(tmp_path, suffix):
    records = [
        Record("🚲 bike £40 Leeds", (Span(2, 6, "item"), Span(7, 10, "price"))),
        Record('lamp | "shade"\nand\x01rug', (Span(0, 14, "item"), Span(19, 22, "item")), unknown=("price",)),
    ]
    write_examples(records, tmp_path / f"a.{suffix}")
    assert read_examples(tmp_path / f"a.{suffix}") == records


@pytest.mark.parametrize(
    "content",
    [
        "# Words\npages: pp, pages\n\nprice : 1,000; £ \n",
        "pages: [pp, 'pages']\r\nprice: 1,000\r\nprice: £",
        '{"pages": ["pp", " pages"], "price": ["1,000", "£"]}',
    ],
)
def test_seeds_are_lines_or_json(saved, content):
    assert read_seeds(saved("seeds", content)) == {"pages": ["pp", "pages"], "price": ["1,000", "£"]}


@pytest.mark.parametrize("content", ["pp, pages", "pages:", '{"pages": "pp"}', ""])
def test_unusable_seeds_are_refused(saved, content):
    with pytest.raises(FieldcutError, match=r"seeds\.txt"):
        read_seeds(saved("seeds.txt", content))


@given(st.sampled_from(["csv", "tsv", "jsonl", "txt"]), st.text('text,;\t"\n\r{}[]:1 \x00é', max_size=40))
def test_any_content_is_read_or_refused(tmp_path_factory, suffix, content):
    path = tmp_path_factory.getbasetemp() / f"any.{suffix}"
    path.write_bytes(content.encode())
    try:
        assert all(isinstance(text, str) for text in read_texts(path))
        assert all(isinstance(record, Record) for record in read_examples(path))
    except FieldcutError as error:
        assert str(path) in str(error)
