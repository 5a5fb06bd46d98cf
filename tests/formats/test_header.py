import csv

import openpyxl
import pytest

from fieldcut import FieldcutError
from fieldcut.formats.registry import read_texts

pytestmark = pytest.mark.filterwarnings("ignore::fieldcut.errors.FieldcutWarning")

TEXTS = ["was £30 in town", "now £19.99 online"]


@pytest.fixture(params=["csv", "xlsx"])
def texts_of(request, tmp_path):
    def texts_of(rows, **options):
        path = tmp_path / f"a.{request.param}"
        if request.param == "csv":
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
        else:
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
        return read_texts(path, **options)

    return texts_of


@pytest.mark.parametrize("column", [None, "listing"])
@pytest.mark.parametrize(
    "title", [[["Prices"]], [["Listing"]], [["価格"]], [["Prices"], ["Q1"]], [["Exported", "3 Mar 2024"]], [["2024"]]]
)
def test_any_title_above_the_header_is_skipped(texts_of, title, column):
    rows = [["id", "listing", "stock"], [101, TEXTS[0], 1], [102, TEXTS[1], 2]]
    assert texts_of([*title, *rows], column=column) == TEXTS


def test_a_title_is_skipped_above_a_table_with_no_numbers(texts_of):
    assert texts_of([["People"], ["Name", "Town"], ["Ada Quill", "Hull"], ["Li Wu", "York"]]) == ["Ada Quill", "Li Wu"]


def test_one_name_above_texts_with_unquoted_commas_is_the_header(tmp_path):
    texts = ["Rose Cottage, Hull", "Mill House, York", "12 High St, Bath"]
    (tmp_path / "a.csv").write_text("\n".join(["address", *texts]))
    assert read_texts(tmp_path / "a.csv") == texts


def test_ids_are_not_taken_for_the_text_when_only_they_have_a_name(texts_of):
    with pytest.raises(FieldcutError, match="only column name"):
        texts_of([["Prices", None], [101, TEXTS[0]], [102, TEXTS[1]]])


@pytest.mark.parametrize(
    "date",
    [
        *("3 Mar 2024", "March 3, 2024", "Sun, 3 Mar 2024 10:15:00 GMT", "3rd of March 2024", "March 2024", "3 Mar"),
        *("3. März 2024", "3 de marzo de 2024", "3 марта 2024 г.", "3/4/2024 9:30 PM", "9:30 am"),
        "Sun Mar  3 10:15:00 UTC 2024",
    ],
)
def test_a_column_of_dates_is_not_the_text(texts_of, date):
    assert texts_of([["id", "listing", "added"], [1, TEXTS[0], date], [2, TEXTS[1], date]]) == TEXTS


@pytest.mark.parametrize("other", ["12 High St", "Kuhn 1962", "paid on 3 Mar 2024"])
def test_a_second_column_of_phrases_is_still_a_question(texts_of, other):
    with pytest.raises(FieldcutError, match="which column"):
        texts_of([["listing", "other"], [TEXTS[0], other], [TEXTS[1], other]])
