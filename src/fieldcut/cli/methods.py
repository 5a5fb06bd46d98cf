"""The options of the published methods, in a help section of their own. Each is the keyword of the same name."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from typing import Any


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
    ("stay", "SIGMA", float, "hmm: how likely a field is to go on"),
    ("stickiness", "WEIGHT", float, "hmm: the weight of the sticky prior, against the text's 1"),
    ("common_words", "SOURCE", _SOURCES, "hmm: words that all fields share: %(choices)s"),
    ("common_tokens", "TOKENS", str.split, 'hmm: your own common words, as "the of and"'),
    ("common_share", "ALPHA", float, "hmm: the share of common words in a field"),
    ("boundaries", "SOURCE", _SOURCES, "hmm: tokens that end fields: %(choices)s"),
    ("boundary_tokens", "TOKENS", str.split, 'hmm, cluster: your own boundary tokens, as ". ; |"'),
    ("inner_stay", "LAMBDA", float, "hmm: how likely a field is to go on where there is no boundary"),
    ("boundary_share", "MU", float, "hmm: the share of boundary tokens in a field"),
    ("smoothing", "COUNT", float, "hmm, cluster: added to each word's count in each field"),
    ("passes", "N", int, "hmm, cluster: the most passes of EM"),
    ("tolerance", "CHANGE", float, "hmm, cluster: the change in a token's log-likelihood that ends EM"),
    ("window", "BEFORE,AFTER", _window, "characters: how many are seen on either side"),
    ("threshold", "P", float, "characters: the confidence above which one is in a field"),
    ("epochs", "N", int, "characters: passes over the examples"),
    ("loss", "KIND", ("log", "linear"), "characters: %(choices)s"),
)


def add_methods(parser: ArgumentParser) -> None:
    """Add the section. An option that is not given is not passed on, so its default has one home: the method."""
    group = parser.add_argument_group("published methods", "For comparison and study; see docs/papers.md.")
    for name, metavar, kind, summary in _OPTIONS:
        values: dict[str, Any] = {"choices": kind} if isinstance(kind, tuple) else {"type": kind}
        group.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, default=SUPPRESS, help=summary, **values)


def method_options(args: Namespace) -> dict[str, Any]:
    """The keyword arguments of `fieldcut.learn` that were given in the section."""
    return {name: getattr(args, name) for name, *_ in _OPTIONS if name in args}
