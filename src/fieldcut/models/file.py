"""The model file: safetensors arrays with JSON metadata. It holds data only, and is checked as it loads."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from fieldcut import limits
from fieldcut.atomic import replacing
from fieldcut.errors import FieldcutError
from fieldcut.models.cutter import Stored
from fieldcut.models.migrations import from_version_1

FORMAT_VERSION = 2

T = TypeVar("T")


def write_file(stored: Stored, path: str | os.PathLike[str]) -> None:
    """Save a model's data atomically. Equal data gives equal bytes."""
    arrays = {name: np.ascontiguousarray(array) for name, array in stored.arrays.items()}
    header = {**stored.settings, "version": FORMAT_VERSION}
    header["checksum"] = _checksum(header, arrays)
    with replacing(path) as file:
        file.write(safetensors.numpy.save(arrays, metadata={"fieldcut": json.dumps(header, sort_keys=True)}))


def read_file(path: str | os.PathLike[str], restore: Callable[[Stored], T]) -> T:
    """What `restore` makes of the data saved at `path`."""
    text, arrays = _open(Path(path))
    try:
        header = json.loads(text)
        if header["version"] > FORMAT_VERSION:
            raise FieldcutError(
                f"{path}: saved by a newer fieldcut (format {header['version']}; this one reads up to "
                f"{FORMAT_VERSION}). Upgrade fieldcut to open it."
            )
        if header["checksum"] != _checksum(header, arrays):
            raise ValueError("its checksum does not match")
        stored = Stored(arrays, header)
        return restore(from_version_1(stored) if header["version"] == 1 else stored)
    except FieldcutError:
        raise
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise FieldcutError(f"{path}: the model is damaged ({error}). Copy it again, or learn it again.") from error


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


def _checksum(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> str:
    """A hash of the arrays and, after version 1, of the rest of the header too."""
    digest = hashlib.sha256()
    if header["version"] != 1:
        layout = {name: (array.dtype.name, array.shape) for name, array in arrays.items()}
        digest.update(json.dumps([{**header, "checksum": None}, layout], sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()
