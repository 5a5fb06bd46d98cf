"""The options of the published methods, which `--help-methods` shows. Each is a keyword of `fieldcut.learn`."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from fieldcut.cli.help import METHODS


def _window(text: str) -> tuple[int, int]:
    before, _, after = (part.strip() for part in text.partition(","))
    if not (before.isdecimal() and after.isdecimal()):
        raise ArgumentTypeError(f"{text!r} is not two whole numbers, such as 1,4")
    return int(before), int(after)


_SOURCES = ("none", "given", "learned")

# Each option's name, metavariable, type or choices, and help.
_OPTIONS: tuple[tuple[str, str, Any, str], ...] = (
    ("method", "NAME", ("default", "majority", "cluster", "hmm", "characters"), "one of: %(choices)s"),
    ("augment", "N", int, "any method: add N copies of each example, with generated fields"),
    ("transitions", "KIND", ("learned", "diagonal", "sticky"), "hmm: %(choices)s"),
    ("stay", "SIGMA", float, "hmm: the chance of staying in a field"),
    ("stickiness", "WEIGHT", float, "hmm: the sticky prior's weight, where the text's is 1"),
    ("common_words", "SOURCE", _SOURCES, "hmm: words that all fields share: %(choices)s"),
    ("common_tokens", "TOKENS", str.split, 'hmm: your own common words, as "the of and"'),
    ("common_share", "ALPHA", float, "hmm: the share of common words in a field"),
    ("boundaries", "SOURCE", _SOURCES, "hmm: tokens that end fields: %(choices)s"),
    ("boundary_tokens", "TOKENS", str.split, 'hmm, cluster: your own boundary tokens, as ". ; |"'),
    ("inner_stay", "LAMBDA", float, "hmm: the same chance, at a token that is no boundary"),
    ("boundary_share", "MU", float, "hmm: the share of boundary tokens in a field"),
    ("smoothing", "COUNT", float, "hmm, cluster: added to each word's count in each field"),
    ("passes", "N", int, "hmm, cluster: the most passes of EM"),
    ("tolerance", "CHANGE", float, "hmm, cluster: the change in a token's log-likelihood that ends EM"),
    ("window", "BEFORE,AFTER", _window, "characters: the characters seen before and after each one"),
    ("threshold", "P", float, "characters: the confidence above which a character is in a field"),
    ("epochs", "N", int, "characters: passes over the examples"),
    ("loss", "KIND", ("log", "linear"), "characters: %(choices)s"),
)


def add_methods(parser: ArgumentParser) -> None:
    """Add the options. One that is not given is not passed on, so the method's own default applies."""
    group = parser.add_argument_group(METHODS, "For comparison and study; see docs/papers.md.")
    for name, metavar, kind, summary in _OPTIONS:
        values: dict[str, Any] = {"choices": kind} if isinstance(kind, tuple) else {"type": kind}
        group.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, default=SUPPRESS, help=summary, **values)


def method_options(args: Namespace) -> dict[str, Any]:
    """The keyword arguments of `fieldcut.learn` that these options give."""
    return {name: getattr(args, name) for name, *_ in _OPTIONS if name in args}
