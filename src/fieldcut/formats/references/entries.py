"""From a record's fields to the parts of a bibliography's entry."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from fieldcut.errors import FieldcutError
from fieldcut.formats.references.authors import Name, names_in
from fieldcut.records import Record

# Each part of an entry, with the other field names that stand for it. A venue is a journal, a book or a publisher.
PARTS = {
    "author": "authors creator creators",
    "editor": "editors",
    "title": "articletitle",
    "journal": "journaltitle journalname periodical magazine",
    "booktitle": "book proceedings conference",
    "venue": "container containertitle source",
    "series": "",
    "year": "date issued published",
    "volume": "vol",
    "issue": "number no",
    "pages": "page pp pagerange",
    "edition": "",
    "publisher": "",
    "address": "location place city",
    "institution": "school university organization organisation",
    "type": "tech report genre thesis",
    "doi": "",
    "url": "web link",
    "isbn": "",
    "issn": "",
    "note": "notes",
}
_USUAL = {name: part for part, names in PARTS.items() for name in (part, *names.split())}

_CAPTIONS = {
    "booktitle": re.compile(r"^in:? ", re.IGNORECASE),
    "venue": re.compile(r"^In:? (?!Vi[tv])"),
    "volume": re.compile(r"^vol(?:ume)?\b\.? ?", re.IGNORECASE),
    "issue": re.compile(r"^(?:no|nr|number|issue)\b\.? ?", re.IGNORECASE),
    "pages": re.compile(r"^(?:pages?|pp?|S(?=\.))\b\.? ?|^pp(?=\d)"),
    "url": re.compile(r"^(?:available|retrieved|url)\b[a-z ]*?:? (?=http|www)", re.IGNORECASE),
    "doi": re.compile(r"^(?:doi ?:? ?)?(?:https?://(?:dx\.)?doi\.org/)?", re.IGNORECASE),
}
_ENCLOSED = re.compile(r"\(([^()]*)\)|\[([^][]*)\]|\"([^\"]*)\"|“([^“”]*)”|‘([^‘]*)’|«([^«»]*)»")
_ABBREVIATED = re.compile(r"\w\. ?\w[^.]*\.$")  # "Phys. Rev.", whose last full stop is its own
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_PAGES = re.compile(r"([A-Za-z]?\d+) ?(?:[-‐‑‒–—−]{1,2}|to) ?([A-Za-z]?\d+)")
_VOLUME_AND_ISSUE = re.compile(r"(\w+)(?: ?\(([^()]+)\)?|,? no\.? ?(\w+))", re.IGNORECASE)
_MEETING = re.compile(
    r"\b(?:proc(?:eedings)?|conf(?:erence)?|symp(?:osium)?|workshop|congress|meeting)\b", re.IGNORECASE
)
_PUBLISHER = re.compile(r"\b(?:press|publish\w+|verlag|books|sons)\b", re.IGNORECASE)
_THESIS = re.compile(r"\b(?:thesis|dissertation)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One reference. No text in it has a line break."""

    kind: str  # As BibTeX names it: article, inproceedings, incollection, book, phdthesis, techreport or misc
    authors: Sequence[Name]
    editors: Sequence[Name]
    parts: Mapping[str, str]  # The others of PARTS, less "venue" and "pages", and "first_page" and "last_page"


def check_parts(cite: Mapping[str, str], labels: Sequence[str]) -> None:
    """Refuse `cite` unless it gives a part of an entry for each of some `labels`."""
    for label, part in cite.items():
        if label not in labels:
            raise FieldcutError(f"There is no field {label!r}. Name one of: {', '.join(labels)}.")
        if not _part_called(str(part)):
            raise FieldcutError(f"A reference has no part {part!r} for {label!r}. Use one of: {', '.join(PARTS)}.")


def entries_of(records: Iterable[Record], cite: Mapping[str, str]) -> Iterator[Entry]:
    """An entry for each record that has any text. A field fills the part that `cite` or else its own name says."""
    return (_entry(record, cite) for record in records if record.text.strip())


@cache
def _part_called(name: str) -> str | None:
    return _USUAL.get(re.sub(r"[\W_]", "", name).lower())


def _entry(record: Record, cite: Mapping[str, str]) -> Entry:
    names: dict[str, list[Name]] = {"author": [], "editor": []}
    parts: dict[str, str] = {}
    notes = [] if record.spans else [_one_line(record.text)]
    for span in record.spans:
        part = _part_called(cite.get(span.label, span.label))
        text = _one_line(span.name or record.text[span.start : span.end])
        if part in names:
            names[part] += names_in(text)
        elif not (text := _bare(text, part)):
            continue
        elif part == "note":
            notes.append(text)
        elif part in ("title", "journal", "booktitle", "venue", "address") and part in parts:
            parts[part] += f", {text}"
        elif part and (found := _parted(part, text)) and not found.keys() & parts.keys():
            parts |= found
        else:
            notes.append(f"{span.label}: {text}")
    if notes:
        parts["note"] = "; ".join(notes)
    if venue := parts.pop("venue", None):
        part = _part_of_venue(venue, parts, bool(names["editor"]))
        parts[part] = f"{parts[part]}, {venue}" if part in parts else venue
    return Entry(_kind(parts), names["author"], names["editor"], parts)


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())


def _bare(text: str, part: str | None) -> str:
    """`text` without the punctuation that parted it from its neighbours, or a caption such as "pp."."""
    text = text.strip(" ,;:")
    if not _ABBREVIATED.search(text) or part == "title":
        text = text.rstrip(". ")
    if enclosed := _ENCLOSED.fullmatch(text):
        return _bare(enclosed[enclosed.lastindex or 0], part)
    return _CAPTIONS[part].sub("", text) if part in _CAPTIONS else text


def _parted(part: str, text: str) -> dict[str, str]:
    """The parts that a field's text fills. A date with no year fills none."""
    if part == "year":
        return {"year": year[0]} if (year := _YEAR.search(text)) else {}
    if part == "volume" and (both := _VOLUME_AND_ISSUE.fullmatch(text)):
        return {"volume": both[1], "issue": both[2] or both[3]}
    if part in ("doi", "url"):  # A space in one is where its line was broken.
        return {part: text.replace(" ", "")}
    if part != "pages":
        return {part: text}
    if not (pages := _PAGES.fullmatch(text.rstrip("."))):
        return {"first_page": text}
    first, last = pages.groups()
    in_full = first[: max(0, len(first) - len(last))] + last  # "403-10" ends at 410.
    return {"first_page": first, "last_page": in_full if last.isdecimal() and in_full > first else last}


def _part_of_venue(venue: str, parts: Mapping[str, str], is_edited: bool) -> str:
    if (_MEETING.search(venue) and "volume" not in parts) or is_edited:
        return "booktitle"
    is_in_a_journal = not parts.keys().isdisjoint(("volume", "issue", "first_page"))
    return "journal" if is_in_a_journal or not _PUBLISHER.search(venue) else "publisher"


def _kind(parts: Mapping[str, str]) -> str:
    if "journal" in parts:
        return "article"
    if "booktitle" in parts:
        return "incollection" if "publisher" in parts and not _MEETING.search(parts["booktitle"]) else "inproceedings"
    if _THESIS.search(parts.get("type", "")):
        return "phdthesis"
    if "type" in parts or ("institution" in parts and "publisher" not in parts):
        return "techreport"
    return "book" if "publisher" in parts or "isbn" in parts else "misc"
