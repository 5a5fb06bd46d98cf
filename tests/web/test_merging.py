"""Examples that are given with `--examples`: what the answers take from them, in the first run and in later ones."""

import csv
import io

import pytest
from labelling_driver import saved

from fieldcut.jobs.examples import read_examples


@pytest.fixture
def towns(tmp_path, stock):
    """A table that has the town of the first three rows, and no column for any other field."""
    path = tmp_path / "towns.csv"
    path.write_text("text,town\n" + "".join(f'"{text}",{text.split()[-1]}\n' for text in list(stock)[:3]), "utf-8")
    return path


def accept(served, text, spans):
    before = served.call("row", text=text)["row"]["answer"]
    after = {"text": text, "spans": [dict(zip(("start", "end", "label"), span, strict=True)) for span in spans]}
    served.call("change", changes=[{"before": before, "after": after}])


def test_a_field_that_a_table_has_no_column_for_is_unknown_even_if_it_is_made_later(
    serve, texts, answers, stock, towns
):
    served = serve(texts, "--examples", towns)
    for text in list(stock)[3:6]:
        accept(served, text, stock[text])
    assert [example.unknown for example in read_examples(answers)] == [("item", "price")] * 3 + [()] * 3
    assert (served.state["answered"], served.state["partly"]) == (3, 3)
    _, table = served.request("api/export", '{"suffix": ".csv", "final": true}')
    rows = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
    assert [row["price"] for row in rows[:3]] == ["£40", "£41", "£42"]


def test_field_columns_may_name_those_of_the_examples(serve, texts, towns):
    towns.write_text("text,item,town\n🚲 bike in Leeds,bike,Leeds\n", "utf-8")
    assert serve(texts, "--examples", towns, "--field-columns", "town").state["fields"] == [["town", 1]]


def test_a_corrected_example_reaches_its_answer_under_the_fields_new_name(serve, texts, answers, tmp_path):
    examples = tmp_path / "five.txt"
    examples.write_text("[red](item) bike, [Leeds](town)\n", "utf-8")
    with serve(texts, "--examples", examples) as served:
        accept(served, "red bike, Leeds", [(0, 3, "item"), (10, 15, "place")])
        served.call("rename", old="item", new="thing")
    examples.write_text("[red bike](item), [Leeds](town)\nold [lamp](item)\n", "utf-8")
    expected = {"red bike, Leeds": [(0, 8, "thing"), (10, 15, "place")], "old lamp": [(4, 8, "thing")]}
    with serve(texts, "--examples", examples) as served:
        assert (saved(answers), served.state["updated"]) == (expected, 1)
    serve(texts)
    assert saved(answers) == expected
