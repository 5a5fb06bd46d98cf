"""How the cells and columns that fieldcut fills look: shading, dates, widths, and the hidden column of stamps."""

import re
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any
from xml.dom import minidom

import pyarrow as pa

SHADE = "FFFFE8B3"  # Pale amber. No palette offers it, so a cell of this colour is one that fieldcut shaded.

# A column is as wide as its header and its first rows, in characters, up to a limit that keeps several on the screen.
_MEASURED_ROWS, _WIDEST, _MARGIN = 100, 50, 3
_GENERAL, _SHORT_DATE, _TEXT = "0", "14", "49"  # Built-in number formats
_COLUMNS = re.compile(rb"(?:<(?:\w+:)?cols\b.*?)?(?=<(\w+:|)sheetData\b)", re.DOTALL)


class Styles:
    """A workbook's cell styles, to which shaded and date versions are added as they are needed."""

    def __init__(self, xml: bytes) -> None:
        """Raises ValueError if the part lacks its list of fills or of styles, as a script may leave it."""
        self._root = minidom.parseString(xml)
        (self._fills,), (self._styles,) = (self._root.getElementsByTagNameNS("*", tag) for tag in ("fills", "cellXfs"))
        self._prefix = self._fills.tagName.removesuffix("fills")
        self._indices = {style.toxml(): at for at, style in enumerate(_elements(self._styles))}
        self._original, self.is_changed = xml, False
        self.restyled = cache(self._restyled)

    def xml(self) -> bytes:
        """The part, with the styles that have been added."""
        return self._root.toxml("utf-8") if self.is_changed else self._original

    def _restyled(self, style: int, is_shaded: bool, is_date: bool) -> int:
        """`style`, with or without fieldcut's shading. A fill or number format that a person chose is kept."""
        styles = _elements(self._styles)
        if style >= len(styles):
            return style
        new: Any = styles[style].cloneNode(True)
        fill = int(new.getAttribute("fillId") or 0)
        if fill == 0 and is_shaded:
            new.setAttribute("fillId", str(self._shade()))
            new.setAttribute("applyFill", "1")
        elif fill in self._shades() and not is_shaded:
            new.setAttribute("fillId", "0")
        if is_date and new.getAttribute("numFmtId") in ("", _GENERAL, _TEXT):
            new.setAttribute("numFmtId", _SHORT_DATE)
            new.setAttribute("applyNumberFormat", "1")
        if new.toxml() == styles[style].toxml():
            return style
        if new.toxml() not in self._indices:
            self._indices[new.toxml()] = self._added(self._styles, new)
        return self._indices[new.toxml()]

    def _shades(self) -> list[int]:
        return [at for at, fill in enumerate(_elements(self._fills)) if f'"{SHADE}"' in fill.toxml()]

    def _shade(self) -> int:
        if shades := self._shades():
            return shades[0]
        tags = ("fill", "patternFill", "fgColor")
        fill, pattern, colour = (self._root.createElement(self._prefix + tag) for tag in tags)
        pattern.setAttribute("patternType", "solid")
        colour.setAttribute("rgb", SHADE)
        fill.appendChild(pattern).appendChild(colour)
        return self._added(self._fills, fill)

    def _added(self, parent: minidom.Element, element: minidom.Element) -> int:
        parent.appendChild(element)
        parent.setAttribute("count", str(count := len(_elements(parent))))
        self.is_changed = True
        return count - 1


def _elements(parent: minidom.Element) -> list[minidom.Element]:
    return [child for child in parent.childNodes if isinstance(child, minidom.Element)]


def width(title: str, texts: pa.Array) -> int:
    """The width for a column that starts with `texts`."""
    return min(_WIDEST, max(map(len, [title, *texts[:_MEASURED_ROWS].drop_null().to_pylist()]))) + _MARGIN


def with_columns(head: bytes, widths: Mapping[int, int], hidden: Collection[int]) -> bytes:
    """The XML before a sheet's rows, with some columns hidden, and `widths` for those that have none of their own."""
    found = _COLUMNS.search(head)
    assert found, "The rows are in a sheetData element."
    tags = re.findall(r"<(?:\w+:)?col\s[^>]*", found[0].decode())
    ranges = [dict(re.findall(r"""([\w:]+)\s*=\s*("[^"]*"|'[^']*')""", tag)) for tag in tags]
    columns = {at: own for own in ranges for at in range(int(own.pop("min")[1:-1]), int(own.pop("max")[1:-1]) + 1)}
    for at, size in widths.items():
        if columns.get(at, {}).get("customWidth", '"0"')[1:-1] not in ("1", "true"):
            columns[at] = columns.get(at, {}) | {"width": f'"{size}"', "customWidth": '"1"'}
    for at in hidden:
        columns[at] = columns.get(at, {}) | {"hidden": '"1"'}
    runs: list[list[int]] = []  # The first and last of neighbouring columns that are alike
    for at in sorted(columns):
        if runs and runs[-1][1] == at - 1 and columns[at] == columns[at - 1]:
            runs[-1][1] = at
        else:
            runs.append([at, at])
    prefix = found[1].decode()
    elements = "".join(
        f'<{prefix}col min="{first}" max="{last}" {" ".join(map("=".join, columns[first].items()))}/>'
        for first, last in runs
    )
    listing = f"<{prefix}cols>{elements}</{prefix}cols>" if elements else ""
    return head[: found.start()] + listing.encode() + head[found.end() :]
