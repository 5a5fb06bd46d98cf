"""What the page shows for judging the cut: the table, its search, the distinct values and the spot check."""

import json
from itertools import pairwise

import pytest
from labelling_driver import Person, saved

from fieldcut.web import progress

IS_CUT_OFF = "all => all.some(each => each.scrollWidth > each.clientWidth)"


def test_the_table_shows_whole_rows_and_finds_one_by_its_words_or_number(visit, texts, answer, stock):
    answer(0, 1, 2)
    person = visit(texts)
    assert person.table().keys() == set(list(stock)[3:])
    person.page.fill("#search", "OAK")
    assert person.table().keys() == {text for text in stock if "oak" in text}
    person.open(17)
    assert person.text == list(stock)[16]
    person.page.check("#in-columns")
    person.table()
    assert person.page.locator("th").all_inner_texts()[2:] == ["item", "price", "town", "In no field"]
    assert not person.page.eval_on_selector_all("#scroller, td", IS_CUT_OFF)


def test_an_odd_value_comes_first_and_opens_its_rows(visit, texts, answer, stock):
    answer(*range(21))  # Three more have this town, so the model does not learn the mistake.
    person = visit(texts)
    person.open(3)
    odd = person.text
    person.mark(*stock[odd][2][:2], "price")
    person.accept()
    person.table("values")
    person.page.click("#value-fields button:text-is('price')")
    person.table()
    assert person.page.inner_text("#rows tr").split() == ["1", "Bath"]
    person.page.click("#rows tr")
    assert list(person.table()) == [odd]
    person.click("#rows tr")
    assert person.text == odd


def test_stopping_is_advised_only_after_a_spot_check(serve, new_tab, texts, answer, answers, monkeypatch):
    monkeypatch.setattr(progress, "SPOT_CHECK_ROWS", 4)
    answer(*range(6))
    person = Person(new_tab(), serve(texts).address)
    for _ in range(10):
        person.accept()
    assert person.page.inner_text("#verdict").endswith("Time for a spot check.")
    person.click("#check")
    person.accept()
    drawn = person.text
    person.skip()
    person.click("#check")
    assert person.text == drawn  # A hard row cannot be dodged.
    for _ in range(3):
        person.accept()
    assert person.page.inner_text("#verdict") == "4 of 4 random rows were right. You can stop."
    assert person.page.inner_text("#right") == "84–100%"  # 20 rows are answered, and 51% or more of the other 10.
    person.press("Control+z")
    person.mark(0, 1, "item")
    person.accept()
    assert person.page.inner_text("#verdict") == "3 of 4 random rows were right. More answers will help."
    assert len(saved(answers)) == 20


def test_with_every_row_answered_all_are_right(serve, texts, answer):
    answer(*range(30))
    assert serve(texts).state["right"] == [1, 1]


def test_no_fields_name_runs_off_the_row_or_into_another(visit, tmp_path):
    names = ["StreetNamePostDirectional", "StreetNamePreDirectional", "Zip"] * 3
    spans = [{"start": 2 * at, "end": 2 * at + 1, "label": name} for at, name in enumerate(names)]
    (tmp_path / "stock.jsonl").write_text(json.dumps({"text": "N S E W N S E W N", "spans": spans}))
    person = visit(tmp_path / "stock.jsonl")
    person.open(1)
    assert len(person.spans) == 9 and not person.page.eval_on_selector_all("#record, .tag", IS_CUT_OFF)
    tags = person.page.eval_on_selector_all(".tag", "all => all.map(each => each.getBoundingClientRect())")
    assert all(one["right"] < other["left"] or one["bottom"] < other["top"] for one, other in pairwise(tags))


@pytest.mark.filterwarnings("ignore::fieldcut.FieldcutWarning")
def test_a_long_row_counts_its_hidden_fields_and_the_picker_keeps_off_the_buttons(visit, tmp_path, answers):
    text = "".join(f"line {line}\n" for line in range(10, 40))
    spans = [{"start": 8 * line + 5, "end": 8 * line + 7, "label": "number"} for line in range(30)]
    (tmp_path / "stock.jsonl").write_text(json.dumps({"text": text, "spans": spans}))
    person = visit(tmp_path / "stock.jsonl")
    person.open(1)
    hidden = int(person.page.inner_text("#below").removesuffix(" more fields below"))
    assert 15 < hidden < 30 and person.page.is_hidden("#above")
    person.token(len(text) - 2).click()
    picker, word = person.page.locator("#picker").bounding_box(), person.token(len(text) - 2).bounding_box()
    assert picker["y"] >= 0 and picker["y"] + picker["height"] < word["y"]
    person.page.wait_for_selector("#above")
