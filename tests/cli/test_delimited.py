"""Quotes and formula guards in CSV and TSV."""

from pathlib import Path

import pytest

from fieldcut import limits
from fieldcut.formats.registry import read_texts


@pytest.mark.parametrize("separator", ["\t", "|"])
def test_stray_quotes_neither_join_rows_nor_change(run, separator):
    texts = ['"Untitled, £5', "second row", 'vinyl 12"', '"Tides"']
    lines = [f"id{separator}text", *(f"{row}{separator}{text}" for row, text in enumerate(texts))]
    Path("in.tsv").write_text("\n".join(lines), encoding="utf-8")
    for _ in range(2):
        assert read_texts("in.tsv") == texts
        assert run("parse price in.tsv -o in.tsv").code == 0
    written = Path("in.tsv").read_text(encoding="utf-8").splitlines()
    assert separator == "|" or all(map(str.startswith, written, lines))


def test_a_quoted_cell_of_several_lines_is_one_row_of_tsv():
    Path("in.tsv").write_text('id\ttext\n1\t"12 High St\nLeeds"\n2\t"a ""b"""\n')
    assert read_texts("in.tsv") == ["12 High St\nLeeds", 'a "b"']


@pytest.mark.parametrize("output", ["in.csv", "out.csv"])
def test_cells_from_csv_go_back_as_they_were_and_new_ones_are_guarded(run, model, save, table, output):
    given = {"text": "=oak table; Hull (1999)", "phone": "+1-555-0100", "@handle": "@kuhn", "'=own": "'=1"}
    save("in.csv", [given, given.values()])
    for source in ("in.csv", output):
        assert run(f"parse stock.fieldcut {source} -o {output}").code == 0
        (row,) = table(output)
        assert {key: row[key] for key in given} == given and row["item"] == "'=oak table"


@pytest.mark.parametrize("name", ["in.csv", "in.tsv"])
def test_a_huge_quoted_cell_is_refused_for_its_size(run, monkeypatch, name):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 1000)
    Path(name).write_text('text\n"' + "word\n" * 500 + '"\n')
    assert "line 2: a quoted cell is longer than the limit of 1,000" in run(f"parse price {name} --column text").err


def test_spaces_after_commas_inside_quotes_do_not_strip_other_cells():
    Path("in.csv").write_text('text\n"oak, ash"\n  elm\n')
    assert read_texts("in.csv") == ["oak, ash", "  elm"]
