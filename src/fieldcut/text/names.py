"""Names for columns that would otherwise clash."""

from collections.abc import Callable, Container, Iterable, Sequence

INPUT = " (input)"  # Marks an input column whose name is taken


def unused(name: str, taken: Container[str], mark: str, key: Callable[[str], str] = str) -> str:
    """`name`, with `mark` added until its `key` is not among those `taken`."""
    while key(name) in taken:
        name += mark
    return name


def input_name(title: str, column: int, taken: Container[str], key: Callable[[str], str] = str) -> str:
    """An unused name for an input column. One with no title is named for its position."""
    return unused(title or f"column {column + 1}", taken, INPUT, key)


def distinct_names(header: Sequence[str], first: Iterable[int]) -> list[str]:
    """`header`, with no name blank or repeated in any letter case. The columns `first` have the first choice."""
    names, taken = list(header), set[str]()
    for at in dict.fromkeys([*first, *range(len(header))]):
        names[at] = input_name(header[at], at, taken, str.casefold)
        taken.add(names[at].casefold())
    return names
