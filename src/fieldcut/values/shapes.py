"""Reading a column of spans by their shapes, so that Python reads only the first span of each.

Spans have one shape if they differ only in their digits, as "4.25 kg" and "7.19 kg" do. The others then have the value
of the first, with their own digits in place of its digits.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from fieldcut.arrays import Bytes, Characters, Hashes, Ints, Offsets, Written
from fieldcut.compiled import kernel, step

T = TypeVar("T")

# What the digits of one shape have in common: only their places; also the zeros that bear on a reading; or everything.
ANY_DIGITS, SAME_ZEROS, SAME_DIGITS = range(3)

_MOST_SHAPES = 1 << 17  # The most shapes that a reader remembers. More would only take memory.
_ZERO, _ONE, _A, _POINT, _COMMA, _SPACE = map(ord, "01A., ")


class Excerpts(NamedTuple):
    """Spans, each with as much of the text around it as a reader may see. Positions index `characters`."""

    characters: Characters
    lows: Offsets  # (spans,) where each excerpt starts
    starts: Offsets  # (spans,) where its span starts
    ends: Offsets  # (spans,)
    highs: Offsets  # (spans,) where the excerpt ends
    extras: Hashes  # (spans,) whatever else the reader is told. Spans of one shape have the same.

    def take(self, spans: Offsets | Ints) -> Excerpts:
        """These spans alone."""
        return Excerpts(self.characters, *[column[spans] for column in self[1:]])

    def texts(self) -> Iterator[tuple[str, int, int, int]]:
        """Each excerpt's text, its span's start and end in that text, and its extra."""
        characters = self.characters.data
        for low, start, end, high, extras in zip(*[column.tolist() for column in self[1:]], strict=True):
            yield str(characters[low:high], "utf-32-le", "surrogatepass"), start - low, end - low, extras


def read_each_shape(
    excerpts: Excerpts, digits: int, read: Callable[[Ints], Iterable[T]], seen: dict[int, T]
) -> tuple[list[T], Ints]:
    """What is read from each distinct shape, and the index of each span's shape.

    `read` is given the indices of one span of each new shape. `seen` remembers its results between calls, for streams
    and for loops over single strings.
    """
    which, firsts, keys = _group(*excerpts, digits)
    results: list[T] = list(map(seen.get, keys.tolist()))  # type: ignore[arg-type]
    if new := [shape for shape, result in enumerate(results) if result is None]:
        if len(seen) > _MOST_SHAPES:
            seen.clear()
        for shape, key, result in zip(new, keys.take(new).tolist(), read(firsts.take(new)), strict=True):
            results[shape] = seen[key] = result
    return results, which


def with_own_digits(amounts: Sequence[str], edges: Ints, which: Ints, characters: Characters, lows: Offsets) -> Written:
    """For each excerpt, `amounts[which[i]]` with the significant digits of the text that starts at `lows[i]`.

    "2500000", as read from "$2.5m", becomes "7100000" for "$7.1m". `edges` has where the digits of each amount start
    in its excerpt, and then where each ends.
    """
    written = np.array(amounts, "S").take(which)
    _copy_digits(written.view(np.uint8), written.itemsize, edges, which, characters, lows)
    return written


@kernel
def _copy_digits(written: Bytes, width: int, edges: Ints, which: Ints, characters: Characters, lows: Offsets) -> None:
    for span in range(len(which)):
        place, stop, is_significant = span * width, (span + 1) * width, False
        for at in range(lows[span] + edges[which[span]], lows[span] + edges[len(edges) // 2 + which[span]]):
            if _is_digit(characters[at]) and (is_significant or characters[at] != _ZERO):
                while place < stop and written[place] < (_ZERO if is_significant else _ONE):
                    place += 1
                if place < stop:
                    written[place] = characters[at]
                place, is_significant = place + 1, True


@kernel
def _group(
    characters: Characters, lows: Offsets, starts: Offsets, ends: Offsets, highs: Offsets, extras: Hashes, digits: int
) -> tuple[Ints, Ints, Hashes]:
    """Each span's shape, and each shape's first span and 64-bit hash."""
    spans = len(lows)
    which, firsts, keys = np.zeros(spans, np.int32), np.zeros(spans, np.int32), np.zeros(spans, np.int64)
    size = 2
    while size < 2 * spans:
        size *= 2
    slots = np.zeros(size, np.int32)  # A hash table with linear probing: a shape's index + 1, or 0 where it is empty
    shapes = 0
    for span in range(spans):
        low, end = lows[span], ends[span]
        key = mixed(mixed(mixed(0, extras[span]), starts[span] - low), end - low)
        key = _shape(key, characters, low, end, highs[span], digits)
        slot = key & (size - 1)
        while slots[slot] and keys[slots[slot] - 1] != key:
            slot = (slot + 1) & (size - 1)
        if not slots[slot]:
            firsts[shapes], keys[shapes] = span, key
            shapes += 1
            slots[slot] = shapes
        which[span] = slots[slot] - 1
    return which, firsts[:shapes], keys[:shapes]


@step
def _shape(key: int, characters: Characters, low: int, end: int, high: int, digits: int) -> int:
    """`key` mixed with the shape of an excerpt whose span ends at `end`.

    A zero bears on a reading before a numeral's first significant digit, and in a group such as that of "1.250".
    """
    previous, is_significant, is_group = _SPACE, False, False
    for at in range(low, high):
        character = shown = int(characters[at])
        is_power = at + 1 == end and previous >= _A  # The 2 of "m2" is part of a shape.
        if not _is_digit(character):
            is_mark = (character == _POINT) | (character == _COMMA)
            is_significant &= is_mark & _is_digit(previous)
            may_group = is_mark or (_is_digit(previous) and character != _SPACE)
            is_group = may_group and at + 3 < high and _is_digit(characters[at + 3])
        elif character != _ZERO or digits == ANY_DIGITS or (is_significant and not is_group):
            shown, is_significant = character if digits == SAME_DIGITS or is_power else _ONE, True
        key, previous = mixed(key, shown), character
    return key


@step
def mixed(key: int, number: int) -> int:
    """The 64-bit hash of what `key` stands for, followed by `number`."""
    key = (key + number + 1) * 0x2545F4914F6CDD1D
    return key ^ (key >> 32) & 0xFFFFFFFF


@step
def _is_digit(character: int) -> bool:
    return _ZERO <= character < _ZERO + 10
