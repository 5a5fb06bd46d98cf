"""Seed words: lines of `field: word, word`, or a JSON object of lists."""

import re
from collections.abc import Iterable, Iterator

from fieldcut.errors import FieldcutError
from fieldcut.formats.jsonl.reading import decoded
from fieldcut.formats.opening import Input, PathLike

_LINE = re.compile(r"([^:：]*[^\s:：])\s*[:：](.*)")
COMMA = re.compile(r"(?<!\d),|,(?!\d{3}\b)|[;\t，、]")  # The comma in 1,000 parts no words.


def read_seeds(path: PathLike) -> dict[str, list[str]]:
    """The seed words of each field."""
    file = Input(path)
    lines = list(file.lines())
    is_json = file.suffix == ".json" or "".join(lines).lstrip().startswith("{")
    seeds: dict[str, list[str]] = {}
    for place, field, words in _json_entries(file.name, "".join(lines)) if is_json else _entries(file.name, lines):
        if not (kept := [word.strip() for word in words if word.strip()]):
            raise FieldcutError(f"{place}: the field {field!r} has no words. Give it a few, or leave it out.")
        seeds.setdefault(field.strip(), []).extend(kept)
    if not seeds:
        raise FieldcutError(f"{file.name}: no seeds. Write a line for each field, such as `pages: pp, pages`.")
    return seeds


def field_lines(name: str, lines: Iterable[str], example: str) -> Iterator[tuple[str, str, str]]:
    """The place, the field and the rest of each line such as `example`, less blank lines and comments."""
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        if not (found := _LINE.fullmatch(line)):
            raise FieldcutError(f"{name}, line {number}: no field name. Write a line as `{example}`.")
        yield f"{name}, line {number}", found[1], found[2].strip()


def _entries(name: str, lines: Iterable[str]) -> Iterator[tuple[str, str, list[str]]]:
    for place, field, words in field_lines(name, lines, "pages: pp, pages"):
        if words.startswith("[") and words.endswith("]"):  # A list as YAML has it.
            yield place, field, [word.strip(" \"'") for word in COMMA.split(words[1:-1])]
        else:
            yield place, field, COMMA.split(words)


def _json_entries(name: str, text: str) -> Iterator[tuple[str, str, list[str]]]:
    data = decoded(text, name) if text.strip() else {}
    for field, words in data.items() if isinstance(data, dict) else [("", None)]:
        if not isinstance(words, list) or not all(type(word) in (str, int) for word in words):
            raise FieldcutError(f'{name}: seeds must be lists of words, as in {{"pages": ["pp", "pages"]}}.')
        yield name, field, list(map(str, words))
