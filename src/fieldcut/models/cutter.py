"""What each method's trained part provides, so that one `Model` can run, save and load them all."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fieldcut.records import Cuts
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import TOKENISER

# Each kind of cutter. Only the one that a file names is imported.
_CUTTERS = {
    "characters": "fieldcut.models.characters:CharacterCutter",
    "fields": "fieldcut.models.fields:FieldCutter",
    "markov": "fieldcut.models.markov:MarkovCutter",
    "merged": "fieldcut.models.merged:MergedCutter",
}


@dataclass(frozen=True)
class Stored:
    """Data as a model file holds it. Whatever is read from one is checked, since kernels do not check bounds."""

    arrays: Mapping[str, NDArray[Any]]
    settings: Mapping[str, Any]  # JSON values

    def array(self, name: str, dtype: DTypeLike, shape: tuple[int | None, ...]) -> NDArray[Any]:
        """The finite array `name`, of this type and shape (None is any size), or a ValueError."""
        array = self.arrays[name]
        fits = array.ndim == len(shape) and all(want in (None, got) for want, got in zip(shape, array.shape))  # noqa: B905
        if array.dtype != dtype or not fits or not np.isfinite(array).all():
            raise ValueError(f"{name!r} has the wrong type, shape or values")
        return np.require(array, requirements=("C", "A", "W"))

    def tokeniser(self) -> int:
        """The version of the tokeniser that the data's hashes come from, or a ValueError."""
        version = self.settings["tokeniser"]
        if type(version) is not int or not 1 <= version <= TOKENISER:
            raise ValueError("its tokeniser is unknown")
        return version


class Cutter(Protocol):
    """Turns text into spans. It is immutable, pickles, and serves many threads at once."""

    kind: ClassVar[str]

    def cut(self, batch: Batch, confidence: bool) -> Cuts:
        """The spans of each text, with confidences if asked."""

    def stored(self) -> Stored:
        """All that `restored` needs."""

    @classmethod
    def restored(cls, stored: Stored, fields: int) -> Self:
        """The cutter of `fields` fields that was stored. Unsound data raises KeyError, TypeError or ValueError."""


def stored_cutter(cutter: Cutter) -> Stored:
    """A cutter's data, with its kind."""
    stored = cutter.stored()
    return Stored(stored.arrays, {"kind": cutter.kind, "settings": stored.settings})


def restored_cutter(stored: Stored, fields: int) -> Cutter:
    """The cutter that `stored_cutter` stored."""
    kind: type[Cutter] = resolve_name(_CUTTERS[stored.settings["kind"]])
    return kind.restored(Stored(stored.arrays, stored.settings["settings"]), fields)
