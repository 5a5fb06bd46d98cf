"""Stamps, which tell the machine's guesses from what a person has typed since.

A guessed row carries a checksum of its guessed cells. While the cells still match it, nobody has corrected them.
Each amount and currency has its own short checksum, since correcting one does not make its row an example.
The stamp column's own name lists the columns that fieldcut fills: `fieldcut: item | price ;; confidence | checked`.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from zlib import crc32

from fieldcut.formats.repeats import join_values, split_values
from fieldcut.text.names import unused

CONFIDENCE, TICK = "confidence", "checked"
SPOT_CHECK = "spot check"  # The column that says what each row of a spot check was guessed to be
# What the `checked` column says in a row that came as an example, and in a guess that was corrected.
GIVEN, EDITED = "yes", "edited"
ASKED = "asked"  # What it says in a row that a language model answered, which is still a guess.

_TITLE, _DERIVED, _AGAIN = "fieldcut: ", " ;; ", " (cut)"
_STAMP = re.compile(r"\s*(g[0-9a-f]{8})((?: \?[1-9]\d{0,3})*)")
_VALUES = re.compile(r"\bv((?:\.(?:[0-9a-f]{4}|x)?)+)")


def stamp_of(cells: Iterable[str | None]) -> str:
    """The stamp of some cells. It starts with a letter, so that no spreadsheet takes it for a number."""
    return "g%08x" % crc32("\x1f".join([cell or "" for cell in cells]).encode("utf-8", "backslashreplace"))  # noqa: UP031


def partial_stamp(cells: Mapping[int, str | None]) -> str:
    """The stamp of a row in which only these fields are guesses. It lists them, as `g1a2b3c4d ?2 ?5` does."""
    return stamp_of(cells.values()) + "".join(f" ?{k + 1}" for k in cells)


def value_stamp(cells: Sequence[str], typed: Collection[int] = ()) -> str:
    """The stamp of a row's values, as `v.1a2b..x`: a checksum each, nothing for a blank, and x for those `typed`."""
    marks = ["x" if k in typed else _value_mark(cell) for k, cell in enumerate(cells)]
    return ".".join(["v", *marks]) if any(marks) else ""


def typed_values(stamp: str, cells: Sequence[str]) -> list[int]:
    """The indices of the `cells` that a person has filled in since `value_stamp`. A cleared one is filled afresh."""
    marks = dict(enumerate(found[1].split(".")[1:])) if (found := _VALUES.search(stamp)) else {}
    return [k for k, cell in enumerate(cells) if cell.strip() and _value_mark(cell) != marks.get(k)]


def _value_mark(cell: str) -> str:
    with suppress(ValueError):  # A spreadsheet may write a number differently when it saves.
        cell = format(float(cell), ".12g")
    return cell and stamp_of([cell])[-4:]


def is_confidence(title: str) -> bool:
    """Whether `title` is a name that the column of confidences is given."""
    return base_name(title).rstrip("_") == CONFIDENCE


def value_columns(header: Sequence[str], derived: Sequence[int]) -> list[int]:
    """Those of a run's `derived` columns that hold values: all but the confidence and the tick, which is last."""
    return [at for at in derived[:-1] if not is_confidence(header[at])]


def stamp_title(fields: Sequence[str], derived: Sequence[str]) -> str:
    """The name of the stamp column, for these field columns and the columns derived from them."""
    return _TITLE + join_values(fields) + _DERIVED + join_values(derived)


def read_title(title: str) -> tuple[list[str], list[str]] | None:
    """What `stamp_title` was given, if `title` is the name of a stamp column."""
    if not title.startswith(_TITLE) or _DERIVED not in title:
        return None
    fields, _, derived = title.strip().removeprefix(_TITLE).rpartition(_DERIVED)
    return split_values(fields), split_values(derived)


def stamped_columns(header: Sequence[str]) -> set[str]:
    """The names of the columns that an earlier run added or filled."""
    return {name for title in header if (names := read_title(title)) for name in (title, *names[0], *names[1])}


def read_stamp(cell: str, fields: int) -> tuple[str | None, Sequence[int]]:
    """A stamp's checksum, and which of the `fields` it covers."""
    if not (found := _STAMP.match(cell)):
        return None, ()
    listed = [int(number) - 1 for number in found[2].split("?")[1:]]
    return found[1], [k for k in listed if k < fields] or range(fields)


def free_name(name: str, taken: Collection[str]) -> str:
    """`name` for a new column, marked if the table has such a column already."""

    def key(title: str) -> str:
        return title.strip().casefold()

    return unused(name, set(map(key, taken)), _AGAIN, key)


def base_name(title: str) -> str:
    """The name that `free_name` was given."""
    while title.endswith(_AGAIN):
        title = title.removesuffix(_AGAIN)
    return title
