"""Bringing the data of an older model file up to the current format."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldcut.models.calibration import Calibration
from fieldcut.models.cutter import Stored
from fieldcut.models.evidence import EVIDENCE, Novelty
from fieldcut.text.lexicon import NO_LISTS

_RENAMED = {"habit_keys": "edge_keys", "habit_votes": "edge_weights"}
_EVIDENCE_1 = 3  # The columns of the evidence in version 1.


def from_version_1(stored: Stored) -> Stored:
    """Version 1 has other names for two arrays and a key of the schema, and does not name its tokeniser."""
    arrays = {_RENAMED.get(name, name): array for name, array in stored.arrays.items()}
    if "calibration_fields" in arrays:
        arrays |= _without_novelty(arrays) | {"lists": NO_LISTS}
    header = _with_tokeniser(stored.settings) | {"summary": {**stored.settings["summary"], "tokeniser": 1}}
    if "schema" in header:
        header["schema"] = {**header["schema"], "refines": header["schema"]["settles"]}
    return Stored(arrays, header)


def _without_novelty(arrays: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Version 1 weighs only the first columns of the evidence, and has no ceiling on confidence."""
    fields = len(arrays["calibration_fields"])
    added = Novelty.everywhere(False, len(arrays["keys"]), fields).stored() | Calibration.identity(fields).stored()
    for name in ("calibration_spans", "calibration_records"):
        added[name] = np.pad(arrays[name], (0, EVIDENCE - _EVIDENCE_1))
    return added | {"calibration_fields": arrays["calibration_fields"]}


def _with_tokeniser(cutter: Mapping[str, Any]) -> dict[str, Any]:
    settings = cutter["settings"]
    return {
        **cutter,
        "settings": _with_tokeniser(settings) if cutter["kind"] == "merged" else {**settings, "tokeniser": 1},
    }
