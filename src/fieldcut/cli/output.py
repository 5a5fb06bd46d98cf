"""What `cut` and `parse` share: sending the fields where they go, and printing the summary."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from fieldcut.cli.overwriting import check_holds_no_examples, check_target
from fieldcut.cli.terminal import progress_bar, say
from fieldcut.errors import counted
from fieldcut.formats.opening import same_file, write_text
from fieldcut.formats.output import Result
from fieldcut.formats.registry import BY_SUFFIX, FORMATS, output_suffix
from fieldcut.jobs.corrections import check_keeps_corrections
from fieldcut.jobs.job import Changes, Job
from fieldcut.jobs.results import write_parsed, write_results
from fieldcut.jobs.streaming import Tally, parse_job
from fieldcut.learning.data import quiet
from fieldcut.models.model import Model
from fieldcut.models.parsed import Parsed
from fieldcut.records import Record
from fieldcut.text.display import harmless

_COLOURS = (36, 33, 32, 35, 34, 31, 96, 93, 92, 95, 94, 91)
_ACCEPTING = {
    FORMATS["text"]: "Correct a line, or delete its leading ?g… to accept it",
    FORMATS["jsonl"]: 'Correct a record if it needs it, and delete its "confidence" to accept it',
}


def check_outputs(args: Namespace, inputs: Iterable[str | None]) -> None:
    """Refuse outputs that cannot be written or would replace `inputs`. A table or JSON Lines may replace itself."""
    inputs = list(inputs)
    output = "-" if args.output is None else args.output
    suffix = output_suffix(output)
    keeps_all = suffix != ".txt" and suffix == Path(args.texts).suffix.lower()
    check_target(output, [*inputs, None if keeps_all else args.texts])
    if args.review is not None:
        output_suffix(args.review)
        check_target(args.review, [*inputs, args.texts, args.output])
        check_holds_no_examples(args.review)


def check_old_output(args: Namespace, job: Job) -> None:
    """Refuse to replace an earlier output that has corrections which `job` knows nothing of."""
    if args.output is not None and not same_file(args.output, args.texts):
        check_keeps_corrections(args.output, job)


def parse_into(args: Namespace, model: Model, job: Job, on_chunk: Callable[[Parsed], None] | None = None) -> None:
    """Parse `job` into the outputs that `args` name. `on_chunk` is called with each parsed chunk."""
    output, tally, changes = args.output or "-", Tally(), Changes()
    is_shown = output == "-" and sys.stdout.isatty()
    with nullcontext(quiet) if is_shown else progress_bar() as progress:

        def results() -> Iterator[Result]:
            for result in parse_job(model, job, args.threads):
                tally.add(job, result)
                if on_chunk is not None:
                    on_chunk(result.parsed)
                yield result
                progress("Parsing", result.rows.done)

        if is_shown:
            _show(results())
        else:
            changes = write_results(output, job.source, job.filling, results())
    _print_summary(tally, changes, args.output)
    if args.review is not None:
        write_parsed(model.parse(list(tally.doubtful)), args.review)
        how = _ACCEPTING.get(
            BY_SUFFIX[output_suffix(args.review)], "Correct a row, or type x under `checked` to accept it"
        )
        say(f"Wrote {counted(len(tally.doubtful), 'row')} to check to {args.review}. {how}; then add it to --examples.")


def _show(results: Iterable[Result]) -> None:
    colour = not os.environ.get("NO_COLOR")
    for result in results:
        lines = (
            f"error: {record.error}" if record.error else _painted(record, result.parsed.labels, colour)
            for record in result.parsed
        )
        write_text(sys.stdout.buffer, "".join(f"{line}\n" for line in lines))
        sys.stdout.buffer.flush()


def _painted(record: Record, labels: Sequence[str], colour: bool) -> str:
    """`record` on one line, with each field marked and named, in the colour that its place in `labels` gives it."""

    def field(text: str, label: str) -> str:
        code, name = _COLOURS[labels.index(label) % len(_COLOURS)], harmless(label)
        return f"\x1b[{code}m[{text}]\x1b[2m({name})\x1b[0m" if colour else f"[{text}]({name})"

    return "".join(harmless(text) if label is None else field(harmless(text), label) for text, label in record.pieces())


def _print_summary(tally: Tally, changes: Changes, output: str | None) -> None:
    where = "" if output in (None, "-") else f" into {output}"
    say(f"Cut {counted(tally.rows, 'row')}{where}" + (f", {tally.own:,} as you labelled them." if tally.own else "."))
    if changes.guessed:
        say(f"Predicted {counted(changes.guessed, 'row')} afresh, and {changes.changed:,} changed.")
    if tally.refused:
        say(f"{counted(tally.refused, 'row')} had no fields cut, being too long.")
    for label, count in tally.unread.items():
        say(f"Could not read {counted(count, 'value')} of {label}. The text is kept.")
    if tally.guessed:
        share = tally.expected_right / tally.guessed
        if tally.guessed == 1:
            say(f"By the model's own estimate, its one row is {share:.0%} likely to be wholly right.")
        else:
            say(f"By the model's own estimate, about {share:.0%} of its {tally.guessed:,} rows are wholly right.")
