"""The fields to ask for: those that the user describes, and those that the examples and seeds name."""

from collections.abc import Iterable, Mapping, Sequence

from fieldcut.asking.prompt import Fields
from fieldcut.errors import FieldcutError
from fieldcut.formats.header import folded
from fieldcut.formats.opening import Input, PathLike
from fieldcut.formats.seeds import field_lines
from fieldcut.learning.checks import field_labels
from fieldcut.records import Record

_LINE = "year: the year of publication"


def read_descriptions(path: PathLike) -> dict[str, str]:
    """What each field holds, from lines of `field: what it holds`."""
    file, descriptions = Input(path), dict[str, str]()
    for place, field, meaning in field_lines(file.name, file.lines(), _LINE):
        if field in descriptions:
            raise FieldcutError(f"{place}: {field!r} is described twice. Join the two lines.")
        descriptions[field] = meaning
    if not descriptions:
        raise FieldcutError(f"{file.name}: no fields. Write a line for each, such as `{_LINE}`.")
    return descriptions


def fields_of(examples: Sequence[Record], describe: Mapping[str, str] | None, seeds: Iterable[str] = ()) -> Fields:
    """Every field, with its description if it has one. A name is spelled as the examples spell it."""
    describe = describe or {}
    if not isinstance(describe, Mapping) or not all(isinstance(t, str) for pair in describe.items() for t in pair):
        raise FieldcutError('describe must say what each field holds. Write describe={"year": "when it appeared"}.')
    named = [*(span.label for example in examples for span in example.spans), *seeds]
    spelling = {folded(label): label for label in named}
    meanings = {
        name if name in named else spelling.get(folded(name), name): " ".join(meaning.split())
        for name, meaning in describe.items()
    }
    if not (named or meanings):
        raise FieldcutError(
            "The language model must be told the fields. Give examples, or describe each field (--describe FILE)."
        )
    return {label: meanings.get(label, "") for label in field_labels((), [*named, *meanings], None)}
