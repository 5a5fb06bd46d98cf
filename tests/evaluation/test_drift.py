import random

import pytest

import fieldcut

pytestmark = pytest.mark.filterwarnings("ignore::fieldcut.FieldcutWarning")

ITEMS = ["oak table", "red bicycle", "wool coat", "desk lamp", "steel kettle", "old pine shelf"]
TOWNS = ["Leeds", "York", "Bath", "Truro", "Derby", "Hull"]


def stock(rows, seed, form="{}; {} ({})"):
    chance = random.Random(seed)
    return [form.format(chance.choice(ITEMS), chance.choice(TOWNS), chance.randrange(1900, 2000)) for _ in range(rows)]


@pytest.fixture(scope="module")
def model():
    return fieldcut.learn(stock(500, 0), examples=stock(8, 1, "[{}](item); [{}](town) ([{}](year))"))


@pytest.mark.parametrize("rows", [0, 1, 2, 5, 100, 100_000])
def test_more_of_the_same_text_is_quiet_at_any_size(model, rows):
    assert fieldcut.drift(model, model.parse(stock(rows, 2))).reasons == []


def test_one_odd_row_alone_is_no_alarm(model):
    assert not fieldcut.drift(model, model.parse(["¿qué?"])).drifted


def test_copies_add_no_evidence_but_a_feed_of_one_error_is_an_alarm(model):
    assert not fieldcut.drift(model, model.parse([*stock(97, 6), *stock(3, 7, "{}")] * 500)).drifted
    assert fieldcut.drift(model, model.parse(["Server error"] * 500)).drifted


def test_a_field_that_goes_missing_is_named(model):
    report = fieldcut.drift(model, model.parse(stock(300, 3, "{}; {}")))
    assert any(reason.startswith("rows with year") for reason in report.reasons)


def test_new_words_are_an_alarm_even_without_confidences(model):
    report = fieldcut.drift(model, model.parse([text[::-1] for text in stock(100, 3)], confidence=False))
    assert any(reason.startswith("unseen words") for reason in report.reasons)
    assert "confidence" not in [measure.name for measure in report.measures]


def test_the_end_of_a_stream_counts_as_much_as_its_start(model):
    parts = [model.parse(stock(8000, 4))] * 8 + [model.parse(["no"] * 8000)] * 2
    report = fieldcut.drift(model, iter(parts))
    (short,) = (measure for measure in report.measures if measure.name == "unusually short rows")
    assert report.rows == 80_000 and short.drifted and short.found == pytest.approx(0.2, abs=0.02)


def test_blank_rows_are_counted_and_are_an_alarm_only_if_there_is_nothing_else(model):
    report = fieldcut.drift(model, model.parse([*stock(50, 5), *[None, ""] * 25]))
    assert (report.blank, report.reasons) == (50, [])
    assert fieldcut.drift(model, model.parse([""] * 50)).reasons == ["every row is blank"]


def test_texts_that_this_model_has_not_parsed_are_refused(model):
    for wrong in (["oak table"], model.rename({"town": "place"}).parse(["oak table"])):
        with pytest.raises(fieldcut.FieldcutError, match=r"model\.parse"):
            fieldcut.drift(model, wrong)


def test_cora_is_quiet_until_a_fifth_of_it_is_swapped_for_addresses(benchmark_set):
    train, unlabelled, test, addresses = map(
        benchmark_set, ("cora/train", "cora/unlabeled", "cora/test", "addresses/test")
    )
    model = fieldcut.learn([record["text"] for record in train[20:] + unlabelled], examples=train[:20])
    assert fieldcut.drift(model, model.parse([record["text"] for record in test])).reasons == []
    assert fieldcut.drift(model, model.parse([record["text"] for record in test[20:] + addresses[:20]])).drifted
