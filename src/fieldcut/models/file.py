"""The model file: safetensors arrays with JSON metadata. It holds data only, and is checked as it loads."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from fieldcut import limits
from fieldcut.atomic import replacing
from fieldcut.errors import FieldcutError
from fieldcut.models.cutter import Cutter, Stored
from fieldcut.models.model import Model
from fieldcut.models.summary import Summary
from fieldcut.records import is_name

# The version covers the tokeniser and the features too, since hashed weights mean nothing without them.
FORMAT_VERSION = 1

# Each kind of cutter, as its module in this folder and its class. Only the one that a file names is imported.
_CUTTERS = {
    "characters": ("characters", "CharacterCutter"),
    "fields": ("fields", "FieldCutter"),
    "markov": ("markov", "MarkovCutter"),
    "merged": ("merged", "MergedCutter"),
}
_SUMMARY = "summary."  # Starts the names of the summary's arrays.


def write_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Save `model` atomically. Equal models give equal bytes."""
    stored = model.cutter.stored()
    summary = model.summary.stored() if model.summary else Stored({}, {})
    named = {**stored.arrays, **{_SUMMARY + name: array for name, array in summary.arrays.items()}}
    arrays = {name: np.ascontiguousarray(array) for name, array in named.items()}
    header = {
        "version": FORMAT_VERSION,
        "kind": model.cutter.kind,
        "labels": model.labels,
        "settings": stored.settings,
        "summary": summary.settings,
        "checksum": _checksum(arrays),
    }
    if model.schema:
        header["schema"] = asdict(model.schema)
    with replacing(path) as file:
        file.write(safetensors.numpy.save(arrays, metadata={"fieldcut": json.dumps(header, sort_keys=True)}))


def read_model(path: str | os.PathLike[str]) -> Model:
    """The model saved at `path`."""
    text, arrays = _open(Path(path))
    try:
        header = json.loads(text)
        if header["version"] > FORMAT_VERSION:
            raise FieldcutError(
                f"{path}: saved by a newer fieldcut (format {header['version']}; this one reads up to "
                f"{FORMAT_VERSION}). Upgrade fieldcut to open it."
            )
        if header["checksum"] != _checksum(arrays):
            raise ValueError("its checksum does not match")
        return _model(header, arrays)
    except FieldcutError:
        raise
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise FieldcutError(f"{path}: the model is damaged ({error}). Copy it again, or learn it again.") from error


def cutter_class(kind: str) -> type[Cutter]:
    """The class of a kind of cutter, or a KeyError."""
    module, name = _CUTTERS[kind]
    found: type[Cutter] = getattr(import_module(f"fieldcut.models.{module}"), name)
    return found


def _open(path: Path) -> tuple[str, dict[str, NDArray[Any]]]:
    try:
        with path.open("rb") as raw:
            size = os.fstat(raw.fileno()).st_size
        if size > limits.MODEL_BYTES:
            raise FieldcutError(f"{path}: larger than any model ({limits.MODEL_BYTES:,} bytes). Check the path.")
        with safetensors.safe_open(path, framework="numpy") as file:
            return (file.metadata() or {})["fieldcut"], {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except OSError as error:
        raise FieldcutError(f"{path}: cannot be read ({error.strerror or error}). Check the path.") from error
    except (safetensors.SafetensorError, AttributeError, KeyError, TypeError) as error:
        raise FieldcutError(
            f"{path}: not a fieldcut model, or one that was cut short. Give a whole file saved by `fieldcut learn`."
        ) from error


def _model(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Model:
    labels = header["labels"]
    if not isinstance(labels, list) or not all(map(is_name, labels)):
        raise TypeError("its labels are not text")
    if len(set(labels)) < len(labels):
        raise ValueError("two of its fields have one name")
    if not 1 <= len(labels) <= limits.FIELDS:
        raise ValueError(f"it has {len(labels)} fields")
    schema = None
    if "schema" in header:
        from fieldcut.values.schema import Schema

        schema = Schema.restored(header["schema"], labels)
    own = {name: array for name, array in arrays.items() if not name.startswith(_SUMMARY)}
    cutter = cutter_class(header["kind"]).restored(Stored(own, header["settings"]), len(labels))
    counts = {name.removeprefix(_SUMMARY): array for name, array in arrays.items() if name not in own}
    summary = Summary.restored(Stored(counts, header["summary"]), len(labels)) if counts else None
    return Model(tuple(labels), cutter, summary, schema)


def _checksum(arrays: Mapping[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()
