"""Line-wrap detection, so that the lines of a wrapped record are not cut as separate records."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from fieldcut.errors import FieldcutError
from fieldcut.formats.plain.wrapped import FULL_STOP, LAYOUTS, LINES_TO_JUDGE, Starts, is_run_on_list

# The widths that text is wrapped at. A file whose longest lines are outside this range is not wrapped.
WRAP_WIDTHS = range(50, 133)
# The share of lines that must be seen to carry on from the line before: lower refuses more ordinary files.
CARRIED_ON = 0.2


def refuse_wrapped(first_lines: Sequence[str], place: str) -> None:
    """Raise if a file that starts with these lines has records that span lines."""
    lines = [line.rstrip() for line in first_lines[:LINES_TO_JUDGE]]
    if len(filled := list(filter(None, lines))) == 1 and is_run_on_list(filled[0]):
        raise FieldcutError(
            f"{place}: its one line seems to be a numbered list. "
            "Add --records numbered, or add --records lines if the line really is one record."
        )
    if (how := _wrapped_layout(lines)) is None:
        return
    remedy = f"Add --records {how}" if how else "Put a blank line between records and add --records paragraphs"
    raise FieldcutError(
        f"{place}: its records seem to be wrapped over several lines. "
        f"{remedy}, or add --records lines if each line really is a record."
    )


def _wrapped_layout(lines: Sequence[str]) -> str | None:
    """How records are set apart, if they are wrapped: a splitter's name, or "" where nothing marks them."""
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[-1 - len(lengths) // 25] if lengths else 0  # A few lines overrun, as with a long web address.
    if width not in WRAP_WIDTHS:
        return None
    for how, starts in LAYOUTS.items():
        if _explains(starts(lines), lines, width):
            return how
    return "" if _runs_on(lines, width) else None


def _explains(starts: Starts, lines: Sequence[str], width: int) -> bool:
    """Whether this layout gives records of a few lines that break at the margin and end short of it."""
    filled = [(line, starts(previous, line)) for previous, line in pairwise(["", *lines]) if line]
    if not any(new for _, new in filled[:3]):  # A heading or two may come first.
        return False
    turns = [(_is_full(line, below, width), new) for (line, _), (below, new) in pairwise([*filled, ("", True)])]
    breaks, ends = [full for full, new in turns if not new], [full for full, new in turns if new]
    if len(ends) < 2 or not max(2, len(ends) / 10) <= len(breaks) <= 12 * len(ends):
        return False
    return fmean(breaks) >= 0.75 and fmean(ends) < 0.7


def _runs_on(lines: Sequence[str], width: int) -> bool:
    """Whether full lines end differently from short ones, as they do when text is wrapped with no separators."""
    pairs = [(line, below) for line, below in pairwise([*lines, ""]) if line]
    full = [(line, below) for line, below in pairs if below and _is_full(line, below, width)]
    short = [(line, below) for line, below in pairs if not _is_full(line, below, width)]
    if len(full) < max(2, CARRIED_ON * len(pairs)) or len(short) < 2:
        return False
    # In a short file, the clearest sign is that lines break in mid-phrase, and only at the margin.
    unfinished = sum(_mid_phrase(*pair) for pair in full)
    if unfinished >= max(2, len(full) / 4) and not any(_mid_phrase(*pair) for pair in short):
        return True
    if len(full) < 3:
        return False

    def contrast(ends_record: Starts) -> float:
        return fmean(ends_record(*pair) for pair in short) - fmean(ends_record(*pair) for pair in full)

    if contrast(_before_capital) > max(0.2, 1.5 / min(len(full), len(short)) ** 0.5):  # Three standard errors.
        return True
    if fmean(len(line) >= width - 1 for line, _ in full) > 0.7:
        return False  # These are rows that an export cut off at a fixed length.
    stubs = sum(len(line) < 0.6 * width for line, _ in short)
    if contrast(_at_full_stop) > 0.5 and stubs:
        return True
    # With no other sign, the lengths show it: many lines at the margin, and the rest spread far short of it.
    return len(full) >= 8 and len(short) - stubs < 0.5 * min(len(full), len(short) + 1) and stubs >= 4


def _is_full(line: str, below: str, width: int) -> bool:
    """Whether the next word would not have fitted, with slack for text from a page, whose letters differ in width."""
    word = below.split()[0] if below else ""
    return len(line) + 1 + len(word) > 0.93 * width and len(line) > 0.5 * width


def _at_full_stop(line: str, below: str) -> bool:
    return bool(FULL_STOP.search(line))


def _mid_phrase(line: str, below: str) -> bool:
    return line[-1] in ",;:-–(&" or below.lstrip()[:1].islower()


def _before_capital(line: str, below: str) -> bool:
    return not below or below.lstrip()[0].isupper()
