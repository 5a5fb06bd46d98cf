"""The cutter that merges the fields that are given one name."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fieldcut import limits
from fieldcut.arrays import Bools, Ints, offsets_of, owners
from fieldcut.models.cutter import Cutter, Stored, restored_cutter, stored_cutter
from fieldcut.records import Cuts
from fieldcut.text.batch import Batch
from fieldcut.text.characters import KIND_BITS, PUNCTUATION, TABLE


def merged(cutter: Cutter, targets: Ints) -> MergedCutter:
    """`cutter`, with its field k called `targets[k]`."""
    if isinstance(cutter, MergedCutter):
        return MergedCutter(cutter.inner, targets[cutter.targets])
    return MergedCutter(cutter, targets)


@dataclass(frozen=True, eq=False)
class MergedCutter:
    """Any cutter, whose field k is called `targets[k]`. Two merged fields with no word between them become one span."""

    kind: ClassVar[str] = "merged"
    inner: Cutter
    targets: Ints  # (inner fields,)

    def cut(self, batch: Batch, confidence: bool) -> Cuts:
        """The spans of each text. A joined span is as sure as the least sure of its parts."""
        cuts = self.inner.cut(batch, confidence)
        fields = self.targets[cuts.fields]
        opens = ~_continues(batch, cuts, fields)
        firsts, lasts = np.flatnonzero(opens), np.flatnonzero(np.roll(opens, -1))
        return cuts._replace(
            offsets=offsets_of(opens.astype(np.int64))[cuts.offsets],
            starts=cuts.starts[firsts],
            ends=cuts.ends[lasts],
            fields=fields[firsts],
            span_confidence=None if cuts.span_confidence is None else np.minimum.reduceat(cuts.span_confidence, firsts),
        )

    def stored(self) -> Stored:
        """The inner cutter's data, and the targets."""
        inner = stored_cutter(self.inner)
        return Stored({**inner.arrays, "merged.targets": self.targets}, inner.settings)

    @classmethod
    def restored(cls, stored: Stored, fields: int) -> MergedCutter:
        """The cutter of `fields` fields that was stored."""
        targets = stored.array("merged.targets", np.int32, (None,))
        if len(targets) > limits.FIELDS or set(targets.tolist()) != set(range(fields)):
            raise ValueError("its merged fields do not fit its labels")
        if stored.settings["kind"] == cls.kind:
            raise ValueError("its fields are merged twice")
        return cls(restored_cutter(stored, len(targets)), targets)


def _continues(batch: Batch, cuts: Cuts, fields: Ints) -> Bools:
    """Whether each span carries on from the one before. Spans that the inner cutter gave one field stay apart."""
    rows = owners(cuts.offsets)
    alike = (rows[1:] == rows[:-1]) & (fields[1:] == fields[:-1]) & (cuts.fields[1:] != cuts.fields[:-1])
    later = np.flatnonzero(alike) + 1
    starts, lengths = batch.offsets[rows[later]] + cuts.ends[later - 1], cuts.starts[later] - cuts.ends[later - 1]
    offsets = offsets_of(lengths)
    gaps = owners(offsets)
    between = batch.characters[(starts - offsets[:-1])[gaps] + np.arange(len(gaps))]
    continues = np.zeros(len(fields), np.bool_)
    continues[later] = True
    continues[later[gaps[TABLE[between] % (1 << KIND_BITS) < PUNCTUATION]]] = False
    return continues
