"""CoNLL: a token a line with its tag last, and a blank line after each record. It reads IOB1, IOB2, BILUO and BIOES.

It writes IOB2, with each token's spacing in a middle column as CoNLL-U spells it, so that the text comes back exactly.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from fieldcut.errors import FieldcutError
from fieldcut.formats.opening import Input
from fieldcut.formats.source import Reading, Source, labelled_source
from fieldcut.records import Record, Span, checked

_TAG = re.compile(r"[Oo]|([BIELSUbielsu])[-_](.+)")
_NOTED_TAG = re.compile(r"(?:.*\|)?(?:NE|NER|ner|name)=([^|]+)(?:\|.*)?")  # In the last column of CoNLL-U
_LABEL_STUDIO = re.compile(r"(\S+) (-X-) (_) (.+)")  # Its names may have spaces, though spaces part its columns.
_WORD_RANGE, _EMPTY_NODE = re.compile(r"(\d{1,9})-(\d{1,9})"), re.compile(r"\d+\.\d+")
_COMMENT = re.compile(r"# ?[\w. ]+ = ")
_SPACING = re.compile(r"(SpacesBefore|SpacesAfter)=((?:\\[strn]|\\u[0-9a-f]{4})+)")
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}


class _Line(NamedTuple):
    columns: list[str]  # All but the tag
    position: str  # In its field: B, I, E, L, S or U; or O
    label: str


def read(file: Input, reading: Reading) -> Source:
    """The records of a CoNLL file. Unless it says otherwise, one space parts its tokens."""
    groups: dict[int, list[_Line]] = {}  # By the number of their first line
    lines: list[_Line] = []
    for number, line in enumerate(file.lines(), 1):
        if parsed := _parsed(line.strip(), f"{file.name}, line {number}"):
            lines = lines or groups.setdefault(number, [])
            lines.append(parsed)
        elif not line.startswith("#"):
            lines = []
    if _is_numbered(groups.values()):
        groups = {number: list(_surface_tokens(lines)) for number, lines in groups.items()}
    records = [checked(_record(lines), f"{file.name}, line {number}") for number, lines in groups.items()]
    return labelled_source(file.name, records)


def written(rows: Sequence[Record]) -> Iterator[str]:
    """The lines of `rows`. Spaces at the edges of a field fall outside it."""
    for number, record in enumerate(rows, 1):
        tokens = list(_tokens(record))
        if not tokens or not all(span.label.isprintable() and span.label[-1] != " " for span in record.spans):
            raise FieldcutError(f"record {number}: CoNLL cannot hold a blank text or this field name. Write .jsonl.")
        before = record.text[: tokens[0][0]]
        for (start, end, tag), (following, _, _) in pairwise([*tokens, (len(record.text), 0, "")]):
            after, usual = record.text[end:following], " " if following < len(record.text) else ""
            notes = [f"SpacesBefore={_escaped(before)}"] if before else []
            notes += [] if after == usual else [f"SpacesAfter={_escaped(after)}" if after else "SpaceAfter=No"]
            yield f"{record.text[start:end]}\t{'|'.join(notes) or '_'}\t{tag}\n"
            before = ""
        yield "\n"


def _parsed(line: str, place: str) -> _Line | None:
    if not line or line.startswith("-DOCSTART-") or _COMMENT.match(line):
        return None
    if "\t" in line:
        *columns, last = [column.strip() for column in line.split("\t")]
    else:
        *columns, last = found.groups() if (found := _LABEL_STUDIO.fullmatch(line)) else line.split()
    if noted := _NOTED_TAG.fullmatch(last):
        columns, last = [*columns, last], noted[1]
    if columns and (tag := _TAG.fullmatch(last)):
        return _Line(columns, (tag[1] or "O").upper(), tag[2] or "")
    if len(columns) > 1 and _is_note(last) and (_WORD_RANGE.fullmatch(columns[0]) or _EMPTY_NODE.fullmatch(columns[0])):
        return _Line([*columns, last], "O", "")  # CoNLL-U tags only words.
    if line.startswith("# "):
        return None
    raise FieldcutError(
        f"{place}: {line[:60]!r} is not a token and then a tag. End each line with O, B-name or I-name. "
        "If a name has spaces, part the columns with tabs."
    )


def _is_numbered(groups: Collection[list[_Line]]) -> bool:
    """Whether the first column counts the tokens, from 0 or 1 in each record or through the file."""
    if all(len(line.columns) < 2 or _is_note(line.columns[1]) for lines in groups for line in lines):
        return False
    last = 0
    for lines in groups:
        if any(len(line.columns) < 2 for line in lines):
            return False
        numbers = [line.columns[0] for line in lines if _is_word(line)]
        first = next((start for start in (0, 1) if numbers[:1] == [str(start)]), last + 1)
        last = first + len(numbers) - 1
        if not numbers or numbers != list(map(str, range(first, last + 1))):
            return False
    return True


def _is_word(line: _Line) -> bool:
    return not (_WORD_RANGE.fullmatch(line.columns[0]) or _EMPTY_NODE.fullmatch(line.columns[0]))


def _surface_tokens(lines: list[_Line]) -> Iterator[_Line]:
    """Numbered lines without their numbers. "del" stands for its words "de" and "el", unless a field parts them."""
    words = {int(line.columns[0]): line for line in lines if _is_word(line)}
    for line in lines:
        if (found := _WORD_RANGE.fullmatch(line.columns[0])) and int(found[1]) in words and int(found[2]) in words:
            first, *rest = range(int(found[1]), max(map(int, found.groups())) + 1)
            if all(
                at in words and words[at].label == words[first].label and words[at].position in "IELO" for at in rest
            ):
                words[first] = words[first]._replace(columns=line.columns)
                for at in rest:
                    del words[at]
    return (line._replace(columns=line.columns[1:]) for line in words.values())


def _record(lines: list[_Line]) -> Record:
    pieces, length, open_label = [], 0, None
    spans: list[Span] = []
    for number, (columns, position, label) in enumerate(lines, 1):
        notes = "|".join(columns[1:])
        spacing = {name: _unescaped(value) for name, value in _SPACING.findall(notes)}
        usual = "" if number == len(lines) or "SpaceAfter=No" in notes else " "
        before, token, after = spacing.get("SpacesBefore", ""), columns[0], spacing.get("SpacesAfter", usual)
        start, end = length + len(before), length + len(before) + len(token)
        if position in "IEL" and label == open_label:
            start = spans.pop().start
        if label:
            spans.append(Span(start, end, label))
        open_label = label if position in "BI" else None
        pieces += [before, token, after]
        length = end + len(after)
    return Record("".join(pieces), tuple(spans))


def _is_note(column: str) -> bool:
    return column in ("_", "-X-") or column.startswith(("SpaceAfter=", "SpacesAfter=", "SpacesBefore="))


def _tokens(record: Record) -> Iterator[tuple[int, int, str]]:
    """Each word or mark with its tag. No token crosses the edge of a field."""
    at = 0
    for piece, label in record.pieces():
        position = "B"
        for kind, run in groupby(piece, _kind):
            size = len(list(run))
            starts = {"space": [], "word": [at], "mark": list(range(at, at + size))}[kind]
            for start, end in pairwise([*starts, at + size]):
                yield start, end, "O" if label is None else f"{position}-{label}"
                position = "I"
            at += size


def _kind(character: str) -> str:
    category = unicodedata.category(character)
    if character.isspace() or character == "\ufeff" or category in ("Cc", "Cs"):
        return "space"
    return "word" if category[0] in "LMN" else "mark"


def _escaped(spaces: str) -> str:
    return "".join(_ESCAPES.get(character) or rf"\u{ord(character):04x}" for character in spaces)


def _unescaped(written: str) -> str:
    return re.sub(r"\\u(....)|\\.", lambda sign: chr(int(sign[1], 16)) if sign[1] else _UNESCAPES[sign[0]], written)
