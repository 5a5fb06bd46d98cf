"""A range within one span: "4.2–4.8 kg", "2 to 3", "between five and seven million"."""

import re
from collections.abc import Callable
from dataclasses import replace

from fieldcut.values.amounts import Amount
from fieldcut.values.context import SpanContext
from fieldcut.values.spans import share_across_range

_LONGEST = 120  # Characters in a range. Each place where it might be parted costs a reading.
_JOINT = re.compile(
    r"--|[-‐‑‒–—−~〜～]|\.{2,3}|…|(?<![^\W\d])(?:to|or|through|bis|oder|à|ou|a|o|hasta|(?P<and>and|und|et|y))(?![^\W\d])",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"\b(?:between|zwischen|entre)\W*\Z", re.IGNORECASE)


def one_or_range(context: SpanContext, read: Callable[[SpanContext], Amount | None]) -> Amount | None:
    """What `read` gives for the span, or else the range whose ends it gives for the two sides of a dash or "to"."""
    text = context.text
    if (amount := read(replace(context))) or context.end - context.start > _LONGEST:
        return amount
    for joint in _JOINT.finditer(text, context.start + 1, context.end):
        low = read(context.until(len(text[: joint.start()].rstrip())))
        high = read(context.since(joint.end()))
        if low and high:
            share_across_range(text, low, high)
            if found := as_range(text, low, high):
                return found
    return None


def as_range(text: str, low: Amount, high: Amount) -> Amount | None:
    """The range that two amounts make, if they rise, are of one kind, and are joined as the ends of a range are."""
    if low.value is None or high.value is None or low.value >= high.value:
        return None
    if low.unit not in (None, high.unit) or low.currencies != high.currencies:
        return None
    joined = replace(high, start=low.start, value=low.value, high=high.value, doubtful=low.doubtful or high.doubtful)
    return joined if joins(text, low.start, low.end, high.start) else None


def joins(text: str, start: int, end: int, stop: int) -> bool:
    """Whether `text[end:stop]` makes a range of the number that starts at `start` and the next."""
    gap = text[end:stop]
    joint = _JOINT.fullmatch(gap.strip()) or _JOINT.fullmatch(gap.removeprefix(".").strip())  # "12 oz. to 16 oz."
    return bool(joint and (not joint["and"] or _BETWEEN.search(text, 0, start)))
