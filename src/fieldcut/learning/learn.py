"""`learn`: from examples, seed words or nothing, and unlabelled text, to a model."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from inspect import signature
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import numpy as np

from fieldcut.errors import FieldcutError, check_count
from fieldcut.learning.augmentation import Generator, augmented
from fieldcut.learning.checks import checked_seeds, column_of, field_labels, sample_rows, warn_of_odd_labels
from fieldcut.learning.data import Progress, TrainingData, quiet
from fieldcut.models.cutter import Cutter
from fieldcut.models.model import Model
from fieldcut.models.statistics import summarise
from fieldcut.records import Example, checked_examples

if TYPE_CHECKING:
    from fieldcut.values.known import Given

# Each method's learner. Only the one that is asked for is imported.
METHODS = {
    "default": "fieldcut.learning.default.learner:learn_fields",
    "majority": "fieldcut.learning.published.baselines:learn_majority",
    "cluster": "fieldcut.learning.published.baselines:learn_cluster",
    "hmm": "fieldcut.learning.published.hmm:learn_hmm",
    "characters": "fieldcut.learning.published.characters:learn_characters",
}
_ALIKE = 0.8  # An unknown option this similar to a real one is taken for a slip. Lower suggests unrelated names.


def learn(
    texts: Iterable[str | None] = (),
    *,
    examples: Iterable[Example] = (),
    seeds: Mapping[str, Iterable[str]] | None = None,
    fields: int | None = None,
    types: Mapping[str, str] | None = None,
    one: Iterable[str] = (),
    locale: str | None = None,
    values: Mapping[str, Given] | None = None,
    date_order: str | None = None,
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
    `types`, `one`, `locale`, `values` and `date_order` turn fields into values, as in `Model.typed`. Known `values`
    also help to find their field.
    """
    if encoder:
        options["encoder"] = encoder
    learner = _learner(method, options)
    check_count("seed", seed)
    records, words, column = checked_examples(examples), checked_seeds(seeds), column_of(texts)
    spellings: set[str] = set()
    if values:
        from fieldcut.values.known import KnownValues

        known = KnownValues.of_fields(values)
        if method == "default":  # The others take no seeds.
            spellings = {spelling for each in known.values() for spelling in each.all_spellings()}
            words |= {label: (*words.get(label, ()), *each.all_spellings()) for label, each in known.items()}
        values = {label: each.spellings for label, each in known.items()}  # An iterator cannot be read twice.
    labels = field_labels(records, words, fields)
    schema = None
    if types or one or locale is not None or values or date_order is not None:
        from fieldcut.values.schema import Schema

        schema = Schema().amended(labels, types, one, locale, values, date_order)
    sample = [str(column[row]) for row in sample_rows(column, np.random.default_rng(seed)).tolist()]
    if not records and not sample:
        raise FieldcutError("There is no text to learn from. Give some rows of it, or examples.")
    warn_of_odd_labels(records, words)
    all_examples = augmented(records, augment, generators, int(seed)) if augment or generators else records
    data = TrainingData(labels, all_examples, sample, words, seed, progress, int(augment or 0), spellings)
    cutter = learner(data, **options)
    return Model(labels, cutter, summarise(Model(labels, cutter), sample, records), schema)


def _learner(method: str, options: Iterable[str]) -> Callable[..., Cutter]:
    if method not in METHODS:
        raise FieldcutError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    learner: Callable[..., Cutter] = resolve_name(METHODS[method])
    known = list(signature(learner).parameters)[1:]
    for option in options:
        if option not in known:
            if meant := get_close_matches(option, {*signature(learn).parameters, *known} - {option}, 1, _ALIKE):
                raise FieldcutError(f"There is no option {option!r}. Did you mean {meant[0]!r}?")
            raise FieldcutError(
                f"The method {method!r} has no option {option!r}. It takes: {', '.join(known) or 'none'}."
            )
    return learner
