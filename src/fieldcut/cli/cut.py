"""`fieldcut cut`: learn and parse in one step."""

from argparse import ArgumentParser, Namespace

from fieldcut.atomic import protecting
from fieldcut.cli import options

EXAMPLE = """Mark the fields of five rows in five.txt, as [A. Okafor](author), [Tides](title), [1998](date). Then:
    fieldcut cut refs.txt --examples five.txt -o refs.csv
  Or fill in the first rows of a table, let the rest be filled, correct some, and run again:
    fieldcut cut contacts.xlsx --column raw -o done.xlsx
    fieldcut cut done.xlsx --column raw -o done.xlsx"""


def configure(parser: ArgumentParser) -> None:
    options.add_texts(parser)
    options.add_learning(parser)
    options.add_parsing(parser)


def run(args: Namespace) -> None:
    from fieldcut.cli.material import gather, learn_from
    from fieldcut.cli.output import check_old_output, check_outputs, parse_into

    with protecting(args.output, args.review):
        check_outputs(args, [*args.examples, args.seeds])
        material = gather(args, args.output)
        check_old_output(args, material.job)
        parse_into(args, learn_from(args, material), material.job)
