"""Options that several commands share."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from typing import TYPE_CHECKING, Any

from fieldcut.cli.methods import add_methods, method_options
from fieldcut.cli.values import add_types, cited, names, type_options

if TYPE_CHECKING:
    from fieldcut.formats.source import Reading


def count(text: str) -> int:
    """A whole number of at least 1."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def add_texts(parser: ArgumentParser) -> None:
    """TEXTS, and how to find the records in it."""
    parser.add_argument(
        "texts", metavar="TEXTS", help="a .txt, .jsonl, .csv, .tsv, .xlsx or .parquet file, a folder, or - for a pipe"
    )
    parser.add_argument("--column", metavar="NAME", help="the column of a table that holds the text")
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--records",
        choices=("lines", "paragraphs", "numbered", "indented"),
        metavar="KIND",
        help="the records of a text file: %(choices)s (default: lines)",
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook (default: the fullest)")
    add_encoding(group)


def add_encoding(parser: _ActionsContainer) -> None:
    """The encoding of a command's main input."""
    parser.add_argument("--encoding", metavar="NAME", help="such as windows-1252 (default: UTF-8, or UTF-16 if marked)")


def reading(args: Namespace) -> Reading:
    """What the options of `add_texts` say, for `open_source`."""
    from fieldcut.formats.source import Reading

    return Reading(args.column, args.records, args.sheet, args.encoding)


def add_learning(parser: ArgumentParser, *, is_main_job: bool = True) -> None:
    """What to learn from, and how. If learning is the command's main job, `--help` explains what it learns from."""
    group = parser.add_argument_group("learning")
    main = parser if is_main_job else group
    main.add_argument(
        "--examples", metavar="FILE", action="append", default=[], help="records with their fields marked; repeatable"
    )
    main.add_argument("--seeds", metavar="FILE", help="seed words, as lines of `field: word, word`")
    main.add_argument("--fields", metavar="K", type=count, help="find K fields, with no examples or seeds")
    group.add_argument(
        "--field-columns",
        metavar="A,B",
        type=names,
        help="the columns of a table that are fields (default: those filled in only a few rows)",
    )
    group.add_argument(
        "--encoder",
        metavar="NAME",
        nargs="?",
        const=True,
        help="learn with a pretrained encoder: the default one, or a name or folder",
    )
    group.add_argument("--seed", metavar="N", type=int, default=0, help="the random seed (default: 0)")
    add_types(parser)
    add_methods(parser)


def learning_options(args: Namespace) -> dict[str, Any]:
    """The keyword arguments of `fieldcut.learn` that need no file to be read."""
    return {
        "fields": args.fields,
        "encoder": args.encoder,
        "seed": args.seed,
        **method_options(args),
        **type_options(args),
    }


def add_parsing(parser: ArgumentParser) -> None:
    """Where the fields go, and how they are found."""
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a .jsonl, .csv, .tsv, .xlsx, .parquet, .txt, .ris or .bib file (default: the terminal)",
    )
    parser.add_argument("--review", metavar="FILE", help="write the rows most worth checking")
    parser.add_argument("--spot-check", metavar="FILE", help="write random rows to check, to measure accuracy")
    parser.add_argument("--final", action="store_true", help="write a finished table, not one to correct and cut again")
    group = parser.add_argument_group("parsing")
    group.add_argument(
        "--explode",
        metavar="FIELD,...",
        type=names,
        action="extend",
        default=[],
        help="write a row for each group of these fields, such as scorer,minute",
    )
    group.add_argument(
        "--reference-date", metavar="DATE", help="supplies the years that dates leave out: a date, a year or a column"
    )
    group.add_argument(
        "--cite",
        metavar="FIELD=PART,...",
        type=cited,
        action="extend",
        default=[],
        help="where fields go in .ris and .bib, such as writer=author (default: by their names)",
    )
    group.add_argument("--threads", metavar="N", type=count, help="how many cores to use (default: all)")
