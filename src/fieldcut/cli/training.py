"""What the commands that learn share: reading their files, and learning from them."""

from __future__ import annotations

import shlex
from argparse import Namespace
from collections.abc import Iterable

from fieldcut.cli import options
from fieldcut.cli.checking import report_spot_check
from fieldcut.cli.terminal import progress_bar, say
from fieldcut.cli.values import known_values
from fieldcut.compiled.ahead import compiling_ahead
from fieldcut.errors import FieldcutError, counted
from fieldcut.formats.header import listed
from fieldcut.formats.registry import open_source
from fieldcut.formats.seeds import read_seeds
from fieldcut.jobs.job import sample_texts
from fieldcut.jobs.results import fitted
from fieldcut.jobs.training import Columns, Inputs
from fieldcut.models.fields_kernel import cut_batch
from fieldcut.models.fields_parser import compile_kernel
from fieldcut.models.model import Model


def read_inputs(args: Namespace, output: str | None = None, described: Iterable[str] = ()) -> Inputs:
    """Read the files that `args` name. `output` is where the job's rows will be written, if anywhere."""
    if [args.texts, *args.examples, args.seeds].count("-") > 1:
        raise FieldcutError("Standard input can stand for only one file. Name the others.")
    seeds = None if args.seeds is None else read_seeds(args.seeds)
    columns = Columns(args.column, args.field_columns, dict(args.type), args.locale)
    files = list(map(columns.examples_in, args.examples))
    for path, examples in zip(args.examples, files, strict=True):
        report_spot_check(path, examples)
    source = fitted(open_source(args.texts, options.reading(args)), output or "-")
    job = columns.job(source, files, [*(seeds or ()), *known_values(args), *described])
    if job.filling.fields:
        names = listed([source.header[at] for at in job.filling.fields.values()])
        say(f"Field columns: {names}, with {counted(len(job.marked), 'row')} filled in or checked.")
    with progress_bar() as progress:
        return Inputs(job, sample_texts(job, args.seed, progress), seeds)


def learn_from(args: Namespace, inputs: Inputs) -> Model:
    """The model that is learned from `inputs`."""
    learning, name = options.learning_options(args), inputs.job.source.name
    if inputs.is_empty(learning):
        reading = "".join(
            f" --{option} {shlex.quote(value)}" for option, value in vars(options.reading(args)).items() if value
        )
        raise FieldcutError(
            f"{name}: there is nothing to learn from. Choose rows to label with\n"
            f"  fieldcut suggest {shlex.quote(args.texts)}{reading} -n 5 -o five.txt\n"
            "then mark their fields as [text](name) and add --examples five.txt.\n"
            "Or fill in the first rows of a table, or give --seeds, --fields, or --describe with --ask."
        )
    with progress_bar() as progress, compiling_ahead(cut_batch, compile_kernel):
        model = inputs.learn(progress=progress, **learning)
    if (fit := getattr(model.cutter, "fit", None)) and fit.converged:  # Otherwise EM has given a warning.
        say(str(fit))
    return model
