import datetime
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldcut.errors import FieldcutError
from fieldcut.records import Problem

LOCALES = "en_US en_GB en_CA en_IN de fr es it pt_BR nl sv pl ru uk tr cs fi hu ja zh ko ar_EG he hi th vi id el lt lv"
DAYS = st.dates(datetime.date(1950, 1, 1), datetime.date(2030, 12, 31))


@pytest.fixture(scope="module")
def dates(column):
    def read(*texts, **options):
        return [record.spans[0].date for record in column(texts, "date", **options)]

    return read


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2024-06-13", "2024-06-13"),
        ("2024-06", "2024-06"),
        ("06/2024", "2024-06"),
        ("(1995b).", "1995"),
        ("20240613", "2024-06-13"),
        ("13062024", "2024-06-13"),
        ("13JUN2024", "2024-06-13"),
        ("Sept. 5, 2001", "2001-09-05"),
        ("the 3rd of May, 2021", "2021-05-03"),
        ("2018 Apr 13", "2018-04-13"),
        ("Tue, 5 Mar 2024 10:00:00 GMT", "2024-03-05"),
        ("2024-06-13T23:59:01+02:00", "2024-06-13"),
        ("5. März 2020", "2020-03-05"),
        ("5 MAERZ 2020", "2020-03-05"),
        ("1er fevrier 2024", "2024-02-01"),
        ("mar. 5 juin 2024", "2024-06-05"),
        ("15 de agosto de 2020", "2020-08-15"),
        ("2019年4月7日", "2019-04-07"),
        ("２０１９年４月", "2019-04"),
        ("١٣/٠٦/٢٠٢٤", "2024-06-13"),
        ("03/03/2024", "2024-03-03"),
        ("29 Feb 2000", "2000-02-29"),
    ],
)
def test_a_date_is_as_precise_as_its_text(dates, text, date):
    assert dates(text) == [date]


@pytest.mark.parametrize(
    "text",
    [
        *("29 Feb 1900", "31/04/2024", "2024-13-06", "May 23-25", "April 8-11, 1991", "July / August 1992", "1990s"),
        *("Q3 2024", "3 Foo 2024", "before 1990", "平成31年4月7日", "May", "12", "10:30", "soon", "1" * 200),
    ],
)
def test_what_is_not_one_date_is_null(column, text):
    assert column([text], "date", "2024-12-31").problems() == {("x", Problem.UNREADABLE): 1}


@pytest.mark.parametrize("locale", LOCALES.split())
def test_babels_dates_read_back_in_their_locale(dates, locale):
    draw = random.Random(locale)
    for length in ("short", "medium", "long", "full"):
        # Only the locale can settle the order of the first twelve days.
        for last_day in (12, 28):
            days = [
                datetime.date(draw.randint(1950, 2030), draw.randint(1, 12), draw.randint(1, last_day))
                for _ in range(25)
            ]
            texts = [format_date(day, length, locale) for day in days]
            assert dates(*texts, locale=locale, reference_date=2024) == list(map(str, days))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(DAYS, min_size=1, max_size=8),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%Y/%m/%d", "%d%m%Y"]),
    st.sampled_from([None, "en_US", "de"]),
)
def test_a_column_with_evidence_is_never_swapped_whatever_the_locale(dates, days, form, locale):
    days = [*days, datetime.date(1999, 5, 23)]
    assert dates(*(day.strftime(form) for day in days), locale=locale, reference_date=2024) == list(map(str, days))


def test_without_evidence_the_order_is_left_open(column, dates):
    texts = "03/04/2024", "2024-03-04", "05/05/2024"
    assert dates(*texts) == [None, "2024-03-04", "2024-05-05"]
    assert column(texts, "date").problems() == {("x", Problem.NO_ORDER): 1}
    assert dates(*texts, locale="fr")[:2] == dates(*texts, date_order="dmy")[:2] == ["2024-04-03", "2024-03-04"]


def test_a_column_that_mixes_orders_gives_only_the_dates_that_have_one_reading(dates):
    assert dates("13/04/2024", "04/14/2024", "03/04/2024", locale="de") == ["2024-04-13", "2024-04-14", None]


def test_one_date_settles_any_number_of_others(dates):
    assert set(dates(*["03/04/2024"] * 100, "25/04/2024")) == {"2024-04-03", "2024-04-25"}


def test_a_stray_date_does_not_unsettle_its_column(dates):
    assert dates("03/04/2024", "04/14/2024", *["13/04/2024"] * 30)[:2] == ["2024-04-03", None]


def test_short_dates_that_may_start_with_their_year_are_not_guessed(dates):
    texts = "24-06-13", "24-06-14", "24-07-01"
    assert dates(*texts, reference_date=2024) == [None] * 3
    assert dates(*texts, reference_date=2024, date_order="ymd") == ["2024-06-13", "2024-06-14", "2024-07-01"]
    assert dates("13-06-24", "14-06-24", reference_date=2024) == ["2024-06-13", "2024-06-14"]


def test_a_column_shows_whether_its_short_forms_have_days_or_years(dates):
    assert dates("2012", "1998") == ["2012", "1998"]
    assert dates("2012", "0207", "3101", reference_date=2024) == ["2024-12-20", "2024-07-02", "2024-01-31"]
    assert dates("Jun 24", "Jul 4", reference_date=2024) == ["2024-06-24", "2024-07-04"]
    assert dates("Jun-24", "Jul-98", reference_date=2024) == ["2024-06", "1998-07"]


def test_a_missing_year_or_century_needs_a_reference(column):
    assert column(["Jun 4", "13/9/58", "1958"], "date").problems() == {("x", Problem.NO_YEAR): 2}


@pytest.mark.parametrize("reference", ["2025-01-05", "5 January 2025", datetime.date(2025, 1, 5)])
def test_dates_fall_on_or_before_one_reference_date(dates, reference):
    found = dates("12/28", "0105", "Jan 6", "3/9/58", "3/9/31", reference_date=reference)
    assert found == ["2024-12-28", "2025-01-05", "2024-01-06", "1958-03-09", "2031-03-09"]


@pytest.mark.parametrize("holder", [list, pa.array, pd.Series, lambda days: np.array(days, "datetime64[ns]")])
def test_dates_fall_nearest_their_own_rows_reference(dates, holder):
    references = holder([datetime.date(2025, 1, 2), datetime.date(2024, 12, 30), None])
    assert dates("Dec 31", "Jan 2", "Jan 2", reference_date=references) == ["2024-12-31", "2025-01-02", None]


def test_a_reference_that_is_a_year_is_the_dates_year(dates):
    assert dates("Dec 31", "Feb 29", reference_date=pd.Series([2019, 2023.0])) == ["2019-12-31", None]


@pytest.mark.parametrize(("reference", "message"), [("03/04/2024", "is not a date"), ([2024] * 2, "has 2 rows")])
def test_a_wrong_reference_is_refused(dates, reference, message):
    with pytest.raises(FieldcutError, match=message):
        dates("Jun 4", reference_date=reference)


def test_a_table_has_a_date_cell_only_for_a_whole_date(column):
    table = column(["2024-06-13", "June 2024", "[1 May 2020] or [soon]", "soon"], "date").to_arrow()
    assert table["x_value"].to_pylist() == [datetime.date(2024, 6, 13), None, None, None]
    assert table["x_iso"].to_pylist() == ["2024-06-13", "2024-06", "2020-05-01 | ?", None]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.from_regex(r"(\d{1,4}|[-/. ,':T年月]|May|mar|x){1,7}", fullmatch=True), min_size=1, max_size=9))
def test_any_text_gives_a_real_date_or_null(dates, texts):
    for date in filter(None, dates(*texts, reference_date="2024-06-30")):
        datetime.date.fromisoformat(f"{date}-01-01"[:10])
