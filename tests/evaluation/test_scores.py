import runpy
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from fieldcut import FieldcutWarning, Record, Span
from fieldcut.evaluation.scores import SpanScore, many_to_one, mapped, score
from fieldcut.records import checked

REFERENCE = Path(__file__).resolve().parents[3] / "shared" / "bench" / "score.py"
TEXT = "Tides, vol. 12 (1998)."


def record(*spans, **keys):
    return Record(TEXT, tuple(Span(*span) for span in spans), **keys)


GOLD = record((0, 6, "title"), (12, 14, "volume"), (15, 22, "year"))


@pytest.fixture(scope="module")
def reference():
    if not REFERENCE.exists():
        pytest.skip("needs the reference scorer in ../shared/bench, which is not part of the project")
    return runpy.run_path(str(REFERENCE))


@st.composite
def gold_and_predicted(draw):
    def labelled(text, labels):
        edges = sorted(draw(st.sets(st.integers(0, len(text)))))
        spans = [(start, end, draw(st.sampled_from(labels))) for start, end in pairwise(edges)]
        return {"text": text, "spans": [{"start": s, "end": e, "label": name} for s, e, name in spans if name]}

    texts = draw(st.lists(st.text("aB1²_ .,\né語\u0301", max_size=14), min_size=1, max_size=5))
    assume("".join(texts).strip())
    return [[labelled(text, ["a", "b", "c", None]) for text in texts] for _ in range(2)]


def records(dicts):
    return [checked(data, "test") for data in dicts]


def figures(evaluation):
    return {"token": evaluation.token_accuracy, "f1": evaluation.f1, "record": evaluation.record_accuracy}


@given(gold_and_predicted())
def test_scores_agree_with_the_reference_scorer(reference, pair):
    assert figures(score(*map(records, pair))) == pytest.approx(reference["score"](*pair))


@given(gold_and_predicted())
def test_mapped_scores_agree_with_the_reference_scorer(reference, pair):
    assume(len({span["label"] for data in pair[0] for span in data["spans"]}) >= 2)
    gold, predicted = map(records, pair)
    mapping = many_to_one(gold, predicted)
    ours = score(gold, [mapped(guess, mapping) for guess in predicted])
    assert figures(ours) == pytest.approx(reference["score"](pair[0], reference["map_states"](*pair)))


def test_edge_punctuation_counts_only_against_tokens_and_exact_records():
    result = score([GOLD], [record((0, 5, "title"), (12, 14, "volume"), (16, 20, "year"))])
    assert (result.f1, result.record_accuracy, result.exact_accuracy) == (100, 100, 0)
    assert result.token_accuracy == pytest.approx(100 * 5 / 9)


def test_each_field_has_its_own_counts_and_the_worst_row_comes_first():
    near = record((0, 6, "title"), (12, 14, "volume"))
    far = record((0, 11, "title"), (12, 14, "pages"), (15, 22, "year"))
    result = score([GOLD] * 3, [near, GOLD, far])
    assert result.fields["year"] == SpanScore(right=2, gold=3, predicted=2)
    assert result.fields["pages"] == SpanScore(right=0, gold=0, predicted=1)
    assert [mistake.row for mistake in result.mistakes] == [2, 0]
    assert (result.mistakes[1].missed, result.mistakes[1].spurious) == ((Span(15, 22, "year"),), ())


def test_text_that_a_gold_record_leaves_open_is_not_judged():
    for truth in (record((0, 6, "title"), partial=True), record((0, 6, "title"), unknown=("volume", "year"))):
        assert figures(score([truth], [GOLD])) == {"token": 100, "f1": 100, "record": 100}
    spurious = score([record((0, 6, "title"), unknown=("year",))], [GOLD]).mistakes[0].spurious
    assert spurious == (Span(12, 14, "volume"),)


def test_mapping_many_fields_onto_few_labels_warns():
    with pytest.warns(FieldcutWarning, match="flatters"):
        mapping = many_to_one([record((0, 6, "title"))], [GOLD])
    assert mapping == {"title": "title", "volume": None, "year": None}
