"""Token vectors from a pretrained transformer. They help while learning; parsing never needs them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from fieldcut.arrays import Floats, offsets_of
from fieldcut.errors import FieldcutError
from fieldcut.text.attributes import TOUCHING
from fieldcut.text.tokens import Tokens
from fieldcut.text.transformer import ARCHITECTURES, Transformer

DEFAULT_ENCODER = "FacebookAI/roberta-base"
_REVISIONS = {DEFAULT_ENCODER: "e2da8e2f811d1448a5b465c236feacd80ffbac7b"}
_FILES = ("config.json", "tokenizer.json", "model.safetensors")

_PIECES = 50_000  # The most word pieces that are read in all. Time grows in step, and accuracy hardly at all.
_PIECES_AT_ONCE = 1000  # More make faster matrix products, and rarer reports of progress.
# Word pieces in one window, and how many of them at each inner edge are only context. Attention costs the square.
_WINDOW, _MARGIN = 254, 12
_PIECES_A_TOKEN = 4  # The rest of a longer token, such as a hash or a run of digits, says nothing more.

Pieces = tuple[tuple[int, ...], ...]  # The word pieces of each token of one record.


@dataclass(frozen=True, eq=False)
class Encoder:
    """A tokeniser of word pieces, and the network that reads them."""

    vocabulary: Any  # tokenizers.CompiledTokenizer
    network: Transformer

    @staticmethod
    def named(name: bool | str | os.PathLike[str]) -> Encoder:
        """The encoder in a folder or on huggingface.co; True is the default one."""
        try:
            import tokenizers
        except ImportError as error:
            raise FieldcutError(_NO_EXTRA) from error
        place = DEFAULT_ENCODER if isinstance(name, bool) else os.fspath(name)
        config, vocabulary, tensors = (_fetched(place, file) for file in _FILES)
        try:
            encoder = Encoder(tokenizers.Tokenizer.from_file(vocabulary).compile(), Transformer.load(config, tensors))
            encoder.encode([(encoder._ids("a"),)])
        except Exception as error:  # The libraries' errors share no narrower base.
            raise FieldcutError(f"{place}: not a usable encoder ({error}). {_REMEDY}") from error
        return encoder

    def vectors(self, texts: Sequence[str], tokens: Tokens, progress: Callable[[float], None]) -> Floats:
        """(tokens, dimensions) for as many of the first texts as there is time to read, and for one at least."""
        found, waiting, read, queued = [], [], 0, 0
        for text, (first, stop) in zip(texts, pairwise(tokens.offsets.tolist()), strict=True):
            places = zip(tokens.spacing[first:stop], tokens.starts[first:stop], tokens.ends[first:stop], strict=True)
            words = (("" if spacing == TOUCHING else " ") + text[start:end] for spacing, start, end in places)
            waiting.append(tuple(self._ids(word)[:_PIECES_A_TOKEN] for word in words))
            queued += sum(map(len, waiting[-1])) + 2
            if read + queued >= _PIECES:
                break
            if queued >= _PIECES_AT_ONCE:
                progress(max(read / _PIECES, first / len(tokens.starts)))
                found += self.encode(waiting)
                waiting, read, queued = [], read + queued, 0
        return np.concatenate(found + self.encode(waiting) if waiting else found)

    def encode(self, records: Sequence[Pieces]) -> list[Floats]:
        """For each token of each record, the mean of its pieces' vectors. Long records are read in windows."""
        frame = self._ids("", framed=True)  # Such as [CLS] and [SEP].
        opening, closing = frame[: len(frame) // 2], frame[len(frame) // 2 :]
        flat = [tuple(chain.from_iterable(record)) for record in records]
        windows = [opening + ids[low:high] + closing for ids in flat for low, _, _, high in _windows(len(ids))]
        states, found = iter(self.network.read(windows)), []
        for record, ids in zip(records, flat, strict=True):
            parts = [
                next(states)[len(opening) :][first - low : stop - low] for low, first, stop, _ in _windows(len(ids))
            ]
            edges = offsets_of(np.array(list(map(len, record)), np.int64))
            sums = np.concatenate([np.zeros((1, parts[0].shape[1])), *parts]).cumsum(axis=0)
            found.append((np.diff(sums[edges], axis=0) / np.maximum(np.diff(edges), 1)[:, None]).astype(np.float32))
        return found

    def _ids(self, text: str, framed: bool = False) -> tuple[int, ...]:
        valid = text.encode(errors="replace").decode()
        return tuple(self.vocabulary.encode(valid, add_special_tokens=framed, padding=None, truncation=None).ids)


def _windows(length: int) -> Iterator[tuple[int, int, int, int]]:
    """(low, first, stop, high): read the pieces from low to high, and keep those from first to stop."""
    stride = _WINDOW if length <= _WINDOW else _WINDOW - 2 * _MARGIN
    for first in range(0, max(length, 1), stride):
        stop = min(first + stride, length)
        yield max(0, first - _MARGIN), first, stop, min(stop + _MARGIN, length)


_NO_EXTRA = 'The encoder needs an extra. Install it with: pip install ".[encoder]" in fieldcut\'s folder.'
_REMEDY = f"Give the name or the folder of a model with {', '.join(_FILES)}, of the type {' or '.join(ARCHITECTURES)}."


def _fetched(place: str, name: str) -> str:
    """The path of a file of the model in a folder, or else on the hub. One that is cached needs no network."""
    if Path(place).is_dir():
        if not Path(place, name).is_file():
            raise FieldcutError(f"{place}: the folder has no {name}. {_REMEDY}")
        return str(Path(place, name))
    try:
        from huggingface_hub import constants, errors, hf_hub_download
    except ImportError as error:
        raise FieldcutError(_NO_EXTRA) from error
    constants.HF_HUB_DISABLE_TELEMETRY = True  # Or a download would report which programs are installed.
    for offline in (True, False):
        with suppress(OSError, ValueError, errors.HfHubHTTPError):
            return str(hf_hub_download(place, name, revision=_REVISIONS.get(place), local_files_only=offline))
    raise FieldcutError(
        f"{place}: not a folder, and its {name} could not be fetched from huggingface.co. Check the network. {_REMEDY}"
    )
