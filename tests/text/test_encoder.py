import json
import math
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.numpy

import fieldcut
from fieldcut import FieldcutError
from fieldcut.text import encoder as encoding
from fieldcut.text.batch import Batch
from fieldcut.text.encoder import Encoder
from fieldcut.text.tokens import tokenise
from fieldcut.text.transformer import Transformer


class Letters:
    """A tokeniser whose pieces are letters."""

    def encode(self, text, add_special_tokens, **_):
        ids = [ord(letter) for letter in text.strip()]
        return SimpleNamespace(ids=[1, *ids, 2] if add_special_tokens else ids)


class Echo:
    """A network with a window of 256 pieces, which gives each piece its own number."""

    def read(self, sequences):
        assert max(map(len, sequences)) <= 256
        return [np.array(ids, np.float32)[:, None] for ids in sequences]


def vectors(encoder, texts):
    return encoder.vectors(texts, tokenise(Batch.of(texts)), lambda share: None)


@pytest.mark.parametrize("count", [0, 1, 127, 128, 500])
def test_each_token_gets_the_mean_of_its_pieces_however_long_the_record(count):
    (found,) = Encoder(Letters(), Echo()).encode([tuple((200 + i, 900 + 3 * i) for i in range(count))])
    np.testing.assert_allclose(found[:, 0], [550 + 2 * i for i in range(count)])


def test_the_encoder_reads_whole_records_up_to_its_bound(monkeypatch):
    monkeypatch.setattr(encoding, "_PIECES", 3000)
    assert vectors(Encoder(Letters(), Echo()), ["a b c"] * 2000)[:, 0].tolist() == [97, 98, 99] * 600


def test_the_forward_pass_matches_the_equations_one_head_and_token_at_a_time(tmp_path):
    rng, size, layer = np.random.default_rng(0), 4, "encoder.layer.0."
    shapes = {f"embeddings.{of}_embeddings": (9, size) for of in ("word", "position", "token_type")}
    shapes |= {
        f"{layer}attention.{part}": (size, size) for part in ("self.query", "self.key", "self.value", "output.dense")
    }
    shapes |= {f"{layer}intermediate.dense": (6, size), f"{layer}output.dense": (size, 6)}
    shapes |= {f"{part}.LayerNorm": (size,) for part in ("embeddings", f"{layer}attention.output", f"{layer}output")}
    w = {name: rng.normal(size=shape).astype("f") for name, shape in shapes.items()}
    b = {name: rng.normal(size=shape[0]).astype("f") for name, shape in shapes.items()}
    tensors = {f"roberta.{name}.{kind}": part[name] for kind, part in (("weight", w), ("bias", b)) for name in shapes}
    safetensors.numpy.save_file(tensors, tmp_path / "tensors")
    config = {"model_type": "roberta", "num_hidden_layers": 1, "num_attention_heads": 2, "pad_token_id": 1}
    (tmp_path / "config").write_text(json.dumps(config | {"layer_norm_eps": 0}))

    def linear(name, x):
        return w[layer + name] @ x + b[layer + name]

    def norm(name, x):
        return (x - x.mean()) / x.std() * w[f"{name}.LayerNorm"] + b[f"{name}.LayerNorm"]

    words, places, types = list(w.values())[:3]
    states, expected = [norm("embeddings", words[i] + places[2 + t] + types[0]) for t, i in enumerate([3, 1, 4])], []
    for x in states:
        heads = []
        for head in (slice(0, 2), slice(2, 4)):
            query = linear("attention.self.query", x)[head]
            odds = [math.exp(query @ linear("attention.self.key", y)[head] / math.sqrt(2)) for y in states]
            heads += list(np.average([linear("attention.self.value", y)[head] for y in states], 0, odds))
        x = norm(f"{layer}attention.output", x + linear("attention.output.dense", heads))
        inner = [h * (1 + math.erf(h / math.sqrt(2))) / 2 for h in linear("intermediate.dense", x)]
        expected.append(norm(f"{layer}output", x + linear("output.dense", inner)))
    network = Transformer.load(tmp_path / "config", tmp_path / "tensors")
    np.testing.assert_allclose(network.read([[5, 6], [3, 1, 4]])[1], expected, atol=2e-3)


def test_a_missing_extra_gets_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(FieldcutError, match=r"pip install .*\[encoder\]"):
        fieldcut.learn(["a b"], fields=2, encoder=True)


def test_a_folder_without_a_model_gets_the_remedy(tmp_path):
    pytest.importorskip("tokenizers", reason="needs the encoder extra")
    with pytest.raises(FieldcutError, match=r"model\.safetensors"):
        Encoder.named(tmp_path)


def test_a_real_encoder_knows_words_that_the_examples_lack_and_loads_again_with_no_network(monkeypatch):
    name = "sentence-transformers/all-MiniLM-L6-v2"
    try:
        Encoder.named(name)
    except FieldcutError as error:
        pytest.skip(f"needs the encoder extra and its model: {error}")
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("a cached encoder needs no network"))
    monkeypatch.setattr("socket.socket.send", lambda *_: pytest.fail("a cached encoder needs no network"))
    red, blue, lamp = vectors(Encoder.named(name), ["a red one", "a blue one", "a lamp one"])[1::3]
    assert np.linalg.norm(red - blue) < np.linalg.norm(red - lamp)
    examples = [f"[{colour}](colour) [chair](item)" for colour in ("red", "green", "black")]
    model = fieldcut.learn(["blue desk", "white sofa"], examples=examples, encoder=name)
    assert [span.label for span in model.parse("blue desk").spans] == ["colour", "item"]
