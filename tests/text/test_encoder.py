import sys
from types import SimpleNamespace

import numpy as np
import pytest

import fieldcut
from fieldcut import FieldcutError
from fieldcut.text.encoder import Encoder


class Letters:
    """A tokeniser whose pieces are letters."""

    def encode(self, text, add_special_tokens, **_):
        ids = [ord(letter) for letter in text.strip()]
        return SimpleNamespace(ids=[1, *ids, 2] if add_special_tokens else ids)


class Echo:
    """A network with a window of 128 pieces, which gives each piece its own number."""

    def get_inputs(self):
        return [SimpleNamespace(name="input_ids")]

    def run(self, _, inputs):
        assert inputs["input_ids"].shape[1] <= 128
        return [inputs["input_ids"][:, :, None].astype(np.float32)]


@pytest.mark.parametrize("count", [0, 1, 63, 64, 500])
def test_each_token_gets_the_mean_of_its_pieces_however_long_the_record(count):
    words = [chr(200 + i) + chr(900 + 3 * i) for i in range(count)]
    np.testing.assert_allclose(Encoder(Letters(), Echo()).encode(words)[:, 0], [550 + 2 * i for i in range(count)])


def test_a_missing_extra_gets_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(FieldcutError, match=r"pip install .*\[encoder\]"):
        fieldcut.learn(["a b"], fields=2, encoder=True)


def test_a_folder_without_a_model_gets_the_remedy(tmp_path):
    pytest.importorskip("onnxruntime", reason="needs the encoder extra")
    with pytest.raises(FieldcutError, match="ONNX export"):
        Encoder.named(tmp_path)


def test_the_default_encoder_knows_words_that_the_examples_lack():
    try:
        encoder = Encoder.named(True)
    except FieldcutError as error:
        pytest.skip(f"needs the encoder extra and its model: {error}")
    red, blue, lamp = (encoder.encode(["a", word, "one"])[1] for word in ("red", "blue", "lamp"))
    assert np.linalg.norm(red - blue) < np.linalg.norm(red - lamp)
    examples = [f"[{colour}](colour) [chair](item)" for colour in ("red", "green", "black")]
    model = fieldcut.learn(["blue desk", "white sofa"], examples=examples, encoder=True)
    assert [span.label for span in model.parse("blue desk").spans] == ["colour", "item"]
