r"""How a repeated field's values share one cell: `Okafor | Lindqvist`.

A bar that follows a space inside a value gains a backslash (`either \| or`), so that the cell always splits back.
"""

import re
from collections.abc import Iterable

from fieldcut.records import ESCAPE, SEPARATOR


def join_values(values: Iterable[str]) -> str:
    """The cell that holds `values`, none of which is empty."""
    return SEPARATOR.join(re.sub(*ESCAPE, value) for value in values)


def split_values(cell: str) -> list[str]:
    """The values that `join_values` put in `cell`."""
    return [re.sub(r" \\(\\*\|)", r" \1", value) for value in cell.split(SEPARATOR)] if cell else []
