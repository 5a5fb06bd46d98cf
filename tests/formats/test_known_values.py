import openpyxl
import pytest

from fieldcut.errors import FieldcutError
from fieldcut.formats.known_values import read_known_values

EXPECTED = {"Walmart": ["WM Supercenter", "WMT"], "Smith, Jones": []}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("shops.txt", "# Shops\nWalmart: WM Supercenter, WMT\n\nSmith, Jones\n"),
        ("shops.txt", "\ufeffWalmart | WM Supercenter | WMT\r\nSmith, Jones |\r\n"),
        ("shops.csv", 'Shop,Also\nWalmart,WM Supercenter\nWalmart, WMT\n"Smith, Jones",\n'),
        ("shops.csv", "Walmart;WM Supercenter;WMT\nSmith, Jones;;\n"),
        ("shops.tsv", "name\nWalmart\tWM Supercenter\tWMT\nSmith, Jones\n"),
        ("shops.json", '{"Walmart": ["WM Supercenter", "WMT"], "Smith, Jones": []}'),
    ],
)
def test_every_way_of_listing_values_gives_the_same(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_known_values(tmp_path / name, "shop") == EXPECTED


def test_a_workbook_lists_them_as_a_table_does(tmp_path):
    book = openpyxl.Workbook()
    for name, spellings in EXPECTED.items():
        book.active.append([name, *spellings])
    book.save(tmp_path / "shops.xlsx")
    assert read_known_values(tmp_path / "shops.xlsx", "shop") == EXPECTED


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("a.txt", "\n", "no values"), ("a.json", '{"a": [1]}', "must be text"), ("a.csv", '"a\n', "do not pair up")],
)
def test_a_wrong_file_is_refused_by_name(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(FieldcutError, match=f"{name}: .*{message}"):
        read_known_values(tmp_path / name, "shop")
