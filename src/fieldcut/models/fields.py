"""The default method's model: feature weights on the field lattice."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from fieldcut.arrays import Floats, Hashes, Ints
from fieldcut.compiled.lanes import LANES
from fieldcut.lattice.forward_backward import links_of
from fieldcut.lattice.linear import Weights
from fieldcut.lattice.scores import Scores
from fieldcut.models.calibration import Calibration
from fieldcut.models.cutter import Stored
from fieldcut.models.evidence import Novelty
from fieldcut.models.fields_kernel import cut_batch
from fieldcut.records import Cuts
from fieldcut.text.batch import Batch
from fieldcut.text.characters import TABLE
from fieldcut.text.index import Index
from fieldcut.text.lexicon import word_classes
from fieldcut.text.tokens import TOKENISER

_FAINT = 0.02  # A feature whose every weight is below this is dropped: a smaller model, with more of it in cache.
_LARGEST = 1e5  # No learned number comes near this, and sums of larger ones could overflow.


@dataclass(frozen=True, eq=False)
class FieldCutter:
    """What is saved. The padded and indexed forms that the kernel reads are made from it on first use."""

    kind: ClassVar[str] = "fields"

    keys: Hashes  # (features,) commonest first, so that those are found at the first probe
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
        offsets, spans, span_evidence, record_evidence = cut_batch(*batch, wanted, *self._tables)
        starts, ends, fields = spans[:, : offsets[-1]].copy()
        return Cuts(offsets, starts, ends, fields, None, None), span_evidence[: offsets[-1]], record_evidence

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
    def _tables(self) -> tuple[Any, ...]:
        states = len(self.transitions)
        transitions = Scores.zeros(0, states - 1).transitions
        transitions[:, :states] = self.transitions
        index, rows = Index.of(self.keys)
        weights = _aligned_zeros((len(self.keys) + 1, 3, transitions.shape[1]))
        weights[rows, :, :states] = self.weights
        novelty = self.novelty._replace(features=np.zeros((len(weights), states), np.bool_))
        novelty.features[rows] = self.novelty.features
        edges, rows = Index.of(self.edge_keys)
        edge_weights = np.zeros(len(self.edge_keys) + 1, np.float32)
        edge_weights[rows] = self.edge_weights
        text, lattice = (TABLE, self.tokeniser, *word_classes(), self.lists), (transitions, links_of(transitions))
        return *text, *index, weights, *lattice, edges.keys, edge_weights[edges.rows], novelty


def _aligned_zeros(shape: tuple[int, int, int]) -> Floats:
    """Zeros whose every set of lanes lies in one cache line."""
    size = shape[0] * shape[1] * shape[2]
    spare = np.zeros(size + LANES, np.float32)
    skip = -spare.ctypes.data // spare.itemsize % LANES
    return spare[skip : skip + size].reshape(shape)
