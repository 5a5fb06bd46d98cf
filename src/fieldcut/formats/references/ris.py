"""RIS: a tag and a value on each line."""

from collections.abc import Iterable, Iterator

from fieldcut.formats.references.authors import OTHERS, Name
from fieldcut.formats.references.entries import Entry

_KINDS = {
    "article": "JOUR",
    "inproceedings": "CONF",
    "incollection": "CHAP",
    "book": "BOOK",
    "phdthesis": "THES",
    "techreport": "RPRT",
    "misc": "GEN",
}
_TAGS = {
    "TI": ("title",),
    "T2": ("journal", "booktitle"),
    "T3": ("series",),
    "PY": ("year",),
    "VL": ("volume",),
    "IS": ("issue",),
    "SP": ("first_page",),
    "EP": ("last_page",),
    "ET": ("edition",),
    "PB": ("publisher", "institution"),
    "CY": ("address",),
    "M3": ("type",),
    "DO": ("doi",),
    "UR": ("url",),
    "SN": ("isbn", "issn"),
    "N1": ("note",),
}


def ris_entries(entries: Iterable[Entry]) -> Iterator[str]:
    """The text of each entry. RIS has no way to say "et al."."""
    for entry in entries:
        lines = [("TY", _KINDS[entry.kind])]
        for tag, names in (("AU", entry.authors), ("ED", entry.editors)):
            lines += [(tag, _name(name)) for name in names if name is not OTHERS]
        for tag, parts in _TAGS.items():
            if text := "; ".join(entry.parts[part] for part in parts if part in entry.parts):
                lines.append((tag, text))
        yield "".join(f"{tag}  - {text}\n" for tag, text in lines) + "ER  - \n\n"


def _name(name: Name) -> str:
    return ", ".join(filter(None, name))
