"""Expanding the templates in `templates/` into labelled records.

A file is a list of rules: a line `[name]`, then one template a line. In a template, `{a|b|c}` is a choice, and `<name>`
is a rule or a slot. An `@` in a name stands for the language.
"""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from fieldcut.money.sampler import Sampler
from fieldcut.money.slots import CLOSE, OPEN, SLOTS
from fieldcut.records import Record, Span

Template = list["str | list[Template]"]  # Text, names in angle brackets, and choices among templates

_HEADING = re.compile(r"\[(\w+)\]")
_MARKED = re.compile(f"{OPEN}(.*?){CLOSE}", re.DOTALL)


@cache
def rules() -> Mapping[str, list[Template]]:
    """The templates of every rule."""
    found: dict[str, list[Template]] = {}
    for path in sorted(Path(__file__).with_name("templates").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if heading := _HEADING.fullmatch(line):
                templates = found[heading[1]] = []
            elif line and not line.startswith("# "):
                templates.append(_template(line))
    return found


def expanded(name: str, draw: Sampler) -> str:
    """Random text for a rule or a slot, with its amounts marked."""
    if name in SLOTS:
        return SLOTS[name](draw)
    return _filled(draw.pick(rules()[name]), draw)


def record_of(marked: str) -> Record:
    """The record that marked text describes."""
    text, spans = "", []
    for index, part in enumerate(_MARKED.split(marked)):
        if index % 2:
            spans.append(Span(len(text), len(text) + len(part), "money"))
        text += part
    return Record(text, tuple(spans))


def _template(line: str) -> Template:
    open_choices: list[list[Template]] = [[[]]]
    for part in re.findall(r"[{|}]|<[\w@]+>|[^{|}<]+", line):
        if part == "{":
            open_choices.append([[]])
        elif part == "|":
            open_choices[-1].append([])
        elif part == "}":
            choice = open_choices.pop()
            open_choices[-1][-1].append(choice)
        else:
            open_choices[-1][-1].append(part)
    [[template]] = open_choices
    return template


def _filled(template: Template, draw: Sampler) -> str:
    text = ""
    for part in template:
        if not isinstance(part, str):
            text += _filled(draw.pick(part), draw)
        else:
            text += expanded(part[1:-1].replace("@", draw.language), draw) if part[0] == "<" else part
    return text
