"""XML with a tag for each field, as AnyStyle writes it, or for each token, as parserator does."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import ParseError, XMLParser
from xml.sax.saxutils import escape, quoteattr

from fieldcut.errors import FieldcutError
from fieldcut.formats.opening import Input
from fieldcut.formats.source import Reading, Source, labelled_source
from fieldcut.records import Record, Span, checked

_ANYSTYLE_ROOT = "dataset"
_NO_FIELD = "Null"  # parserator's tag for a token that is in no field
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read(file: Input, reading: Reading) -> Source:
    """The records of an XML file: each child of its root is one. A child with no tags in it is unlabelled text."""
    reader, stream = _Reader(file.name), file.rewound()
    parser = XMLParser(target=reader)
    try:
        while block := stream.read(1 << 20):
            parser.feed(block)
        parser.close()
    except FieldcutError:
        raise
    except (ParseError, LookupError, ValueError) as error:  # The last two are for an encoding that it cannot use.
        raise FieldcutError(f"{file.name}: not valid XML ({error}). Write & as &amp; and < as &lt;.") from None
    return labelled_source(file.name, reader.rows)


def written_anystyle(rows: Sequence[Record]) -> Iterator[str]:
    """A tag for each field. Text that is in no field lies between the tags."""
    return _written(
        rows, _ANYSTYLE_ROOT, "sequence", lambda text, label: _tagged(text, label) if label else _text(text)
    )


def written_parserator(rows: Sequence[Record]) -> Iterator[str]:
    """A tag for each token. An attribute, which parserator ignores, marks the token that starts a field."""

    def tokens(text: str, label: str | None) -> str:
        # Odd parts are tokens. A field's edge spaces stay with its first and last.
        parts = re.split(r"(^\s*\S+(?:\s+\Z)?|\S+(?:\s+\Z)?|^\s+\Z)" if label else r"(\S+)", text)
        return "".join(
            _tagged(part, label, ' first="yes"' if label and at == 1 else "") if at % 2 else _text(part)
            for at, part in enumerate(parts)
        )

    return _written(rows, "Collection", "TokenSequence", tokens)


def _written(rows: Sequence[Record], root: str, child: str, spell: Callable[[str, str | None], str]) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<{root}>\n'
    for number, record in enumerate(rows, 1):
        content = "".join(spell(text, label) for text, label in record.pieces())
        if found := _NOT_XML.search(content):
            raise FieldcutError(f"record {number}: XML cannot hold the character {found[0]!r}. Write .jsonl.")
        yield f'  <{child} xml:space="preserve">{content}</{child}>\n'
    yield f"</{root}>\n"


def _tagged(text: str, label: str | None, attributes: str = "") -> str:
    """A label that cannot be a tag's name is kept in an attribute."""
    tag = _NO_FIELD if label is None else re.sub(r"^(?![A-Za-z])|[^A-Za-z0-9_.-]", "_", label)
    if label is not None and (tag != label or label == _NO_FIELD):
        attributes += f" label={quoteattr(label)}"
    return f"<{tag}{attributes}>{_text(text)}</{tag}>"


def _text(text: str) -> str:
    return escape(text, {"\r": "&#13;"})  # A parser would turn a bare one into a line feed.


@dataclass
class _Piece:
    """A stretch of a record, inside a tag or between two."""

    label: str | None = None
    joins: bool = False  # Whether it carries on a field of the same label that ends just before it.
    chunks: list[str] = field(default_factory=list)


class _Reader:
    """What the XML parser calls. It builds no tree, and refuses deeper nesting as soon as it meets any."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.rows: list[Record | str] = []
        self.pieces: list[_Piece] = []
        self.depth = 0
        self.by_token = self.exact = False

    @property
    def place(self) -> str:
        return f"{self.name}, record {len(self.rows) + 1}"

    def doctype(self, *declaration: object) -> None:
        raise FieldcutError(f"{self.name}: it has a DOCTYPE, whose entities could expand without limit. Delete it.")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        tag = tag.rpartition("}")[2]
        if self.depth == 1:
            self.by_token = tag != _ANYSTYLE_ROOT
        elif self.depth == 2:
            self.pieces, self.exact = [_Piece()], attributes.get(_SPACE) == "preserve"
        elif self.depth == 3:
            label = attributes.get("label", None if self.by_token and tag == _NO_FIELD else tag)
            self.pieces.append(_Piece(label, self.by_token and "first" not in attributes))
        else:
            raise FieldcutError(f"{self.place}: <{tag}> is inside another field. Give each character one field.")

    def data(self, text: str) -> None:
        if self.depth >= 2:
            self.pieces[-1].chunks.append(text)
        elif text.strip():
            raise FieldcutError(
                f"{self.place}: {text.strip()[:40]!r} is outside any record. "
                "Write <dataset><sequence><name>text</name> …</sequence> …</dataset>."
            )

    def end(self, tag: str) -> None:
        if self.depth == 3:
            self.pieces.append(_Piece())
        elif self.depth == 2:
            record = checked(self._record(), self.place)
            self.rows.append(record if self.exact or len(self.pieces) > 1 else record.text)
        self.depth -= 1

    def _record(self) -> Record:
        texts = ["".join(piece.chunks) for piece in self.pieces]
        texts = texts if self.exact else _unindented(texts)
        spans: list[Span] = []
        at, touching = 0, False
        for piece, text in zip(self.pieces, texts, strict=True):
            start, end = at, at + len(text)
            if not self.exact:
                start, end = end - len(text.lstrip()), at + len(text.rstrip())
            if piece.label is not None and start < end:
                if piece.joins and touching and spans[-1].label == piece.label:
                    start = spans.pop().start
                spans.append(Span(start, end, piece.label))
                touching = True
            elif text.strip():
                touching = False
            at += len(text)
        return Record("".join(texts), tuple(spans))


def _unindented(texts: list[str]) -> list[str]:
    """A record's pieces (even ones are between tags) without the file's layout. Both tools part tokens by a space."""
    texts = [re.sub(r"\s+", lambda run: " " if "\n" in run[0] else run[0], text) for text in texts]
    if not any(texts[::2]):
        texts[::2] = [" "] * len(texts[::2])
    texts[0] = texts[0].lstrip()
    texts[-1] = texts[-1].rstrip()
    return texts
