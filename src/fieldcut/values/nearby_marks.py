"""The decimal mark that a record plainly uses: "2,50" shows a comma, and so does "1.250.000"."""

from fieldcut.arrays import Characters
from fieldcut.compiled import kernel
from fieldcut.text.batch import code_points
from fieldcut.values.context import SpanContext

NEARBY = 300  # Characters searched each way: more would slow long records.
MARKS = ("", ".", ",")  # What `mark_shown` indexes

_ZERO, _POINT, _COMMA = map(ord, "0.,")


def decimal_mark_near(context: SpanContext, at: int) -> str:
    """The decimal mark that the numerals around `at` plainly use, or "" if they show none or both."""
    if context.nearby_mark is not None:
        return context.nearby_mark
    characters = code_points(context.record()[max(0, at - NEARBY) : at + NEARBY])
    return MARKS[mark_shown(characters, 0, len(characters))]


@kernel
def mark_shown(characters: Characters, start: int, end: int) -> int:
    """The index in MARKS of the decimal mark that the numerals from `start` to `end` show."""
    at, shown = start, 0  # A bit for the point, and one for the comma
    while at < end:
        # One numeral: runs of digits with a mark between each two
        runs, first, last, mark, has_one_mark, is_grouped = 0, 0, 0, 0, True, True
        follows_a_mark = at > start and characters[at - 1] in (_POINT, _COMMA)
        while at < end and _ZERO <= characters[at] < _ZERO + 10:
            if runs:
                this = 1 if characters[at - 1] == _POINT else 2
                has_one_mark &= mark in (0, this)
                is_grouped &= runs == 1 or last == 3
                mark = this
            last = 0
            while at < end and _ZERO <= characters[at] < _ZERO + 10:
                at, last = at + 1, last + 1
            runs, first = runs + 1, first or last
            if at < end and characters[at] in (_POINT, _COMMA):
                at += 1
        if runs > 1 and is_grouped and not follows_a_mark and (runs == 2 or first <= 3):
            if last <= 2:
                shown |= mark
            elif last == 3 and runs > 2 and has_one_mark:
                shown |= 3 - mark
        at += runs == 0
    return shown % 3
