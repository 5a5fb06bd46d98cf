"""Random keys, clicks, reloads and second tabs, after which everything that holds the answers must agree."""

import json
import random

from labelling_driver import Person, saved

SEED, STEPS = 0, 120
KEYS = ["Space", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Shift+ArrowLeft", "Alt+ArrowRight", "Escape"]
KEYS += ["Delete", "Backspace", "1", "2", "3", "s", "u", "Control+m"]
COMMANDS = ["Enter", "Enter", "Enter", "PageUp", "PageUp", "PageDown", "Control+z"]
NAMES = ["unit", "Town", "2nd", "price", "bus"]


def click(person, selector, chance):
    """Click wherever one of the matching elements is, as a person would, even if something else covers it."""
    boxes = person.page.eval_on_selector_all(selector, "all => all.map(each => each.getBoundingClientRect())")
    if boxes:
        box = chance.choice(boxes[:8])
        person.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        person.settle()


def edit(person, chance):
    """Something that must not touch the file."""
    match chance.randrange(5):
        case 0:
            click(person, "#record .token", chance)
        case 1:
            click(person, "#record .token", chance)
            person.type(chance.choice(NAMES) + chance.choice(["", "\n"]))
        case 2:
            person.reload()
        case _:
            person.press(*chance.choices(KEYS, k=2))


def command(person, chance):
    person.glance()
    match chance.randrange(8):
        case 0:
            click(person, "#rows tr", chance)
        case 1:
            click(person, "#fields .edit", chance)
        case 2:
            click(person, ".actions button", chance)
        case _:
            person.press(chance.choice(COMMANDS))
    if person.page.is_visible("#field-dialog"):
        person.page.fill("#field-name", chance.choice(NAMES))
        person.answer_dialog(chance.choice(["rename", "rename", "delete", ""]))
    if person.page.is_visible("#unsaved-dialog"):
        person.answer_dialog(chance.choice(["save", "discard", ""]))


def test_the_file_the_answered_tab_and_the_export_agree(serve, new_tab, texts, answer, answers, tmp_path):
    answer(0, 1)
    chance, served = random.Random(SEED), serve(texts)
    tabs = [Person(new_tab(), served.address) for _ in range(2)]
    person, versions = tabs[0], set()
    for _ in range(STEPS):
        if chance.random() < 0.15:
            person = chance.choice(tabs)
        before = answers.read_bytes()
        versions.add(before)
        if chance.random() < 0.5:
            edit(person, chance)
            assert answers.read_bytes() == before
        else:
            command(person, chance)
        assert "not understood" not in person.page.text_content("#alert")
    assert len(versions) > 5

    served.wait_until_learned()
    in_file = saved(answers)
    for person in tabs:  # Neither is reloaded: each must have kept up.
        person.page.click("#show-answered")
        person.wait_until(lambda person=person: person.table() == in_file)
    status, table = served.request("api/export", json.dumps({"suffix": ".jsonl"}))
    (tmp_path / "out.jsonl").write_bytes(table)
    assert status == 200 and saved(tmp_path / "out.jsonl").items() >= in_file.items()
    labels = {label for spans in in_file.values() for *_, label in spans}
    assert len(labels) == len({label.lower() for label in labels})
