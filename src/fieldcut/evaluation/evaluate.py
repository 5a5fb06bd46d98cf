"""`evaluate` and `cross_validate`: how well a model, or a way of learning one, cuts labelled records."""

import random
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from fieldcut.errors import FieldcutError, FieldcutWarning, LabelWarning, check_count
from fieldcut.evaluation.scores import Evaluation, many_to_one, mapped, score
from fieldcut.learning.checks import column_of, warn_of_odd_labels
from fieldcut.learning.data import Progress, quiet
from fieldcut.learning.learn import learn
from fieldcut.models.model import Model
from fieldcut.records import Example, Record, as_records, checked_examples


def evaluate(model: Model, gold: Iterable[Example], *, map: bool = False) -> Evaluation:
    """Parse the texts of the labelled records `gold`, and score the result.

    With `map`, each of the model's fields first takes the name of the gold label that it overlaps most.
    """
    records = _records(gold)
    predicted = list(model.undated().parse([record.text for record in records], confidence=False))
    if map:
        mapping = many_to_one(records, predicted)
        return replace(score(records, [mapped(record, mapping) for record in predicted]), mapping=mapping)
    names = _labels(records)
    if names and names.isdisjoint(model.labels):
        warnings.warn(
            "The model and the gold records have no field name in common. Use --map (map=True) to match them up.",
            FieldcutWarning,
            stacklevel=2,
        )
    return score(records, predicted)


def cross_validate(
    gold: Iterable[Example],
    texts: Iterable[str | None] = (),
    *,
    folds: int | None = 5,
    examples: Iterable[Example] = (),
    seed: int = 0,
    progress: Progress = quiet,
    **options: Any,
) -> Evaluation:
    """Score each gold record with a model that was learned from the other folds and the unlabelled `texts`.

    `folds=None` leaves out one record at a time. Every fold also gets `examples`. `options` go to `learn`.
    """
    records = _records(gold)
    labelled = {record.text for record in records}
    unlabelled = [text for text in column_of(texts) if text not in labelled]  # A held-out text stays unseen.
    extra = [example for example in checked_examples(examples) if example.text not in labelled]
    parts = _folds(len(records), len(records) if folds is None else folds, seed)
    warn_of_odd_labels(records + extra, ())
    predicted: dict[int, Record] = {}
    for done, held_out in enumerate(parts):
        progress("Cross-validating", done / len(parts))
        kept = [record for row, record in enumerate(records) if row not in held_out]
        with warnings.catch_warnings(action="ignore", category=LabelWarning):  # Each was given once, above.
            lacking = _labels(records) - _labels(kept + extra)
            model = learn(unlabelled, examples=kept + extra, seed=seed, **_without(lacking, options))
        parsed = model.undated().parse([records[row].text for row in held_out], confidence=False)
        predicted.update(zip(held_out, parsed, strict=True))
    return score(records, [predicted[row] for row in range(len(records))])


def _labels(records: Iterable[Record]) -> set[str]:
    return {span.label for record in records for span in record.spans}


def _without(labels: set[str], options: Mapping[str, Any]) -> dict[str, Any]:
    """`options` without their entries for `labels`. A fold with no example of a field cannot type or generate it."""
    kept = dict(options)
    for name in ("types", "generators"):
        if isinstance(kept.get(name), Mapping):
            kept[name] = {label: value for label, value in kept[name].items() if label not in labels}
    if one := kept.get("one"):
        kept["one"] = [label for label in ([one] if isinstance(one, str) else one) if label not in labels]
    return kept


def _folds(records: int, folds: int, seed: int) -> Sequence[set[int]]:
    if records < 2:
        raise FieldcutError("Cross-validation needs two gold records or more. Label some more rows.")
    check_count("folds", folds, 2, records)
    rows = random.Random(seed).sample(range(records), records)
    return [set(rows[fold::folds]) for fold in range(folds)]


def _records(gold: Iterable[Example]) -> list[Record]:
    records = as_records(gold, "gold record")
    if not records:
        raise FieldcutError("There are no gold records to score against. Give records that have their fields marked.")
    return records
