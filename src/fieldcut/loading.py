"""`load`: a saved or built-in model."""

import os

from fieldcut.models.model import Model, read_model
from fieldcut.money import BUILT_IN


def load(path: str | os.PathLike[str]) -> Model:
    """Open the model saved at `path`, or the built-in "money" or "price". For a file of such a name, give "./money"."""
    return read_model(BUILT_IN.get(path, path) if isinstance(path, str) else path)
