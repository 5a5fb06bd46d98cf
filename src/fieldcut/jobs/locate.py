"""From the filled-in rows of a table to examples: each cell's value is found in its row's text."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from fieldcut import limits
from fieldcut.errors import FieldcutError
from fieldcut.formats.header import cell_text
from fieldcut.formats.repeats import split_values
from fieldcut.jobs.spellings import Spellings, Stretch, Value, as_number
from fieldcut.records import UNKNOWN, Record, Span, checked, too_long

# The cost, in nats, of a match that starts or ends inside a word or a number. It outweighs any context.
SPLIT_COST = 20.0
# The cost of a match that differs from its cell in case or form: enough to break a tie between contexts.
RESPELLING_COST = 1.0
# The bonus for a match with its field's name nearby, as in "rent is $900". It is worth about one example.
NAME_BONUS = 2.0
# The beam width for placing a row's values. A wider beam resolves more overlaps, and is slower.
BEAM = 24


@dataclass(frozen=True)
class Filled:
    """A row whose field cells a person has filled in."""

    text: str
    cells: Mapping[str, Value | None]  # By field. A blank is absent, and "?" is unknown.
    place: str  # Such as "refs.csv, row 7"
    cell_names: Mapping[str, str] = field(default_factory=dict)  # By field, such as "C7"


class _Wanted(NamedTuple):
    """One value of a cell, how often the cell has it, and what each stretch that spells it costs."""

    label: str
    value: Value
    copies: int
    costs: dict[Stretch, float]


class _Arrangement(NamedTuple):
    """Some of a row's values, placed."""

    cost: float
    covered: int  # A bit for each character
    spans: tuple[Span, ...]


def locate(rows: Sequence[Filled], types: Mapping[str, str] | None = None, locale: str | None = None) -> list[Record]:
    """The example that each row describes. A value that occurs twice goes where the other rows have that field."""
    wanted = [_wanted(row, types or {}, locale) for row in rows]
    certain = [_certain(values) for values in wanted]
    contexts = _ContextModel(rows, certain)
    return [_example(*each, contexts) for each in zip(rows, wanted, certain, strict=True)]


def occurs(cell: Value | None, text: str, kind: str | None = None, locale: str | None = None) -> bool:
    """Whether `text` spells every value in `cell`, for a field of this type."""
    spellings = Spellings(text)
    return all(value == UNKNOWN or _stretches(value, spellings, kind, locale) for value in _values(cell, text))


def whole_matches(value: str, spellings: Spellings) -> list[Stretch]:
    """The stretches that spell `value` without splitting a word or a number, from left to right."""
    return [stretch for stretch, cost in _stretches(value, spellings, None, None).items() if cost <= RESPELLING_COST]


def _values(cell: Value | None, text: str) -> list[Value]:
    if not isinstance(cell, str):
        return [] if cell is None or cell != cell else [cell]  # NaN is a data frame's blank.
    values = split_values(cell) if "|" in text else cell.split("|")
    return [value.strip() for value in values if value.strip()]


def _wanted(row: Filled, types: Mapping[str, str], locale: str | None) -> list[_Wanted]:
    if len(row.text) > limits.RECORD_CHARACTERS:
        raise FieldcutError(f"{row.place}: {too_long(len(row.text))}")
    values = [(label, value) for label, cell in row.cells.items() for value in _values(cell, row.text)]
    if len(values) > limits.FILLED_VALUES:
        raise FieldcutError(f"{row.place}: its cells hold more than {limits.FILLED_VALUES:,} values. Split the row.")
    spellings, wanted = Spellings(row.text), []
    for (label, value), copies in Counter(values).items():
        if value != UNKNOWN:
            wanted.append(_Wanted(label, value, copies, _stretches(value, spellings, types.get(label), locale)))
            if not wanted[-1].costs:
                raise _error(row, wanted[-1], "is not in that row's text")
    return wanted


def _stretches(value: Value, spellings: Spellings, kind: str | None, locale: str | None) -> dict[Stretch, float]:
    """Each stretch that `value` may stand for, and its cost. In a typed field, 2000 also matches "2k"."""
    text, costs, found = spellings.text, {}, spellings.of(value)
    if kind in ("money", "number", "year") and (number := as_number(value)) is not None:
        from fieldcut.values.readers import values_in

        said = [(start, end) for start, end, amount in values_in(text, kind, locale) if float(amount) == float(number)]
        # The reader's edges take in a currency or a scale word, which the field needs in order to be read again.
        inside = {at for start, end in said for at in range(start, end)}
        found = said + [(start, end) for start, end in found if start not in inside and end - 1 not in inside]
    for start, end in found:
        splits = _splits(text, start) + _splits(text, end)
        if splits < 2:
            costs[start, end] = SPLIT_COST * splits + RESPELLING_COST * (text[start:end] != cell_text(value))
    return costs


def _splits(text: str, edge: int) -> float:
    """A penalty for an edge inside a word or number. A total of 2 rules a match out, as with "in" in "ring"."""
    pair = text[max(edge - 1, 0) : edge + 1]
    if len(pair) < 2:
        return 0
    if pair.isdecimal():
        return 2
    if pair.isalpha() and (pair[0].isupper() or pair[0].islower()) and (pair[1].islower() or pair.isupper()):
        return 1
    return 0.25 if re.search(r"\d[.,]\d", text[max(edge - 2, 0) : edge + 2]) else 0


def _certain(wanted: list[_Wanted]) -> list[Span]:
    """The values with only one match, and those with only one whole-word match that the former leave free."""
    taken = {stretch for value in wanted if len(value.costs) == 1 for stretch in value.costs}
    covered = {at for start, end in taken for at in range(start, end)}
    spans = []
    for label, _, _, costs in wanted:
        free = [s for s, cost in costs.items() if cost < SPLIT_COST and s[0] not in covered and s[1] - 1 not in covered]
        if len(only := list(costs) if len(costs) == 1 else free) == 1:
            spans.append(Span(*only[0], label))
    return spans


class _ContextModel:
    """Counts of each field's context features, over the values that have only one possible place."""

    def __init__(self, rows: Sequence[Filled], certain: Sequence[list[Span]]) -> None:
        self._counts: Counter[tuple[str, str, object]] = Counter()
        for row, spans in zip(rows, certain, strict=True):
            starts = _starts(spans)
            for span in spans:
                self._counts.update(_context_features(row.text, span, starts))

    def cost(self, text: str, span: Span, starts: Mapping[str, int]) -> float:
        """−Σ log(count + ½) over the features of `span`. This is naive Bayes without its constant terms."""
        surprise = -sum(math.log(self._counts[feature] + 0.5) for feature in _context_features(text, span, starts))
        before, after = (re.findall(r"[^\W\d]+", side.lower()) for side in _sides(text, span))
        return surprise - NAME_BONUS * any(word[:3] == span.label[:3].lower() for word in before[-2:] + after[:1])


def _starts(spans: list[Span]) -> dict[str, int]:
    return {span.label: span.start for span in spans}


def _sides(text: str, span: Span) -> tuple[str, str]:
    return text[max(span.start - 30, 0) : span.start], text[span.end : span.end + 30]


def _context_features(text: str, span: Span, starts: Mapping[str, int]) -> Iterator[tuple[str, str, object]]:
    before, after = _sides(text, span)
    for side, nearby in (("before", before[::-1]), ("after", after)):
        shapes = re.sub(r"\d+", "0", nearby.lower())
        yield span.label, f"mark {side}", re.sub(r"[^\W\d]", "a", shapes.lstrip()[:1])
        yield span.label, f"word {side}", tuple(re.findall(r"\w+", shapes)[:1])
    yield span.label, "quarter", 2 * (span.start + span.end) // (len(text) + 1)
    for label, start in starts.items():
        if label != span.label:
            yield span.label, "precedes" if span.start < start else "follows", label


def _example(row: Filled, wanted: list[_Wanted], certain: list[Span], contexts: _ContextModel) -> Record:
    """The cheapest way to place every value with no overlap. Ties go to the order of the columns."""
    starts, beam = _starts(certain), [_Arrangement(0.0, 0, ())]
    for value in sorted(wanted, key=lambda value: len(value.costs)):
        spans = ((cost, Span(*stretch, value.label)) for stretch, cost in value.costs.items())
        costs = ((cost + contexts.cost(row.text, span, starts), span) for cost, span in spans)
        cheapest = heapq.nsmallest(BEAM + sum(each.copies for each in wanted), costs, key=lambda option: option[0])
        options = [_Arrangement(cost, (1 << span.end) - (1 << span.start), (span,)) for cost, span in cheapest]
        for _ in range(value.copies):
            if not (beam := _grown(beam, options)):
                raise _error(row, value, "is in that row's text only where another value is")
    unknown = tuple(label for label, cell in row.cells.items() if UNKNOWN in _values(cell, row.text))
    return checked(Record(row.text, beam[0].spans, unknown=unknown), row.place)


def _grown(beam: list[_Arrangement], options: list[_Arrangement]) -> list[_Arrangement]:
    """The cheapest ways to add one of `options`, which are in order of cost. Equal coverage counts as one way."""
    pairs = [(old, new) for old in beam for new in islice((o for o in options if not o.covered & old.covered), BEAM)]
    best: dict[int, _Arrangement] = {}
    for old, new in sorted(pairs, key=lambda pair: round(pair[0].cost + pair[1].cost, 6)):
        covered = old.covered | new.covered
        if len(best) < BEAM and covered not in best:
            best[covered] = _Arrangement(old.cost + new.cost, covered, old.spans + new.spans)
    return list(best.values())


def _error(row: Filled, wanted: _Wanted, cause: str) -> FieldcutError:
    name = row.cell_names.get(wanted.label)
    return FieldcutError(
        f'{row.place}{f", cell {name}" if name else ""}: the {wanted.label} "{cell_text(wanted.value)[:200]}" {cause}. '
        "Copy each field exactly as the text spells it, leave the cell blank if there is none, or type ? if unsure."
    )
