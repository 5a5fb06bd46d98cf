import csv
import json
import queue
import webbrowser

import pytest
from labelling_driver import Person, Served, saved

import fieldcut
from fieldcut.web.browser import browsing

pytestmark = pytest.mark.filterwarnings("ignore::fieldcut.FieldcutWarning")


def test_a_file_is_labelled_corrected_resumed_and_exported(new_tab, texts, answers, stock, tmp_path):
    with Served(texts) as command:
        person = Person(new_tab(), command.address)
        first = person.text
        assert person.spans == []
        person.correct(stock[first])
        person.accept()
        assert saved(answers) == {first: stock[first]}
        assert saved(answers)[first][0][0] == 2  # The emoji is one code point.

        person.wait_for_proposal()
        second = person.text
        assert second != first and person.spans
        person.correct(stock[second])
        person.mark(*stock[second][2][:2], "place")
        edited = person.spans
        person.reload()
        assert (person.text, person.spans) == (second, edited)
        person.accept()
        assert saved(answers)[second] == edited

        person.press("Control+z")
        assert list(saved(answers)) == [first]
        assert (person.text, person.spans) == (second, edited)
        person.press("Control+z")
        assert person.spans == stock[second]
        person.accept()

    with Served(texts) as command:
        person = Person(new_tab(), command.address)
        assert person.page.inner_text("#answered") == "2"
        person.wait_for_proposal()
        assert person.text not in (first, second) and person.spans

        person.page.locator("#rows tr").nth(3).click()
        person.settle()
        odd = person.text
        person.correct([(2, len(odd), "item")])
        person.accept()

        assert person.export(tmp_path / "out.csv") == "stock.cut.csv"
        assert person.save_model(tmp_path / "model") == "stock.fieldcut"
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["text"]: row for row in csv.DictReader(file)}
    assert list(rows) == list(stock)
    assert rows[odd]["item"] == odd[2:]
    assert rows[first]["town"] == first.split()[-1]
    assert set(fieldcut.load(tmp_path / "model").labels) == {"item", "price", "town"}


def test_everything_can_be_done_by_keyboard_and_edges_by_mouse(new_tab, tmp_path, answers):
    texts = tmp_path / "stock.txt"
    texts.write_text("red oak table, 40 pounds; Leeds\nold gas lamps, 12 pounds; Truro", encoding="utf-8")
    with Served(texts) as command:
        person = Person(new_tab(), command.address)
        first = person.text
        for label in ("item", "price", "town"):
            person.press("Space")
            person.name(label)
        whole = [(0, 13, "item"), (15, 24, "price"), (26, 31, "town")]
        assert person.spans == whole

        person.press("Escape", "ArrowDown", "Alt+ArrowRight", "ArrowDown", "Shift+ArrowLeft", "ArrowDown", "1")
        assert person.spans == [(4, 13, "item"), (15, 17, "price"), (26, 31, "item")]
        person.press("Delete")
        assert len(person.spans) == 2
        person.press("Control+z", "Control+z", "Control+z", "Control+z")
        assert person.spans == whole

        person.token(0).click()
        edge, word = person.page.locator("mark .handle").nth(1).bounding_box(), person.token(4).bounding_box()
        person.page.mouse.move(edge["x"] + 3, edge["y"] + 8)
        person.page.mouse.down()
        person.page.mouse.move(word["x"] + 3, word["y"] + 8, steps=2)
        person.page.mouse.up()
        assert person.spans[0] == (0, 7, "item")
        person.press("Control+z", "Enter", "PageUp")
        assert (person.text, person.spans) == (first, whole)

        person.press("ArrowDown", "F2")
        person.page.keyboard.type("thing\n")
        person.page.wait_for_selector("#record .tag:has-text('thing')")
        person.settle()
        assert saved(answers)[first] == [(0, 13, "thing"), *whole[1:]]
        person.press("ArrowUp", "F2", "Tab", "Tab", "Tab", "Enter")
        person.page.wait_for_selector("#fields :has-text('town')", state="detached")
        person.settle()
        assert saved(answers)[first] == [(0, 13, "thing"), whole[1]]
        person.press("Control+z", "Control+z")
        assert saved(answers)[first] == person.spans == whole

        person.skip()
        person.skip()
        assert person.page.inner_text("#row-number") == "No rows left"
        person.press("PageUp", "Control+f", "ArrowDown")
        person.page.wait_for_selector("#rows tr:focus")
        person.press("Enter")
        assert person.text != first and list(saved(answers)) == [first]


def test_the_browser_reaches_the_page_without_being_given_the_token(new_tab, texts, tmp_path, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr(webbrowser, "open", opened.put)
    with Served(texts) as command, browsing(command.address, tmp_path):
        argument = opened.get()
        assert command.address.split("/")[-2] not in argument and Person(new_tab(), argument).text
    assert not list(tmp_path.glob(".fieldcut-*"))


def test_markup_in_a_record_or_a_name_is_shown_as_text(new_tab, tmp_path):
    text = "<script>document.title = 'ran'</script> <img src=x onerror=\"document.title = 'ran'\">\nשלום &amp; 👩‍👩‍👧 x"
    texts = tmp_path / "<b>.jsonl"
    texts.write_text("".join(json.dumps({"text": text + end}) + "\n" for end in "12"), encoding="utf-8")
    with Served(texts) as command:
        person = Person(new_tab(), command.address)
        shown = person.text
        assert shown[:-1] == text
        person.mark(len(text) - 1, len(text) + 1, "<img src=y>")
        person.accept()
        person.wait_for_proposal()
        person.page.wait_for_selector(".label:has-text('<img src=y>')")
        assert person.page.locator("main img, main script, h1 b").count() == 0
        assert person.page.title() == "<b>.jsonl · fieldcut"
    assert saved(tmp_path / "<b>.examples.jsonl") == {shown: [(len(text) - 1, len(text) + 1, "<img src=y>")]}


def test_no_answer_is_lost_to_a_second_tab_or_a_stopped_server(new_tab, texts, answers, stock):
    with Served(texts) as command:
        one, other = (Person(new_tab(), command.address) for _ in range(2))
        shared = one.text
        assert other.text != shared
        other.open(list(stock).index(shared) + 1)
        other.correct(stock[shared][:1])
        one.correct(stock[shared])
        one.accept()
        other.accept()
        assert "changed elsewhere" in other.page.inner_text("#alert")
        assert (saved(answers), other.spans) == ({shared: stock[shared]}, stock[shared][:1])
        other.press("Control+z")
        assert other.spans == stock[shared]
        other.page.close()
        one.wait_for_proposal()

    one.page.wait_for_selector("#alert")  # It moves the row down, so a drag must not start before it.
    unsent = one.text
    one.correct(stock[unsent])
    one.accept()
    assert "Your answer is kept" in one.page.inner_text("#alert")
    assert one.text == unsent and unsent not in saved(answers)
    one.page.close()
    with Served(texts) as command:
        assert Person(new_tab(), command.address).page.inner_text("#answered") == "2"
    assert saved(answers)[unsent] == stock[unsent]
