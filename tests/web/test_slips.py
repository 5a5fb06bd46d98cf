"""Everyday slips of the hand, in a real browser. None may change an answer unseen."""

import json

import pytest
from labelling_driver import Person, saved


@pytest.fixture
def person(visit, texts, answer):
    """At a row with a proposal, after three answers."""
    answer(0, 1, 2)
    return visit(texts)


@pytest.fixture
def beginner(visit, tmp_path):
    """At the first row of a file with no answers."""
    texts = tmp_path / "stock.txt"
    texts.write_text("Flat 4, Mill Lane, Leeds\nFlat 9, Mill Road, Truro", encoding="utf-8")
    return visit(texts)


def labels(spans):
    return [label for *_, label in spans]


def test_retyping_a_name_after_too_many_backspaces_runs_no_command(person, answers, stock):
    person.accept()
    before, text = saved(answers), person.text
    person.correct(stock[text])
    person.token(len(text) - 1).click()
    person.press("i", "Backspace", "Backspace")
    assert person.spans == stock[text]
    person.type("unit\n")
    assert (saved(answers), person.text, labels(person.spans)) == (before, text, ["item", "price", "unit"])


def test_a_name_typed_for_the_word_that_was_selected_for_you_names_it(beginner):
    text = beginner.text
    beginner.press("Space")
    beginner.type("flat\nstreet\n")
    assert (beginner.text, beginner.spans) == (text, [(0, 6, "flat"), (8, 12, "street")])


def test_a_name_typed_with_nothing_selected_waits_for_its_words(person, answers):
    text, spans = person.text, person.spans
    person.glance()
    person.type("subtrum\n")
    person.click("#accept")
    assert (person.text, person.spans, len(saved(answers))) == (text, spans, 3)
    person.token(0).click()
    person.press("Enter")
    assert person.spans[0] == (0, 1, "subtrum")


def test_a_name_can_be_typed_with_an_input_method(beginner, answers):
    keyboard = beginner.page.context.new_cdp_session(beginner.page)
    beginner.press("Space")
    for typed, chosen in [("へや", "部屋"), ("とおり", "通り")]:
        keyboard.send("Input.imeSetComposition", {"text": typed, "selectionStart": 1, "selectionEnd": 1})
        before = beginner.spans
        beginner.press("ArrowDown", "Enter")  # They choose among the input method's candidates.
        assert beginner.spans == before
        keyboard.send("Input.insertText", {"text": chosen})
        beginner.press("Enter")
    assert (beginner.spans, saved(answers)) == ([(0, 6, "部屋"), (8, 12, "通り")], {})


def test_a_double_click_or_a_second_enter_accepts_one_row(person, answers):
    person.page.evaluate("performance.now = () => 1e9")  # However slow the machine, no time passes.
    person.page.dblclick("#accept", delay=50)
    person.settle()
    assert len(saved(answers)) == 4
    person.accept()
    person.press("Enter", "PageDown")
    assert len(saved(answers)) == 5 and "only just appeared" in person.page.inner_text("#hint")


def test_a_correction_is_saved_or_discarded_before_its_row_is_left(person, answers):
    text, proposed = person.text, person.spans
    person.accept()
    for choice, label in [("discard", proposed[0][2]), ("save", "thing")]:
        person.press("PageUp")
        person.mark(*proposed[0][:2], "thing")
        assert "not saved" in person.page.inner_text("#status")
        person.click("#skip")
        person.answer_dialog(choice)
        assert person.text != text and "Saved in" in person.page.inner_text("#status")
        assert saved(answers)[text][0][2] == label


def test_accept_takes_the_name_that_is_being_typed(beginner, answers):
    text = beginner.text
    beginner.drag(0, 6)
    beginner.type("flat")
    beginner.click("#accept")
    assert saved(answers) == {text: [(0, 6, "flat")]}


def test_accept_does_not_make_a_field_of_half_a_name(person, answers, stock):
    person.correct(stock[text := person.text])
    person.drag(0, 1)
    person.type("pri")
    person.click("#accept")
    assert text not in saved(answers) and "Tab for “price”" in person.page.inner_text("#hint")
    person.press("Tab", "Enter")
    assert saved(answers)[text] == [(0, 1, "price"), *stock[text]]


def test_a_proposal_that_predates_some_fields_is_replaced_once_they_are_learned(visit, texts, answers, stock):
    first = next(iter(stock))
    answers.write_text(json.dumps({"text": first, "spans": [{"start": 2, "end": 6, "label": "item"}], "partial": True}))
    person = visit(texts)
    person.correct(stock[person.text])
    person.accept()
    person.wait_for_proposal()
    assert labels(person.spans) == ["item", "price", "town"]


def test_a_digit_is_a_fields_number_unless_a_name_follows_it(beginner):
    beginner.mark(0, 4, "kind")
    beginner.name("flat")
    beginner.press("Space", "2")
    assert beginner.spans[2:] == [(8, 17, "flat")]
    beginner.type("nd_line\n")
    beginner.press("1", "ArrowUp", "Control+z")
    assert beginner.spans[2:] == [(8, 17, "2nd_line")]


def test_a_new_field_or_space_never_swallows_other_fields(person, stock):
    person.correct(spans := stock[person.text])
    person.press("Escape", "n", "Enter", "Escape")
    person.click("#add-field")
    person.type("x\n")
    person.press("Escape", "ArrowDown", "Space", "Space")
    assert person.spans == spans
    person.press("Escape", "Space", "Space", "Space", "1")
    assert person.spans == [(0, 1, "item"), *spans]


def test_enter_in_an_empty_picker_only_closes_it(person, answers):
    person.glance()
    person.token(3).click()
    person.press("Enter")
    assert len(saved(answers)) == 3 and not person.page.locator("#picker.open").count()


def test_a_rename_in_one_tab_reaches_the_answers_of_another(serve, new_tab, texts, answer, answers, stock):
    answer(0, 1, 2)
    served = serve(texts)
    one, other = (Person(new_tab(), served.address) for _ in range(2))
    text = other.text
    other.correct(stock[text])
    other.page.route("**/api/state", lambda route: route.abort())  # It must hold even before that tab has heard.
    one.rename("town", "place")
    other.accept()
    assert labels(saved(answers)[text]) == ["item", "price", "place"]
    assert "town" not in answers.read_text("utf-8") + other.page.inner_text("#fields")


def test_the_fields_on_show_are_those_in_use_with_no_twins(person, answers):
    person.click("#fields .choose")
    assert "Select the words" in person.page.inner_text("#hint")
    person.mark(0, 1, "icon")
    person.press("Control+z")
    assert "icon" not in person.page.inner_text("#fields")
    person.page.get_by_label("Rename or delete item").click()
    person.answer_dialog("")
    assert person.page.locator("#new-field:focus").count()
    person.rename("item", "Town")
    assert {label for spans in saved(answers).values() for label in labels(spans)} == {"price", "town"}


def test_a_cut_can_fall_inside_katakana_but_never_inside_a_grapheme(visit, tmp_path, answers):
    texts = tmp_path / "stock.txt"
    texts.write_text("🇯🇵🇰🇷 トヨタカローラ\n🇯🇵🇰🇷 トヨタプリウス", encoding="utf-8")
    person = visit(texts)
    text = person.text
    person.mark(0, 1, "flag")
    person.mark(5, 8, "make")
    person.mark(8, 12, "model")
    person.accept()
    person.wait_for_proposal()
    assert saved(answers)[text] == [(0, 2, "flag"), (5, 8, "make"), (8, 12, "model")]
    assert (5, 8, "make") in person.spans
