"""`parse --report` and `--fail-on-drift`: comparing a run with what the model saw when it learned."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from fieldcut.cli.terminal import say
from fieldcut.errors import FieldcutError

if TYPE_CHECKING:
    from fieldcut.evaluation.drift import Drift, DriftMonitor
    from fieldcut.models.model import Model

DRIFTED = 3  # The exit code. Bad input gives 1, and bad arguments 2.


def add_drift(parser: ArgumentParser) -> None:
    """The options that ask about drift."""
    group = parser.add_argument_group("drift")
    group.add_argument("--report", metavar="FILE", help="write JSON that compares this run with the learning text")
    group.add_argument(
        "--fail-on-drift",
        action="store_true",
        help=f"exit with {DRIFTED}, once all is written, if the text has drifted",
    )


def start_monitor(args: Namespace, model: Model) -> DriftMonitor | None:
    """A monitor of drift, if `args` ask for one."""
    if args.report is None and not args.fail_on_drift:
        return None
    from fieldcut.cli.overwriting import check_target
    from fieldcut.evaluation.drift import DriftMonitor
    from fieldcut.jobs.corrections import check_keeps_corrections

    if args.report == (args.output or "-") == "-":
        raise FieldcutError("Standard output cannot take both the fields and the report. Name a file for one.")
    if args.report is not None:
        check_target(args.report, [args.model, args.texts, args.output, args.review, args.spot_check])
        check_keeps_corrections(args.report)
    return DriftMonitor(model)


def report(args: Namespace, drift: Drift) -> int:
    """Say whether the text has drifted, write the report, and return the exit code."""
    from fieldcut.formats.opening import write_text, writing

    if args.report is not None:
        with writing(args.report) as file:
            write_text(file, json.dumps(drift.to_json(), ensure_ascii=False, indent=2) + "\n")
    if not drift.drifted:
        say("No drift from the text that the model learned from.")
        return 0
    say("\n  ".join(["warning: the text has drifted. Check it, or learn again with examples of it.", *drift.reasons]))
    return DRIFTED if args.fail_on_drift else 0
