"""The options that turn fields into values."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any


def add_types(parser: ArgumentParser) -> None:
    """The options that a model keeps."""
    group = parser.add_argument_group("values")
    group.add_argument(
        "--type",
        metavar="FIELD=TYPE,...",
        type=_types,
        action="extend",
        default=[],
        help="read fields as money, number, year, quantity or date, such as rent=money,area=quantity",
    )
    group.add_argument(
        "--one",
        metavar="FIELD,...",
        type=names,
        action="extend",
        default=[],
        help="keep only the most confident value of these fields",
    )
    group.add_argument(
        "--values",
        metavar="FIELD=FILE",
        type=_field_and_file,
        action="append",
        default=[],
        help="a field's known values, as lines of `Clean name: spelling, spelling`; repeatable",
    )
    group.add_argument("--locale", help='how to read "$", "1,250" and "03/04/2024", such as de or en_CA')
    group.add_argument(
        "--date-order", type=str.lower, choices=("dmy", "mdy", "ymd"), help="(default: what each column shows)"
    )


def type_options(args: Namespace) -> dict[str, Any]:
    """The keyword arguments of `Model.typed`, which `fieldcut.learn` takes too."""
    options = {"types": dict(args.type), "one": args.one, "locale": args.locale, "date_order": args.date_order}
    return options | {"values": known_values(args)}


def known_values(args: Namespace) -> dict[str, dict[str, list[str]]]:
    """The known values of each field, from their files. They are read once, since a file may be a pipe."""
    from fieldcut.formats.known_values import read_known_values

    if "known_values" not in args:
        args.known_values = {}
        for label, path in args.values:
            for name, spellings in read_known_values(path, label).items():
                args.known_values.setdefault(label, {}).setdefault(name, []).extend(spellings)
    return dict(args.known_values)


def values_files(args: Namespace) -> list[str]:
    """The files of known values, which no output may replace."""
    return [path for _, path in args.values]


def names(text: str) -> list[str]:
    """Names that are separated by commas."""
    return [name.strip() for name in text.split(",") if name.strip()]


def cited(text: str) -> list[tuple[str, str]]:
    """Fields, each with the part of a reference that it fills."""
    return _pairs(text, "its place in a reference, such as writer=author,where=journal")


def _types(text: str) -> list[tuple[str, str]]:
    return _pairs(text, "its type, such as rent=money,bedrooms=number")


def _pairs(text: str, what: str) -> list[tuple[str, str]]:
    pairs = [name.rpartition("=") for name in names(text)]
    if not all(label for label, _, _ in pairs):
        raise ArgumentTypeError(f"{text!r} must name each field and {what}")
    return [(label.strip(), value.strip().lower()) for label, _, value in pairs]


def _field_and_file(text: str) -> tuple[str, str]:
    label, _, path = text.partition("=")
    if not label.strip() or not path:
        raise ArgumentTypeError(f"{text!r} must name a field and the file of its values, such as shop=shops.txt")
    return label.strip(), path
