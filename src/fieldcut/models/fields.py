"""The default method's model: feature weights on the field lattice."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np

from fieldcut.arrays import Doubles, Floats, Hashes
from fieldcut.compiled.lanes import LANES
from fieldcut.lattice.forward_backward import links_of
from fieldcut.lattice.scores import Scores
from fieldcut.models.cutter import Stored
from fieldcut.models.fields_kernel import cut_batch
from fieldcut.records import Cuts
from fieldcut.text.batch import Batch
from fieldcut.text.characters import TABLE
from fieldcut.text.index import Index

CALIBRATION = 8
_UNWANTED = np.empty(0, np.float32)


class FieldCutter:
    """Holds the arrays that are saved, and beside them the padded and indexed forms that the kernel reads."""

    kind: ClassVar[str] = "fields"

    def __init__(
        self,
        keys: Hashes,
        weights: Floats,
        transitions: Floats,
        habit_keys: Hashes,
        habit_votes: Floats,
        calibration: Doubles,
    ) -> None:
        """`keys` (features,) and `weights` (features, 3, ≥ K + 1) should come commonest first: they are found sooner."""
        states = len(transitions)
        # Half precision halves the file and changes nothing that can be measured.
        self._arrays: dict[str, Any] = {
            "keys": keys,
            "weights": weights[:, :, :states].astype(np.float16),
            "transitions": transitions[:, :states].copy(),
            "habit_keys": habit_keys,
            "habit_votes": habit_votes,
            "calibration": calibration,
        }
        table = Scores.zeros(0, states - 1).transitions
        table[:, :states] = self._arrays["transitions"]
        index, rows = Index.of(keys)
        padded = _aligned_zeros((len(keys) + 1, 3, table.shape[1]))
        padded[rows, :, :states] = self._arrays["weights"]
        habits, rows = Index.of(habit_keys)
        votes = np.zeros(len(habit_keys) + 1, np.float32)
        votes[rows] = habit_votes
        self._tables = (TABLE, *index, padded, table, links_of(table), habits.keys, votes[habits.rows], calibration)

    def __reduce__(self) -> tuple[Any, ...]:
        return FieldCutter, tuple(self._arrays.values())

    def cut(self, batch: Batch, confidence: bool) -> Cuts:
        """The spans of each text, with confidences if asked."""
        records, room = len(batch.offsets) - 1, len(batch.characters)
        offsets, spans = np.empty(records + 1, np.int64), np.empty((3, room), np.int32)
        each, whole = (np.empty(room, np.float32), np.empty(records, np.float32)) if confidence else (_UNWANTED,) * 2
        cut_batch(*batch, *self._tables, offsets, spans, each, whole)
        count = offsets[-1]
        spans = spans[:, :count].copy()
        return Cuts(
            offsets, spans[0], spans[1], spans[2], *((each[:count].copy(), whole) if confidence else (None, None))
        )

    def stored(self) -> Stored:
        """All that `restored` needs."""
        return Stored(self._arrays, {})

    @classmethod
    def restored(cls, stored: Stored, fields: int) -> FieldCutter:
        """The cutter that was stored."""
        keys, habit_keys = stored.array("keys", np.int64, (None,)), stored.array("habit_keys", np.int64, (None,))
        if not (keys.all() and habit_keys.all()):
            raise ValueError("a feature's key is zero")
        return cls(
            keys,
            stored.array("weights", np.float16, (len(keys), 3, fields + 1)),
            stored.array("transitions", np.float32, (fields + 1, fields + 1)),
            habit_keys,
            stored.array("habit_votes", np.float32, habit_keys.shape),
            stored.array("calibration", np.float64, (CALIBRATION,)),
        )


def _aligned_zeros(shape: tuple[int, int, int]) -> Floats:
    """Zeros whose every set of lanes lies in one cache line."""
    size = shape[0] * shape[1] * shape[2]
    spare = np.zeros(size + LANES, np.float32)
    skip = -spare.ctypes.data // spare.itemsize % LANES
    return spare[skip : skip + size].reshape(shape)
