"""Writing the whole input with its fields: the answers as they were given, and the model's cut of every other row."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from fieldcut.formats.output import Result, Shape
from fieldcut.jobs.job import Job
from fieldcut.jobs.results import fitted, write_results
from fieldcut.jobs.streaming import parse_job
from fieldcut.jobs.unread import Unread
from fieldcut.models.model import Model
from fieldcut.records import UNKNOWN
from fieldcut.web.answers import Answer
from fieldcut.web.merging import asked_in, own_example


@dataclass(frozen=True)
class Settings:
    """What the page's export dialog says. Each is the command's option of that name."""

    final: bool = False
    types: Mapping[str, str] | None = None
    locale: str | None = None
    reference_date: str | None = None


def export(path: Path, job: Job, model: Model, settings: Settings) -> list[str]:
    """Write `job` to `path`. Returns lines that tell of any values that could not be read."""
    job, unread = replace(job, source=fitted(job.source, path)), Unread()
    model = model.typed(settings.types, locale=settings.locale)

    def results() -> Iterator[Result]:
        for result in parse_job(model, job, reference_date=settings.reference_date):
            unread.add(result.parsed)
            yield result

    write_results(path, job.source, job.filling, results(), Shape(final=settings.final))
    return list(unread.lines())


def with_answers(job: Job, answers: Mapping[str, Answer], names: dict[str, str | None]) -> Job:
    """`job`, with `answers` as its examples and its fields' current `names`.

    A cell that agrees with its answer stays as it was typed.
    """
    filling, marked, typed = job.filling, {}, {}
    own = {row: own_example(job, row).relabelled(names) for row in job.marked}
    # A row whose filled-in columns have all been deleted as fields is no longer an example.
    own = {row: example for row, example in own.items() if example.known != ()}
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
