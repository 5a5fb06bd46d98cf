"""Stamps, which tell the machine's guesses from what a person has typed since.

A guessed row carries a checksum of its guessed cells. While the cells still match it, nobody has corrected them.
Each amount and currency has its own short checksum, since correcting one does not make its row an example.

The stamp column's own name says which columns fieldcut fills, so that they can be moved. `fieldcut 3fk2-a9x0-7qd1` has
a two-character hash of each field's name, then of each derived column's, then a checksum of all the names.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from itertools import islice, product
from typing import Any, NamedTuple
from zlib import crc32

from fieldcut.formats.repeats import split_values
from fieldcut.text.names import unused

CONFIDENCE, TICK = "confidence", "checked"
SPOT_CHECK = "spot check"  # The column that says what each row of a spot check was guessed to be
# What the `checked` column says in a row that came as an example, and in a guess that was corrected.
GIVEN, EDITED = "yes", "edited"
ASKED = "asked"  # What it says in a row that a language model answered, which is still a guess.

BETWEEN_CELLS = "\x1f"  # In the text that a stamp is the checksum of

_AGAIN = " (cut)"
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_TITLE = re.compile(r"fieldcut ((?:[0-9a-z]{2})*)-((?:[0-9a-z]{2})+)-([0-9a-z]{4})")
_SPELLED_TITLE = re.compile(r"fieldcut: (.*) ;; (.*)", re.DOTALL)  # Version 0.1.0 listed the names in full.
# How many ways of matching hashes to columns are tried. More serve wider tables, and are slower to find a column gone.
_MATCHINGS = 10_000
_STAMP = re.compile(r"\s*(g[0-9a-f]{8})((?: \?[1-9]\d{0,3})*)")
# How a spreadsheet writes the dates that it has recognised, when it saves a CSV file
SAVED_DATES = ("%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%b-%y", "%b-%y")
_VALUES = re.compile(r"\bv((?:\.(?:[0-9a-f]{4}|x)?)+)")


def stamp_of(cells: Iterable[str | None]) -> str:
    """The stamp of some cells. It starts with a letter, so that no spreadsheet takes it for a number."""
    return "g%08x" % _checksum(BETWEEN_CELLS.join([cell or "" for cell in cells]))  # noqa: UP031


def partial_stamp(cells: Mapping[int, str | None]) -> str:
    """The stamp of a row in which only these fields are guesses. It lists them, as `g1a2b3c4d ?2 ?5` does."""
    return stamp_of(cells.values()) + "".join(f" ?{k + 1}" for k in cells)


def typed_values(stamp: str, cells: Sequence[str]) -> list[int]:
    """The indices of the `cells` that a person has filled in since their `stamp`. A cleared one is filled afresh."""
    marks = dict(enumerate(found[1].split(".")[1:])) if (found := _VALUES.search(stamp)) else {}
    changed = [k for k, cell in enumerate(cells) if cell.strip() and value_mark(cell) != marks.get(k)]
    return [k for k in changed if all(value_mark(date) != marks.get(k) for date in _before_saving(cells[k]))]


def _before_saving(cell: str) -> Iterator[str]:
    """The ISO dates that a spreadsheet may have respelled as `cell`, in saving a CSV file."""
    for form in SAVED_DATES:
        with suppress(ValueError):
            day = datetime.strptime(cell, form).date().isoformat()
            for century in ("19", "20") if "%y" in form else (day[:2],):
                yield century + day[2:]
                if day.endswith("-01"):
                    yield century + day[2:7]


@lru_cache(maxsize=1 << 16)  # Dates and amounts recur from chunk to chunk.
def value_mark(cell: Any) -> str:
    """The short checksum of an amount, a date or a currency. A blank has none."""
    try:  # A spreadsheet may write a number differently when it saves.
        text = format(float(cell), ".12g")
    except (TypeError, ValueError):
        text = str(cell)
    return text and f"{_checksum(text) & 0xFFFF:04x}"


def _checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "backslashreplace"))


def is_confidence(title: str) -> bool:
    """Whether `title` is a name that the column of confidences is given."""
    return base_name(title).rstrip("_") == CONFIDENCE


def value_columns(header: Sequence[str], derived: Sequence[int]) -> list[int]:
    """Those of a run's `derived` columns that hold values: all but the confidence and the tick, which is last."""
    return [at for at in derived[:-1] if not is_confidence(header[at])]


class Stamped(NamedTuple):
    """The names of the columns that one run filled. None stands for a column that the table no longer has."""

    fields: Sequence[str | None]
    derived: Sequence[str | None]  # The values, the confidence, and last the tick


def stamp_title(fields: Sequence[str], derived: Sequence[str]) -> str:
    """The name of the stamp column, for these field columns and the columns derived from them."""
    hashes = ("".join(_hashed([name], 2) for name in names) for names in (fields, derived))
    return "fieldcut " + "-".join([*hashes, _hashed([*fields, *derived], 4)])


def is_stamp_title(title: str) -> bool:
    """Whether `title` is the name of a stamp column."""
    return any(form.fullmatch(title.strip()) for form in (_TITLE, _SPELLED_TITLE))


def read_title(title: str, header: Sequence[str]) -> Stamped:
    """The columns of `header` that `stamp_title` was given. There are none unless `title` is a stamp column's."""
    if found := _SPELLED_TITLE.fullmatch(title.strip()):
        return Stamped(*([name if name in header else None for name in split_values(each)] for each in found.groups()))
    if not (found := _TITLE.fullmatch(title.strip())):
        return Stamped((), ())
    by_hash: dict[str, list[str]] = {}
    for name in dict.fromkeys(reversed(header)):  # New columns go last, so the likeliest match comes first.
        by_hash.setdefault(_hashed([name], 2), []).append(name)
    choices = [by_hash.get(each, []) for each in re.findall("..", found[1] + found[2])]
    names: Sequence[str | None] | None
    names = next((way for way in islice(product(*choices), _MATCHINGS) if _hashed(way, 4) == found[3]), None)
    if names is None:
        names = [each[0] if each else None for each in choices]
        if all(choices):  # A column is gone, and another has its hash by chance.
            names = [*names[:-1], None]
    return Stamped(names[: len(found[1]) // 2], names[len(found[1]) // 2 :])


def _hashed(names: Iterable[str], length: int) -> str:
    number = int(stamp_of(names)[1:], 16)
    return "".join(_DIGITS[number // len(_DIGITS) ** place % len(_DIGITS)] for place in range(length))


def stamped_columns(header: Sequence[str]) -> set[str]:
    """The names of the columns that an earlier run added or filled."""
    runs = ((title, *read_title(title, header)) for title in filter(is_stamp_title, header))
    return {name for title, fields, derived in runs for name in (title, *fields, *derived) if name}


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
