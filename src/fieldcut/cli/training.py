"""What the commands that learn share: reading their files, and learning from them."""

from __future__ import annotations

import shlex
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import dataclass, replace

import fieldcut
from fieldcut.cli import options
from fieldcut.cli.checking import report_spot_check
from fieldcut.cli.terminal import progress_bar, say
from fieldcut.cli.values import checked_types, known_values
from fieldcut.errors import FieldcutError, counted
from fieldcut.formats.header import folded, listed
from fieldcut.formats.registry import open_source
from fieldcut.formats.seeds import read_seeds
from fieldcut.jobs.examples import combined, read_examples
from fieldcut.jobs.job import Job, learning_job, sample_texts
from fieldcut.jobs.results import fitted
from fieldcut.models.model import Model


@dataclass(frozen=True)
class Inputs:
    """What a command has read to learn from."""

    job: Job
    texts: list[str]  # A sample of the unlabelled rows.
    seeds: dict[str, list[str]] | None


def read_inputs(args: Namespace, output: str | None = None, described: Iterable[str] = ()) -> Inputs:
    """Read the files that `args` name. `output` is where the job's rows will be written, if anywhere."""
    if [args.texts, *args.examples, args.seeds].count("-") > 1:
        raise FieldcutError("Standard input can stand for only one file. Name the others.")
    columns = args.field_columns
    seeds = None if args.seeds is None else read_seeds(args.seeds)
    types, locale = checked_types(args), args.locale
    files = [
        read_examples(path, column=args.column, field_columns=columns, types=types, locale=locale)
        for path in args.examples
    ]
    for path, examples in zip(args.examples, files, strict=True):
        report_spot_check(path, examples)
    source = fitted(open_source(args.texts, options.reading(args)), output or "-")
    if args.examples and columns and set(map(folded, columns)).isdisjoint(map(folded, source.header)):
        columns = None  # They name columns of the examples files, not of TEXTS.
    named = [*(seeds or ()), *known_values(args), *described]
    job = learning_job(source, combined(files, named), named, columns, types, locale)
    if job.filling.fields:
        job = replace(job, given={each.text: each for each in combined(files, [*named, *job.filling.fields])})
        names = listed([source.header[at] for at in job.filling.fields.values()])
        say(f"Field columns: {names}, with {counted(len(job.marked), 'row')} filled in or checked.")
    with progress_bar() as progress:
        return Inputs(job, sample_texts(job, args.seed, progress), seeds)


def learn_from(args: Namespace, inputs: Inputs) -> Model:
    """The model that is learned from `inputs`."""
    examples, name = [*inputs.job.examples, *inputs.job.asked.values()], inputs.job.source.name
    if not (examples or inputs.seeds or args.values or args.fields):
        reading = "".join(
            f" --{option} {shlex.quote(value)}" for option, value in vars(options.reading(args)).items() if value
        )
        raise FieldcutError(
            f"{name}: there is nothing to learn from. Choose rows to label with\n"
            f"  fieldcut suggest {shlex.quote(args.texts)}{reading} -n 5 -o five.txt\n"
            "then mark their fields as [text](name) and add --examples five.txt.\n"
            "Or fill in the first rows of a table, or give --seeds, --fields, or --describe with --ask."
        )
    with progress_bar() as progress:
        model: Model = fieldcut.learn(
            inputs.texts, examples=examples, seeds=inputs.seeds, progress=progress, **options.learning_options(args)
        )
    if (fit := getattr(model.cutter, "fit", None)) and fit.converged:  # Otherwise EM has given a warning.
        say(str(fit))
    return model
