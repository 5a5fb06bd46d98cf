import pickle

import pytest

import fieldcut
from fieldcut.errors import FieldcutError

SHOPS = {"Walmart": ["WM Supercenter"], "McDonald's": [], "Café Rio": [], "Barnes & Noble": [], "C++": [], "C#": []}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((text, "Walmart") for text in ("WAL-MART", "wal mart.", "Ｗａｌｍａｒｔ", "wm  supercenter")),
        ("MCDONALDS", "McDonald's"),
        ("CAFE RIO", "Café Rio"),
        ("BARNES AND NOBLE", "Barnes & Noble"),
        ("c#,", "C#"),
        ("C", None),
        ("Walmart Pharmacy", None),
        ("--", None),
    ],
)
def test_a_name_is_found_despite_case_spacing_and_punctuation(column, text, name):
    assert column([text], values={"x": SHOPS})[0].spans[0].name == name


def test_a_decimal_mark_is_not_ignored(column):
    assert [record.spans[0].name for record in column(["1,5 L", "15 l"], values={"x": ["1.5L"]})] == ["1.5L", None]


def test_values_that_match_nothing_are_counted(column):
    parsed = column(["Aldi", "WAL-MART", "Aldi", "[Lidl], [Walmart]"], values={"x": SHOPS})
    assert parsed.unread() == {"x": 3} and parsed.unread_texts() == {"x": {"Aldi": 2, "Lidl": 1}}
    assert parsed.to_arrow()["x_name"].to_pylist() == [None, "Walmart", None, "? | Walmart"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["Walmart"], "must list each field's values"),
        ({"x": "shops.txt"}, "must be text: a list of names"),
        ({"x": {"Walmart": [7]}}, "must be text"),
        ({"x": []}, "given no values"),
        ({"x": {"Walmart": ["WM"], "Waste Management": ["wm"]}}, "'wm' stands for both"),
        ({"y": ["Walmart"]}, "no field 'y'"),
    ],
)
def test_wrong_values_are_refused(column, values, message):
    with pytest.raises(FieldcutError, match=message):
        column(["Aldi"], values=values)


def test_values_survive_saving_pickling_and_renaming(tmp_path):
    examples = ["paid [WAL-MART](shop) [4.50](sum)", "paid [CAFE RIO](shop) [12.00](sum)"]
    model = fieldcut.learn(
        ["paid WM SUPERCENTER 3.10"], examples=examples, values={"shop": iter(["Walmart", "Café Rio"])}
    )
    model.save(tmp_path / "model")
    for copy in (fieldcut.load(tmp_path / "model"), pickle.loads(pickle.dumps(model)), model.rename({"shop": "payee"})):
        assert copy.parse("paid WAL-MART 9.99").spans[0].name == "Walmart"
