"""Parsing a source a chunk at a time, with a person's own examples as they labelled them."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import chain, starmap
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fieldcut.arrays import offsets_of, owners
from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.formats.output import Result
from fieldcut.formats.source import Rows
from fieldcut.jobs.job import Job
from fieldcut.jobs.unread import Unread
from fieldcut.models.model import Model
from fieldcut.models.parsed import Parsed
from fieldcut.records import Cuts, Record, Values
from fieldcut.text.column import as_column

if TYPE_CHECKING:
    from fieldcut.values.date_columns import DateReader

# Refused rows that get a warning each, before the rest are only counted.
NAMED_REFUSALS = 5


@dataclass
class Tally:
    """Running totals for the summary."""

    rows: int = 0
    own: int = 0
    asked: int = 0
    refused: int = 0
    guessed: int = 0  # The rows that have text, and are neither examples nor refused.
    expected_right: float = 0.0  # The sum of their confidences.
    unread: Unread = field(default_factory=Unread)

    def add(self, job: Job, result: Result) -> None:
        """Count one chunk."""
        parsed = result.parsed
        for row, reason in list(result.refused.items())[: max(0, NAMED_REFUSALS - self.refused)]:
            warnings.warn(f"{job.source.place(result.rows.first + row)}: {reason}", FieldcutWarning, stacklevel=2)
        self.rows += len(parsed)
        self.own += len(result.own)
        self.asked += len(result.asked or ())
        self.refused += len(result.refused)
        self.unread.add(parsed)
        if (confidence := parsed.cuts.record_confidence) is None:
            return
        guesses = np.setdiff1d(np.flatnonzero(as_column(parsed.texts).lengths), [*result.own, *result.refused], True)
        self.guessed += len(guesses)
        self.expected_right += float(confidence[guesses].sum(dtype=np.float64))


def parse_job(model: Model, job: Job, threads: int | None = None, reference_date: object = None) -> Iterator[Result]:
    """The result for each chunk. An empty source gives one empty result. Parsing overlaps with writing.

    `reference_date` is a date, or the name of the column that has each row's.
    """
    if reference_date is not None and "date" not in model.types.values():
        raise FieldcutError("--reference-date is for dates, and no field is one. Add --type FIELD=date.")

    def chunks() -> Iterator[Rows]:
        rows = job.source.chunks()
        return chain([next(rows, None) or Rows(0, [], [[] for _ in job.source.header])], rows)

    def parse(rows: Rows, spans: Parsed | None = None, dates: DateReader | None = None) -> Result:
        own = _own_rows(job, rows)
        asked = {row: answer for row, answer in _asked_rows(job, rows.texts).items() if row not in own}
        parsed = model.read_values(model.find_spans(rows.texts, threads=threads) if spans is None else spans, dates)
        return Result(rows, _with_labels(model, parsed, own, asked, dates), own, asked if job.asked else None)

    work: Iterator[Any]  # The arguments of `parse` for each chunk
    if model.schema is not None and model.schema.has_dates:
        from fieldcut.jobs.dates import references_of, with_dates

        job.source.keep()
        work = with_dates(model, chunks, references_of(job.source, reference_date), threads)
    else:
        work = zip(chunks())
    if threads == 1:
        yield from starmap(parse, work)
        return
    with ThreadPoolExecutor(1) as pool:
        ahead = pool.submit(parse, *next(work))
        while arguments := next(work, None):
            behind, ahead = ahead, pool.submit(parse, *arguments)
            yield behind.result()
        yield ahead.result()


def parse_some(model: Model, job: Job, texts: Sequence[str]) -> Parsed:
    """Some rows of `job` that are not examples, as its output has them."""
    return _with_labels(model, model.parse(texts), {}, _asked_rows(job, texts))


def _asked_rows(job: Job, texts: Sequence[str | None]) -> dict[int, Record]:
    return {row: job.asked[text] for row, text in job.maybe_labelled(texts) if text in job.asked}


def _own_rows(job: Job, rows: Rows) -> dict[int, Record]:
    own = {row: example for row, text in job.maybe_labelled(rows.texts) if (example := job.given_for(text))}
    return own | {row: job.marked[rows.first + row] for row in rows.among(job.marked)}


def completed(example: Record, guess: Record) -> Record:
    """`example`, plus the guessed spans of its unknown fields that overlap none of its own."""
    spans = [replace(span, confidence=1.0) for span in example.spans]
    if not example.partial and not example.unknown:
        return Record(example.text, tuple(spans), 1.0)
    marked = np.zeros(len(example.text), np.bool_)
    for span in spans:
        marked[span.start : span.end] = True
    allowed = (span for span in guess.spans if example.partial or span.label in example.unknown)
    spans += [span for span in allowed if not marked[span.start : span.end].any()]
    return Record(example.text, tuple(sorted(spans, key=lambda span: span.start)), guess.confidence)


def _as_answered(answer: Record, guess: Record) -> Record:
    """`answer`, completed by `guess`. Neither it nor any of its spans has more than the answer's own confidence."""
    spans, sure = completed(answer, guess).spans, answer.confidence or 0.0
    return Record(answer.text, tuple(replace(s, confidence=min(s.confidence or 0.0, sure)) for s in spans), sure)


def _with_labels(
    model: Model,
    parsed: Parsed,
    own: Mapping[int, Record],
    asked: Mapping[int, Record],
    dates: DateReader | None = None,
) -> Parsed:
    """`parsed`, with the rows `own` as a person labelled them, and the rows `asked` as a language model did."""
    if not own and not asked:
        return parsed
    cuts, fields = parsed.cuts, {label: k for k, label in enumerate(parsed.labels)}
    assert cuts.span_confidence is not None and cuts.record_confidence is not None
    records = {row: completed(example, parsed[row]) for row, example in own.items()}
    records |= {row: _as_answered(answer, parsed[row]) for row, answer in asked.items()}
    added = [
        (row, span.start, span.end, fields[span.label], span.confidence)
        for row, record in records.items()
        for span in record.spans
        if span.label in fields
    ]
    old: tuple[NDArray[Any], ...] = (owners(cuts.offsets), cuts.starts, cuts.ends, cuts.fields, cuts.span_confidence)
    kept = ~np.isin(old[0], list(records))
    rows, *columns = (
        np.concatenate([column[kept], np.array([span[at] for span in added], column.dtype)])
        for at, column in enumerate(old)
    )
    starts, ends, labels, confidences = (column[np.argsort(rows, kind="stable")] for column in columns)
    record_confidence = cuts.record_confidence.copy()
    record_confidence[list(records)] = [record.confidence for record in records.values()]
    offsets = offsets_of(np.bincount(rows, minlength=len(parsed)))
    cuts, values = Cuts(offsets, starts, ends, labels, confidences, record_confidence), parsed.values
    if model.schema is not None and values is not None:
        is_own = np.isin(owners(offsets), list(records))
        new, guessed = np.flatnonzero(is_own), np.flatnonzero(~is_own)
        read = model.schema.values_of(as_column(parsed.texts), parsed.labels, cuts.take(new), dates)
        parts = (guessed, values.take(np.flatnonzero(kept))), (new, read)
        values = Values.gathered(values.types, len(is_own), parts)._replace(has_ranges=values.has_ranges)
    return replace(parsed, cuts=cuts, values=values)
