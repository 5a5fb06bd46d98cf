"""`cut`: what the command does for a table, for a pandas or Polars frame."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from fieldcut.asking.descriptions import fields_of, read_descriptions
from fieldcut.asking.inputs import answered, loop_for
from fieldcut.asking.labeller import Chat, Labeller
from fieldcut.errors import FieldcutError, FieldcutWarning, check_count
from fieldcut.formats.frames import filled_frame, frame_source
from fieldcut.formats.known_values import read_known_values
from fieldcut.formats.opening import PathLike
from fieldcut.formats.output import Result, Shape
from fieldcut.formats.seeds import read_seeds
from fieldcut.jobs.job import Changes, parsing_job, sample_texts
from fieldcut.jobs.streaming import Tally, parse_job
from fieldcut.jobs.tables import laid_out
from fieldcut.jobs.training import Columns, Inputs
from fieldcut.learning.checks import checked_seeds
from fieldcut.learning.data import Progress, quiet
from fieldcut.models.groups import checked_fields
from fieldcut.models.model import Model, load
from fieldcut.records import Example, checked_examples

Frame = TypeVar("Frame")

_TYPE_OPTIONS = ("types", "one", "locale", "values", "date_order")


def cut(
    frame: Frame,
    column: str | None = None,
    *,
    examples: PathLike | Iterable[Example | os.PathLike[str]] = (),
    seeds: PathLike | Mapping[str, Iterable[str]] | None = None,
    field_columns: Sequence[str] | None = None,
    values: Mapping[str, Any] | None = None,
    model: Model | PathLike | None = None,
    ask: str | Chat | None = None,
    describe: PathLike | Mapping[str, str] | None = None,
    budget: int | None = None,
    ask_url: str | None = None,
    answers: PathLike | None = None,
    reference_date: object = None,
    explode: str | Sequence[str] = (),
    final: bool = True,
    threads: int | None = None,
    seed: int = 0,
    progress: Progress = quiet,
    **options: Any,
) -> Frame:
    """A new frame: `frame` with the fields of the text in `column`. Rows whose fields are filled in are the examples.

    The keywords are the options of the command, and any others go to `learn`. Where the command takes a file, give
    its path or what it would hold. With `model`, nothing is learned, as in `fieldcut parse`. With `final=False`, the
    result has stamps and a `checked` column, so it can be corrected and cut again.
    """
    check_count("seed", seed)
    if budget is not None:
        check_count("budget", budget, 1)
    if ask is None and any(each is not None for each in (describe, budget, ask_url, answers)):
        raise FieldcutError("describe, budget, ask_url and answers are for a language model. Name one with ask=.")
    source = frame_source(frame, column)
    if values is not None:
        known = {label: _read(each, partial(read_known_values, label=label)) for label, each in values.items()}
        options["values"] = known
    if model is not None:
        if examples or seeds or field_columns or ask or set(options) - set(_TYPE_OPTIONS):
            raise FieldcutError(f"A model has learned already. Of learn's options it takes {', '.join(_TYPE_OPTIONS)}.")
        model = (model if isinstance(model, Model) else load(model)).typed(**options)
        job = parsing_job(source, model.labels, model.types, model.schema.locale if model.schema else None, False)
    else:
        named = [field_columns] if isinstance(field_columns, str) else field_columns
        columns = Columns(source.header[source.column], named, options.get("types"), options.get("locale"))
        words, descriptions = checked_seeds(_read(seeds, read_seeds)), _read(describe, read_descriptions)
        job = columns.job(source, _files(examples, columns), [*words, *(values or ()), *(descriptions or ())])
        inputs = Inputs(job, sample_texts(job, seed, progress), words)
        if ask is not None:
            labeller = Labeller(ask, fields_of(job.examples, descriptions, words), ask_url, answers)
            inputs = answered(inputs, labeller, loop_for(inputs, labeller, budget, seed, progress).run())
        if inputs.is_empty(options):
            raise FieldcutError(
                "There is nothing to learn from. Add a column for each field and fill in the first rows, or give "
                "examples, seeds, fields, or describe with ask. If the columns are full, name them in field_columns."
            )
        model, job = inputs.learn(seed=seed, progress=progress, **options), inputs.job
    shape, tally = Shape(final, checked_fields(explode, model.labels)), Tally()

    def results() -> Iterator[Result]:
        for result in parse_job(model, job, threads, reference_date):
            tally.add(job, result)
            yield result
            progress("Parsing", result.rows.done)

    finished: Frame = filled_frame(frame, laid_out(source, results(), job.filling, Changes(), shape))
    if unread := "\n".join(tally.unread.lines()):
        warnings.warn(unread, FieldcutWarning, stacklevel=2)
    return finished


def _read(given: Any, read: Callable[[PathLike], Any]) -> Any:
    return read(given) if isinstance(given, str | os.PathLike) else given


def _files(examples: Any, columns: Columns) -> list[list[Any]]:
    """The examples of each file. In a list, a file is a `Path`, since a string there is an example."""
    if isinstance(examples, str | os.PathLike):
        return [columns.examples_in(examples)]
    if hasattr(examples, "columns"):
        raise FieldcutError("examples is a frame. Put its rows, with their fields filled in, in the frame that is cut.")
    given = [examples] if isinstance(examples, Mapping) or not isinstance(examples, Iterable) else list(examples)
    files = [columns.examples_in(each) for each in given if isinstance(each, os.PathLike)]
    records = checked_examples([each for each in given if not isinstance(each, os.PathLike)])
    return [*files, records] if records else files
