"""What `cut` and `parse` share: sending the fields where they go, and printing the summary."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from fieldcut.cli.checking import check_targets, files_to_check, write_rows_to_check
from fieldcut.cli.overwriting import check_target
from fieldcut.cli.terminal import progress_bar, say
from fieldcut.cli.values import values_files
from fieldcut.errors import FieldcutError, counted
from fieldcut.evaluation.estimate import estimated
from fieldcut.formats.opening import same_file, write_text
from fieldcut.formats.output import Result, Shape
from fieldcut.formats.references.entries import check_parts
from fieldcut.formats.registry import BY_SUFFIX, FORMATS, output_suffix
from fieldcut.jobs.corrections import check_keeps_corrections
from fieldcut.jobs.job import Changes, Job, sample_texts
from fieldcut.jobs.results import write_results
from fieldcut.jobs.streaming import Tally, parse_job
from fieldcut.learning.data import quiet
from fieldcut.models.groups import checked_fields, exploded
from fieldcut.models.model import Model
from fieldcut.models.parsed import Parsed
from fieldcut.records import Record
from fieldcut.text.display import harmless

_COLOURS = (36, 33, 32, 35, 34, 31, 96, 93, 92, 95, 94, 91)


def check_outputs(args: Namespace, inputs: Iterable[str | None]) -> None:
    """Refuse outputs that cannot be written or would replace `inputs`. A table or JSON Lines may replace itself."""
    inputs = [*inputs, *values_files(args)]
    output = "-" if args.output is None else args.output
    suffix = output_suffix(output)
    keeps_all = suffix != ".txt" and suffix == Path(args.texts).suffix.lower()
    if args.explode and not (BY_SUFFIX[suffix].is_table or BY_SUFFIX[suffix] is FORMATS["jsonl"]):
        raise FieldcutError(f"{output}: --explode needs a table or JSON Lines. Write .csv, .xlsx, .parquet or .jsonl.")
    # A finished table no longer says which rows were typed and which were guessed.
    check_target(output, [*inputs, None if keeps_all and not (args.final or args.explode) else args.texts])
    check_targets(args, [*inputs, args.texts, args.output])


def check_old_output(args: Namespace, job: Job) -> None:
    """Refuse to replace an earlier output that has corrections which `job` knows nothing of."""
    if args.output is not None and not same_file(args.output, args.texts):
        check_keeps_corrections(args.output, job)


def parse_into(args: Namespace, model: Model, job: Job, on_chunk: Callable[[Parsed], None] | None = None) -> None:
    """Parse `job` into the outputs that `args` name. `on_chunk` is called with each parsed chunk."""
    output, tally, changes = args.output or "-", Tally(), Changes()
    shape = Shape(args.final, checked_fields(args.explode, model.labels))
    check_parts(dict(args.cite), model.labels)
    is_shown = output == "-" and sys.stdout.isatty()
    with nullcontext(quiet) if is_shown else progress_bar() as progress:
        sample = []
        if files_to_check(args):
            job.source.keep()
            sample = sample_texts(job, args.seed, progress)

        def results() -> Iterator[Result]:
            for result in parse_job(model, job, args.threads, args.reference_date):
                tally.add(job, result)
                if on_chunk is not None:
                    on_chunk(result.parsed)
                yield result
                progress("Parsing", result.rows.done)

        if is_shown:
            _show(results(), shape.explode)
        else:
            changes = write_results(output, job.source, job.filling, results(), shape, dict(args.cite))
    _print_summary(model, tally, changes, args.output)
    write_rows_to_check(args, model.undated(), job, sample)


def _show(results: Iterable[Result], explode: Sequence[str]) -> None:
    colour = not os.environ.get("NO_COLOR")
    batches = (result.parsed for result in results)
    for parsed in (groups.parsed for each in batches for groups in exploded(each, explode)) if explode else batches:
        lines = (f"error: {each.error}" if each.error else _painted(each, parsed.labels, colour) for each in parsed)
        write_text(sys.stdout.buffer, "".join(f"{line}\n" for line in lines))
        sys.stdout.buffer.flush()


def _painted(record: Record, labels: Sequence[str], colour: bool) -> str:
    """`record` on one line, with each field marked and named, in the colour that its place in `labels` gives it."""

    def field(text: str, label: str) -> str:
        code, name = _COLOURS[labels.index(label) % len(_COLOURS)], harmless(label)
        return f"\x1b[{code}m[{text}]\x1b[2m({name})\x1b[0m" if colour else f"[{text}]({name})"

    return "".join(harmless(text) if label is None else field(harmless(text), label) for text, label in record.pieces())


def _print_summary(model: Model, tally: Tally, changes: Changes, output: str | None) -> None:
    where = "" if output in (None, "-") else f" into {output}"
    own = f", {tally.own:,} as you labelled them" if tally.own else ""
    asked = f", {tally.asked:,} as the language model answered" if tally.asked else ""
    say(f"Cut {counted(tally.rows, 'row')}{where}{own}{asked}.")
    if changes.guessed:
        say(f"Predicted {counted(changes.guessed, 'row')} afresh, and {changes.changed:,} changed.")
    if tally.refused:
        say(f"{counted(tally.refused, 'row')} had no fields cut, being too long.")
    for line in tally.unread.lines():
        say(line)
    if tally.guessed:
        share = tally.expected_right / tally.guessed
        if tally.guessed == 1:
            say(f"By the model's own estimate, its one row is {min(share, 0.99):.0%} likely to be wholly right.")
        else:
            estimate = estimated(model, share, tally.guessed)
            say(f"By the model's own estimate, {estimate} of its {tally.guessed:,} rows are wholly right.")
        if tally.asked:
            say("That leaves out mistakes learned from the language model. To count those too, use --spot-check FILE.")
