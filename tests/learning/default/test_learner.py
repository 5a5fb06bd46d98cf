from dataclasses import replace
from random import Random
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fieldcut
from fieldcut import FieldcutWarning, Record, Span
from fieldcut.formats.inline import parse_inline

pytestmark = pytest.mark.filterwarnings("ignore:Fewer than")

ITEMS = ["oak table", "desk lamp", "wool coat", "garden hose", "toy train", "red bicycle", "kettle"]
TOWNS = ["Leeds", "York", "Hull", "Bath", "St Ives", "Köln", "Perth", "Derby"]


def marked(line):
    return parse_inline(line, "test")


def stock(count, seed=0, pattern="[{}](item); [{}](town) ([{}](year))"):
    rng = Random(seed)
    return [marked(pattern.format(rng.choice(ITEMS), rng.choice(TOWNS), rng.randint(1950, 1999))) for _ in range(count)]


def texts(records):
    return [record.text for record in records]


def fields(record):
    return [(span.label, span.text) for span in record.spans]


ROWS = stock(200, seed=1)


@pytest.fixture(scope="module")
def model():
    return fieldcut.learn(texts(ROWS), examples=stock(5))


def test_five_examples_cut_regular_rows_exactly(model):
    assert [record.spans for record in model.parse(texts(ROWS))] == [record.spans for record in ROWS]


@pytest.mark.parametrize("unlabelled", [0, 1, 200])
@pytest.mark.parametrize("count", [1, 300])
def test_any_number_of_examples_serves_with_or_without_text(count, unlabelled):
    examples = stock(count)
    learned = fieldcut.learn(texts(ROWS)[:unlabelled], examples=examples)
    assert learned.parse(examples[0].text).spans == examples[0].spans


@pytest.mark.filterwarnings("error:There is no text")
def test_enough_examples_are_learned_alone_unless_a_field_has_only_seeds(monkeypatch):
    def features(rows, **options):
        return fieldcut.learn(rows, examples=stock(20), **options).cutter.keys.tolist()

    monkeypatch.setattr("fieldcut.learning.default.learner._ENOUGH_EXAMPLES", 100)
    rows = [f"{text} brand new" for text in texts(ROWS)]
    assert features(rows) == features([])
    assert len(features(rows, seeds={"state": ["new"]})) > len(features([]))


def test_output_follows_the_examples_in_their_edge_punctuation():
    learned = fieldcut.learn(texts(ROWS), examples=stock(5, pattern="[{};](item) [{}](town) [({})](year)"))
    assert fields(learned.parse("kettle; Hull (1961)")) == [("item", "kettle;"), ("town", "Hull"), ("year", "(1961)")]


def test_a_bracket_opened_inside_a_field_is_closed_inside_it():
    learned = fieldcut.learn(examples=stock(10, pattern="[{} (used) one](item); [{}](town) ([{}](year))"))
    assert fields(learned.parse("kettle (used); Hull (1961)"))[0] == ("item", "kettle (used)")


def test_an_example_whose_span_ends_inside_a_token_teaches_the_rows_that_have_a_cut_there():
    examples = [marked(f"[ab](kind)[cd](code) [{n}](size)") for n in range(5)]
    learned = fieldcut.learn(examples=examples)
    assert fields(learned.parse("ab cd 9")) == [("kind", "ab"), ("code", "cd"), ("size", "9")]


def test_partial_examples_teach_what_each_of_them_marks():
    examples = [replace(row, spans=(row.spans[i % 3],), partial=True) for i, row in enumerate(stock(24))]
    learned = fieldcut.learn(texts(ROWS), examples=examples)
    assert np.mean([got.spans == row.spans for got, row in zip(learned.parse(texts(ROWS)), ROWS, strict=True)]) > 0.9


def test_fields_that_only_cue_words_tell_apart_are_learned():
    def journeys(count, rng):
        stops = [
            [f"from [{a}](origin)", f"to [{b}](destination)"] for a, b in (rng.sample(TOWNS, 2) for _ in range(count))
        ]
        return [marked("a seat " + " ".join(rng.sample(pair, 2))) for pair in stops]

    rows = journeys(100, Random(1))
    learned = fieldcut.learn(texts(rows), examples=journeys(20, Random(0)))
    assert [record.spans for record in learned.parse(texts(rows))] == [record.spans for record in rows]


def labels_found(learned):
    return [[label for label, _ in fields(record)] for record in learned.parse(texts(ROWS))]


def test_seed_words_and_phrases_name_the_fields():
    seeds = {"item": ["oak table", "lamp"], "town": ["leeds", normalize("NFD", "Köln")], "year": ["1960", "1975"]}
    assert labels_found(fieldcut.learn(texts(ROWS), seeds=seeds)) == [["item", "town", "year"]] * len(ROWS)


def test_seeds_add_a_field_that_no_example_shows():
    rows = texts(ROWS) + [f"{row.text}, {Random(i).choice(['mint', 'worn', 'broken'])}" for i, row in enumerate(ROWS)]
    learned = fieldcut.learn(rows, examples=stock(5), seeds={"state": ["mint", "worn"]})
    assert fields(learned.parse("kettle; Hull (1961), broken"))[-1] == ("state", "broken")


def test_a_seed_that_never_occurs_is_reported():
    with pytest.warns(FieldcutWarning, match=r"never occur.*'table oak' \(item\)"):
        fieldcut.learn(texts(ROWS), seeds={"item": ["table oak", "lamp"], "town": ["York"]})


def test_names_with_neither_seed_words_nor_examples_are_reported_as_arbitrary():
    with pytest.warns(FieldcutWarning, match="by chance"):
        fieldcut.learn(texts(ROWS), seeds={"item": [], "town": []})


def test_seeds_with_no_text_beyond_the_examples_are_reported_as_unused():
    with pytest.warns(FieldcutWarning, match="the seeds went unused"):
        fieldcut.learn(texts(stock(5)), examples=stock(5), seeds={"bracket": ["("]})


def test_an_encoder_with_no_text_beyond_the_examples_is_reported_as_unused(monkeypatch):
    monkeypatch.setattr("fieldcut.text.encoder.Encoder.named", lambda name: object())
    with pytest.warns(FieldcutWarning, match="the encoder went unused"):
        fieldcut.learn(examples=stock(5), encoder=True)


def test_rows_of_only_invisible_characters_are_refused():
    with pytest.raises(fieldcut.FieldcutError, match="only invisible characters"):
        fieldcut.learn(["\u200b", "\ufeff"], fields=2)


def test_with_no_labels_the_same_three_fields_are_found_in_each_row():
    found = labels_found(fieldcut.learn(texts(ROWS), fields=3))
    assert sorted(found[0]) == ["1", "2", "3"] and found == [found[0]] * len(ROWS)


def test_the_same_seed_gives_the_same_file(model, tmp_path):
    model.save(tmp_path / "a")
    fieldcut.learn(texts(ROWS), examples=stock(5)).save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize("text", ["дубовый стол; Москва (1961)", "机と椅子; 東京 (1961)"])
def test_a_row_in_another_script_gets_low_confidence(model, text):
    assert model.parse(text).confidence < 0.1 and model.parse("kettle; Hull (1961)").confidence > 0.7


def test_noisy_examples_lower_the_confidence(model):
    rng = Random(0)
    noisy = [replace(row, spans=tuple(replace(s, label=rng.choice("ab")) for s in row.spans)) for row in stock(20)]
    assert fieldcut.learn(texts(ROWS), examples=noisy).parse(texts(ROWS)).cuts.record_confidence.mean() < 0.3


awkward = st.text("a Z9.,(\0\n\u0301\u200b🚲東", max_size=8)


@pytest.mark.filterwarnings("ignore::fieldcut.FieldcutWarning")
@settings(max_examples=150)
@given(st.lists(awkward, max_size=4), st.lists(awkward.filter(str.strip), max_size=6), st.booleans(), st.booleans())
def test_any_training_data_is_learned_or_refused_clearly(rows, examples, seeded, partial):
    examples = [Record(text, (Span(len(text) // 2, len(text), "x"),), partial=partial) for text in examples]
    try:
        learned = fieldcut.learn(rows, examples=examples, seeds={"y": ["a"]} if seeded else None, fields=2)
    except fieldcut.FieldcutError as error:
        assert "no text to learn from" in str(error)
        return
    for record in learned.parse([*rows, "a 9"]):
        assert 0 <= record.confidence <= 1
        assert all(span.text == record.text[span.start : span.end] != "" for span in record.spans)


def test_unlabelled_citations_improve_on_the_examples_alone(benchmark_set):
    examples, gold = benchmark_set("cora/train")[:10], benchmark_set("cora/dev")
    unlabelled = [record["text"] for record in benchmark_set("cora/unlabeled")]
    alone, helped = (fieldcut.evaluate(fieldcut.learn(rows, examples=examples), gold).f1 for rows in ([], unlabelled))
    assert helped > alone + 2


@pytest.mark.filterwarnings("error::fieldcut.FieldcutWarning")
def test_a_known_value_that_never_occurs_is_not_reported():
    learned = fieldcut.learn(texts(ROWS), examples=stock(5), values={"town": ["York", "Timbuktu"]})
    assert learned.parse("lamp; York (1961)").spans[1].name == "York"
