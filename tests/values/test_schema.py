import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import fieldcut
from fieldcut import FieldcutError
from fieldcut.records import Cuts
from fieldcut.text.column import as_column
from fieldcut.values.schema import Schema

EXAMPLES = [
    "[2](beds) beds, rent [$1,200](rent), built [1971b](built)",
    "[three](beds) beds, rent [$950](rent), built [2004](built)",
    "[1](beds) beds, rent [negotiable](rent), built [1988](built)",
    "[4](beds) beds, rent [1.250 €](rent), built [1930](built)",
]
TYPES = {"rent": "money", "beds": "number", "built": "year"}
TEXT = "three beds, rent $1,200, built 1971b"


@pytest.fixture(scope="module")
def model():
    return fieldcut.learn(examples=EXAMPLES, types=TYPES)


def test_typed_fields_have_values(model):
    assert {span.label: span.amount for span in model.parse(TEXT).spans} == {"beds": 3, "rent": 1200, "built": 1971}


def test_a_locale_turns_candidates_into_a_currency(model):
    open_ended, localised = (model.parse([TEXT], locale=locale)[0].spans[1] for locale in (None, "en_AU"))
    assert open_ended.currency is None and {"USD", "AUD"} <= set(open_ended.candidates)
    assert (localised.currency, localised.candidates) == ("AUD", ())


def test_an_unread_value_keeps_its_text_and_is_counted(model):
    parsed = model.parse([TEXT, None, "1 beds, rent negotiable, built 1988"])
    assert (parsed[2].spans[1].text, parsed[2].spans[1].amount, parsed.unread()) == ("negotiable", None, {"rent": 1})


def test_two_readings_lower_the_confidence(model):
    doubtful, localised = (model.parse("4 beds, rent 1.250 €, built 1930", locale=locale) for locale in (None, "de"))
    assert doubtful.spans[1].confidence < localised.spans[1].confidence and doubtful.confidence < localised.confidence


def test_types_survive_saving_pickling_and_renaming(model, tmp_path):
    typed = model.typed(one="rent", locale="en_NZ")
    typed.save(tmp_path / "model")
    assert fieldcut.load(tmp_path / "model").schema == pickle.loads(pickle.dumps(typed)).schema == typed.schema
    assert typed.rename({"rent": "price"}).parse(TEXT).spans[1].currency == "NZD"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"types": {"rnet": "money"}}, "no field 'rnet'. Name one of: beds, rent, built"),
        ({"types": {"rent": "colour"}}, "cannot have the type 'colour'. Use money, number, year, quantity, date"),
        ({"date_order": "dym"}, "cannot be 'dym'. Use dmy, mdy, ymd"),
        ({"types": {"rent": "money"}, "values": {"rent": ["free"]}}, "both a type and known values"),
        ({"types": "rent=money"}, "Give each field's type"),
        ({"one": ["area"]}, "no field 'area'"),
        ({"locale": "xx_YY"}, "locale 'xx_YY' is not known"),
    ],
)
def test_a_wrong_field_type_or_locale_is_refused(options, message):
    with pytest.raises(FieldcutError, match=message):
        fieldcut.learn(examples=EXAMPLES, **options)


def test_fields_of_different_types_are_not_merged(model):
    with pytest.raises(FieldcutError, match="different types"):
        model.rename({"beds": "rent"})


def test_a_file_with_unsound_types_is_refused(model, tmp_path):
    replace(model, schema=Schema({"rent": "colour"})).save(tmp_path / "model")
    with pytest.raises(FieldcutError, match="damaged"):
        fieldcut.load(tmp_path / "model")


@pytest.mark.parametrize(("other", "confidence"), [("$0.9k", 0.5), ("$1200", 0.5 * 0.9 / (0.9 + 0.6))])
def test_one_keeps_the_surest_value_and_doubts_the_row_only_if_others_disagree(other, confidence):
    starts, ends, fields = np.array([[0, 6, 11], [5, 10, 12], [0, 0, 1]], np.int32)
    cuts = Cuts(np.array([0, 0, 3]), starts, ends, fields, np.float32([0.6, 0.9, 0.1]), np.float32([1, 0.5]))
    texts = as_column([None, f"{other} $900 x"])
    kept, values = Schema({"rent": "money"}, ("rent",)).read(texts, ["rent", "note"], cuts, None)
    assert (kept.offsets.tolist(), kept.starts.tolist(), values.written.tolist()) == ([0, 0, 2], [6, 11], [b"900", b""])
    assert kept.record_confidence.tolist() == pytest.approx([1, confidence])


def test_one_chooses_alike_without_confidences(model):
    text, single = "2 beds, rent $950, rent $1,200, built 2004", model.typed(one=["rent"])
    quick = single.parse(text, confidence=False)
    assert quick == single.parse(text) and quick.confidence is None
    assert [span.label for span in quick.spans].count("rent") == 1


def test_an_untyped_model_imports_no_reader_and_money_no_babel(model, tmp_path):
    replace(model, schema=None).save(tmp_path / "model")
    script = f"""
import sys, fieldcut
fieldcut.load({str(tmp_path / "model")!r}).parse("2 beds")
assert "fieldcut.values" not in sys.modules
fieldcut.load("money").parse("two euros")
assert "babel" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
