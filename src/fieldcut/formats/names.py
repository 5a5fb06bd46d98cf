"""Names for columns that would otherwise clash."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence

INPUT = " (input)"  # Marks an input column whose name is taken


def unused(name: str, taken: Container[str], mark: str, key: Callable[[str], str] = str) -> str:
    """`name`, with `mark` added until its `key` is not among those `taken`."""
    while key(name) in taken:
        name += mark
    return name


def distinct_names(header: Sequence[str], first: Iterable[int]) -> list[str]:
    """`header`, with no name blank or repeated in any letter case. The columns `first` have the first choice."""
    names, taken = list(header), set[str]()
    for at in dict.fromkeys([*first, *range(len(header))]):
        names[at] = unused(header[at] or f"column {at + 1}", taken, INPUT, str.casefold)
        taken.add(names[at].casefold())
    return names
