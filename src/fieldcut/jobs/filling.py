"""Reading what a person has typed into a table: which columns are fields, and which rows are examples."""

from __future__ import annotations

import math
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Any

import numpy as np

from fieldcut.errors import FieldcutError, FieldcutWarning
from fieldcut.formats.header import cell_text, find_column, folded, listed
from fieldcut.formats.source import Source
from fieldcut.formats.stamps import (
    ASKED,
    GIVEN,
    base_name,
    is_confidence,
    read_stamp,
    read_title,
    stamp_of,
    stamped_columns,
    value_columns,
)
from fieldcut.jobs.locate import Filled, occurs
from fieldcut.jobs.spellings import as_number
from fieldcut.jobs.typed_cells import TypedValues, is_as_stamped, is_filled, rows_with_typed_values
from fieldcut.records import UNKNOWN
from fieldcut.text.column import as_column

# A column is filled in "only a few" rows if it is within both. Higher values take more real data for fields.
FEW_ROWS, FEW_SHARE = 2000, 0.5
# How many spellings of a row's numbers are tried against its stamp. More slow down a row that was really edited.
RESPELLINGS = 256

_NOT_TICKED = ("", "no", "n", "false", "0", ASKED)
_NUMERAL = re.compile(r"\(?[+-]?\d++(?:,\d{3}(?!\d))*+\.?\d*\)?")


@dataclass(frozen=True)
class Filling:
    """What a table holds besides its text. Columns are given by index."""

    fields: Mapping[str, int] = field(default_factory=dict)
    typed: Mapping[int, Filled] = field(default_factory=dict)  # The rows that are examples.
    empty: Collection[int] = ()  # Columns that have a name and nothing else.
    derived: Sequence[int] = ()  # What an earlier run added after the fields; the tick is last.
    stamp: int | None = None
    guesses: int = 0
    corrected: Collection[int] = ()  # The typed rows that were once guesses.
    asked: Sequence[tuple[Filled, float]] = ()  # The guesses that are a language model's, and their confidences.
    typed_values: Mapping[int, TypedValues] = field(default_factory=dict)  # By row

    def with_unknown(self, labels: Iterable[str]) -> Filling:
        """A copy whose typed rows say that each of `labels` with no column is unknown."""
        missing = dict.fromkeys((label for label in labels if label not in self.fields), UNKNOWN)
        return replace(self, typed={at: replace(row, cells={**row.cells, **missing}) for at, row in self.typed.items()})


def find_filling(
    source: Source,
    named: Sequence[str] | None = None,
    labels: Collection[str] = (),
    types: Mapping[str, str] | None = None,
    *,
    new_fields: bool = True,
    few: bool = True,
) -> Filling:
    """The fields and examples of a table.

    Field columns are those `named`, or else those whose values are in their rows' text and, if `few`, that are filled
    in only a few rows. Where `labels` are known already, one of them must be among the columns, and without
    `new_fields` no other column is taken.
    """
    header, spelling = source.header, {folded(label): label for label in labels}
    names = [spelling.get(folded(base_name(title)), base_name(title).strip()) for title in header]
    stamp, guessed, derived = _earlier_run(
        source, [at for at, name in enumerate(names) if name in labels or not labels]
    )
    few = few or stamp is not None  # In a stamped table, a full column is input data and not a field.
    ours = stamped_columns(header)
    free = [at for at, title in enumerate(header) if at != source.column and title.strip() and title not in ours]
    free = [at for at in free if at not in source.guessed and (new_fields or names[at] in labels)]
    cells, rows = _filled_cells(source, free, FEW_ROWS if few else math.inf)
    if named is not None:
        taken = [find_column(source.name, header, name) for name in named]
        if source.column in taken:
            raise FieldcutError(f"{source.name}: {header[source.column]!r} holds the text, so it cannot be a field.")
    elif stamp is None and _are_predictions(source, cells):
        taken = []
    else:
        likely = {at: filled for at, filled in cells.items() if filled and (not few or _is_few(filled, rows))}
        taken = _from_the_text(source, likely, [(types or {}).get(name) for name in names], few, guessed)
        if taken and few and labels and stamp is None and not any(names[at] in labels for at in taken):
            message = (
                f"{source.name}: did not learn from {listed([header[at] for at in taken])}, since the fields are "
                f"called {listed(list(labels))}. Rename the columns, or if they are new fields, add --field-columns."
            )
            warnings.warn(message, FieldcutWarning, stacklevel=2)
            taken = []
    columns = [*guessed, *(at for at in taken if at not in guessed)]
    if twice := [name for name, count in Counter(folded(names[at]) for at in columns).items() if count > 1]:
        raise FieldcutError(f"{source.name}: two field columns are called {twice[0]!r}. Rename one of them.")
    found = Filling({names[at]: at for at in columns}, {}, [at for at in cells if not cells[at]], derived, stamp)
    return _with_typed_rows(source, found, len(guessed)).with_unknown(labels) if columns else found


def _earlier_run(source: Source, wanted: Collection[int]) -> tuple[int | None, list[int], list[int]]:
    """The stamp, field and derived columns of the latest run that filled a `wanted` column."""
    header = source.header
    for stamp in reversed(range(len(header))):
        fields, derived = read_title(header[stamp], header)
        if derived and header[source.column] not in fields and any(header[at] in fields for at in wanted):
            columns = [header.index(name) for name in (*fields, *derived) if name is not None]
            if None in (*fields, *derived):
                raise FieldcutError(
                    f"{source.name}: a column that fieldcut filled was renamed or deleted, so corrections cannot be "
                    f"told from guesses. Put it back, beside {listed([header[at] for at in columns])}."
                )
            return stamp, columns[: len(fields)], columns[len(fields) :]
    return None, [], []


_Cells = dict[int, tuple[Any, str]]  # For each row that has one, a cell and the row's text.


def _filled_cells(source: Source, columns: Sequence[int], most: float) -> tuple[dict[int, _Cells], int]:
    """The cells of each of the `columns` that has at most `most`, and the number of rows up to the last text."""
    found: dict[int, _Cells] = {at: {} for at in columns}
    count = 0
    for rows in source.chunks() if found else ():
        if (with_text := np.flatnonzero(as_column(rows.texts).lengths)).size:
            count = rows.first + int(with_text[-1]) + 1
        for at, filled in list(found.items()):
            numbers = np.flatnonzero(is_filled(rows, [at]))
            some = replace(rows, columns=[rows.columns[at]]).take(numbers)
            for row, cell, text in zip(numbers.tolist(), some.cells(0), some.texts[:], strict=True):
                if cell_text(cell).strip():
                    filled[rows.first + row] = cell, text or ""
            if len(filled) > most:
                del found[at]
        if not found:
            break
    return found, count


def _is_few(filled: _Cells, rows: int) -> bool:
    """Whether at most half of the rows are filled, or only the first rows of a short table, such as five of eight."""
    last = max(filled) + 1
    return len(filled) <= FEW_SHARE * rows or (last < rows and FEW_SHARE * last <= min(rows - last + 10, rows))


def _are_predictions(source: Source, cells: Mapping[int, _Cells]) -> bool:
    """Whether the table ends as a model's output does, though it has no stamps."""
    if not any(map(is_confidence, source.header[-2:])) or not any(cells.values()):
        return False
    message = (
        f"{source.name}: it has a confidence column and no stamps, so its cells may be guesses and are not examples. "
        "If a person typed them, name their columns with --field-columns."
    )
    warnings.warn(message, FieldcutWarning, stacklevel=2)
    return True


def _from_the_text(
    source: Source, likely: Mapping[int, _Cells], kinds: Sequence[str | None], few: bool, guessed: Sequence[int]
) -> list[int]:
    """The columns whose values are mostly in the text, less any that one of the `guessed` columns repeats.

    If `few`, field columns must also be filled in the same rows as each other. A column that is filled only in those
    rows is a field even if its values are not found, so that its typing errors are reported.
    """

    def is_found(at: int) -> bool:
        known = [pair for pair in islice(likely[at].values(), FEW_ROWS) if cell_text(pair[0]).strip() != UNKNOWN]
        return 2 * sum(occurs(cell, text, kinds[at]) for cell, text in known) >= len(known)

    taken = list(filter(is_found, likely))
    if few:
        filled_in_row = Counter(row for at in taken for row in likely[at])
        together = [at for at in taken if 2 * sum(filled_in_row[row] > 1 for row in likely[at]) >= len(likely[at])]
        typed = {row for at in (together if len(together) > 1 else taken) for row in likely[at]}
        taken = [at for at in likely if at in together or typed.issuperset(likely[at])]
    taken = [at for at in taken if not _is_repeated(source, likely[at], [field for field in guessed if field > at])]
    if left := [source.header[at] for at in likely if at not in taken]:
        message = f"{source.name}: did not take {listed(left)} for fields. If they are, list all with --field-columns."
        warnings.warn(message, FieldcutWarning, stacklevel=2)
    return taken


def _is_repeated(source: Source, filled: _Cells, fields: Sequence[int]) -> bool:
    """Whether one of `fields` has the same value in most `filled` rows: its run had the column, and did not take it."""
    same: Counter[int] = Counter()
    for rows in source.chunks() if fields else ():
        for at in fields:
            own = ((cell, filled[row][0]) for row, cell in enumerate(rows.cells(at), rows.first) if row in filled)
            same[at] += sum(folded(cell_text(cell)) == folded(cell_text(typed)) for cell, typed in own)
    return any(2 * count > len(filled) for count in same.values())


def _with_typed_rows(source: Source, found: Filling, stamped: int) -> Filling:
    """`found`, with the rows that a person filled in, corrected or ticked. Stamps cover the first `stamped` fields."""
    typed, guesses, corrected = {}, 0, set()
    asked, confidence = [], next((at for at in found.derived if is_confidence(source.header[at])), None)
    columns, values = list(found.fields.values()), value_columns(source.header, found.derived)
    typed_values: dict[int, TypedValues] = {}
    for chunk in source.chunks():
        may_be_typed = is_filled(chunk, columns if found.stamp is None else [*columns, found.stamp, found.derived[-1]])
        if found.stamp is not None:
            is_guess = is_as_stamped(chunk, found.stamp, columns[:stamped])
            is_guess &= ~is_filled(chunk, [*columns[stamped:], found.derived[-1]])
            guesses += int(is_guess.sum())
            may_be_typed &= ~is_guess
            typed_values |= rows_with_typed_values(chunk, found.stamp, values)
        numbers = np.flatnonzero(may_be_typed)
        rows, blank = chunk.take(numbers), [None] * len(numbers)
        stamps, ticks = (blank, blank) if found.stamp is None else map(rows.cells, (found.stamp, found.derived[-1]))
        confidences = blank if confidence is None else rows.cells(confidence)
        table = zip(rows.texts[:], stamps, ticks, confidences, *map(rows.cells, columns), strict=True)
        for row, (text, stamp, tick, share, *cells) in zip((rows.first + numbers).tolist(), table, strict=True):
            spelled, ticked = list(map(cell_text, cells)), folded(cell_text(tick)) not in _NOT_TICKED
            checksum, guessed = read_stamp(cell_text(stamp), stamped)
            if checksum and not ticked and _is_as_guessed([spelled[k] for k in guessed], checksum, text or "", source):
                if not any(spelled[k].strip() for k in range(len(cells)) if k not in guessed):
                    guesses += 1
                    if tick == ASKED and (sure := as_number(cell_text(share))) is not None:
                        asked.append((_filled(source, row, text or "", found.fields, cells), float(sure)))
                    continue
                if len(guessed) < stamped:
                    cells, checksum = [UNKNOWN if k in guessed else cell for k, cell in enumerate(cells)], None
            if "".join(spelled).strip() or ((ticked or checksum) and text):
                typed[row] = _filled(source, row, text or "", found.fields, cells)
                if checksum or cell_text(tick) not in ("", GIVEN):
                    corrected.add(row)
    return replace(found, typed=typed, guesses=guesses, corrected=corrected, asked=asked, typed_values=typed_values)


def _is_as_guessed(cells: Sequence[str], checksum: str, text: str, source: Source) -> bool:
    """Whether `cells` match their stamp, or did before a spreadsheet opened and saved them as CSV."""
    if stamp_of(cells) == checksum or source.kind != "delimited":
        return stamp_of(cells) == checksum
    numerals = [form for whole in _NUMERAL.findall(text) for form in (whole, whole.strip("()"), whole.strip("()."))]
    before = [
        dict.fromkeys([cell, *(form for form in numerals if _number(form) == _number(cell))])
        if _NUMERAL.fullmatch(cell)
        else [cell, *([f"'{cell}"] if cell.startswith(("=", "+", "-", "@")) else [])]
        for cell in cells
    ]
    return any(stamp_of(way) == checksum for way in islice(product(*before), RESPELLINGS))


def _number(numeral: str) -> float:
    size = float(re.sub(r"[^\d.]", "", numeral))
    return -size if "-" in numeral or (numeral[0], numeral[-1]) == ("(", ")") else size


def _filled(source: Source, row: int, text: str, fields: Mapping[str, int], cells: Sequence[Any]) -> Filled:
    place = source.place(row)
    names = {label: f"{_letters(at)}{source.number(row)}" for label, at in fields.items()}
    return Filled(text, dict(zip(fields, cells, strict=True)), place, names)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
