"""`fieldcut parse`: cut a file with a saved or built-in model."""

from argparse import ArgumentParser, Namespace

from fieldcut.atomic import protecting
from fieldcut.cli import options
from fieldcut.cli.drift import add_drift, report, start_monitor
from fieldcut.cli.values import add_types, type_options

EXAMPLE = """fieldcut parse refs.fieldcut refs.txt -o refs.csv
  echo 'was £30, now £19.99' | fieldcut parse money -"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a saved model, or the built-in money or price")
    options.add_parsing(parser)
    parser.set_defaults(seed=0)  # For the choice of rows to check.
    options.add_texts(parser)
    add_types(parser)
    add_drift(parser)


def run(args: Namespace) -> int:
    from fieldcut.cli.output import check_old_output, check_outputs, parse_into
    from fieldcut.formats.opening import same_file
    from fieldcut.formats.registry import open_source
    from fieldcut.jobs.job import parsing_job
    from fieldcut.jobs.results import fitted
    from fieldcut.models.model import load

    with protecting(args.output, args.review, args.spot_check, args.report):
        check_outputs(args, [args.model])
        model = load(args.model).typed(**type_options(args))
        locale = model.schema.locale if model.schema else None
        monitor = start_monitor(args, model)
        source = fitted(open_source(args.texts, options.reading(args)), args.output or "-")
        job = parsing_job(source, model.labels, model.types, locale, same_file(args.texts, args.output or "-"))
        check_old_output(args, job)
        parse_into(args, model, job, monitor.add if monitor else None)
        return report(args, monitor.report()) if monitor else 0
