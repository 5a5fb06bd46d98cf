"""Splitting and joining CSV, against Python's `csv` module."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldcut.formats import source
from fieldcut.formats.delimited.splitting import Dialect, split
from fieldcut.formats.registry import read_texts
from fieldcut.jobs.examples import write_examples
from fieldcut.records import Record, Span

TEXTS = st.text('a🚲 ,;""\r\n\0', max_size=30)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(TEXTS, st.booleans(), st.booleans(), st.integers(1, 4), st.integers(1, 20))
def test_rows_lines_and_faults_are_pythons_wherever_chunks_end(text, spaced, quoted, most_rows, most_bytes):
    lines = io.StringIO(text, newline="").readlines()
    reader, expected = csv.reader(lines, skipinitialspace=spaced, quoting=0 if quoted else 3, strict=True), []
    try:
        expected.extend((cells, reader.line_num) for cells in reader)
    except csv.Error:
        expected.append("fault")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "CHUNK_ROWS", most_rows)
        patch.setattr(source, "CHUNK_CHARACTERS", most_bytes)
        found = [
            "fault" if fault else (cells, line - 1)
            for rows in split(lines, Dialect(",", spaced, quoted))
            for cells, line, fault in zip(rows, rows.lines[1:], rows.faults, strict=True)
        ]
    assert found[: len(expected) if "fault" in expected else None] == expected


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(TEXTS, min_size=1, max_size=5), st.booleans())
def test_a_table_is_written_as_python_writes_it(tmp_path_factory, texts, has_field):
    texts = [f"a{text}" if text or has_field else "" for text in texts]
    path, expected = tmp_path_factory.getbasetemp() / "written.csv", io.StringIO()
    write_examples([Record(text, (Span(0, 1, "a"),) * has_field) for text in texts], path)
    csv.writer(expected).writerows([text, "a"][: 1 + has_field] for text in ["text", *texts])
    assert path.read_bytes().decode() == expected.getvalue()


@pytest.mark.parametrize("most_rows", [1, 2, 3, 100])
def test_short_rows_are_padded_and_only_the_last_empty_lines_are_dropped(tmp_path, monkeypatch, most_rows):
    monkeypatch.setattr(source, "CHUNK_ROWS", most_rows)
    (tmp_path / "a.csv").write_text("id,text\n1,oak\n\n\n\n2\n3,elm,,\n\n\n\n")
    assert read_texts(tmp_path / "a.csv") == ["oak", "", "", "", "", "elm"]
