"""`load`: a saved or built-in model."""

import os

from fieldcut.models.file import read_model
from fieldcut.models.model import Model


def load(path: str | os.PathLike[str]) -> Model:
    """Open the model saved at `path`."""
    return read_model(path)
