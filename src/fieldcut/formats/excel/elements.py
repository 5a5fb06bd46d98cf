"""The elements of a long XML part as arrays, a block at a time.

Python's XML parsers make an object or a call for every element, which costs several times as much as cutting a row. So
expat only checks the XML and decodes entities, and a kernel finds where each element lies.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import IO, Any
from xml.etree.ElementTree import fromstring
from xml.parsers import expat

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fieldcut.arrays import Bytes, Offsets
from fieldcut.compiled import kernel, step
from fieldcut.formats.arrow_text import containing, joined, replaced, utf8

# Larger blocks spread the cost of each NumPy call; smaller ones hold less memory.
BLOCK_BYTES = 1 << 20

# An element is `<name ...>inside</name>`. The last five are places in the XML; `end` is 0 until the element is closed.
_ELEMENT = np.dtype(
    [(name, "i8") for name in ("name", "depth", "parent", "start", "name_end", "inside", "close", "end")]
)
# An attribute's value is read as a cell reference is: "AB12" has the letters 28 and the number 12.
_ATTRIBUTE = np.dtype([(name, "i8") for name in ("name", "element", "start", "end", "letters", "number")])

_LESS, _GREATER, _SLASH, _COLON, _EQUALS, _BANG, _QUERY, _DASH, _OPENING, _CLOSING = b"<>/:=!?-[]"
_QUOTE, _APOSTROPHE, _SPACE, _POINT, _ZERO, _NINE, _UPPER_A = b"\"' .09A"
_NAME_BYTES = 7  # A name is held as a number, made of this many of its last bytes.
_DECLARATION = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")

Table = NDArray[Any]


@dataclass(frozen=True)
class Block:
    """Some XML, with its elements and their attributes in order. An element is known by its index."""

    xml: bytes
    elements: Table
    attributes: Table

    def named(self, name: str, depth: int | None = None) -> Offsets:
        """The elements with this `name`, whatever its prefix. The root is at `depth` 0."""
        found = np.flatnonzero(self.elements["name"] == _packed(name))
        return found if depth is None else found[self.elements["depth"][found] == depth]

    def attribute(self, name: str, elements: Offsets) -> Table:
        """One attribute of each of `elements`. Where there is none, every field is 0."""
        owners, by_element = self.attributes["element"], np.full(len(self.elements), -1)
        found = np.flatnonzero((self.attributes["name"] == _packed(name)) & (owners < len(by_element)))
        by_element[owners[found]] = found
        return self.attributes.take(by_element[elements])

    def pieces(self, edges: Offsets) -> pa.Array:
        """The XML between each two `edges`, without copying."""
        if (np.diff(edges, prepend=0, append=len(self.xml)) < 0).any():  # Arrow does not check them.
            raise ValueError("its elements overlap")
        return pa.LargeStringArray.from_buffers(len(edges) - 1, pa.py_buffer(edges), pa.py_buffer(self.xml))

    def texts(self, elements: Offsets) -> pa.Array:
        """The text inside each of `elements`, which are in order."""
        insides = np.column_stack([self.elements["inside"][elements], self.elements["close"][elements]])
        texts = self.pieces(np.append(insides, len(self.xml))).take(2 * np.arange(len(elements)))
        encoded = containing(texts, b"&<\r")
        decoded = fromstring(b"<all>%b</all>" % utf8(joined("<t>", texts.take(encoded), "</t>"))[0].tobytes())
        return replaced(texts, {at: element.text or "" for at, element in zip(encoded.tolist(), decoded, strict=True)})


def blocks(file: IO[bytes], item: str, depth: int, is_checked: bool = False) -> Iterator[Block]:
    """A part in UTF-8. Each block ends with a whole `item` element, but the last has what follows them all.

    XML that is not well formed raises an error, unless an earlier pass has shown that it `is_checked`.
    """
    checker, xml, start_depth, wanted = expat.ParserCreate(), b"", 0, 0
    for data in chain(_in_utf8(file), [None]):
        if not is_checked:
            checker.Parse(data or b"", data is None)
        xml += data or b""
        if len(xml) < wanted and data is not None:
            continue
        block = _scanned(xml, start_depth)
        if end := int(block.elements["end"][block.named(item, depth)].max(initial=0)):
            yield Block(xml[:end], block.elements[: np.searchsorted(block.elements["start"], end)], block.attributes)
            xml, start_depth = xml[end:], depth
        wanted = 2 * len(xml)  # So that a very long element is not scanned again for each block
    yield _scanned(xml, start_depth)


def letters(word: str) -> int:
    """The `letters` of an attribute whose value is `word`."""
    return sum((ord(letter) & 31) * 26**place for place, letter in enumerate(reversed(word)))


def _in_utf8(file: IO[bytes]) -> Iterator[bytes]:
    first = file.read(BLOCK_BYTES)
    pieces, declared = chain([first], iter(partial(file.read, BLOCK_BYTES), b"")), _DECLARATION.match(first)
    encoding = "utf-16" if b"\0" in first[:4] else declared[1].decode() if declared else "utf-8"
    if codecs.lookup(encoding).name == "utf-8":
        return pieces
    texts = codecs.iterdecode(pieces, encoding)
    return map(str.encode, chain([re.sub(r"^<\?xml[^>]*>", "", next(texts))], texts))


def _packed(name: str) -> int:
    return int.from_bytes(name.encode()[-_NAME_BYTES:])


def _scanned(xml: bytes, depth: int) -> Block:
    data = np.frombuffer(xml, np.uint8)
    elements = np.zeros(np.count_nonzero(data == _LESS), _ELEMENT)
    attributes = np.zeros(np.count_nonzero(data == _EQUALS) + 1, _ATTRIBUTE)  # The last stays blank.
    return Block(xml, elements[: _scan(data, depth, elements, attributes)], attributes)


@kernel
def _scan(xml: Bytes, depth: int, elements: Table, attributes: Table) -> int:
    """Fill in `elements` and `attributes`, and return the number of elements. `xml` may stop in the middle of a tag."""
    size, at, count, attribute_count, parent = len(xml), 0, 0, 0, -1
    while True:
        start = _next(xml, at, _LESS)
        if start + 2 >= size:
            return count
        if xml[start + 1] == _BANG or xml[start + 1] == _QUERY:
            at = _after_other_markup(xml, start)
        elif xml[start + 1] == _SLASH:
            at, depth = _next(xml, start, _GREATER) + 1, depth - 1
            if parent >= 0 and at <= size:
                elements[parent].close, elements[parent].end = start, at
                parent = elements[parent].parent
        else:
            element = elements[count]
            element.name, at = _name(xml, start + 1, _COLON)
            element.depth, element.parent, element.start, element.name_end = depth, parent, start, at
            while at < size and xml[at] != _GREATER:
                name, at = _name(xml, at + 1, 0)
                while at < size and xml[at] <= _SPACE:
                    at += 1
                if at < size and xml[at] == _EQUALS:
                    attributes[attribute_count].name, attributes[attribute_count].element = name, count
                    at, attribute_count = _value(xml, at, attributes[attribute_count]), attribute_count + 1
            element.inside = at + 1
            if at < size and xml[at - 1] == _SLASH:
                element.close = element.end = at + 1
            else:
                parent, depth = count, depth + 1
            count += 1


@step
def _next(xml: Bytes, at: int, byte: int) -> int:
    while at < len(xml) and xml[at] != byte:
        at += 1
    return at


@step
def _after_other_markup(xml: Bytes, start: int) -> int:
    """Where markup that is no tag ends: after --> for a comment, ]]> for CDATA, and ?> for an instruction."""
    at, is_end = start + 3, False
    while at < len(xml) and not is_end:
        at = _next(xml, at, _GREATER) + 1
        last, before = xml[at - 2], xml[at - 3]
        if xml[start + 1] == _QUERY:
            is_end = last == _QUERY
        elif xml[start + 2] == _DASH:
            is_end = last == before == _DASH and at >= start + len("<!---->")
        else:
            is_end = xml[start + 2] != _OPENING or last == before == _CLOSING
    return at


@step
def _name(xml: Bytes, at: int, prefix_end: int) -> tuple[int, int]:
    """The name at or after `at`, packed, and where it ends."""
    name = 0
    while at < len(xml) and xml[at] <= _SPACE:
        at += 1
    while at < len(xml) and xml[at] > _SPACE and xml[at] != _GREATER and xml[at] != _SLASH and xml[at] != _EQUALS:
        name = 0 if xml[at] == prefix_end else (name << 8 | xml[at]) & (1 << 8 * _NAME_BYTES) - 1
        at += 1
    return name, at


@step
def _value(xml: Bytes, at: int, attribute: Any) -> int:
    """Read the quoted value after `at` into `attribute`, and return where its closing quote ends."""
    while at + 1 < len(xml) and xml[at] != _QUOTE and xml[at] != _APOSTROPHE:
        at += 1
    attribute.start, attribute.end = at + 1, _next(xml, at + 1, xml[at])
    for byte in xml[attribute.start : attribute.end]:
        if byte == _POINT:
            break
        if byte >= _UPPER_A:
            attribute.letters = 26 * attribute.letters + (byte & 31)
        elif _ZERO <= byte <= _NINE:
            attribute.number = 10 * attribute.number + byte - _ZERO
    return int(attribute.end) + 1
