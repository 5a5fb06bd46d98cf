"""`--ask`: a language model labels some of the rows, and the rest are learned from its answers."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from fieldcut.asking import BUDGET
from fieldcut.cli.options import count
from fieldcut.cli.terminal import progress_bar, say
from fieldcut.errors import FieldcutError, counted

if TYPE_CHECKING:
    from fieldcut.asking.rounds import Loop, Outcome
    from fieldcut.jobs.training import Inputs


def add_asking(parser: ArgumentParser) -> None:
    """Which language model to ask, about what, and how much."""
    parser.add_argument("--ask", metavar="MODEL", help="send a few rows to this language model to label")
    parser.add_argument("--describe", metavar="FILE", help="for --ask, lines of `field: what it holds`")
    group = parser.add_argument_group("asking", "The key, if the server needs one, comes from OPENAI_API_KEY.")
    group.add_argument("--ask-url", metavar="URL", help="an OpenAI-compatible server (default: OPENAI_BASE_URL)")
    group.add_argument("--budget", metavar="N", type=count, help=f"the most rows to send in all (default: {BUDGET})")


def described(args: Namespace) -> dict[str, str]:
    """What `--describe` says of each field. The options of asking are refused without `--ask`."""
    for option in ("describe", "ask_url", "budget"):
        if args.ask is None and getattr(args, option) is not None:
            raise FieldcutError(f"--{option.replace('_', '-')} is for a language model. Name one with --ask MODEL.")
    if args.describe is None:
        return {}
    from fieldcut.asking.descriptions import read_descriptions

    return read_descriptions(args.describe)


def with_answers(args: Namespace, inputs: Inputs, descriptions: dict[str, str]) -> Inputs:
    """`inputs`, with the answers of the model that `--ask` names, if it names one."""
    if args.ask is None:
        return inputs
    from fieldcut.asking.answers import answers_beside
    from fieldcut.asking.descriptions import fields_of
    from fieldcut.asking.inputs import answered, loop_for
    from fieldcut.asking.labeller import Labeller

    job = inputs.job
    fields = fields_of(job.examples, descriptions, inputs.seeds or ())
    labeller = Labeller(args.ask, fields, args.ask_url, answers_beside(_output(args), args.ask, fields))

    with progress_bar() as progress:
        loop = loop_for(inputs, labeller, args.budget, args.seed, progress)
        if most := loop.most_to_send():
            rows = f"{counted(most, 'row')} of {job.source.name}{', and some of your examples,' * bool(job.examples)}"
            say(f"Sending at most {rows} to {args.ask} at {labeller.host}.")
        outcome = loop.run()
    _print_summary(loop, outcome)
    return answered(inputs, labeller, outcome)


def _output(args: Namespace) -> Path:
    """The file that the answers go beside. A run that writes to a pipe keeps them in the current folder."""
    if args.output in (None, "-") or (Path(args.output).exists() and not Path(args.output).is_file()):
        texts = Path("answers" if args.texts == "-" else args.texts).resolve()
        return texts if Path.cwd().is_relative_to(texts) else Path(texts.name)  # Not among a folder's own records
    return Path(args.output)


def _print_summary(loop: Loop, outcome: Outcome) -> None:
    answers, labeller = outcome.answers, loop.labeller
    if not answers:
        return
    earlier = f" ({outcome.earlier:,} in earlier runs)" if outcome.earlier else ""
    settled = ", and stopped since fieldcut's guesses agreed with its answers" if outcome.is_settled else ""
    say(f"Asked {labeller.name} about {counted(len(answers), 'row')}{earlier}{settled}. See {labeller.answers.path}.")
    if test := outcome.trial.labeller:
        say(f"In a test on {test.records} of your examples, it got {test.records - len(test.mistakes)} wholly right.")
    if missing := sum(answer.record is None for answer in answers):
        say(f"Its replies had no answer for {counted(missing, 'row')}.")
    if unplaced := sum(answer.unplaced for answer in answers):
        say(f"Left out {counted(unplaced, 'value')} that had no sure place in the text.")
    if tokens := sum(answer.tokens for answer in answers):
        every = f" Asking about every row would take about {all_rows:,.0f}." if (all_rows := _every_row(loop)) else ""
        say(f"That took {counted(tokens, 'token')}.{every}")


def _every_row(loop: Loop) -> float:
    """The tokens that all the rows would take, to two digits. The test's small requests are no guide to that."""
    usual = [answer for answer in loop.answers if answer.stage != "trial"]
    rate = sum(answer.tokens for answer in usual) / max(1, sum(len(answer.text) for answer in usual))
    return float(f"{rate * loop.characters:.2g}")
