"""`fieldcut label`: the page where the model proposes and a person corrects."""

from __future__ import annotations

import warnings
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from fieldcut.cli import options
from fieldcut.cli.terminal import say
from fieldcut.cli.values import names
from fieldcut.errors import FieldcutError, FieldcutWarning, counted

EXAMPLE = "fieldcut label refs.txt"


def configure(parser: ArgumentParser) -> None:
    options.add_texts(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="ANSWERS",
        help="the .jsonl file of answers (default: NAME.examples.jsonl beside TEXTS)",
    )
    parser.add_argument(
        "--examples", metavar="FILE", action="append", default=[], help="examples to copy into the answers; repeatable"
    )
    parser.add_argument(
        "--field-columns", metavar="A,B", type=names, help="the columns of TEXTS that hold filled-in fields"
    )
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="the random seed (default: 0)")
    parser.add_argument("--port", metavar="N", type=int, help="the port on 127.0.0.1 (default: a free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")


def run(args: Namespace) -> None:
    from fieldcut.formats.registry import open_source
    from fieldcut.jobs.examples import read_examples
    from fieldcut.jobs.job import learning_job
    from fieldcut.web.answers import AnswersFile
    from fieldcut.web.browser import browsing
    from fieldcut.web.server import serve
    from fieldcut.web.session import Session

    answers = AnswersFile(_answers_path(args))
    source = open_source(args.texts, options.reading(args))
    examples = [example for path in args.examples for example in read_examples(path, column=args.column)]
    job = learning_job(source, examples, field_columns=args.field_columns)
    warnings.simplefilter("ignore", FieldcutWarning)  # Of course there are few examples so far.
    session = Session(job, answers, args.seed)
    session.relearner.caught_up()  # So that the first row is a suggested one
    cleanup = ExitStack()
    cleanup.callback(session.relearner.stop)

    def ready(address: str) -> None:
        print(address, flush=True)
        say(f"Label at that address; Ctrl-C stops. {answers.path} has {counted(len(answers.read()), 'answer')} so far.")
        if not args.no_browser:
            cleanup.enter_context(browsing(address, answers.path.parent))

    try:
        with cleanup:
            serve(session, args.port, ready)
    except KeyboardInterrupt:
        say(f"Stopped. The answers are in {answers.path}: run the command again to resume, or give them as --examples.")


def _answers_path(args: Namespace) -> Path:
    from fieldcut.cli.overwriting import check_target

    if args.output is None and args.texts == "-":
        raise FieldcutError("Standard input has no name to call the answers after. Add -o answers.jsonl.")
    texts = Path(args.texts).resolve() if Path(args.texts).is_dir() else Path(args.texts)
    path = Path(args.output or texts.parent / f"{texts.stem}.examples.jsonl")
    if path.suffix.lower() not in (".jsonl", ".ndjson"):
        raise FieldcutError(
            f"{path}: the answers are JSON Lines, so end the name with .jsonl. The page exports tables."
        )
    if args.output is not None:
        check_target(args.output, [args.texts])
    return path
