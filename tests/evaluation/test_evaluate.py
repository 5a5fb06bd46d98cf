import pytest

import fieldcut
from fieldcut import FieldcutError, FieldcutWarning

GOLD = [f"[{'x ' * n}x](left) [y y](right)" for n in range(6)]


@pytest.fixture(scope="module")
def model():
    return fieldcut.learn(examples=GOLD, method="hmm")


def test_gold_may_be_inline_or_json_and_blank_rows_keep_their_place(model):
    wrong = {"text": "x y", "spans": [{"start": 0, "end": 3, "label": "left"}]}
    result = fieldcut.evaluate(model, [GOLD[2], "", wrong])
    assert (result.records, result.spans.right, [mistake.row for mistake in result.mistakes]) == (3, 2, [2])


def test_unmatched_names_are_pointed_to_mapping(model):
    renamed = [line.replace("left", "a").replace("right", "b") for line in GOLD]
    with pytest.warns(FieldcutWarning, match="--map"):
        assert fieldcut.evaluate(model, renamed).f1 == 0
    result = fieldcut.evaluate(model, renamed, map=True)
    assert (result.f1, result.mapping) == (100, {"left": "a", "right": "b"})


@pytest.mark.parametrize(("folds", "sizes"), [(2, [3, 3]), (4, [4, 4, 5, 5]), (None, [5] * 6)])
def test_each_record_is_scored_by_a_model_that_never_saw_it(monkeypatch, folds, sizes):
    seen = []

    def watched(texts, *, examples, **options):
        seen.append({*texts, *(example.text for example in examples)} - {"x y"})
        return fieldcut.learn(texts, examples=examples, **options)

    monkeypatch.setattr("fieldcut.evaluation.evaluate.learn", watched)
    result = fieldcut.cross_validate(GOLD, ["x y", "x y y"], folds=folds, examples=GOLD[1:2], method="hmm")
    assert (result.records, result.f1) == (6, 100)
    assert list(map(len, seen)) == sizes
    assert all(sum(text not in fold for fold in seen) == 1 for text in set().union(*seen))


@pytest.mark.parametrize(
    ("gold", "folds", "message"), [([], 2, "no gold"), (GOLD[:1], None, "two gold"), (GOLD, 7, "from 2 to 6")]
)
def test_impossible_splits_are_refused(gold, folds, message):
    with pytest.raises(FieldcutError, match=message):
        fieldcut.cross_validate(gold, folds=folds)


def test_a_fold_may_lack_a_field_that_is_typed_or_generated():
    gold = [*GOLD[:2], "[x](left) [1998](year)"]
    options = {"types": {"year": "year"}, "one": "year", "augment": 1, "generators": {"year": lambda _: "2001"}}
    with pytest.warns(FieldcutWarning):
        assert fieldcut.cross_validate(gold, folds=None, method="hmm", **options).fields["year"].recall == 0
    with pytest.warns(FieldcutWarning), pytest.raises(FieldcutError, match="no field 'yaer'"):
        fieldcut.cross_validate(gold, folds=None, types={"yaer": "year"})
