"""From the values that a language model gives to spans of their own row. A value in doubt is left out."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from fieldcut import limits
from fieldcut.asking.prompt import Value
from fieldcut.formats.header import folded
from fieldcut.jobs.locate import whole_matches
from fieldcut.jobs.spellings import Spellings, Stretch
from fieldcut.records import Record, Span


class Placed(NamedTuple):
    """An answer as an example, and how many of its values had no sure place. Their fields are unknown."""

    record: Record
    unplaced: int


def place(texts: Sequence[str], answers: Sequence[Sequence[Value]], labels: Collection[str]) -> list[Placed]:
    """The answers of one reply. Their order tells repeated text apart only if the whole reply keeps the rows' order."""
    answers = [values[: limits.FILLED_VALUES] for values in answers]
    rows = zip(map(Spellings, texts), answers, strict=True)
    options = [[whole_matches(value, spellings) for _, value in values] for spellings, values in rows]
    in_order = [_in_order(stretches) for stretches in options]
    is_ordered = all(stretches is not None for stretches in in_order)
    return [
        _example(text, values, ordered if is_ordered and ordered else stretches, labels)
        for text, values, stretches, ordered in zip(texts, answers, options, in_order, strict=True)
    ]


def _in_order(options: Sequence[list[Stretch]]) -> list[list[Stretch]] | None:
    """The options that remain if each value follows the one before, or None if they cannot."""
    kept, earliest_end = [], 0
    for stretches in options:
        kept.append([(start, end) for start, end in stretches if start >= earliest_end])
        if stretches and not kept[-1]:
            return None
        earliest_end = min((end for _, end in kept[-1]), default=earliest_end)
    latest_start = limits.RECORD_CHARACTERS
    for stretches in reversed(kept):
        stretches[:] = [(start, end) for start, end in stretches if end <= latest_start]
        latest_start = max((start for start, _ in stretches), default=latest_start)
    return kept


def _example(text: str, values: Sequence[Value], options: Sequence[list[Stretch]], labels: Collection[str]) -> Placed:
    if 2 * sum(not stretches for stretches in options) > len(values):  # It is about some other row.
        return Placed(Record(text, unknown=tuple(labels)), len(values))
    known = {folded(label): label for label in labels} | {label: label for label in labels}
    names = [known.get(label) or known.get(folded(label)) for label, _ in values]
    spans, unknown = [], set()
    for name, stretch in zip(names, _sure(options), strict=True):
        if name and stretch:
            spans.append(Span(*stretch, name, text[slice(*stretch)]))
        else:  # A label that is no field's may stand for any field that the answer lacks.
            unknown |= {name} if name else set(labels).difference(names)
    spans.sort(key=lambda span: span.start)
    record = Record(text, tuple(spans), unknown=tuple(label for label in labels if label in unknown))
    return Placed(record, len(values) - len(spans))


def _sure(options: Sequence[list[Stretch]]) -> list[Stretch | None]:
    """Each value's one stretch that is clear of the values with no choice, if it has one that no other value takes."""

    def clear(options: Sequence[list[Stretch]]) -> list[list[Stretch]]:
        taken = [(at, *stretches[0]) for at, stretches in enumerate(options) if len(stretches) == 1]
        return [
            [
                (start, end)
                for start, end in stretches
                if not any(k != at and a < end and start < b for k, a, b in taken)
            ]
            for at, stretches in enumerate(options)
        ]

    narrowed = [stretches if len(stretches) == 1 else [] for stretches in clear(options)]
    return [stretches[0] if stretches else None for stretches in clear(narrowed)]
