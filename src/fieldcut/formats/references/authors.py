"""Parting a list of authors into names, in the styles that bibliographies use."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ROLE = re.compile(
    r"^\W*(?:in\b:?(?= )|(?:edited |ed\. )?by\b)|[\s,(]+(?:(?<=\()(?:eds?|hg|dir)|(?<=, )eds?|eds|editors?|hrsg)\W*$"
    r"|(?-i: ed\.)\W*$",
    re.IGNORECASE,
)
_OTHERS = re.compile(r"\bet\.? ?al\b\.?|\band others\b|\b(?-i:u\. ?a\.)|\.{3}|(?:\. ){2}\.|…", re.IGNORECASE)
_AND = re.compile(r"[;&·、]| [–—] |(?<![\w-])(?:and|AND|und|et|with)(?![\w-])|(?<=\s)[ye](?=\s+\w\.)|(?<=\.\s)[ye]\s")
_COMMA = re.compile(r"[,，]")
_WORD = re.compile(r"[^\s.]+(?:\.-[^\s.]+)*\.?")
_SUFFIX = re.compile(r"(?:Jr|JR(?=\.)|Sr|Jnr|II|III|2nd|3rd|\dth)\.?")
_PARTICLE = re.compile(r"v[ao]n|de[nrl]?|d[aiu]|d[ao]s|della|l[ae]|te[nr]|el|al|st\.?", re.IGNORECASE)
_ORGANISATION = re.compile(
    r"\b(?:agency|association|board|bureau|cent(?:er|re)s?|collab(?:oration)?|commi(?:ssion|ttee)|company|consortium"
    r"|corp(?:oration)?|council|department|foundation|group|inc|institutes?|laborator(?:y|ies)|ltd|ministry|nations"
    r"|office|organi[sz]ation|project|society|team|university)\b",
    re.IGNORECASE,
)


class Name(NamedTuple):
    """A person. An organisation, or a name in one piece, has only `family`."""

    family: str
    given: str = ""
    suffix: str = ""


OTHERS = Name("others")  # Stands for "et al."


def names_in(text: str) -> list[Name]:
    """The names in a list such as "Rumelhart, D. E., & Hinton, G.", "Altschul SF, Gish W" or "W. Diffie et al."."""
    text, others = _OTHERS.subn(";", _ROLE.sub("", " ".join(text.split())))
    if _ORGANISATION.search(text) and not any(map(_is_initials, _WORD.findall(text))):
        names = [Name(name) for part in text.split(";") if (name := part.strip(" ,.:"))]
    else:
        groups = [pieces for group in _AND.split(text) if (pieces := _pieces(group))]
        are_surnames = all(len(piece) == 1 for group in groups for piece in group) and any(len(g) % 2 for g in groups)
        names = [name for group in groups for name in _names_of(group, are_surnames)]
    return names + [OTHERS] * bool(others)


def _pieces(group: str) -> list[list[str]]:
    """The words between each two commas."""
    pieces = (_WORD.findall(piece.replace(" .", ".").strip(" :()[]")) for piece in _COMMA.split(group))
    return [words for piece in pieces if (words := [word for word in piece if any(map(str.isalnum, word))])]


def _names_of(pieces: list[list[str]], are_surnames: bool) -> Iterator[Name]:
    """The names in pieces that only commas part. A comma may end a name, or follow its surname."""
    suffixes: dict[int, str] = {}
    parts: list[list[str]] = []
    for words in pieces:
        if _SUFFIX.fullmatch(words[-1]) and (parts or len(words) > 2):
            *words, suffix = words
            suffixes[len(parts) - (not words)] = suffix
        if words:
            parts.append(words)
    at = 0
    while at < len(parts):
        if at + 1 < len(parts) and _is_inverted(parts[at], parts[at + 1], are_surnames, len(parts) == 2):
            yield Name(_spelled(parts[at]), _given(parts[at + 1]), suffixes.get(at) or suffixes.get(at + 1, ""))
            at += 2
        else:
            yield _name_of(parts[at])._replace(suffix=suffixes.get(at, ""))
            at += 1


def _is_inverted(first: list[str], second: list[str], are_surnames: bool, is_whole: bool) -> bool:
    """Whether two pieces are one name, as "Kohonen, Teuvo" and "De Raedt, L." are. `is_whole` if there is no third."""
    has_initials = any(_is_initials(word) and (len(first) > 1 or "." in word) for word in first)
    if _is_initials(second[0]) and all(_is_initials(word) or word.islower() for word in second):
        return not has_initials or (first[0].isupper() and "." not in "".join(first))
    if has_initials or are_surnames or not _is_cased(first[0]) or _is_initials(second[0]):
        return False
    return (is_whole and len(second) == 1) or all(map(_PARTICLE.fullmatch, first[:-1]))


def _name_of(words: list[str]) -> Name:
    """A name with no comma: "Altschul SF", "A. J. van Doorn" or "Tim Berners-Lee"."""
    if len(words) == 1 or not _is_cased(words[0]) or _ORGANISATION.search(" ".join(words)):
        return Name(_spelled(words))
    initials = list(map(_is_initials, words))
    leads_with_initial = initials[0] and ("." in words[0] or len(words[0]) < len(words[-1]))
    if initials[-1] and not leads_with_initial:
        first = initials.index(True, 1)
        return Name(_spelled(words[:first]), _given(words[first:]))
    first = len(words) - 1
    while (
        first > 1 and not initials[first - 1] and (words[first - 1].islower() or _PARTICLE.fullmatch(words[first - 1]))
    ):
        first -= 1
    return Name(_spelled(words[first:]), _given(words[:first]))


def _is_initials(word: str) -> bool:
    """Whether `word` is like "D.", "SF", "J.-S." or "Yu."."""
    letters = word.replace(".", "").replace("-", "")
    is_abbreviated = word in ("Ch.", "Kh.", "Ph.", "Th.", "Yu.", "Ya.") or (word[1:3] == ".-" and len(letters) == 2)
    return is_abbreviated or (letters.isalpha() and letters.isupper() and len(letters) <= 3)


def _is_cased(word: str) -> bool:
    return word.lower() != word.upper()


def _given(words: list[str]) -> str:
    """Given names, with "SF" as "S. F.", which a reference manager would otherwise take for one name."""

    def dotted(word: str) -> str:
        if not _is_initials(word):
            return word.rstrip(".")
        return "-".join(" ".join(f"{letter}." for letter in part) for part in word.replace(".", "").split("-"))

    return " ".join(word if _is_initials(word) and not word.isupper() else dotted(word) for word in words)


def _spelled(words: list[str]) -> str:
    return " ".join(words).rstrip(".")
