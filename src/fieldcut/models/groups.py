"""Exploding records: parting the spans of some fields into groups, such as a scorer with a minute, a record each."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Bools, Characters, Ints, Offsets, offsets_of, owners
from fieldcut.compiled import kernel
from fieldcut.errors import FieldcutError
from fieldcut.models.parsed import Parsed
from fieldcut.records import Cuts
from fieldcut.text.characters import DIGIT, KIND_BITS, NEWLINE, NUMERAL, TABLE
from fieldcut.text.column import as_column

ROW = "row"  # The column that says which row of the input an exploded row came from, counting from 1
_BATCH_CHARACTERS = 1 << 21  # Larger batches spread the cost of each call, and hold more memory.
_LEAST_CHARACTERS = 256  # What a short row counts as in a batch, since its other columns are repeated too

# What may stand between two spans, as bits.
_COMMA, _SEMICOLON, _COLON = 1, 2, 4
_MARKS = {",、，،": _COMMA, ";；؛|•": _SEMICOLON, ":：": _COLON}
_MARK_BITS = np.zeros(1 << 16, np.int32)
for _marks, _bit in _MARKS.items():
    _MARK_BITS[list(map(ord, _marks))] = _bit

# The cost of starting a group, and what each cue takes off it. The fewest groups win, and the cues choose among those.
_START, _AT_SEMICOLON, _AT_COMMA, _AT_EARLIER_FIELD = 1 << 24, 8, 5, 3


def checked_fields(fields: str | Sequence[str], labels: Sequence[str]) -> tuple[str, ...]:
    """The fields to explode, each as `labels` spell it. One string may name several, with commas between."""
    named = [fields] if fields in labels else fields.split(",") if isinstance(fields, str) else fields
    spelling = {label.casefold(): label for label in labels} | {label: label for label in labels}
    found = {name: spelling.get(name) or spelling.get(str(name).strip().casefold()) for name in map(str, named)}
    for name, label in found.items():
        if label is None:
            raise FieldcutError(f"There is no field {name!r} to explode. The fields are {', '.join(labels)}.")
    return tuple(dict.fromkeys(filter(None, found.values())))


def columns_of(fields: Collection[str], names: Iterable[str], labels: Collection[str]) -> list[str]:
    """Those `names` of a model's columns that hold `fields` and their values."""
    own, label = [], None
    for name in names:
        label = name if name in labels or not name.startswith(f"{label}_") else label
        own += [name] * (label in fields)
    return own


def list_columns(fields: Collection[str], names: Iterable[str], labels: Collection[str]) -> list[str]:
    """The columns that list several values of `fields`. Exploding leaves them empty."""
    own = columns_of(fields, names, labels)
    return [name for name in own if name not in labels and name.rstrip("_").endswith(("_amounts", "_values"))]


class Groups(NamedTuple):
    """Some of the records that exploding gives."""

    parsed: Parsed
    rows: Offsets  # The row that each came from
    is_sole: Bools  # Whether its row has no other


def exploded(parsed: Parsed, fields: Sequence[str], characters: int = _BATCH_CHARACTERS) -> Iterator[Groups]:
    """A record for each group of `fields`, which has its row's other spans too. A row with no group keeps one record.

    Each repeats its row's text, so they come in batches of about so many `characters`.
    """
    cuts, texts = parsed.cuts, as_column(parsed.texts)
    ranks = np.array([fields.index(label) if label in fields else -1 for label in parsed.labels], np.int32)[cuts.fields]
    rows, members = _groups(parsed, ranks, len(fields))
    shared, is_sole = np.flatnonzero(ranks < 0), np.bincount(rows) == 1
    first_shared = np.searchsorted(shared, cuts.offsets)
    sizes = offsets_of(np.maximum(texts.lengths[rows], _LEAST_CHARACTERS))
    edges = np.unique([0, *np.searchsorted(sizes, np.arange(characters, sizes[-1], characters)), len(rows)])
    for start, stop in list(pairwise(edges)) or [(0, 0)]:
        own, group = rows[start:stop], members[start:stop]
        repeated = offsets_of(np.diff(first_shared)[own])
        record = owners(repeated)
        spans = shared[first_shared[own][record] + np.arange(len(record)) - repeated[record]]
        record, spans = np.r_[record, np.nonzero(group >= 0)[0]], np.r_[spans, group[group >= 0]]
        spans = spans[np.argsort(record * len(ranks) + spans, kind="stable")]
        new = Cuts(
            offsets_of(np.bincount(record, minlength=len(own))),
            cuts.starts[spans],
            cuts.ends[spans],
            cuts.fields[spans],
            None if cuts.span_confidence is None else cuts.span_confidence[spans],
            None if cuts.record_confidence is None else cuts.record_confidence[own],
        )
        values = None if parsed.values is None else parsed.values.take(spans)
        yield Groups(Parsed(texts.take(own), parsed.labels, new, values), own, is_sole[own])


def _groups(parsed: Parsed, ranks: Ints, width: int) -> tuple[Offsets, Offsets]:
    """Each group's row, and (groups, width) its span of each field, or −1. `ranks` is −1 for other fields."""
    cuts, spans = parsed.cuts, np.flatnonzero(ranks >= 0)
    offsets, ranks = np.searchsorted(spans, cuts.offsets), ranks[spans]
    batch, row = as_column(parsed.texts).batch(0, len(parsed)), owners(offsets)
    marks, is_number = np.zeros(len(spans), np.int32), np.zeros(len(spans), np.bool_)
    starts, ends = (batch.offsets[row] + edges[spans] for edges in (cuts.starts, cuts.ends))
    _read_cues(batch.characters, TABLE, _MARK_BITS, offsets, starts, ends, marks, is_number)
    types = parsed.values.types if parsed.values else {}
    is_number |= np.array([types.get(label, "name") != "name" for label in parsed.labels])[cuts.fields[spans]]
    is_first = np.zeros(len(spans), np.bool_)
    _partition(offsets, ranks, marks, np.empty(len(spans) + 1, np.int64), np.empty(len(spans) + 1, np.int64), is_first)
    has_none = np.diff(offsets) == 0
    rows = owners(offsets_of(np.bincount(row[is_first], minlength=len(parsed)) + has_none))
    members = np.full((len(rows), width), -1, np.int64)
    members[np.cumsum(is_first) - 1 + np.cumsum(has_none)[row], ranks] = np.arange(len(spans))
    _carry_over(rows, marks, is_number, members)
    return rows, np.append(spans, -1)[members]


@kernel
def _read_cues(
    text: Characters,
    table: Ints,
    bits: Ints,
    offsets: Offsets,
    starts: Offsets,
    ends: Offsets,
    marks: Ints,
    is_number: Bools,
) -> None:
    """For each span: the marks from its last character to the row's next span, and whether a digit leads it."""
    mask = (1 << KIND_BITS) - 1
    for row in range(len(offsets) - 1):
        for span in range(offsets[row], offsets[row + 1]):
            for at in range(starts[span], ends[span]):
                kind = table[text[at]] & mask
                if kind <= NUMERAL:  # The first letter or digit
                    is_number[span] = kind == DIGIT
                    break
            if span + 1 < offsets[row + 1]:
                wanted = _COMMA | _SEMICOLON | _COLON
                for at in range(ends[span] - 1, starts[span + 1]):
                    kind = table[text[at]] & mask
                    if kind == NEWLINE:
                        marks[span] |= _SEMICOLON
                    elif kind <= NUMERAL and at >= ends[span]:  # A colon after another word is that word's.
                        wanted &= ~_COLON
                    elif text[at] < len(bits):
                        marks[span] |= bits[text[at]] & wanted


@kernel
def _partition(offsets: Offsets, ranks: Ints, marks: Ints, cost: Offsets, last: Offsets, is_first: Bools) -> None:
    """Part each row's spans into runs in which no field repeats, at least cost. Mark the first span of each run.

    cost[j] = min over i of cost[i] + (the cost of starting at span i), where spans i to j − 1 are of distinct fields

    A field that is named earlier, after a semicolon, always starts a group. Of two equal ways, the later start wins.
    """
    for row in range(len(offsets) - 1):
        first, stop = offsets[row], offsets[row + 1]
        cost[first], earliest = 0, first
        for span in range(first, stop):
            if span > first:  # From here on, cost[span] includes that of starting at it.
                goes_back, before = ranks[span] <= ranks[span - 1], marks[span - 1]
                cue = _AT_SEMICOLON if before & _SEMICOLON else _AT_COMMA if before & _COMMA else 0
                cost[span] += -1 if goes_back and before & _SEMICOLON else _START - cue - _AT_EARLIER_FIELD * goes_back
            best = span
            for start in range(span - 1, earliest - 1, -1):
                if ranks[start] == ranks[span]:
                    earliest = start + 1
                    break
                if cost[start] < cost[best]:
                    best = start
            cost[span + 1], last[span + 1] = cost[best], best
        while stop > first:
            stop = last[stop]
            is_first[stop] = True


@kernel
def _carry_over(rows: Offsets, marks: Ints, is_number: Bools, members: Offsets) -> None:
    """Give each group the spans that it shares with the one before it.

    A group may start with another number of some field, as 45' does in "Kane 12', 45'". If it has none of the fields
    that came before the earlier number, it shares them. A heading, as in "England: Kane, Saka", is always shared.
    """
    width = members.shape[1]
    for group in range(1, len(rows)):
        if rows[group] != rows[group - 1]:
            continue
        own, before, lead = members[group], members[group - 1], -1
        for k in range(width):
            if own[k] >= 0 and (lead < 0 or own[k] < own[lead]):
                lead = k
        earlier, new_heading = before[lead], len(marks)
        continues = earlier >= 0 and is_number[earlier] and is_number[own[lead]]
        for k in range(width):
            if own[k] >= 0 and 0 <= before[k] < earlier:
                continues = False
            if own[k] >= 0 and before[k] >= 0 and marks[before[k]] & _COLON:
                new_heading = min(new_heading, before[k])
        for k in range(width):
            if own[k] < 0 <= before[k]:
                is_heading = marks[before[k]] & _COLON and before[k] < new_heading
                if is_heading or (continues and before[k] < earlier):
                    own[k] = before[k]
