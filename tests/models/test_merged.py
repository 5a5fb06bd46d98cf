import pickle
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fieldcut
from fieldcut.models.cutter import Stored
from fieldcut.models.merged import MergedCutter
from fieldcut.records import Cuts

pytestmark = pytest.mark.filterwarnings("ignore::fieldcut.FieldcutWarning")

EXAMPLES = [
    "[Leeds](town), [UK](country): [1998](year)",
    "[Lyon](town), [France](country): [2004](year)",
    "[Graz](town), [Austria](country): [2011](year)",
]


class Letters:
    """Cuts each a, b and c as a span of its own field."""

    def cut(self, batch, confidence):
        at = np.flatnonzero(np.isin(batch.characters, [97, 98, 99]))
        starts = (at - batch.offsets[np.searchsorted(batch.offsets, at, "right") - 1]).astype(np.int32)
        sure = (1 / (1 + starts)).astype(np.float32) if confidence else None
        fields = (batch.characters[at] - 97).astype(np.int32)
        return Cuts(np.searchsorted(at, batch.offsets), starts, starts + 1, fields, sure, None)


def merged_plainly(record, names):
    spans, before = [], None
    for span in record.spans:
        name = names[span.label]
        touching = before and not re.search(r"\w", record.text[before.end : span.start])
        if touching and names[before.label] == name and before.label != span.label:
            spans[-1] = (spans[-1][0], span.end, name, min(spans[-1][3], span.confidence))
        else:
            spans.append((span.start, span.end, name, span.confidence))
        before = span
    return spans


@given(st.lists(st.text("abc, z", max_size=8), max_size=4), st.text("xy", min_size=3, max_size=3))
def test_merged_neighbours_join_unless_a_word_parts_them(texts, new):
    model, names = fieldcut.Model(("a", "b", "c"), Letters()), dict(zip("abc", new, strict=True))
    found = [[(s.start, s.end, s.label, s.confidence) for s in r.spans] for r in model.rename(names).parse(texts)]
    assert found == [merged_plainly(record, names) for record in model.parse(texts)]


@pytest.mark.parametrize("method", ["default", "hmm", "characters"])
def test_any_method_merges_saves_and_merges_again(tmp_path, method):
    model = fieldcut.learn(examples=EXAMPLES * 5, method=method).rename({"town": "place", "country": "place"})
    model.save(tmp_path / "model")
    for copy in (fieldcut.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        spans = copy.parse("Leeds, UK: 1998", confidence=False).spans
        assert [(span.label, span.text.rstrip(":")) for span in spans] == [("place", "Leeds, UK"), ("year", "1998")]
    model.rename({"year": "place"}).save(tmp_path / "model")
    assert [span.text for span in fieldcut.load(tmp_path / "model").parse("Leeds, UK: 1998").spans] == [
        "Leeds, UK: 1998"
    ]


def test_names_may_be_swapped_and_a_type_follows_its_field():
    model = fieldcut.learn(examples=EXAMPLES, types={"year": "year"}).rename({"year": "town", "town": "year"})
    assert (model.labels, model.types) == (("year", "country", "town"), {"town": "year"})
    assert model.parse("Leeds, UK: 1998").spans[-1].amount == 1998


def test_the_summary_merges_too():
    place, year = fieldcut.inspect(fieldcut.learn(examples=EXAMPLES).rename({"country": "town"})).fields
    assert (place.share, place.rows, place.successor, place.successor_share) == (2 / 3, 1, "year", 1)
    assert year.successor is None


@pytest.mark.parametrize(("names", "cause"), [({"city": "x"}, "town, country, year"), ({"town": " "}, "no name")])
def test_a_bad_rename_is_refused(names, cause):
    with pytest.raises(fieldcut.FieldcutError, match=cause):
        fieldcut.learn(examples=EXAMPLES).rename(names)


@pytest.mark.parametrize("targets", [[0, 0, 2], [0, 0, 0], [0, -1, 1], [0, 1], []])
def test_stored_targets_that_do_not_fit_are_refused(targets):
    stored = fieldcut.learn(examples=EXAMPLES).rename({"country": "town"}).cutter.stored()
    with pytest.raises(ValueError):
        MergedCutter.restored(
            Stored({**stored.arrays, "merged.targets": np.array(targets, np.int32)}, stored.settings), 2
        )
