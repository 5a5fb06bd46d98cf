"""`fieldcut convert`: examples from one format to another."""

from argparse import ArgumentParser, Namespace

from fieldcut.cli.options import add_encoding
from fieldcut.cli.terminal import say
from fieldcut.errors import counted

EXAMPLE = """fieldcut convert label-studio-export.json -o examples.jsonl
  fieldcut convert five.txt -o five.jsonl --to doccano"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="IN", help="examples in any format that --examples reads")
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        default="-",
        help=".jsonl, .txt (inline), a table, .json (Label Studio), .conll or .xml (AnyStyle)",
    )
    parser.add_argument(
        "--to", metavar="TOOL", help="label-studio, doccano, conll, anystyle or parserator, whatever the extension"
    )
    parser.add_argument("--column", metavar="NAME", help="the column or key that holds the text")
    add_encoding(parser)


def run(args: Namespace) -> None:
    import fieldcut

    rows = fieldcut.convert(args.source, args.output, to=args.to, column=args.column, encoding=args.encoding)
    say(f"Converted {counted(rows, 'record')}.")
