"""Cut messy strings into labelled fields, from five examples, a few seed words or nothing."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fieldcut.asking.ask import ask as ask
    from fieldcut.errors import FieldcutError as FieldcutError
    from fieldcut.errors import FieldcutWarning as FieldcutWarning
    from fieldcut.evaluation.drift import drift as drift
    from fieldcut.evaluation.evaluate import cross_validate as cross_validate
    from fieldcut.evaluation.evaluate import evaluate as evaluate
    from fieldcut.evaluation.inspection import inspect as inspect
    from fieldcut.formats.references.writing import write_references as write_references
    from fieldcut.formats.registry import read_texts as read_texts
    from fieldcut.integrations.frames import cut as cut
    from fieldcut.jobs.convert import convert as convert
    from fieldcut.learning.learn import learn as learn
    from fieldcut.learning.suggest import suggest as suggest
    from fieldcut.models.model import Model as Model
    from fieldcut.models.model import load as load
    from fieldcut.models.parsed import Parsed as Parsed
    from fieldcut.records import Record as Record
    from fieldcut.records import Span as Span

__version__ = "0.2.0"

# Names are imported on first use, so that `fieldcut --help` pays for neither NumPy nor Numba.
_HOMES = {
    "FieldcutError": "errors",
    "FieldcutWarning": "errors",
    "Model": "models.model",
    "Parsed": "models.parsed",
    "Record": "records",
    "Span": "records",
    "ask": "asking.ask",
    "drift": "evaluation.drift",
    "inspect": "evaluation.inspection",
    "cross_validate": "evaluation.evaluate",
    "evaluate": "evaluation.evaluate",
    "write_references": "formats.references.writing",
    "read_texts": "formats.registry",
    "cut": "integrations.frames",
    "convert": "jobs.convert",
    "learn": "learning.learn",
    "load": "models.model",
    "suggest": "learning.suggest",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fieldcut' has no attribute {name!r}")
    return resolve_name(f"fieldcut.{_HOMES[name]}:{name}")


def __dir__() -> list[str]:
    return __all__
