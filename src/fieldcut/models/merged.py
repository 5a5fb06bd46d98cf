"""Renaming a model's fields, and the cutter that merges those that are given one name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from fieldcut import limits
from fieldcut.arrays import Bools, Ints, offsets_of, owners
from fieldcut.errors import FieldcutError
from fieldcut.models.cutter import Cutter, Stored
from fieldcut.models.file import cutter_class
from fieldcut.models.model import Model
from fieldcut.records import Cuts, is_name
from fieldcut.text.batch import Batch
from fieldcut.text.characters import KIND_BITS, PUNCTUATION, TABLE


def renamed(model: Model, names: Mapping[str, str]) -> Model:
    """`model`, with each field in `names` given its new name."""
    for old, new in names.items():
        if old not in model.labels:
            raise FieldcutError(f"the model has no field {old!r} to rename. Its fields are {', '.join(model.labels)}.")
        if not is_name(new):
            raise FieldcutError(f"the field {old!r} is given no name. Give it one that is text.")
    given = [names.get(label, label) for label in model.labels]
    labels = tuple(dict.fromkeys(given))
    model = replace(model, labels=labels, schema=model.schema and model.schema.renamed(names))
    if len(labels) == len(given):
        return model
    targets = np.array([labels.index(label) for label in given], np.int32)
    old_cutter = model.cutter
    if isinstance(old_cutter, MergedCutter):
        cutter = MergedCutter(old_cutter.inner, targets[old_cutter.targets])
    else:
        cutter = MergedCutter(old_cutter, targets)
    return replace(model, cutter=cutter, summary=model.summary and model.summary.merged(targets))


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
        inner = self.inner.stored()
        settings = {"kind": self.inner.kind, "settings": inner.settings}
        return Stored({**inner.arrays, "merged.targets": self.targets}, settings)

    @classmethod
    def restored(cls, stored: Stored, fields: int) -> MergedCutter:
        """The cutter of `fields` fields that was stored."""
        targets = stored.array("merged.targets", np.int32, (None,))
        if len(targets) > limits.FIELDS or set(targets.tolist()) != set(range(fields)):
            raise ValueError("its merged fields do not fit its labels")
        if stored.settings["kind"] == cls.kind:
            raise ValueError("its fields are merged twice")
        arrays = {name: array for name, array in stored.arrays.items() if name != "merged.targets"}
        inner = cutter_class(stored.settings["kind"]).restored(
            Stored(arrays, stored.settings["settings"]), len(targets)
        )
        return cls(inner, targets)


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
