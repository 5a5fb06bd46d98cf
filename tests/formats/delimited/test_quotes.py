"""Two stray quotes make valid CSV of the rows between them. A cell of several lines is still one cell."""

import csv

import pytest

from fieldcut import FieldcutError, FieldcutWarning
from fieldcut.formats.registry import read_texts


def with_stray_quotes(path, header, form, between):
    texts = ["oak table"] * 300 + ['"Untitled', *["wool coat"] * between, 'vinyl 12"', "lamp"]
    path.write_text("\n".join([header, *(form.format(n=n, text=text) for n, text in enumerate(texts))]))
    return path


@pytest.mark.parametrize(
    ("header", "form", "between"),
    [
        ("id,text", "{n},{text}", 1),
        ("id,text", "{n},{text}", 20_000),
        ("text;code;town", "{text};A-{n};York", 2),
        ("town,text", "York,{text}", 8),
    ],
)
def test_rows_that_stray_quotes_would_join_are_refused(tmp_path, header, form, between):
    with pytest.raises(FieldcutError, match=f"lines 302 to {303 + between}: these look like rows"):
        read_texts(with_stray_quotes(tmp_path / "a.csv", header, form, between))


@pytest.mark.parametrize(
    ("header", "form", "between"),
    [("id,text", "{n},{text}", 0), ("town,text", "York,{text}", 3), ("text", "{text}", 50)],
)
def test_lines_that_may_be_rows_get_a_warning(tmp_path, header, form, between):
    with pytest.warns(FieldcutWarning, match=f"lines 302 to {303 + between}"):
        assert len(read_texts(with_stray_quotes(tmp_path / "a.csv", header, form, between))) == 302


@pytest.mark.filterwarnings("error")
def test_addresses_and_poems_are_single_cells(tmp_path):
    texts = ["Ada Quill\n12 High St, Leeds\nLS1 4AB, UK", "Flat 2\nLeeds, UK", "Roses are red,\n" * 30, "1\n2\n3\n"]
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    assert read_texts(tmp_path / "a.csv") == texts
