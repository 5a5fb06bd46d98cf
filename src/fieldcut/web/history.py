"""What the answers alone do not say, kept in a hidden file beside them: renames, and what each input last held."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from fieldcut.errors import FieldcutError
from fieldcut.web.answers import Json, Rename, new_names


@dataclass
class InputHistory:
    """One column of one input file, as it was last read."""

    examples: list[Json] = field(default_factory=list)  # Its own examples, with the labels that it gives them
    # For each of those labels: the field that it was taken for, and how many renames there had been by then
    fields: dict[str, tuple[str, int]] = field(default_factory=dict)
    declined: list[str] = field(default_factory=list)  # Filled-in columns that the user says are not fields
    others: dict[str, Json] = field(default_factory=dict)  # By text, each example that came with it from another file


@dataclass
class History:
    """A tab or an input that still uses a field's old name is brought up to date from `renames`."""

    renames: list[Rename] = field(default_factory=list)
    inputs: dict[str, InputHistory] = field(default_factory=dict)
    owner: list[str] | None = None  # The sheet and column that the answers file was started for

    def field_names(self, name: str) -> dict[str, str | None]:
        """What each label of the input `name` is called now."""
        return {
            label: new_names(self.renames[since:]).get(first, first)
            for label, (first, since) in self.inputs.get(name, InputHistory()).fields.items()
        }

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @staticmethod
    def from_bytes(stored: bytes, path: Path) -> History:
        try:
            data = json.loads(stored or History().to_bytes())
            inputs = {name: InputHistory(**seen) for name, seen in data["inputs"].items()}
            return History([(old, new) for old, new in data["renames"]], inputs, data["owner"])
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise FieldcutError(f"{path}: damaged. Delete it; the answers are in a file of their own.") from error
