r"""The grammar of inline markup: `[A. Okafor](author), [Tides](title), [1998](date)`.

Only `[…](name)` is markup; other brackets are text. `\[`, `\]` and `\\` are those characters, `\n` is a line break,
and `\u000d` spells a character that a line of a file cannot hold. In a name, a backslash admits any other character.
A line that ends with `[](?)` says that the rest is unknown, and one that ends with `[](year?)` that the year is.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from fieldcut.errors import FieldcutError

_UNPRINTABLE = "\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff"
_IS_UNPRINTABLE = re.compile(f"[{_UNPRINTABLE}]").fullmatch

# No pattern reads past the next unescaped bracket, so a line takes linear time.
_IN_PARENTHESES = r"(?:[^\\()\[\]]|\\.)*+"
_SIGN = re.compile(rf"\\(?:u[0-9a-f]{{4}}|[\\\[\]n])|\[|\](?=\(({_IN_PARENTHESES})(.?)|)", re.DOTALL)
_NAME_CHARACTER = re.compile(r"\\u[0-9a-f]{4}|\\.|.", re.DOTALL)
_UNKNOWN = re.compile(rf"\[\]\(({_IN_PARENTHESES})(?<=\?)\)\s*", re.DOTALL)
_NEVER_CLOSED = re.compile(r"\[[^\[\]()\\]*[^\s\[\]()\\]\([^\W\d_][\w -]*\)")

# A plain pair of brackets is left as it is, and so is a backslash that starts no escape.
_TO_ESCAPE = re.compile(
    rf"(\[[^\[\]\\{_UNPRINTABLE}]*+\](?!\())|[\[\]{_UNPRINTABLE}]|\\(?=[\\\[\]n{_UNPRINTABLE}]|u[0-9a-f]{{4}}|\Z)"
)


_Span = tuple[int, int, str]


def read_markup(line: str, place: str) -> tuple[str, list[_Span], list[str]]:
    """The text, the spans and the unknown fields of `line`. "The rest" is the unknown field with the empty name."""
    return _Reader(line, place).read()


def write_markup(pieces: Iterable[tuple[str, str | None]], unknown: Iterable[str]) -> str:
    """The line for pieces of text with their labels, and for unknown fields as `read_markup` gives them."""
    parts = [
        _escaped(text) if label is None else f"[{_escaped(text)}]({_escaped_name(label)})" for text, label in pieces
    ]
    return "".join([*parts, *(f" []({_escaped_name(label)}?)" for label in unknown)])


@dataclass
class _Reader:
    """One pass over a line. Which `[` are markup is only known at their `]`, so the text is put together last."""

    line: str
    place: str
    pieces: list[str] = field(default_factory=list)
    length: int = 0  # of the pieces
    opened: list[tuple[int, int, int]] = field(default_factory=list)  # each open bracket's column, piece and offset
    spans: list[_Span] = field(default_factory=list)
    last_field: int = -1  # the column where the latest field ended

    def read(self) -> tuple[str, list[_Span], list[str]]:
        at = 0
        while (sign := _SIGN.search(self.line, at)) and not self._says_unknown(sign.start()):
            self._add(self.line[at : sign.start()])
            at = self._follow(sign)
        end = sign.start() if sign else len(self.line)
        self._add(self.line[at:end].removesuffix(" ") if sign else self.line[at:])
        for column, _, _ in self.opened:
            if _NEVER_CLOSED.match(self.line, column):
                raise self._error(column, "this field has no closing ]")
        return "".join(self.pieces), self.spans, self._unknown(end)

    def _follow(self, sign: re.Match[str]) -> int:
        """Act on an escape or a bracket, and return where to read on from."""
        if sign[0] == "[":
            self.opened.append((sign.start(), len(self.pieces), self.length))
        elif sign[1] is not None and sign[2] == ")" and (label := _name(sign[1])):
            self._close(sign.start(), label)
            return sign.end(2)
        elif sign[1] is not None and sign[2] in ("", "[") and _name(re.split(r"[ ,.;:]", sign[1], maxsplit=1)[0]):
            raise self._error(sign.start(), "this field's name has no closing )")
        elif sign[0] == "]" and self.opened:
            self.opened.pop()
        self._add(_unescaped(sign[0]))
        return sign.end()

    def _close(self, column: int, label: str) -> None:
        if not self.opened:
            raise self._error(column, f"the field {label!r} has no opening [")
        opening, piece, start = self.opened.pop()
        if opening < self.last_field:
            raise self._error(opening, f"the field {label!r} has another field inside it")
        self.pieces[piece] = ""
        self.length -= 1
        if start == self.length:
            raise self._error(opening, f"the field {label!r} is empty")
        self.spans.append((start, self.length, label))
        self.last_field = column

    def _says_unknown(self, column: int) -> bool:
        mark = _UNKNOWN.match(self.line, column)
        return mark is not None and (mark[1] == "?" or _name(mark[1][:-1]) is not None)

    def _unknown(self, column: int) -> list[str]:
        """The names in the marks from `column` to the end of the line."""
        names = []
        while mark := self._says_unknown(column) and _UNKNOWN.match(self.line, column):
            names.append(_name(mark[1][:-1]) or "")
            column = mark.end()
        if column < len(self.line):
            raise FieldcutError(f"{self.place}, column {column + 1}: text follows [](?). Move that mark to the end.")
        return names

    def _add(self, piece: str) -> None:
        self.pieces.append(piece)
        self.length += len(piece)

    def _error(self, column: int, cause: str) -> FieldcutError:
        near = self.line[max(0, column - 15) : column + 25]
        return FieldcutError(
            f"{self.place}, column {column + 1}: {cause}, near {near!r}. "
            "Write each field as [text](name), and put a backslash before a bracket that is only text."
        )


def _name(written: str) -> str | None:
    """The label that `written` spells, if it is a name."""
    signs = _NAME_CHARACTER.findall(written)
    while signs and signs[-1] == " ":
        signs.pop()
    characters = [_unescaped(sign) for sign in signs]
    sound = (
        _fits_name(character, at) if len(sign) == 1 else len(character) == 1 and not character.isalpha()
        for at, (sign, character) in enumerate(zip(signs, characters, strict=True))
    )
    return "".join(characters) if signs and all(sound) else None


def _fits_name(character: str, at: int) -> bool:
    # Marks count as letters after the first, since scripts such as Devanagari write vowels with them.
    return character.isalpha() or (at > 0 and (character in "_- " or unicodedata.category(character)[0] in "MN"))


@lru_cache
def _escaped_name(label: str) -> str:
    last = len(label) - 1
    return "".join(c if _fits_name(c, at) and (at, c) != (last, " ") else _escape(c) for at, c in enumerate(label))


def _escaped(text: str) -> str:
    if text.isprintable() and "[" not in text and "]" not in text and "\\" not in text:
        return text
    return _TO_ESCAPE.sub(lambda found: found[1] or _escape(found[0]), text)


def _escape(character: str) -> str:
    if character == "\n":
        return r"\n"
    return rf"\u{ord(character):04x}" if _IS_UNPRINTABLE(character) else "\\" + character


def _unescaped(sign: str) -> str:
    if len(sign) <= 2:
        return "\n" if sign == r"\n" else sign[-1]
    character = chr(int(sign[2:], 16))
    return character if _IS_UNPRINTABLE(character) else sign
