"""`fieldcut learn`: save a model."""

from argparse import ArgumentParser, Namespace

from fieldcut.atomic import protecting
from fieldcut.cli import options
from fieldcut.cli.asking import add_asking, described, with_answers
from fieldcut.cli.terminal import say
from fieldcut.cli.values import values_files

EXAMPLE = "fieldcut learn refs.txt --examples five.txt -o refs.fieldcut"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="where to save the model")
    options.add_learning(parser)
    add_asking(parser)
    options.add_texts(parser)


def run(args: Namespace) -> None:
    from fieldcut.cli.overwriting import check_model_name, check_target
    from fieldcut.cli.training import learn_from, read_inputs

    with protecting(args.output):
        check_target(args.output, [args.texts, *args.examples, args.seeds, args.describe, *values_files(args)])
        check_model_name(args.output)
        descriptions = described(args)
        model = learn_from(args, with_answers(args, read_inputs(args, described=descriptions), descriptions))
        model.save("/dev/stdout" if args.output == "-" else args.output)
    say(f"Saved {args.output}, with the fields {', '.join(dict.fromkeys(model.labels))}.")
