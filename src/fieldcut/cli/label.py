"""`fieldcut label`: the page where the model proposes and a person corrects."""

from __future__ import annotations

import warnings
from argparse import ArgumentParser, Namespace
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from fieldcut.asking import BUDGET
from fieldcut.cli import options
from fieldcut.cli.asking import add_asking, described
from fieldcut.cli.terminal import say
from fieldcut.cli.values import names
from fieldcut.errors import FieldcutError, FieldcutWarning, counted

if TYPE_CHECKING:
    from fieldcut.web.session import Session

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
        "--field-columns", metavar="A,B", type=names, help="the columns of a table that hold filled-in fields"
    )
    add_asking(parser)
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="the random seed (default: 0)")
    parser.add_argument("--port", metavar="N", type=int, help="the port on 127.0.0.1 (default: a free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")


def run(args: Namespace) -> None:
    from fieldcut.web.browser import browsing
    from fieldcut.web.server import Server

    with closing(open_session(args)) as session:
        warnings.simplefilter("ignore", FieldcutWarning)  # Of course there are few examples so far.
        path, answers = session.answers.path, counted(len(session.look().answers), "answer")
        session.relearner.caught_up()  # So that the first row is a suggested one
        server = Server(session, args.port)
        try:
            print(server.address, flush=True)
            say(f"Label at that address; Ctrl-C stops. {path} has {answers} so far.")
            with nullcontext() if args.no_browser else browsing(server.address, path.parent):
                server.run()
        except KeyboardInterrupt:
            say(f"Stopped. The answers are in {path}: run the command again to resume, or give them as --examples.")
            raise


def open_session(args: Namespace) -> Session:
    """Read the files that `args` name."""
    from fieldcut.jobs.training import Columns
    from fieldcut.web.asker import Asker
    from fieldcut.web.inputs import Input
    from fieldcut.web.session import Session
    from fieldcut.web.store import AnswersFile

    _check_output(args)
    descriptions = described(args)
    files = list(map(Columns(args.column, args.field_columns).examples_in, args.examples))
    given = Input(args.texts, options.reading(args), files, args.field_columns, args.seed)
    answers = given.default_answers() if args.output is None else AnswersFile(Path(args.output))
    if args.ask is None:
        return Session(given, answers)
    asker = Asker(args.ask, args.ask_url, descriptions, args.budget or BUDGET, [answers.path, Path(args.texts)])
    rows = f"{counted(asker.budget, 'row')} of {given.source.name}"
    say(f"Sending at most {rows}, and some of your answers, to {asker.model} at {asker.host}.")
    return Session(given, answers, asker)


def _check_output(args: Namespace) -> None:
    from fieldcut.cli.overwriting import check_target

    if args.output is None:
        if args.texts == "-":
            raise FieldcutError("Standard input has no name to call the answers after. Add -o answers.jsonl.")
    elif Path(args.output).suffix.lower() not in (".jsonl", ".ndjson"):
        raise FieldcutError(
            f"{args.output}: the answers are JSON Lines, so end the name with .jsonl. The page exports tables."
        )
    else:
        check_target(args.output, [args.texts])
