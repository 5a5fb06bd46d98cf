"""`fieldcut evaluate`: score a model, or cross-validate a way of learning one."""

from __future__ import annotations

import json
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from fieldcut.cli import options
from fieldcut.cli.methods import method_options
from fieldcut.cli.terminal import progress_bar
from fieldcut.cli.values import type_options
from fieldcut.errors import FieldcutError, FieldcutWarning, counted
from fieldcut.text.display import harmless

if TYPE_CHECKING:
    from fieldcut.evaluation.scores import Evaluation, SpanScore
    from fieldcut.records import Record, Span

EXAMPLE = """fieldcut evaluate refs.fieldcut gold.jsonl
  With no model, learn from some of the gold records and score the others:
    fieldcut evaluate twenty.txt --leave-one-out --texts refs.txt"""

_SHOWN_CHARACTERS, _SHOWN_SPANS = 200, 8  # A long record must not push the table off the screen.


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s MODEL GOLD [options]\n       %(prog)s GOLD (--folds N | --leave-one-out) [options]"
    parser.add_argument("model", metavar="MODEL", help="a saved or built-in model; omit to cross-validate")
    gold = parser.add_argument("gold", metavar="GOLD", help="records with their fields marked")
    gold.required = False  # With nargs="?", no option could stand between the two paths.
    parser.add_argument("--column", metavar="NAME", help="the column of a table that holds the text")
    options.add_encoding(parser.add_argument_group("reading"))
    parser.add_argument("--map", action="store_true", help="name each field after the label it overlaps most")
    parser.add_argument("--worst", metavar="N", type=int, default=5, help="how many wrong rows to show (default: 5)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    split = parser.add_mutually_exclusive_group()
    split.add_argument("--folds", metavar="N", type=options.count, help="hold out each of N parts of GOLD in turn")
    split.add_argument("--leave-one-out", action="store_true", help="hold out each record in turn")
    parser.add_argument("--texts", metavar="FILE", help="unlabelled rows for cross-validation to learn from")
    options.add_learning(parser, is_main_job=False)


def run(args: Namespace) -> None:
    from fieldcut.formats.opening import check_output

    check_output("-")
    if args.gold is None:
        args.model, args.gold = None, args.model
    _check_mode(args)
    evaluation = _cross_validated(args) if args.model is None else _evaluated(args)
    worst = max(args.worst, 0)
    print(json.dumps(_as_json(evaluation, worst)) if args.json else "\n".join(_report(evaluation, worst)))


def _check_mode(args: Namespace) -> None:
    splits = args.folds or args.leave_one_out
    learns = args.texts or args.examples or args.seeds or args.fields or args.encoder or method_options(args)
    if args.model is None and not splits:
        raise FieldcutError("Give a MODEL and then GOLD, or cross-validate on GOLD with --folds N or --leave-one-out.")
    if args.model is not None and (splits or learns):
        raise FieldcutError(
            f"{args.model}: a saved model is scored as it is. To cross-validate, leave it out and give --folds N or "
            "--leave-one-out; to score it, drop the options for learning."
        )
    if splits and args.map:
        raise FieldcutError("Cross-validation learns the gold labels, so there is nothing to map. Leave out --map.")


def _evaluated(args: Namespace) -> Evaluation:
    from fieldcut.evaluation.evaluate import evaluate
    from fieldcut.models.model import load

    model = load(args.model).typed(**type_options(args))
    gold = _labelled(args.gold, args, model.types, model.schema.locale if model.schema else None)
    return evaluate(model, gold if args.map else _with_unknown(args.gold, gold, model.labels), map=args.map)


def _cross_validated(args: Namespace) -> Evaluation:
    from fieldcut.evaluation.evaluate import cross_validate
    from fieldcut.formats.registry import read_texts
    from fieldcut.formats.seeds import read_seeds
    from fieldcut.jobs.examples import combined

    gold, *others = (_labelled(path, args, dict(args.type), args.locale) for path in [args.gold, *args.examples])
    seeds = read_seeds(args.seeds) if args.seeds else None
    named = [*(seeds or ()), *(type_options(args).get("values") or ())]
    labels = [*named, *(span.label for file in (gold, *others) for record in file for span in record.spans)]
    with progress_bar() as progress:
        return cross_validate(
            _with_unknown(args.gold, gold, labels),
            read_texts(args.texts, column=args.column) if args.texts else (),
            folds=args.folds,
            examples=combined(others, labels),
            seeds=seeds,
            progress=progress,
            **options.learning_options(args),
        )


def _labelled(path: str, args: Namespace, types: Mapping[str, str], locale: str | None) -> list[Record]:
    from fieldcut.jobs.training import Columns

    columns = Columns(args.column, args.field_columns, types, locale)
    records = columns.examples_in(path, args.encoding if path == args.gold else None)
    if not records:
        raise FieldcutError(f"{path}: no record has its fields marked. Predictions that nobody checked are not gold.")
    return records


def _with_unknown(path: str, gold: list[Record], labels: Sequence[str]) -> list[Record]:
    """`gold`, in which those of `labels` that its table has no column for are unknown."""
    from fieldcut.formats.header import listed
    from fieldcut.jobs.examples import combined, lacking_columns

    if lacking := lacking_columns(gold, labels):
        message = f"{path}: did not score {listed(lacking)}. To score a field, give it a column."
        warnings.warn(message, FieldcutWarning, stacklevel=2)
    return combined([gold], labels)


def _report(evaluation: Evaluation, worst: int) -> Iterator[str]:
    rows = [*((harmless(label), score) for label, score in evaluation.fields.items()), ("(all)", evaluation.spans)]
    width = max(len(label) for label, _ in rows)
    yield f"{'field':{width}}  precision  recall     F1    gold  predicted"
    for label, s in rows:
        yield f"{label:{width}}  {s.precision:9.1f}  {s.recall:6.1f}  {s.f1:5.1f}  {s.gold:6,}  {s.predicted:9,}"
    yield (
        f"\n{counted(evaluation.records, 'record')}: {evaluation.record_accuracy:.1f}% with every field right, "
        f"{evaluation.exact_accuracy:.1f}% to the character. Tokens: {evaluation.token_accuracy:.1f}% right."
    )
    if evaluation.mapping:
        pairs = (f"{label}={name or '(no field)'}" for label, name in evaluation.mapping.items())
        yield harmless(f"Mapped: {', '.join(pairs)}")
    for mistake in evaluation.mistakes[:worst]:
        yield f"\nrecord {mistake.row + 1}: {_short(mistake.text)}"
        yield from _span_lines("missed", mistake.text, mistake.missed)
        yield from _span_lines("spurious", mistake.text, mistake.spurious)


def _span_lines(fault: str, text: str, spans: Sequence[Span]) -> Iterator[str]:
    for span in spans[:_SHOWN_SPANS]:
        yield f"  {fault:8}  [{_short(text[span.start : span.end])}]({harmless(span.label)})"
    if len(spans) > _SHOWN_SPANS:
        yield f"  {fault:8}  and {len(spans) - _SHOWN_SPANS:,} more"


def _short(text: str) -> str:
    return harmless(text[:_SHOWN_CHARACTERS]) + "…" * (len(text) > _SHOWN_CHARACTERS)


def _as_json(evaluation: Evaluation, worst: int) -> dict[str, Any]:
    def scores(score: SpanScore) -> dict[str, float]:
        return {"precision": score.precision, "recall": score.recall, "f1": score.f1, **vars(score)}

    def spans(text: str, listed: Sequence[Span]) -> list[dict[str, Any]]:
        return [{"start": s.start, "end": s.end, "label": s.label, "text": text[s.start : s.end]} for s in listed]

    return {
        "records": evaluation.records,
        "token_accuracy": evaluation.token_accuracy,
        "record_accuracy": evaluation.record_accuracy,
        "exact_accuracy": evaluation.exact_accuracy,
        **scores(evaluation.spans),
        "fields": {label: scores(score) for label, score in evaluation.fields.items()},
        "mapping": evaluation.mapping,
        "worst": [
            {
                "record": m.row + 1,
                "text": m.text,
                "missed": spans(m.text, m.missed),
                "spurious": spans(m.text, m.spurious),
            }
            for m in evaluation.mistakes[:worst]
        ],
    }
