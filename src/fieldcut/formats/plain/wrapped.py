"""Records that span lines, gathered in a stream."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from statistics import fmean
from typing import NamedTuple

from fieldcut import limits
from fieldcut.errors import FieldcutError
from fieldcut.formats.plain.line_breaks import line_end

# How many of a file's first lines are enough to judge its layout.
LINES_TO_JUDGE = 400

_NUMBER = re.compile(r"\s{0,8}(?:\[(\d{1,7})\]|\((\d{1,7})\)(?=\s)|(\d{1,7})[.)](?!\d)|(\d{1,7})(?=\s))")
_KEY = re.compile(r"\s{0,8}\[[^\W\d_][\w+ ]{0,12}\d\d[a-z]?\]\s")  # As in [Knu84]
_BRACKETED, BARE, _KEYED = 1, 4, 5  # Some of the styles. All but the last are the groups of _NUMBER.
_INNER_NUMBER = re.compile(rf"(?<=[\s.;])(?=\S)(?!(?<=\d\.)\d)(?:{_NUMBER.pattern})")
_INNER_KEY = re.compile(rf"(?<=[.;])\s+(?={_KEY.pattern})")
_BEFORE_OTHER_NUMBER = re.compile(r"\b(?:vols?|nos?|nr|pp?|ch|ed|fig)\.?\s*$", re.IGNORECASE)
FULL_STOP = re.compile(r"[.!?。][\"'”’)\]]*$")


def split_records(lines: Iterable[str], how: str) -> Iterator[str]:
    """The records in `lines`, one at a time. A record's lines are joined as `line_end` says."""
    bare = (line.rstrip("\r\n") for line in lines)
    if how == "lines":
        return bare
    if how not in LAYOUTS:
        raise FieldcutError(f"records is {how!r}. Choose one of {', '.join(SPLITTERS)}.")
    head = list(islice(bare, LINES_TO_JUDGE))
    records = _gathered(chain(head, bare), LAYOUTS[how](head), how)
    return _run_on_items(records) if how == "numbered" else records


def is_run_on_list(line: str) -> bool:
    """Whether `line` is a numbered list of at least three items. Bare numbers are too common in text to count."""
    number = _number(line)
    return number is not None and number[0] != BARE and len(_markers(line, *number)) >= 2


class Marker(NamedTuple):
    """The number or key that starts an item of a list."""

    style: int
    label: str  # Without its brackets or full stop
    end: int  # Where the item's text starts


def leading_marker(record: str) -> Marker | None:
    """The marker that starts `record`, if it has one."""
    if not (found := _NUMBER.match(record) or _KEY.match(record)):
        return None
    return Marker(
        found.lastindex or _KEYED, found[0].strip().strip("[]()."), len(record) - len(record[found.end() :].lstrip())
    )


# Given the previous line and a line that is not blank, says whether a record starts there.
Starts = Callable[[str, str], bool]


def _gathered(lines: Iterable[str], starts: Starts, how: str) -> Iterator[str]:
    parts: list[str] = []
    length = 0
    for number, (previous, line) in enumerate(pairwise(chain([""], lines)), 1):
        if not line.strip():
            continue
        if starts(previous, line) and parts:
            yield "".join(parts)
            parts, length = [], 0
        if parts:
            parts[-1] = line_end(parts[-1], line.strip())
        parts.append(line.strip())
        length += len(parts[-1])
        if length > limits.RECORD_CHARACTERS and len(parts) > 1:
            raise FieldcutError(
                f"line {number}: read as {how}, a record has passed {limits.RECORD_CHARACTERS:,} characters. "
                "Check that --records matches the file."
            )
    if parts:
        yield "".join(parts)


def _paragraphs(head: Sequence[str]) -> Starts:
    return lambda previous, line: not previous.strip()


def _indented(head: Sequence[str]) -> Starts:
    """A hanging indent, or else an indented first line. A margin that all lines share does not count."""
    filled = [line for line in head if line.strip()]
    margin = min(map(_indent, filled), default=0)
    # Records start after the shorter lines.
    inner = [len(line) for line, below in pairwise(filled) if _indent(below) > margin]
    outer = [len(line) for line, below in pairwise(filled) if _indent(below) == margin]
    if inner and outer and _indent(filled[0]) > margin + 1 and fmean(inner) < fmean(outer):
        return lambda previous, line: _indent(line) > margin
    # Numbers that are aligned on the right, as " 9." is with "10.", start a column further in.
    return lambda previous, line: _indent(line) <= margin or (_indent(line) <= margin + 1 and bool(_number(line)))


def _numbered(head: Sequence[str]) -> Starts:
    """A number starts a record if it is in the list's style and carries on its count, as a year or a page does not."""
    numbers = [number for line in head if (number := _number(line))]
    runs = [style for (style, a), (other, b) in pairwise(numbers) if style == other and b == a + 1]
    if not runs and any(map(_KEY.match, head)):
        return lambda previous, line: bool(_KEY.match(line))
    style = max(sorted(set(runs)), key=runs.count) if runs else numbers[0][0] if numbers else 0
    count: int | None = None

    def starts(previous: str, line: str) -> bool:
        nonlocal count
        if (number := _number(line)) is None or number[0] != style:
            return False
        # A number in square brackets is never anything else. Other lists may skip a few, or start again.
        finished = not previous.strip() or bool(FULL_STOP.search(previous.rstrip()))
        step = 1 if count is None else number[1] - count
        if style == _BRACKETED or step == 1 or (finished and (0 <= step <= 10 or number[1] == 1)):
            count = number[1]
            return True
        return False

    return starts


def _run_on_items(records: Iterable[str]) -> Iterator[str]:
    """`records`, cut again where items of the list share a line. The numbers that start no line are sought inside."""
    runs_on = False
    for index, (record, following) in enumerate(pairwise(chain(records, [""]))):
        is_only = index == 0 and not following
        number, next_number = _number(record), _number(following)
        cuts = []
        if number and next_number:
            cuts = _markers(record, *number, stop=next_number[1]) if next_number[1] > number[1] + 1 else []
            cuts = cuts if number[1] + len(cuts) + 1 == next_number[1] else []
        elif number and (runs_on or is_only):
            cuts = _markers(record, *number)
        elif is_only and _KEY.match(record):
            cuts = [found.end() for found in _INNER_KEY.finditer(record)]
        elif is_only:  # A heading comes before the first number.
            cuts = max((_markers(record, style, 0) for style in range(_BRACKETED, BARE)), key=len)
            if not cuts:
                raise FieldcutError("read as numbered, no record has a number. Check that --records matches the file.")
        runs_on |= bool(cuts)
        yield from (record[start:end].strip() for start, end in pairwise([0, *cuts, len(record)]))


def _markers(record: str, style: int, count: int, stop: int | None = None) -> list[int]:
    """Where each number after `count` starts. Of several places, the first that follows a sentence is taken."""
    places: dict[int, list[int]] = {}
    for found in _INNER_NUMBER.finditer(record):
        before = record[max(0, found.start() - 8) : found.start()]
        if found.lastindex == style and not _BEFORE_OTHER_NUMBER.search(before):
            places.setdefault(int(found[style]), []).append(found.start())
    cuts = [0]
    while (count := count + 1) != stop and (later := [at for at in places.get(count, ()) if at > cuts[-1]]):
        cuts.append(next((at for at in later if record[max(0, at - 8) : at].rstrip().endswith((".", ";"))), later[0]))
    return cuts[1:]


LAYOUTS = {"paragraphs": _paragraphs, "numbered": _numbered, "indented": _indented}
SPLITTERS = ("lines", *LAYOUTS)


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _number(line: str) -> tuple[int, int] | None:
    """The style and the value of the number that starts `line`."""
    found = _NUMBER.match(line)
    return (found.lastindex, int(found[found.lastindex])) if found and found.lastindex else None
