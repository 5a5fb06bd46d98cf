import pickle
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fieldcut
from fieldcut import FieldcutError, Model

METHODS = {"majority": {}, "cluster": {}, "hmm": {"boundaries": "given"}, "characters": {"epochs": 30}}


@pytest.fixture(scope="module")
def models(lists, texts):
    return {name: fieldcut.learn(texts, examples=lists[:9], method=name, **more) for name, more in METHODS.items()}


@pytest.mark.parametrize("method", METHODS)
def test_a_model_survives_saving_and_pickling_and_the_same_seed_repeats_it(models, lists, texts, method, tmp_path):
    models[method].save(tmp_path / "first")
    fieldcut.learn(texts, examples=lists[:9], method=method, **METHODS[method]).save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    for copy in fieldcut.load(tmp_path / "first"), pickle.loads(pickle.dumps(models[method])):
        np.testing.assert_equal(copy.parse(texts).cuts, models[method].parse(texts).cuts)


@pytest.mark.parametrize("method", METHODS)
@given(rows=st.lists(st.none() | st.text() | st.text("fig tin;\n"), max_size=4))
def test_any_rows_parse_as_each_does_alone_into_sound_spans(models, method, rows):
    parsed = models[method].parse(rows)
    assert list(parsed) == [models[method].parse(row or "", confidence=False) for row in rows]
    for record in parsed:
        assert all(first.end <= second.start for first, second in pairwise(record.spans))
        assert all(span.text == span.text.strip() != "" and span.end <= len(record.text) for span in record.spans)
        assert all(0 <= record.confidence <= span.confidence + 1e-4 <= 1.001 for span in record.spans)


@pytest.mark.parametrize(
    ("method", "name", "damage"),
    [
        ("hmm", "owners", lambda owners: owners + 2),
        ("hmm", "owners", lambda owners: owners[:-1]),
        ("hmm", "vocabulary", lambda words: words[::-1]),
        ("hmm", "vocabulary", lambda words: words[1:]),
        ("hmm", "tables", lambda tables: tables._replace(emissions=0 * tables.emissions)),
        ("hmm", "tables", lambda tables: tables._replace(transitions=-tables.transitions)),
        ("characters", "alphabet", lambda alphabet: alphabet + 1),
        ("characters", "alphabet", lambda alphabet: alphabet - 1),
        ("characters", "weights", lambda weights: weights[1:]),
        ("characters", "weights", lambda weights: weights * np.nan),
        ("characters", "before", lambda before: 6),
        ("characters", "before", lambda before: 1.0),
        ("characters", "threshold", lambda threshold: "high"),
    ],
)
def test_a_file_that_would_mislead_a_kernel_is_refused(models, method, name, damage, tmp_path):
    cutter = models[method].cutter
    Model(models[method].labels, replace(cutter, **{name: damage(getattr(cutter, name))})).save(tmp_path / "bad")
    with pytest.raises(FieldcutError, match="damaged"):
        fieldcut.load(tmp_path / "bad")
