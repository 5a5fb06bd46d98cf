from dataclasses import replace

import numpy as np
import pytest

import fieldcut
from fieldcut.models.cutter import Stored
from fieldcut.models.summary import Summary
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import tokenise

pytestmark = pytest.mark.filterwarnings("ignore::fieldcut.FieldcutWarning")

EXAMPLES = ["[oak table](item); [Leeds](town)", "[red bike](item); [York](town)", "[zebrawood](item); [Hull](town)"]
TEXTS = [
    f"{colour} {item}; {town}" for colour in ("red", "old") for item in ("bike", "lamp") for town in ("Leeds", "York")
]


def test_the_summary_counts_what_the_model_cuts():
    model = fieldcut.learn(TEXTS, examples=EXAMPLES)
    records = model.parse([*TEXTS, "oak table; Leeds", "red bike; York", "zebrawood; Hull"])
    words, follows = np.zeros(2, int), np.zeros((3, 3), int)
    for record in records:
        fields = [model.labels.index(span.label) for span in record.spans]
        np.add.at(words, fields, [len(span.text.split()) for span in record.spans])
        np.add.at(follows, ([2, *fields], [*fields, 2]), 1)
    assert model.summary.sizes[:2].tolist() == words.tolist()
    assert model.summary.follows.tolist() == follows.tolist()


def test_a_word_is_spelled_out_only_if_ten_different_rows_have_it():
    rows = [f"{colour} lamp {i}; Leeds" for i, colour in enumerate(["red"] * 10 + ["old"] * 9)]
    model = fieldcut.learn(rows, examples=EXAMPLES)
    assert [set(words) for words in model.summary.typical] == [{"red", "lamp"}, {"Leeds"}]


@pytest.mark.parametrize("options", [{}, {"augment": 30}])
def test_a_word_of_one_record_is_not_kept_however_often_the_record_is_copied(tmp_path, options):
    model = fieldcut.learn([*TEXTS, *["quillon quillon quillon; York"] * 9], examples=EXAMPLES, **options)
    model.save(tmp_path / "model")
    assert b"quillon" not in (tmp_path / "model").read_bytes()
    assert b"zebrawood" not in (tmp_path / "model").read_bytes()
    assert np.isin(tokenise(Batch.of(["quillon zebrawood lamp"])).words, model.summary.familiar).tolist() == [0, 0, 1]


def test_the_summary_is_saved_with_the_model_if_it_has_one(tmp_path):
    model = fieldcut.learn(TEXTS, examples=EXAMPLES)
    model.save(tmp_path / "model")
    loaded = fieldcut.load(tmp_path / "model")
    assert fieldcut.inspect(loaded).fields == fieldcut.inspect(model).fields
    assert fieldcut.drift(loaded, loaded.parse(TEXTS)) == fieldcut.drift(model, model.parse(TEXTS))
    replace(model, summary=None).save(tmp_path / "model")
    with pytest.raises(fieldcut.FieldcutError, match="keeps no summary"):
        fieldcut.inspect(fieldcut.load(tmp_path / "model"))


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("sizes", lambda array: array[1:]),
        ("follows", lambda array: -array),
        ("holds", lambda array: array[:, 1:]),
        ("lengths", lambda array: array[1:]),
        ("unseen", lambda array: array + 2),
        ("confidence", lambda array: array * np.nan),
        ("familiar", lambda array: array[::-1]),
        ("typical", lambda words: words[1:]),
        ("typical", lambda words: [[[7, 1.0]], []]),
    ],
)
def test_an_unsound_summary_is_refused(name, damage):
    stored = fieldcut.learn(TEXTS, examples=EXAMPLES).summary.stored()
    parts = [
        {key: damage(value) if key == name else value for key, value in part.items()} for part in vars(stored).values()
    ]
    with pytest.raises(ValueError):
        Summary.restored(Stored(*parts), 2)
