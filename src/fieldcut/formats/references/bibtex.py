"""BibTeX, in UTF-8."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from fieldcut.formats.references.authors import OTHERS, Name
from fieldcut.formats.references.entries import Entry

_ESCAPES = str.maketrans(
    {
        **{mark: "\\" + mark for mark in "#$%&_"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        # BibTeX counts every brace, even after a backslash, so each gets a partner that prints nothing.
        "{": r"\{\vphantom{\}}",
        "}": r"\vphantom{\{}\}",
    }
)
_URL_ESCAPES = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})  # A link is read verbatim.
_PARTS_A_NAME = re.compile(r",|\band\b", re.IGNORECASE)


def bibtex_entries(entries: Iterable[Entry]) -> Iterator[str]:
    """The text of each entry. Keys are like `okafor1998`, then `okafor1998-2`."""
    used = Counter[str]()
    for entry in entries:
        used[key := _key(entry)] += 1
        fields = "".join(f"  {name} = {{{text}}},\n" for name, text in _fields(entry))
        yield f"@{entry.kind}{{{key}{f'-{used[key]}' if used[key] > 1 else ''},\n{fields}}}\n\n"


def _key(entry: Entry) -> str:
    names = [*entry.authors, *entry.editors]
    letters = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", names[0].family).lower()) if names else ""
    return (letters[:20] or "ref") + entry.parts.get("year", "")


def _fields(entry: Entry) -> Iterator[tuple[str, str]]:
    for field, names in (("author", entry.authors), ("editor", entry.editors)):
        if names:
            yield field, " and ".join(map(_name, names))
    renamed = {"issue": "number", "institution": "school" if entry.kind == "phdthesis" else "institution"}
    for part, text in entry.parts.items():
        if part == "first_page":
            yield "pages", "--".join(filter(None, (text, entry.parts.get("last_page")))).translate(_ESCAPES)
        elif part in ("doi", "url"):
            yield part, text.translate(_URL_ESCAPES)
        elif part in ("title", "booktitle"):  # A second pair of braces keeps a style from changing the capitals.
            yield part, f"{{{text.translate(_ESCAPES)}}}"
        elif part != "last_page":
            yield renamed.get(part, part), text.translate(_ESCAPES)


def _name(name: Name) -> str:
    """A name as "family, suffix, given". Braces keep an organisation whole."""
    if name is OTHERS:
        return "others"
    pieces = [piece.translate(_ESCAPES) for piece in (name.family, name.suffix, name.given) if piece]
    return ", ".join(f"{{{piece}}}" if not name.given or _PARTS_A_NAME.search(piece) else piece for piece in pieces)
