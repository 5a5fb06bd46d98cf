"""The forward pass of a BERT or RoBERTa encoder, in NumPy, up to one of its middle layers."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import safetensors

from fieldcut.arrays import Floats, Offsets, offsets_of

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "camembert")
_DEPTH = 2 / 3  # The share of the layers that is run. The last ones are tuned to guess masked words, and tell less.
_TENSOR = re.compile(r"(?:\w+\.)?((?:embeddings|encoder\.layer\.(\d+))\..*)\.(weight|gamma|bias|beta)")


@dataclass(frozen=True)
class Transformer:
    """The tensors of the layers that are run, by their names less the last part."""

    weights: Mapping[str, Floats]
    biases: Mapping[str, Floats]
    layers: int
    heads: int
    epsilon: float
    first_position: int

    @staticmethod
    def load(config_path: str, tensors_path: str) -> Transformer:
        """The network that a `config.json` and a `model.safetensors` describe."""
        config = json.loads(Path(config_path).read_bytes())
        if (architecture := config.get("model_type")) not in ARCHITECTURES:
            raise ValueError(f"its architecture is {architecture}")
        layers = round(_DEPTH * config["num_hidden_layers"])
        weights: dict[str, Floats] = {}
        biases: dict[str, Floats] = {}
        with safetensors.safe_open(tensors_path, framework="numpy") as file:
            for name in filter(None, map(_TENSOR.fullmatch, file.keys())):
                if int(name[2] or 0) < layers:
                    kind = weights if name[3] in ("weight", "gamma") else biases
                    kind[name[1]] = file.get_tensor(name[0]).astype(np.float32, copy=False)
        first_position = 0 if architecture == "bert" else config["pad_token_id"] + 1
        heads, epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        return Transformer(weights, biases, layers, heads, epsilon, first_position)

    def read(self, sequences: Sequence[Sequence[int]]) -> list[Floats]:
        """A vector for each word piece of each sequence. They are laid end to end, so that none needs padding."""
        offsets = offsets_of(lengths := np.array(list(map(len, sequences))))
        positions = np.arange(offsets[-1]) - offsets[:-1].repeat(lengths) + self.first_position
        words, places, types = (
            self.weights[f"embeddings.{of}_embeddings"] for of in ("word", "position", "token_type")
        )
        states = self._normalised("embeddings", words[np.concatenate(sequences)] + places[positions] + types[0])
        for layer in (f"encoder.layer.{number}" for number in range(self.layers)):
            states += self._linear(f"{layer}.attention.output.dense", self._attended(layer, states, offsets))
            states = self._normalised(f"{layer}.attention.output", states)
            states += self._linear(f"{layer}.output.dense", _gelu(self._linear(f"{layer}.intermediate.dense", states)))
            states = self._normalised(f"{layer}.output", states)
        return np.split(states, offsets[1:-1])

    def _attended(self, layer: str, states: Floats, offsets: Offsets) -> Floats:
        """softmax(Q Kᵀ / √d) V, for each head within each sequence."""
        queries, keys, values = (
            self._linear(f"{layer}.attention.self.{part}", states).reshape(len(states), self.heads, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        for own in (slice(*edges) for edges in pairwise(offsets.tolist())):
            scores = queries[:, own] @ keys[:, own].swapaxes(1, 2) * keys.shape[2] ** -0.5
            attention = np.exp(scores - scores.max(axis=2, keepdims=True))
            values[:, own] = attention @ values[:, own] / attention.sum(axis=2, keepdims=True)
        return values.swapaxes(0, 1).reshape(states.shape)

    def _linear(self, name: str, states: Floats) -> Floats:
        return np.asarray(states @ self.weights[name].T + self.biases[name])

    def _normalised(self, name: str, states: Floats) -> Floats:
        standard = (states - states.mean(axis=1, keepdims=True)) / np.sqrt(
            states.var(axis=1, keepdims=True) + self.epsilon
        )
        return np.asarray(standard * self.weights[f"{name}.LayerNorm"] + self.biases[f"{name}.LayerNorm"])


def _gelu(x: Floats) -> Floats:
    """x · Φ(x), by the usual approximation with tanh."""
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))), np.float32)
