"""Reading a column of spans by their shapes, so that Python reads only the first span of each.

Spans have one shape if they differ only in their digits, as "4.25 kg" and "7.19 kg" do. A reader that is given the
first returns a template, which says where a value's digits stand in the text. A kernel fills it in for all the others.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fieldcut.arrays import Characters, Hashes, Ints, Offsets, Written
from fieldcut.compiled import kernel
from fieldcut.text.batch import Batch

T = TypeVar("T")

# What each of the digits 0 to 9 counts as in a shape
SAME_DIGITS = np.arange(10)
ANY_DIGITS = np.zeros(10, np.int64)
ANY_BUT_ZERO = np.minimum(SAME_DIGITS, 1)  # Zeros bear on what the marks of a numeral mean.

_MOST_SHAPES = 1 << 17  # That a reader remembers. More would only take memory.
_COPIED = 128  # In a template, character _COPIED + i stands for character i of the excerpt, and any other for itself.
_ZERO, _A = map(ord, "0A")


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
        return Excerpts(self.characters, *(column[spans] for column in self[1:]))

    def texts(self) -> Iterator[tuple[str, int, int, int]]:
        """Each excerpt's text, its span's start and end in that text, and its extra."""
        characters = self.characters.data
        for low, start, end, high, extras in zip(*(column.tolist() for column in self[1:]), strict=True):
            yield str(characters[low:high], "utf-32-le", "surrogatepass"), start - low, end - low, extras


def read_each_shape(
    excerpts: Excerpts, digits: Offsets, read: Callable[[Ints], Iterable[T]], seen: dict[int, T]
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
        for shape, key, result in zip(new, keys[new].tolist(), read(firsts[new]), strict=True):
            results[shape] = seen[key] = result
    return results, which


def template_of(text: str, positions: Iterable[int]) -> str:
    """The template that copies these digits of `text`. Digits of other scripts are part of a shape, so they stay."""
    return "".join([chr(_COPIED + at) if text[at].isascii() else str(int(text[at])) for at in positions])


def filled(templates: Sequence[str], which: Ints, characters: Characters, lows: Offsets) -> Written:
    """For each excerpt, the template `templates[which[i]]` with the digits of the excerpt that starts at `lows[i]`."""
    width = max(1, max(map(len, templates), default=1))
    out = np.zeros((len(which), width), np.uint8)
    _fill(*Batch.of(templates), which, characters, lows, out)
    return out.view(f"S{width}")[:, 0]


@kernel
def _group(
    characters: Characters,
    lows: Offsets,
    starts: Offsets,
    ends: Offsets,
    highs: Offsets,
    extras: Hashes,
    digits: Offsets,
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
        low, high = lows[span], highs[span]
        key = (extras[span] * 0x5851F42D4C957F2D + starts[span] - low) * 0x5851F42D4C957F2D + ends[span] - low
        for at in range(low, high):
            character = np.int64(characters[at])
            if _ZERO <= character < _ZERO + 10:
                is_power = at + 1 == ends[span] and at > low and characters[at - 1] >= _A  # The 2 of "m2"
                character = character if is_power else _ZERO + digits[character - _ZERO]
            key = (key * 0x2545F4914F6CDD1D + character + 1) * 0x5851F42D4C957F2D
            key ^= (key >> 32) & 0xFFFFFFFF
        slot = key & (size - 1)
        while slots[slot] and keys[slots[slot] - 1] != key:
            slot = (slot + 1) & (size - 1)
        if not slots[slot]:
            firsts[shapes], keys[shapes] = span, key
            shapes += 1
            slots[slot] = shapes
        which[span] = slots[slot] - 1
    return which, firsts[:shapes], keys[:shapes]


@kernel
def _fill(
    templates: Characters, offsets: Offsets, which: Ints, characters: Characters, lows: Offsets, out: NDArray[np.uint8]
) -> None:
    for span in range(len(which)):
        first = offsets[which[span]]
        for at in range(offsets[which[span] + 1] - first):
            code = templates[first + at]
            out[span, at] = code if code < _COPIED else characters[lows[span] + code - _COPIED]
