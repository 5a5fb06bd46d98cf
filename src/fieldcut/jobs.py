"""Reading a file for a run: the examples that it holds, and a uniform sample of its other rows."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from fieldcut import limits
from fieldcut.formats.files import typed_examples
from fieldcut.formats.filling import Filling, find_filling
from fieldcut.formats.source import Source
from fieldcut.learning.data import Progress, quiet
from fieldcut.records import Record
from fieldcut.text.column import as_column

# The most that a command keeps to learn from. More is slower to hold, and the learner would only sample it again.
SAMPLE_ROWS = 20_000
SAMPLE_CHARACTERS = 50_000_000


@dataclass(frozen=True)
class Job:
    """A source, and what a person has said about its rows."""

    source: Source
    filling: Filling = field(default_factory=Filling)
    marked: Mapping[int, Record] = field(default_factory=dict)  # Examples in the source itself, by row.
    given: Mapping[str, Record] = field(default_factory=dict)  # Examples from elsewhere, by their stripped text.

    @property
    def examples(self) -> list[Record]:
        """One example for each text. The source's own version of a text is the one that counts."""
        return list({**self.given, **{record.text.strip(): record for record in self.marked.values()}}.values())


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
    given = {record.text.strip(): record for record in examples}
    if not source.is_table:
        return Job(source, marked=source.marked(), given=given)
    known = {*labels, *(span.label for record in examples for span in record.spans)}
    filling = find_filling(source, field_columns, known, types)
    return Job(source, filling, typed_examples(filling, types, locale), given)


def parsing_job(
    source: Source, labels: Collection[str], types: Mapping[str, str], locale: str | None, in_place: bool
) -> Job:
    """The job of parsing `source`. Typed cells stay, and so do marked records where the output replaces them."""
    if not source.is_table:
        return Job(source, marked=source.marked() if in_place else {})
    filling = find_filling(source, labels=labels, types=types, new_fields=False)
    return Job(source, filling, typed_examples(filling, types, locale))


def sample_texts(job: Job, seed: int, progress: Progress = quiet) -> list[str]:
    """A uniform sample of the rows that are neither blank nor examples, in their order, in one pass.

    Each row draws a random key, and the rows with the lowest keys are kept.
    """
    random = np.random.default_rng(seed % 2**64)
    labelled = {record.text.strip() for record in job.examples}
    kept: list[tuple[float, int, str]] = []
    bar = 1.0
    for rows in job.source.chunks():
        texts = as_column(rows.texts)
        keys = random.random(len(texts))
        for row in np.flatnonzero((keys < bar) & (texts.lengths <= limits.RECORD_CHARACTERS)).tolist():
            if (text := texts[row] or "").strip() and text.strip() not in labelled:
                kept.append((keys[row].item(), rows.first + row, text))
        kept.sort()
        room = int(np.searchsorted(np.cumsum([len(text) for *_, text in kept[:SAMPLE_ROWS]]), SAMPLE_CHARACTERS))
        if room < len(kept):
            bar = kept[room][0]
            del kept[room:]
        progress("Reading", rows.done)
    return [text for *_, text in sorted(kept, key=lambda entry: entry[1])]
