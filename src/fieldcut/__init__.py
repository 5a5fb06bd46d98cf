"""Cut messy strings into labelled fields, from five examples, a few seed words or nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fieldcut.drifting import drift as drift
    from fieldcut.errors import FieldcutError as FieldcutError
    from fieldcut.errors import FieldcutWarning as FieldcutWarning
    from fieldcut.evaluating import cross_validate as cross_validate
    from fieldcut.evaluating import evaluate as evaluate
    from fieldcut.formats.convert import convert as convert
    from fieldcut.inspecting import inspect as inspect
    from fieldcut.learning.learn import learn as learn
    from fieldcut.learning.suggest import suggest as suggest
    from fieldcut.loading import load as load
    from fieldcut.models.model import Model as Model
    from fieldcut.records import Parsed as Parsed
    from fieldcut.records import Record as Record
    from fieldcut.records import Span as Span

__version__ = "0.1.0"

# Names are imported on first use, so that `fieldcut --help` pays for neither NumPy nor Numba.
_HOMES = {
    "FieldcutError": "errors",
    "FieldcutWarning": "errors",
    "Model": "models.model",
    "Parsed": "records",
    "Record": "records",
    "Span": "records",
    "drift": "drifting",
    "inspect": "inspecting",
    "cross_validate": "evaluating",
    "evaluate": "evaluating",
    "convert": "formats.convert",
    "learn": "learning.learn",
    "load": "loading",
    "suggest": "learning.suggest",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fieldcut' has no attribute {name!r}")
    return getattr(import_module(f"fieldcut.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
