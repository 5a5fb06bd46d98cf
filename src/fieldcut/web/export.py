"""Writing the whole input with its fields: the answers as they were given, and the model's cut of every other row."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from fieldcut.jobs.job import Job
from fieldcut.jobs.results import fitted, write_results
from fieldcut.jobs.streaming import parse_job
from fieldcut.models.model import Model
from fieldcut.records import UNKNOWN
from fieldcut.web.answers import Answer
from fieldcut.web.merging import asked_in


def export(path: Path, job: Job, answers: Mapping[str, Answer], names: dict[str, str | None], model: Model) -> None:
    """Write `job` to `path`. `names` say what each of the input's own labels is called now."""
    job = _with_answers(replace(job, source=fitted(job.source, path)), answers, names)
    write_results(path, job.source, job.filling, parse_job(model, job))


def _with_answers(job: Job, answers: Mapping[str, Answer], names: dict[str, str | None]) -> Job:
    """`job`, with its fields renamed and `answers` as its examples. A cell that agrees with its answer stays."""
    filling, marked, typed = job.filling, {}, {}
    own = {row: Answer(record).relabelled(names) for row, record in job.marked.items()}
    copied = {example.record.text: example.record.spans for example in own.values()}
    columns = Counter(names.get(label, label) for label in filling.fields)
    for row, example in own.items():
        answer = answers.get(example.record.text, example)
        # Rows with one text share an answer. Unless it was corrected on the page, each keeps its own spans.
        if answer.record.spans == copied[example.record.text]:
            answer = replace(answer, record=replace(answer.record, spans=example.record.spans))
        marked[row] = answer.record
        if row in filling.typed:
            cells = {
                name: cell for label, cell in filling.typed[row].cells.items() if (name := names.get(label, label))
            }
            kept = {
                name: cell
                for name, cell in cells.items()
                if columns[name] == 1 and answer.spans_of(name) == example.spans_of(name)
            }
            typed[row] = replace(filling.typed[row], cells=kept | dict.fromkeys(answer.record.unknown, UNKNOWN))
    fields = {name: at for label, at in filling.fields.items() if (name := names.get(label, label))}
    given = {text: answer.record for text, answer in answers.items()}
    asked = {text: record for text, record in asked_in(job, names).items() if text not in answers}
    return replace(job, asked=asked, filling=replace(filling, fields=fields, typed=typed), marked=marked, given=given)
