"""From a source and examples to a model: the steps that the commands share with `fieldcut.cut`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fieldcut.formats.header import folded
from fieldcut.formats.opening import PathLike
from fieldcut.formats.source import Source
from fieldcut.jobs.examples import combined, read_examples
from fieldcut.jobs.job import Job, learning_job
from fieldcut.learning.learn import learn
from fieldcut.models.model import Model
from fieldcut.records import Record


@dataclass(frozen=True)
class Inputs:
    """What a run has read to learn from."""

    job: Job
    texts: list[str]  # A sample of the unlabelled rows.
    seeds: Mapping[str, Iterable[str]] | None

    @property
    def examples(self) -> list[Record]:
        """A person's examples, then a language model's answers."""
        return [*self.job.examples, *self.job.asked.values()]

    def is_empty(self, options: Mapping[str, Any]) -> bool:
        """Whether nothing says what the fields are, here or in these `options` of `learn`."""
        return not (self.examples or self.seeds or options.get("values") or options.get("fields") is not None)

    def learn(self, **options: Any) -> Model:
        """The model that `fieldcut.learn` gives for these inputs and its other `options`."""
        return learn(self.texts, examples=self.examples, seeds=self.seeds, **options)


@dataclass(frozen=True)
class Columns:
    """How the filled-in rows of a table are read."""

    text: str | None = None
    fields: Sequence[str] | None = None
    types: Mapping[str, str] | None = None
    locale: str | None = None

    def __post_init__(self) -> None:
        """An unknown type or locale is refused here, since reading examples relies on both."""
        if self.types or self.locale is not None:
            from fieldcut.values.schema import Schema

            Schema().amended(list(self.types or ()), self.types, None, self.locale)

    def examples_in(self, path: PathLike, encoding: str | None = None) -> list[Record]:
        """The examples in a file of any format."""
        return read_examples(
            path, column=self.text, field_columns=self.fields, types=self.types, locale=self.locale, encoding=encoding
        )

    def job(self, source: Source, files: Sequence[list[Record]], labels: Collection[str]) -> Job:
        """The job of learning from `source` and the examples of some `files`. Other `labels` may be known."""
        fields = self.fields
        if files and fields and set(map(folded, fields)).isdisjoint(map(folded, source.header)):
            fields = None  # They name columns of the examples files, not of the source.
        job = learning_job(source, combined(files, labels), labels, fields, self.types, self.locale)
        if not job.filling.fields:
            return job
        return replace(job, given={each.text: each for each in combined(files, [*labels, *job.filling.fields])})
