"""The known values of a field: on each line or row, a clean name and then its other spellings."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fieldcut.errors import FieldcutError
from fieldcut.formats.header import folded
from fieldcut.formats.jsonl.reading import decoded
from fieldcut.formats.opening import Input, PathLike
from fieldcut.formats.seeds import COMMA

_HEADINGS = frozenset({"name", "names", "value", "values", "clean name", "clean", "canonical"})
_BAR = re.compile(r"[|\t]")
_COLON = re.compile(r":\s|:$|：")


def read_known_values(path: PathLike, label: str) -> dict[str, list[str]]:
    """Each clean name of the field `label`, with its other spellings."""
    file = Input(path)
    rows = [cells for row in _rows(file) if (cells := [cell.strip() for cell in row if cell.strip()])]
    if file.suffix in (".csv", ".tsv", ".xlsx") and rows and folded(rows[0][0]) in {folded(label), *_HEADINGS}:
        del rows[0]
    if not rows:
        raise FieldcutError(f"{file.name}: no values. Write a line for each, such as `Walmart: WM Supercenter, WMT`.")
    values: dict[str, list[str]] = {}
    for name, *others in rows:
        values.setdefault(name, []).extend(others)
    return values


def _rows(file: Input) -> Iterable[Sequence[str]]:
    if file.suffix == ".xlsx":
        from fieldcut.formats.excel.sheets import shown_rows

        return shown_rows(file)
    lines = list(file.lines())
    if file.suffix == ".json":
        return _json_rows(file.name, "".join(lines))
    if file.suffix not in (".csv", ".tsv"):
        return (_line(line) for line in lines if not line.startswith("# "))
    separator = "\t" if file.suffix == ".tsv" else max(",;\t", key="".join(lines).count)
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise FieldcutError(f"{file.name}: the quotes do not pair up ({error}). Put a whole cell in quotes.") from None


def _line(line: str) -> list[str]:
    """`Walmart: WM Supercenter, WMT`, or for names that hold a colon or a comma, `Walmart | WM Supercenter | WMT`."""
    if _BAR.search(line):
        return _BAR.split(line)
    name, *others = _COLON.split(line, maxsplit=1)
    return [name, *COMMA.split("".join(others))]


def _json_rows(name: str, text: str) -> Iterator[list[str]]:
    data = decoded(text, name)
    values = data.items() if isinstance(data, dict) else [(each, list[str]()) for each in _listed(data)]
    for row in ([value, *_listed(others)] for value, others in values):
        if not all(isinstance(spelling, str) for spelling in row):
            raise FieldcutError(f'{name}: values must be text, as in {{"Walmart": ["WM Supercenter"], "Target": []}}.')
        yield row


def _listed(data: object) -> list[Any]:
    return data if isinstance(data, list) else [data]
