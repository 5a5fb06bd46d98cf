"""`learn`: from examples, seed words or nothing, and unlabelled text, to a model."""

import os
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from inspect import signature
from typing import Any

import numpy as np

from fieldcut.errors import FieldcutError
from fieldcut.learners.augmentation import Generator, augmented
from fieldcut.learners.lesson import Lesson, Progress, quiet
from fieldcut.models.cutter import Cutter
from fieldcut.models.model import Model
from fieldcut.models.survey import summarise
from fieldcut.preparing import (
    Example,
    checked_examples,
    checked_seeds,
    column_of,
    field_labels,
    sample_rows,
    warn_of_odd_labels,
)

# Each method's learner, as its module under `learners` and its function. Only the one that is asked for is imported.
METHODS = {
    "default": ("default.learner", "learn_fields"),
    "majority": ("published.baselines", "learn_majority"),
    "cluster": ("published.baselines", "learn_cluster"),
    "hmm": ("published.hmm", "learn_hmm"),
    "characters": ("published.characters", "learn_characters"),
}


def learn(
    texts: Iterable[str | None] = (),
    *,
    examples: Iterable[Example] = (),
    seeds: Mapping[str, Iterable[str]] | None = None,
    fields: int | None = None,
    types: Mapping[str, str] | None = None,
    one: Iterable[str] = (),
    locale: str | None = None,
    method: str = "default",
    encoder: bool | str | os.PathLike[str] | None = None,
    augment: int = 0,
    generators: Mapping[str, Generator] | None = None,
    seed: int = 0,
    progress: Progress = quiet,
    **options: Any,
) -> Model:
    """Learn to cut strings like `texts` into fields.

    Say what the fields are with `examples` (records, JSON objects or inline-marked strings), with `seeds` (a few words
    for each field), with both, or with only a number of `fields`. `encoder` is True, or the name or folder of a
    pretrained model to consult while learning. `augment` adds that many copies of each example, with field values
    from `generators` or the examples. `options` go to the `method`. Equal arguments give equal models.
    `types`, `one` and `locale` turn fields into values, as in `Model.typed`.
    """
    if encoder:
        options["encoder"] = encoder
    learner = _learner(method, options)
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise FieldcutError(f"seed is {seed!r}. Give a whole number, 0 or more.")
    records, words, column = checked_examples(examples), checked_seeds(seeds), column_of(texts)
    labels = field_labels(records, words, fields)
    schema = None
    if types or one or locale is not None:
        from fieldcut.values.schema import Schema

        schema = Schema().amended(labels, types, one, locale)
    sample = [str(column[row]) for row in sample_rows(column, np.random.default_rng(seed)).tolist()]
    if not records and not sample:
        raise FieldcutError("There is no text to learn from. Give some rows of it, or examples.")
    warn_of_odd_labels(records, words)
    taught = augmented(records, augment, generators, int(seed)) if augment or generators else records
    lesson = Lesson(labels, taught, sample, words, seed, progress, int(augment or 0))
    cutter = learner(lesson, **options)
    return Model(labels, cutter, summarise(Model(labels, cutter), sample, records), schema)


def _learner(method: str, options: Iterable[str]) -> Callable[..., Cutter]:
    if method not in METHODS:
        raise FieldcutError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    module, name = METHODS[method]
    learner: Callable[..., Cutter] = getattr(import_module(f"fieldcut.learners.{module}"), name)
    known = list(signature(learner).parameters)[1:]
    for option in options:
        if option not in known:
            raise FieldcutError(
                f"The method {method!r} has no option {option!r}. It takes: {', '.join(known) or 'none'}."
            )
    return learner
