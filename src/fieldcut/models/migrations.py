"""Bringing the data of an older model file up to the current format."""

from collections.abc import Mapping
from typing import Any

from fieldcut.models.cutter import Stored
from fieldcut.text.lexicon import NO_LISTS

_RENAMED = {"habit_keys": "edge_keys", "habit_votes": "edge_weights"}


def from_version_1(stored: Stored) -> Stored:
    """Version 1 has other names for two arrays and a key of the schema, and does not name its tokeniser."""
    arrays = {_RENAMED.get(name, name): array for name, array in stored.arrays.items()} | {"lists": NO_LISTS}
    header = _with_tokeniser(stored.settings) | {"summary": {**stored.settings["summary"], "tokeniser": 1}}
    if "schema" in header:
        header["schema"] = {**header["schema"], "refines": header["schema"]["settles"]}
    return Stored(arrays, header)


def _with_tokeniser(cutter: Mapping[str, Any]) -> dict[str, Any]:
    settings = cutter["settings"]
    return {
        **cutter,
        "settings": _with_tokeniser(settings) if cutter["kind"] == "merged" else {**settings, "tokeniser": 1},
    }
