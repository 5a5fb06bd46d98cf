import json
import pickle
from itertools import pairwise

import numpy as np
import pytest
import safetensors
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

import fieldcut
from fieldcut import FieldcutError, limits
from fieldcut.models.file import FORMAT_VERSION, _checksum

PROBES = ["oak table; Leeds (1950)", "", "🚲\0 日本語 \U0010ffff $1,250.5", "(" * 40]
ODD_VALUES = [None, True, -1, 0, 3, 10**30, 0.5, float("nan"), "", "year", "merged", "\ud800", [], [[]], {}, {"a": 1}]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "stock.fieldcut"


def contents(model, path):
    model.save(path)
    with safetensors.safe_open(path, framework="numpy") as file:
        return json.loads(file.metadata()["fieldcut"]), file.get_tensors()


def forge(header, arrays, path):
    """Write a file whose checksum is right, so that loading reaches the checks behind it."""
    arrays = {name: np.array(array, order="C") for name, array in arrays.items()}
    metadata = {"fieldcut": json.dumps({**header, "checksum": _checksum(header, arrays)})}
    path.write_bytes(safetensors.numpy.save(arrays, metadata=metadata))


def test_a_saved_model_parses_as_it_did_and_saves_the_same_bytes(any_model, stock_texts, path):
    any_model.save(path)
    saved, loaded = path.read_bytes(), fieldcut.load(path)
    assert list(loaded.parse(stock_texts)) == list(any_model.parse(stock_texts))
    np.testing.assert_equal(loaded.parse(stock_texts).cuts, any_model.parse(stock_texts).cuts)
    loaded.save(path)
    assert path.read_bytes() == saved


@pytest.mark.parametrize("kept", [0, 5, 100, -1000, -1])
def test_a_truncated_file_is_refused(stock_models, path, kept):
    stock_models["fields"].save(path)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(FieldcutError, match=r"stock\.fieldcut: .*cut short"):
        fieldcut.load(path)


@pytest.mark.parametrize("data", [b"id,text\n1,lamp\n", pickle.dumps({}), safetensors.numpy.save({"w": np.ones(3)})])
def test_a_foreign_file_is_refused(path, data):
    path.write_bytes(data)
    with pytest.raises(FieldcutError, match="not a fieldcut model"):
        fieldcut.load(path)


def test_a_newer_file_asks_for_an_upgrade(stock_models, path):
    header, arrays = contents(stock_models["fields"], path)
    forge({**header, "version": FORMAT_VERSION + 1}, arrays, path)
    with pytest.raises(FieldcutError, match="Upgrade"):
        fieldcut.load(path)


def test_one_flipped_bit_is_noticed(stock_models, path):
    stock_models["fields"].save(path)
    data = bytearray(path.read_bytes())
    data[-100] ^= 1
    path.write_bytes(data)
    with pytest.raises(FieldcutError, match="checksum"):
        fieldcut.load(path)


@pytest.mark.parametrize(("old", "new"), [(b"town", b"tawn"), (b'version\\": 2', b'version\\": 1')])
def test_a_change_to_the_header_is_noticed(stock_models, path, old, new):
    stock_models["fields"].save(path)
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(FieldcutError, match="checksum"):
        fieldcut.load(path)


def test_a_file_past_the_limit_is_refused_unread(path, monkeypatch):
    monkeypatch.setattr(limits, "MODEL_BYTES", 10)
    path.write_bytes(bytes(11))
    with pytest.raises(FieldcutError, match="larger than any model"):
        fieldcut.load(path)


def test_a_missing_file_or_a_folder_is_refused(path):
    for wrong in path.with_name("absent"), path.parent:
        with pytest.raises(FieldcutError, match="cannot be read"):
            fieldcut.load(wrong)


def damaged_array(draw, array):
    """`array` with another shape, type or order, or with extreme values in one place or in all."""
    if array.size == 0 or draw(st.booleans()):
        forms = [array[:0], array[1:], array[..., 1:], array[::-1], array[None], array.T, np.tile(array, 2)]
        return draw(st.sampled_from([*forms, array.sum(), array.astype(bool), np.zeros(array.shape)]))
    extremes = [0, 1]
    if array.dtype.kind != "b":
        bounds = (np.finfo if array.dtype.kind == "f" else np.iinfo)(array.dtype)
        extremes += [n for n in (-1, 2, 60_000, -60_000, bounds.min, bounds.max) if bounds.min <= n <= bounds.max]
    if array.dtype.kind == "f":
        extremes += [bounds.tiny, np.nan, np.inf]
    array = array.copy()
    array.flat[draw(st.integers(0, array.size - 1) | st.just(slice(None)))] = draw(st.sampled_from(extremes))
    return array


def damaged_json(draw, value):
    """`value` with one part replaced, removed or repeated."""
    if not value or not isinstance(value, dict | list) or draw(st.integers(0, 4)) == 4:
        return draw(st.sampled_from([*ODD_VALUES, *([value[1:], value * 2] if isinstance(value, list) else [])]))
    value, key = value.copy(), draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[key] = damaged_json(draw, value[key])
    return value


@pytest.mark.filterwarnings("error")
@settings(max_examples=200)
@given(data=st.data())
def test_a_forged_file_is_refused_or_gives_a_sound_model(any_model, path, data):
    header, arrays = contents(any_model, path)
    name = data.draw(st.sampled_from(sorted({*arrays, *header} - {"checksum"})))
    if name in arrays:
        arrays[name] = damaged_array(data.draw, arrays[name])
    else:
        header[name] = damaged_json(data.draw, header[name])
    forge(header, arrays, path)
    try:
        model = fieldcut.load(path)
    except FieldcutError as error:
        assert path.name in str(error)
        return
    parsed = model.parse(PROBES)
    for record in parsed:
        assert all(0 <= span.start < span.end <= len(record.text) for span in record.spans)
        assert all(first.end <= second.start for first, second in pairwise(record.spans))
        assert all(0 <= part.confidence <= 1 for part in (record, *record.spans))
    assert parsed.to_arrow().num_rows == fieldcut.drift(model, parsed).rows == len(PROBES)
    assert fieldcut.inspect(model).to_html().encode()
