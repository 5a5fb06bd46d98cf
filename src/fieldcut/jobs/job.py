"""Reading a file for a run: the examples that it holds, and a uniform sample of its other rows."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fieldcut.arrays import Hashes
from fieldcut.formats.plain import numbered
from fieldcut.formats.source import Source
from fieldcut.jobs.examples import typed_examples
from fieldcut.jobs.filling import Filling, find_filling
from fieldcut.jobs.locate import locate, occurs
from fieldcut.learning.checks import sample
from fieldcut.learning.data import Progress, quiet
from fieldcut.records import Record, Span
from fieldcut.text.arrow import as_arrow
from fieldcut.text.batch import Column
from fieldcut.text.column import as_column

_ZERO_WIDTH = re.compile("[\u200b\u2060\ufeff]")
_VISIBLE = re.compile(r"[^\s\u200b\u2060\ufeff]")


@dataclass(frozen=True)
class Job:
    """A source, and what a person or a language model has said about its rows."""

    source: Source
    filling: Filling = field(default_factory=Filling)
    marked: Mapping[int, Record] = field(default_factory=dict)  # Examples in the source itself, by row.
    given: Mapping[str, Record] = field(default_factory=dict)  # Examples from elsewhere, by their text.
    asked: Mapping[str, Record] = field(default_factory=dict)  # A language model's answers, each with a confidence.

    @property
    def examples(self) -> list[Record]:
        """One example for each text. The source's own version of a text is the one that counts."""
        own = {record.text: record for record in self.marked.values()}
        by_key = {text_key(text): record for text, record in own.items()}
        given = (by_key.get(text_key(text), record) for text, record in self.given.items())
        return list({record.text: record for record in (*given, *own.values())}.values())

    def given_for(self, text: str) -> Record | None:
        """The example from elsewhere that has this text, or else one that differs from it only in its spaces."""
        example = self.given.get(text) or self._given_by_key.get(text_key(text))
        return example and respaced(example, text)

    def maybe_labelled(self, texts: Sequence[str | None]) -> list[tuple[int, str]]:
        """The rows and texts that may be `given` or `asked`. A cheap hash rules out nearly all others."""
        if not self.given and not self.asked:
            return []
        column = as_column(texts)
        rows = np.flatnonzero(np.isin(_key_hashes(column), self._labelled_hashes))
        return [(row, text) for row, text in zip(rows.tolist(), column.take(rows)[:], strict=True) if text]

    @cached_property
    def _labelled_hashes(self) -> Hashes:
        return _key_hashes(as_column([*self.given, *self.asked]))

    @cached_property
    def _given_by_key(self) -> dict[str, Record]:
        return {text_key(text): record for text, record in self.given.items()}


@dataclass
class Changes:
    """How a run differs from the earlier run whose output it read."""

    guessed: int = 0
    changed: int = 0


def learning_job(
    source: Source,
    examples: Sequence[Record] = (),
    labels: Collection[str] = (),
    field_columns: Sequence[str] | None = None,
    types: Mapping[str, str] | None = None,
    locale: str | None = None,
) -> Job:
    """The job of learning from `source` and `examples`. Other `labels` may be known, from seeds."""
    source.keep()
    given = by_row_text(source, examples)
    if not source.is_table:
        return Job(source, marked=source.marked(), given=given)
    known = dict.fromkeys([*(span.label for record in examples for span in record.spans), *labels])
    filling = find_filling(source, field_columns, known, types)
    job = Job(source, filling, given=given)
    typed = typed_examples(filling, types, locale)
    job = replace(job, marked={row: _merged(record, job.given_for(record.text)) for row, record in typed.items()})
    own = {text_key(example.text) for example in job.examples}
    return replace(job, asked={each.text: each for each in _asked(filling) if text_key(each.text) not in own})


def by_row_text(source: Source, examples: Sequence[Record]) -> dict[str, Record]:
    """Each example by its text as a row of `source` would have it. A numbered list's rows lack their numbers."""
    is_numbered = source.kind == "text" and source.header == numbered.HEADER
    return {record.text: record for record in (map(numbered.unnumbered, examples) if is_numbered else examples)}


def _asked(filling: Filling) -> list[Record]:
    """The answers that an earlier run put in a table, and that nobody has changed."""
    rows = [(row, sure) for row, sure in filling.asked if all(occurs(cell, row.text) for cell in row.cells.values())]
    records = locate([row for row, _ in rows])
    return [replace(record, confidence=sure) for record, (_, sure) in zip(records, rows, strict=True)]


def text_key(text: str) -> str:
    """What two texts share if they differ only in the kind or the amount of their spaces."""
    return " ".join((text if text.isascii() else _ZERO_WIDTH.sub("", text)).split())


def _key_hashes(texts: Column) -> Hashes:
    """A number for each text, which texts with one `text_key` share: a sum over its visible ASCII characters."""
    data, offsets = as_arrow(texts).utf8()
    visible = np.maximum(data[: offsets[-1]].view(np.int8), ord(" ")) - ord(" ")  # Other bytes are negative or spaces.
    hashes, filled = np.zeros(len(texts), np.int64), texts.lengths > 0
    hashes[filled] = np.add.reduceat(visible, offsets[:-1][filled], dtype=np.int32)
    return hashes


def respaced(example: Record, text: str) -> Record:
    """`example` on `text`, which has the same `text_key`."""
    if text == example.text:
        return example
    old, new = ([found.start() for found in _VISIBLE.finditer(each)] for each in (example.text, text))
    ranges = ((bisect_left(old, span.start), bisect_left(old, span.end), span.label) for span in example.spans)
    spans = tuple(Span(new[first], new[stop - 1] + 1, label) for first, stop, label in ranges if first < stop)
    return replace(example, text=text, spans=spans)


def _merged(record: Record, other: Record | None) -> Record:
    """`record`, with what `other`, an example of the same text, says of its unknown fields."""
    if other is None:
        return record
    added = [span for span in other.spans if span.label in record.unknown]
    added = [span for span in added if all(span.end <= own.start or own.end <= span.start for own in record.spans)]
    unknown = tuple(label for label in record.unknown if other.partial or label in other.unknown)
    return replace(record, spans=tuple(sorted([*record.spans, *added], key=lambda span: span.start)), unknown=unknown)


def parsing_job(
    source: Source, labels: Collection[str], types: Mapping[str, str], locale: str | None, in_place: bool
) -> Job:
    """The job of parsing `source`. Typed cells stay, and so do marked records where the output replaces them."""
    if not source.is_table:
        return Job(source, marked=source.marked() if in_place else {})
    filling = find_filling(source, labels=labels, types=types, new_fields=False)
    return Job(source, filling, typed_examples(filling, types, locale))


def sample_texts(job: Job, seed: int, progress: Progress = quiet) -> list[str]:
    """A uniform sample of the rows that are neither blank nor examples, in their order."""
    unwanted = {"", *(text_key(record.text) for record in job.examples)}

    def chunks() -> Iterator[Column]:
        for rows in job.source.chunks():
            yield as_column(rows.texts)
            progress("Reading", rows.done)

    rng = np.random.default_rng(seed % 2**64)
    return list(sample(chunks(), rng, lambda text: text_key(text) not in unwanted).values())
