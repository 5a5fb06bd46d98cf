"""`fieldcut cut`: learn and parse in one step."""

from argparse import ArgumentParser, Namespace

from fieldcut.atomic import protecting
from fieldcut.cli import options
from fieldcut.cli.asking import add_asking, described, with_answers

EXAMPLE = """Mark five rows in five.txt, as [A. Okafor](author), [Tides](title). Then:
    fieldcut cut refs.txt --examples five.txt -o refs.csv
  Or fill in the first rows of a table, then correct the output and cut that:
    fieldcut cut contacts.xlsx --column raw -o done.xlsx
    fieldcut cut done.xlsx --column raw -o done.xlsx"""


def configure(parser: ArgumentParser) -> None:
    options.add_parsing(parser)
    options.add_learning(parser)
    add_asking(parser)
    options.add_texts(parser)


def run(args: Namespace) -> None:
    from fieldcut.cli.output import check_old_output, check_outputs, parse_into
    from fieldcut.cli.training import learn_from, read_inputs

    with protecting(args.output, args.review, args.spot_check):
        check_outputs(args, [*args.examples, args.seeds, args.describe])
        descriptions = described(args)
        inputs = read_inputs(args, args.output, descriptions)
        check_old_output(args, inputs.job)
        inputs = with_answers(args, inputs, descriptions)
        parse_into(args, learn_from(args, inputs), inputs.job)
