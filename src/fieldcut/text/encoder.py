"""Token vectors from a pretrained transformer in ONNX form. They help while learning; parsing never needs them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from fieldcut.arrays import Floats, offsets_of
from fieldcut.errors import FieldcutError
from fieldcut.text.tokens import Tokens

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")  # Fastest first.

# Word pieces in one window, and how many of them at each inner edge are only context. Attention costs the square.
_WINDOW, _MARGIN = 126, 12
_PIECES_A_TOKEN = 6  # The rest of a longer token, such as a hash or a run of digits, says nothing more.


@dataclass(frozen=True)
class Encoder:
    """A tokeniser of word pieces, and the network that reads them."""

    pieces: Any  # tokenizers.CompiledTokenizer
    session: Any  # onnxruntime.InferenceSession

    @staticmethod
    def named(name: bool | str | os.PathLike[str]) -> Encoder:
        """The encoder in a folder or on huggingface.co; True is the default one."""
        try:
            import onnxruntime
            import tokenizers
        except ImportError as error:
            raise FieldcutError(_NO_EXTRA) from error
        place = DEFAULT_ENCODER if isinstance(name, bool) else os.fspath(name)
        vocabulary, graph = _fetched(place, ["tokenizer.json"]), _fetched(place, _GRAPHS)
        try:
            session = onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
            encoder = Encoder(tokenizers.Tokenizer.from_file(vocabulary).compile(), session)
            encoder._read(encoder._ids("a"))
        except Exception as error:  # Neither library's errors share a narrower base.
            raise FieldcutError(
                f"{place}: not a usable encoder ({error}). Give a text encoder in ONNX form."
            ) from error
        return encoder

    def vectors(self, texts: Sequence[str], tokens: Tokens, progress: Callable[[float], None]) -> Floats:
        """(tokens, dimensions): for each token, the mean of its word pieces' vectors in their context."""
        starts, ends, found = tokens.starts.tolist(), tokens.ends.tolist(), []
        for number, (text, (first, stop)) in enumerate(zip(texts, pairwise(tokens.offsets.tolist()), strict=True)):
            progress(number / len(texts))
            found.append(self.encode(tuple(text[starts[t] : ends[t]] for t in range(first, stop))))
        return np.concatenate(found)

    def encode(self, words: Sequence[str]) -> Floats:
        """The vectors of one record's tokens. A record longer than the window is read in overlapping parts."""
        ids = [self._ids(" " + word.encode(errors="replace").decode())[:_PIECES_A_TOKEN] for word in words]
        edges, flat = offsets_of(np.array(list(map(len, ids)))), list(chain.from_iterable(ids))
        parts = [self._read(flat[low:high])[first - low : stop - low] for low, first, stop, high in _windows(len(flat))]
        sums = np.concatenate([np.zeros((1, parts[0].shape[1])), *parts]).cumsum(axis=0)
        return (np.diff(sums[edges], axis=0) / np.maximum(np.diff(edges), 1)[:, None]).astype(np.float32)

    def _ids(self, text: str, framed: bool = False) -> list[int]:
        return list(self.pieces.encode(text, add_special_tokens=framed, padding=None, truncation=None).ids)

    def _read(self, ids: list[int]) -> Floats:
        frame = self._ids("", framed=True)  # Such as [CLS] and [SEP].
        opening = len(frame) // 2
        row = np.array([frame[:opening] + ids + frame[opening:]], np.int64)
        known = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        states: Floats = self.session.run(None, {port.name: known[port.name] for port in self.session.get_inputs()})[0]
        return states[0, opening : opening + len(ids), :]


def _windows(length: int) -> Iterator[tuple[int, int, int, int]]:
    """(low, first, stop, high): read the pieces from low to high, and keep those from first to stop."""
    stride = _WINDOW if length <= _WINDOW else _WINDOW - 2 * _MARGIN
    for first in range(0, max(length, 1), stride):
        stop = min(first + stride, length)
        yield max(0, first - _MARGIN), first, stop, min(stop + _MARGIN, length)


_NO_EXTRA = 'The encoder needs an extra. Install it with: pip install ".[encoder]" in fieldcut\'s folder.'


def _fetched(place: str, names: Sequence[str]) -> str:
    """The path of the first of `names` that a folder, or else a model on the hub, has."""
    if Path(place).is_dir():
        for name in names:
            if Path(place, name).is_file():
                return str(Path(place, name))
        raise FieldcutError(f"{place}: the folder has no {' or '.join(names)}. Give the folder of an ONNX export.")
    try:
        from huggingface_hub import errors, hf_hub_download
    except ImportError as error:
        raise FieldcutError(_NO_EXTRA) from error
    for name in names:
        try:
            return str(hf_hub_download(place, name))
        except errors.RemoteEntryNotFoundError:
            continue
        except (OSError, ValueError, errors.HfHubHTTPError):
            break
    raise FieldcutError(
        f"{place}: not a folder, and its {names[0]} could not be fetched from huggingface.co. Check the name and the "
        "network, or download an ONNX export of the model and give its folder."
    )
