"""The options that turn fields into values."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any


def add_types(parser: ArgumentParser) -> None:
    """--type, --one and --locale."""
    group = parser.add_argument_group("values")
    group.add_argument(
        "--type",
        metavar="FIELD=TYPE,...",
        type=_pairs,
        action="extend",
        default=[],
        help="read fields as money, number or year, such as rent=money,bedrooms=number",
    )
    group.add_argument(
        "--one",
        metavar="FIELD,...",
        type=names,
        action="extend",
        default=[],
        help="keep only the most confident value of these fields",
    )
    group.add_argument("--locale", help='how to read "$" and "1,250", such as de or en_CA')


def type_options(args: Namespace) -> dict[str, Any]:
    """The keyword arguments of `Model.typed`, which `fieldcut.learn` takes too."""
    return {"types": dict(args.type), "one": args.one, "locale": args.locale}


def checked_types(args: Namespace) -> dict[str, str]:
    """The type of each field. An unknown type or locale is refused here, since reading examples relies on both."""
    from fieldcut.values.schema import Schema

    types = dict(args.type)
    Schema().amended(list(types), types, None, args.locale)
    return types


def names(text: str) -> list[str]:
    """Names that are separated by commas."""
    return [name.strip() for name in text.split(",") if name.strip()]


def _pairs(text: str) -> list[tuple[str, str]]:
    pairs = [name.rpartition("=") for name in names(text)]
    if not all(label for label, _, _ in pairs):
        raise ArgumentTypeError(f"{text!r} must name each field and its type, such as rent=money,bedrooms=number")
    return [(label.strip(), kind.strip().lower()) for label, _, kind in pairs]
