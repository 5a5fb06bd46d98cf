"""A command's help, in three pages, so that `--help` fits a screen.

An option added to the parser itself belongs to the main job, and `--help` explains it. An option added to a group is
only named there, and `--help-all` explains it. The group of the published methods has `--help-methods` to itself.
"""

from __future__ import annotations

import textwrap
from argparse import SUPPRESS, Action, ArgumentParser, RawDescriptionHelpFormatter, _ArgumentGroup
from collections.abc import Sequence
from functools import partial
from typing import Any

METHODS = "published methods"  # The title of their group.

_WIDTH = 79
_Formatter = partial(RawDescriptionHelpFormatter, max_help_position=26)


class CommandParser(ArgumentParser):
    """The parser of one command."""

    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=_Formatter, add_help=False, **options)
        self.add_argument("-h", "--help", action="help", help=SUPPRESS)

    def finish(self, example: str) -> None:
        """Once every option is added, put `example` under the description, and add the other pages of help."""
        self.description = f"{self.description}\n\nexample:\n  {example}"
        self.usage = self.usage or " ".join(["%(prog)s", *map(_spelled, self._required()), "[options]"])
        titles = [group.title for group in self._groups()]
        if titles:
            self.add_argument("--help-all", action=_Page, groups=[g for g in self._groups() if g.title != METHODS])
        if METHODS in titles:
            self.add_argument("--help-methods", action=_Page, groups=[g for g in self._groups() if g.title == METHODS])

    def format_help(self) -> str:
        lines = [_named(group) for group in self._groups() if group.title != METHODS]
        return self.format_page([]) + "".join(["\nmore options, explained by --help-all:\n", *lines] if lines else [])

    def format_page(self, groups: Sequence[_ArgumentGroup]) -> str:
        """The usage and the options of `groups`, after those of the main job unless it is the methods' page."""
        formatter = self._get_formatter()
        formatter.add_usage(self.usage, [], [])
        if [group.title for group in groups] != [METHODS]:
            formatter.add_text(self.description)
            formatter.start_section("arguments")
            formatter.add_arguments([*self._positionals._group_actions, *self._optionals._group_actions])
            formatter.end_section()
        for group in groups:
            formatter.start_section(group.title)
            formatter.add_text(group.description)
            formatter.add_arguments(group._group_actions)
            formatter.end_section()
        return formatter.format_help()

    def _groups(self) -> list[_ArgumentGroup]:
        return [group for group in self._action_groups if group not in (self._positionals, self._optionals)]

    def _required(self) -> list[Action]:
        return sorted((action for action in self._actions if action.required), key=lambda a: bool(a.option_strings))


class _Page(Action):
    """An option that prints a page of help and exits."""

    def __init__(self, option_strings: Sequence[str], dest: str, groups: Sequence[_ArgumentGroup]) -> None:
        summary = "show the options of the published methods" if groups[0].title == METHODS else SUPPRESS
        super().__init__(option_strings, SUPPRESS, nargs=0, help=summary)
        self._groups = groups

    def __call__(self, parser: Any, *_: Any) -> None:
        print(parser.format_page(self._groups), end="")
        parser.exit()


def _spelled(action: Action) -> str:
    return " ".join([*action.option_strings[:1], str(action.metavar)])


def _named(group: _ArgumentGroup) -> str:
    """The group's title and the names of its options."""
    names = " ".join(action.option_strings[-1] for action in group._group_actions)
    start = f"  {group.title:<10} "
    return textwrap.fill(start + names, _WIDTH, subsequent_indent=" " * len(start), break_on_hyphens=False) + "\n"
