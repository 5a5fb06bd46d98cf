"""The default method's model: feature weights on the field lattice."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from fieldcut.arrays import Floats, Hashes, Ints
from fieldcut.lattice.linear import Weights
from fieldcut.models.calibration import Calibration
from fieldcut.models.cutter import Stored
from fieldcut.models.evidence import Novelty
from fieldcut.models.fields_parser import Parser
from fieldcut.records import Cuts
from fieldcut.text.batch import Batch
from fieldcut.text.tokens import TOKENISER

_FAINT = 0.02  # A feature whose every weight is below this is dropped: a smaller model, with more of it in cache.
_LARGEST = 1e5  # No learned number comes near this, and sums of larger ones could overflow.


@dataclass(frozen=True, eq=False)
class FieldCutter:
    """What is saved. The tables that the kernel reads are made from it on first use."""

    kind: ClassVar[str] = "fields"

    keys: Hashes  # (features,) commonest first, so that their weights lie together in the cache
    weights: np.typing.NDArray[np.float16]  # (features, 3, K + 1)
    transitions: Floats  # (K + 1, K + 1)
    edge_keys: Hashes
    edge_weights: Floats
    lists: Hashes  # The user's own words, as a table of `text/lexicon.py`
    novelty: Novelty
    calibration: Calibration
    tokeniser: int = TOKENISER

    @staticmethod
    def of(
        weights: Weights,
        keys: Hashes,
        rows: Ints,
        edge_keys: Hashes,
        edge_weights: Floats,
        lists: Hashes,
        novelty: Novelty,
    ) -> FieldCutter:
        """The cutter with `weights` for the features `keys`, as they were learned on tokens that had these `rows`."""
        states = len(weights.transitions)
        table, uses = weights.rows[1:, :, :states], np.bincount(rows.ravel(), minlength=len(weights.rows))[1:]
        kept = np.flatnonzero(np.abs(table).reshape(len(table), 3 * states).max(axis=1) >= _FAINT)
        kept = kept[np.argsort(-uses[kept], kind="stable")]
        transitions, calibration = weights.transitions[:, :states].copy(), Calibration.identity(states - 1)
        novelty = novelty._replace(features=novelty.features[kept])
        return FieldCutter(
            keys[kept],
            table[kept].astype(np.float16),
            transitions,
            edge_keys,
            edge_weights,
            lists,
            novelty,
            calibration,
        )

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def cut(self, batch: Batch, confidence: bool) -> Cuts:
        """The spans of each text, with confidences if asked."""
        cuts, span_evidence, record_evidence = self.weighed(batch, confidence)
        if not confidence:
            return cuts
        of_spans, of_records = self.calibration.confidences(span_evidence, cuts.fields, record_evidence)
        return Cuts(cuts.offsets, cuts.starts, cuts.ends, cuts.fields, of_spans, of_records)

    def weighed(self, batch: Batch, wanted: bool = True) -> tuple[Cuts, Floats, Floats]:
        """The spans and, if it is wanted, the evidence about each span and each record."""
        return self._parser.parse(batch, wanted)

    def stored(self) -> Stored:
        """All that `restored` needs."""
        arrays = self.__getstate__()
        arrays |= arrays.pop("novelty").stored() | arrays.pop("calibration").stored()
        settings = {"tokeniser": arrays.pop("tokeniser")}
        return Stored(arrays, settings)

    @classmethod
    def restored(cls, stored: Stored, fields: int) -> FieldCutter:
        """The cutter that was stored."""

        def numbers(name: str, *shape: int) -> Floats:
            array = stored.array(name, np.float32, shape)
            if (np.abs(array) > _LARGEST).any():
                raise ValueError(f"{name!r} is out of range")
            return array

        keys, edge_keys = stored.array("keys", np.int64, (None,)), stored.array("edge_keys", np.int64, (None,))
        if not (keys.all() and edge_keys.all()):
            raise ValueError("a feature's key is zero")
        lists = stored.array("lists", np.int64, (None,))
        if len(lists).bit_count() != 1 or lists.all():
            raise ValueError("its table of listed words is unsound")
        return cls(
            keys,
            stored.array("weights", np.float16, (len(keys), 3, fields + 1)),
            numbers("transitions", fields + 1, fields + 1),
            edge_keys,
            numbers("edge_weights", len(edge_keys)),
            lists,
            Novelty.restored(stored, len(keys), fields),
            Calibration.restored(stored, fields),
            stored.tokeniser(),
        )

    @cached_property
    def _parser(self) -> Parser:
        return Parser(
            self.keys,
            self.weights,
            self.transitions,
            self.edge_keys,
            self.edge_weights,
            self.lists,
            self.novelty,
            self.tokeniser,
        )
