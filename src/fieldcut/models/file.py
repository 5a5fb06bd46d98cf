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

# The version covers the tokeniser and the features too, since hashed weights mean nothing without them.
FORMAT_VERSION = 1

T = TypeVar("T")


def write_file(stored: Stored, path: str | os.PathLike[str]) -> None:
    """Save a model's data atomically. Equal data gives equal bytes."""
    arrays = {name: np.ascontiguousarray(array) for name, array in stored.arrays.items()}
    header = {**stored.settings, "version": FORMAT_VERSION, "checksum": _checksum(arrays)}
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
        if header["checksum"] != _checksum(arrays):
            raise ValueError("its checksum does not match")
        return restore(Stored(arrays, header))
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


def _checksum(arrays: Mapping[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()
