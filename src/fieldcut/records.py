"""Spans, records, the checks that examples must pass, and the arrays that hold many spans."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, make_dataclass
from decimal import Decimal
from enum import IntEnum
from itertools import pairwise, starmap
from typing import Any, NamedTuple

import numpy as np

from fieldcut import limits
from fieldcut.arrays import Floats, Ints, Offsets, Written, offsets_of
from fieldcut.errors import FieldcutError
from fieldcut.text.display import fields_html
from fieldcut.text.inline import read_markup

SEPARATOR = " | "  # Between a repeated field's values in one cell of a table
UNKNOWN = "?"  # In place of a value that is not known
# What escapes a bar in a value: a pattern and its replacement, in the syntax that both Python and Arrow read.
ESCAPE = (r" (\\*\|)", r" \\\1")

_WITHOUT_EDGES = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Span:
    """One field of a record: `record.text[start:end]`, counted in code points."""

    start: int
    end: int
    label: str
    text: str | None = field(default=None, compare=False)
    confidence: float | None = field(default=None, compare=False)
    amount: Decimal | None = None
    currency: str | None = None
    candidates: tuple[str, ...] = ()
    low: Decimal | None = None  # The ends of a range, which has no `amount`
    high: Decimal | None = None
    unit: str | None = None  # As CLDR names it, such as "fluid-ounce"
    date: str | None = None  # In ISO 8601, as precise as the text: "2024-06-13", "2024-06" or "2024"
    name: str | None = None  # The known value that the text spells


def _freeze(span: Any) -> None:
    span.__class__ = Span


# Called as `Span` is, this makes a `Span` in a third of the time: a frozen dataclass is slow to set its attributes.
make_span: Callable[..., Span] = make_dataclass(
    "make_span",
    [(each.name, each.type, field(default=each.default)) for each in fields(Span)],
    namespace={"__post_init__": _freeze},
    slots=True,
)


@dataclass(frozen=True, slots=True)
class Record:
    """A text and its fields, in order and never overlapping.

    In an example, unmarked text is in no field, unless the example is `partial` (it may hold any field) or names
    some fields as `unknown` (it may hold those). A prediction has `confidence`, or an `error` if its row was refused.
    """

    text: str
    spans: tuple[Span, ...] = ()
    confidence: float | None = field(default=None, compare=False)
    partial: bool = False
    unknown: tuple[str, ...] = ()
    error: str | None = None

    def pieces(self) -> Iterator[tuple[str, str | None]]:
        """The whole text, as each field with its label and each stretch between fields with None."""
        done = 0
        for span in self.spans:
            if done < span.start:
                yield self.text[done : span.start], None
            yield self.text[span.start : span.end], span.label
            done = span.end
        if done < len(self.text):
            yield self.text[done:], None

    def to_html(self, labels: Sequence[str] = ()) -> str:
        """The text with each field coloured and named. Its place in `labels` gives a field its colour."""
        labels = labels or list(dict.fromkeys(span.label for span in self.spans))
        return fields_html(self.pieces(), (span.confidence for span in self.spans), labels, self.error)

    _repr_html_ = to_html


Example = Record | Mapping[str, Any] | str  # A record, a JSON object or a line of inline markup


def checked_examples(examples: Iterable[Example]) -> list[Record]:
    """The examples as sound records, less any that is blank."""
    return [record for record in as_records(examples, "example") if record.text.strip()]


def as_records(examples: Iterable[Example], noun: str) -> list[Record]:
    """Each labelled text as a sound record. Messages call it by `noun` and its number."""
    if isinstance(examples, str | Mapping) or not isinstance(examples, Iterable):
        raise FieldcutError(f"{noun}s must be a list, even of one. Put them in [...].")
    return [checked(example, f"{noun} {number}") for number, example in enumerate(examples, 1)]


def checked(record: Example, place: str) -> Record:
    """An example as a record whose spans are sorted and known to be sound. `place` starts any error message."""
    if isinstance(record, str):
        text, marked, unknown = read_markup(record, place)
        record = Record(text, tuple(starmap(Span, marked)), partial="" in unknown, unknown=tuple(filter(None, unknown)))
    elif not isinstance(record, Record):
        record = _from_mapping(record, place)
    if len(record.text) > limits.RECORD_CHARACTERS:
        raise FieldcutError(f"{place}: {too_long(len(record.text))}")
    for span in record.spans:
        _check_span(span, record.text, place)
    spans = sorted(dict.fromkeys(record.spans), key=lambda span: span.start)  # A span that is given twice is one span.
    for first, second in pairwise(spans):
        if second.start < first.end:
            raise FieldcutError(
                f"{place}: the spans {_named(first)} and {_named(second)} overlap. Give each character one field."
            )
    filled = tuple(Span(int(s.start), int(s.end), s.label, record.text[s.start : s.end]) for s in spans)
    return Record(record.text, filled, record.confidence, record.partial, record.unknown)


def trimmed(text: str, span: Span) -> tuple[int, int, str]:
    """A span's start, end and label once its edge punctuation is left out. A span is right when these are."""
    inner = _WITHOUT_EDGES.search(text, span.start, span.end)
    return (*(inner.span() if inner else (span.start, span.end)), span.label)


def is_name(label: object) -> bool:
    """Whether `label` can name a model's field: text, not blank, and with no lone surrogate, which UTF-8 lacks."""
    return isinstance(label, str) and bool(label.encode(errors="ignore").decode() == label and label.strip())


def too_long(length: int) -> str:
    """Why a record of `length` characters is refused."""
    return f"the text has {length:,} characters and the limit is {limits.RECORD_CHARACTERS:,}. Split it into records."


def _from_mapping(data: object, place: str) -> Record:
    if not isinstance(data, Mapping) or not isinstance(data.get("text"), str):
        raise FieldcutError(f'{place}: no text. Write a record as {{"text": "...", "spans": [...]}}.')
    try:
        spans = tuple(
            Span(*(_tidied(span[key]) for key in ("start", "end", "label"))) for span in data.get("spans", ())
        )
    except (KeyError, TypeError, IndexError):
        raise FieldcutError(f'{place}: "spans" must be a list of {{"start": 0, "end": 4, "label": "name"}}.') from None
    unknown = data.get("unknown", ())
    if not isinstance(unknown, list | tuple) or not all(isinstance(label, str) for label in unknown):
        raise FieldcutError(f'{place}: "unknown" must be a list of field names, such as ["year"].')
    return Record(data["text"], spans, data.get("confidence"), bool(data.get("partial")), tuple(unknown))


def _tidied(value: Any) -> Any:
    """An offset or a label, less what exports do to them: 7.0 for 7, outer spaces, accents stored apart."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).strip()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _check_span(span: Span, text: str, place: str) -> None:
    if not isinstance(span.label, str) or not span.label.strip():
        raise FieldcutError(f"{place}: the span {_named(span)} has no name. Give it a label that is text.")
    if not all(isinstance(edge, int | np.integer) and not isinstance(edge, bool) for edge in (span.start, span.end)):
        raise FieldcutError(f"{place}: the span {_named(span)} needs whole numbers for its start and end.")
    if not 0 <= span.start < span.end <= len(text):
        raise FieldcutError(
            f"{place}: the span {_named(span)} is empty or outside the text, which has {len(text)} characters. "
            "Count code points from 0, and leave the end out."
        )


def _named(span: Span) -> str:
    return f"{span.label!r} ({span.start!r} to {span.end!r})"


class Cuts(NamedTuple):
    """The spans of many records as flat arrays. Record i owns the spans `offsets[i]:offsets[i + 1]`."""

    offsets: Offsets  # (records + 1,)
    starts: Ints  # (spans,) code points from the start of the span's record
    ends: Ints  # (spans,)
    fields: Ints  # (spans,) indices into the model's labels
    span_confidence: Floats | None  # (spans,)
    record_confidence: Floats | None  # (records,)

    def take(self, spans: Offsets) -> Cuts:
        """The same records with only these spans, whose indices rise."""
        columns: list[Any] = [None if column is None else column[spans] for column in self[1:5]]
        return Cuts._make((np.searchsorted(spans, self.offsets), *columns, self.record_confidence))

    def rows(self, start: int, stop: int) -> Cuts:
        """The records from `start` to `stop`."""
        offsets = self.offsets[start : stop + 1]
        spans: list[Any] = [None if each is None else each[offsets[0] : offsets[-1]] for each in self[1:5]]
        records = None if self.record_confidence is None else self.record_confidence[start:stop]
        return Cuts._make((offsets - offsets[0], *spans, records))

    @staticmethod
    def joined(parts: Iterable[Cuts]) -> Cuts:
        """The records of `parts`, of which there is at least one, in order."""
        offsets, *columns = zip(*parts, strict=True)
        flat: list[Any] = [None if column[0] is None else np.concatenate(column) for column in columns]
        return Cuts(offsets_of(np.concatenate([np.diff(part) for part in offsets])), *flat)


class Problem(IntEnum):
    """Why a span has no value."""

    NONE = 0
    UNREADABLE = 1
    NO_ORDER = 2  # Its day could be its month, and nothing says which comes first.
    NO_YEAR = 3  # It lacks its year or century, and has no reference date.
    UNMATCHED = 4  # It is none of its field's known values.


class Meaning(NamedTuple):
    """All of a span's value but its amount or date. Most spans of a field have one of a few meanings."""

    currencies: tuple[str, ...] = ()  # The ISO 4217 codes that the text allows, likeliest first
    unit: str | None = None
    name: str | None = None
    low: str | None = None  # The ends of a range, in plain digits
    high: str | None = None
    doubtful: bool = False  # The text allows another value.
    problem: Problem = Problem.NONE

    @property
    def currency(self) -> str | None:
        """The code, if the text allows only one."""
        return self.currencies[0] if len(self.currencies) == 1 else None


class Values(NamedTuple):
    """What the spans of some `Cuts` say."""

    types: Mapping[str, str]  # Each typed field's type, and "name" for a field with known values
    written: Written  # (spans,) the amount in plain digits, or the date in ISO 8601; empty where there is none
    which: Ints  # (spans,) indices into `meanings`
    meanings: Sequence[Meaning]
    has_ranges: bool = True  # The built-in models give a range as two spans, so their tables have no columns for one.

    def take(self, spans: Offsets) -> Values:
        """The values of these spans."""
        return self._replace(written=self.written[spans], which=self.which[spans])

    def problems(self) -> Ints:
        """Each span's `Problem`."""
        return np.array([meaning.problem for meaning in self.meanings], np.int32)[self.which]

    @staticmethod
    def gathered(types: Mapping[str, str], count: int, parts: Iterable[tuple[Offsets, Values]]) -> Values:
        """The values of `count` spans, from the indices and values of some. A later part overrules an earlier one."""
        parts, meanings = list(parts), {Meaning(): 0}
        written = np.zeros(count, f"S{max((part.written.itemsize for _, part in parts), default=1)}")
        which = np.zeros(count, np.int32)
        for spans, part in parts:
            indices = np.array([meanings.setdefault(meaning, len(meanings)) for meaning in part.meanings], np.int32)
            written[spans], which[spans] = part.written, indices[part.which]
        return Values(types, written, which, list(meanings))
