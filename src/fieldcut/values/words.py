"""Numbers in English, German, French and Spanish words. text2num reads the whole ones; fractions are read here."""

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from text_to_num import text2num

from fieldcut.values.context import SpanContext
from fieldcut.values.lexicon import lexicon, matches
from fieldcut.values.numerals import EXACT, SMALLEST
from fieldcut.values.patterns import any_of

# How numbers begin in each language. Turning down any other word would take text2num many times as long.
_OPENINGS = {
    "en": re.compile(r"zero|n[ao]ught|one|tw|th[rio]|f[oi][urvf]|six|seven|eigh|nin|ten|elev|hundred|[mb]illi|trilli"),
    "de": re.compile(r"null|ein|zw|drei|vier|f[üu]|sech|sieb|acht|neun|zehn|elf|hundert|tausend|[mb]illi"),
    "fr": re.compile(r"z[ée]ro|un|deux|tr[eo]|qu[ai]|cin|six|sep|hui|neu|di|onz|douz|seiz|vin|soix|oct|non|cent|mil"),
    "es": re.compile(r"cero|un|do[sc]|tre|cua|ci[ne]|se[ist]|siet|och|nuev|nov|die|onc|cat|qui|vein|mil"),
}
LANGUAGES = tuple(_OPENINGS)
WORD = re.compile(r"[^\W\d_]+")

_LONGEST = 8  # Words in a number below a scale word: "neuf cent quatre vingt dix neuf" has six.
_NEXT_WORD = re.compile(r"(?:\s{1,3}|-)?([^\W\d_]{1,80})\b")
_JOINERS = frozenset({"and", "et", "und", "y"})
_HUNDREDS = frozenset({"hundred", "hundert", "cent", "cents"})
_ARTICLES = frozenset({"a", "an", "eine", "einen", "einem", "einer"})
# Spellings that text2num does not take
_RESPELLED = {"veintiún": "veintiuno", "veintiun": "veintiuno", "veintidos": "veintidós", "veintitres": "veintitrés"}
_NOT_NUMBERS = frozenset({"o", "hundreds", "thousands", "millions", "billions", "cientos", "miles"})
_PARTS = {
    **dict.fromkeys(("half", "halb", "halbe", "halben", "demi", "demie", "medio", "media"), 2),
    **dict.fromkeys(("third", "thirds", "drittel", "tiers", "tercio", "tercios"), 3),
    **dict.fromkeys(("quarter", "quarters", "viertel", "quart", "quarts", "cuarto", "cuartos"), 4),
}
_PART = re.compile(rf"[\s-]?({'|'.join(_PARTS)})\b(?: (?:of|de)\b)?(?:[ -]an?\b)?", re.IGNORECASE)
_AND_A_HALF = re.compile(r"[ -](?:and[ -]a[ -]half|et demie?|y medi[oa]|(?:und )?einhalb)\b", re.IGNORECASE)
_PLUS = re.compile(r"[ -](?:and|und|et|y)[ -]| ?[&+] ?", re.IGNORECASE)
_GERMAN_HALVES = re.compile(r"anderthalb\b|([^\W\d_]{3,20}?)(?:und)?einhalb\b", re.IGNORECASE)
_POINT = re.compile(r" (?:point|komma|virgule|coma|punto) ", re.IGNORECASE)
_FRACTION = re.compile(r" ?([¼-¾⅐-⅞])|[ -]?(\d{1,3}) ?[/⁄] ?(\d{1,3})(?![\d/])")
MAY_ADD_A_FRACTION = any_of(_AND_A_HALF, _PLUS, _FRACTION)
HALF = Decimal("0.5")


def spelled(context: SpanContext, at: int) -> tuple[Decimal, int] | None:
    """The number that is spelled from `at` up to any scale word, and its end."""
    text = context.text
    first = _NEXT_WORD.match(text, at)
    if not first or not may_open_a_number(first[1]):
        return None
    if halves := _GERMAN_HALVES.match(text, at):
        units = _whole((halves[1] or "ein").lower())
        return None if units is None else (EXACT.add(units, HALF), halves.end())
    count, end = _whole_at(context, at) or (None, at)
    if (part := _PART.match(text, end)) and part[1].lower() in _PARTS:
        if part[1].lower() == "third" and count != 1:  # An ordinal, as in "twenty-third"
            return None
        return ratio(count or 1, _PARTS[part[1].lower()]), part.end()
    if count is None:
        return None
    decimals = ""
    if point := _POINT.match(text, end):
        at = point.end()
        while len(decimals) < _LONGEST and (digits := _whole_at(context, at, longest=1 if decimals else _LONGEST)):
            decimals += str(digits[0])
            at = end = digits[1]
    return Decimal(f"{count}.{decimals}"), end


def and_a_half(text: str, at: int) -> int | None:
    """The end of "and a half" at `at`."""
    half = _AND_A_HALF.match(text, at)
    return half.end() if half else None


def added_fraction(context: SpanContext, at: int) -> tuple[Decimal, int] | None:
    """The value and end of the fraction that follows a whole number at `at`: "½", "and 1/4", "and three quarters"."""
    text = context.text
    if half := and_a_half(text, at):
        return HALF, half
    plus = _PLUS.match(text, at)
    part = (fraction(text, plus.end()) or spelled(context, plus.end())) if plus else fraction(text, at)
    return part if part and 0 < part[0] < 1 else None


def fraction(text: str, at: int) -> tuple[Decimal, int] | None:
    """The value of "½" or "1/2" at `at`, and its end."""
    found = _FRACTION.match(text, at)
    if not found:
        return None
    above, below = map(int, unicodedata.normalize("NFKC", found[1]).split("⁄") if found[1] else found.group(2, 3))
    return (ratio(above, below), found.end()) if below else None


def ratio(above: int, below: int) -> Decimal:
    """above / below, rounded if it has more decimals than a value may."""
    value = EXACT.divide(above, below)
    return value if value == (rounded := EXACT.quantize(value, SMALLEST)) else rounded


def _whole_at(context: SpanContext, at: int, longest: int = _LONGEST) -> tuple[int, int] | None:
    """The longest run of words from `at` that spells a whole number, and its end."""
    text, words, ends = context.text, list[str](), list[int]()
    while len(words) < longest and (found := _NEXT_WORD.match(text, at)):
        word = _RESPELLED.get(found[1].lower(), found[1].lower())
        if word == "once" and not (words or context.conventions.language == "es" or _is_counted(context, found.end())):
            return None  # Eleven only in Spanish
        if not words and word in _ARTICLES:
            return _counted_by_article(context, found.end())
        is_scale = word not in _HUNDREDS and word in context.conventions.scales
        if is_scale or word in _NOT_NUMBERS or (word not in _JOINERS and _whole(word) is None):
            break
        words.append(word)
        ends.append(at := found.end())
    if words[-1:] in (["cent"], ["cents"]) and not _is_counted(context, at):
        words.pop()  # "Deux cents euros" is two hundred, but "deux cents" alone is small change.
    for count in range(len(words), 0, -1):
        splits_a_hundred = count < len(words) and words[count] in _HUNDREDS  # "one hundred and two | hundred"
        if not splits_a_hundred and (value := _whole(" ".join(words[:count]))) is not None:
            return value, ends[count - 1]
    return None


def _counted_by_article(context: SpanContext, at: int) -> tuple[int, int] | None:
    """ "A" is a number only in the likes of "a hundred", "a half", "a million" and "a dollar"."""
    word = _NEXT_WORD.match(context.text, at)
    if word and word[1].lower() == "hundred":
        return _whole_at(context, at)
    return (1, at) if word and len(word[1]) > 2 and (word[1].lower() in _PARTS or _is_counted(context, at)) else None


def _is_counted(context: SpanContext, at: int) -> bool:
    """Whether a scale word or a currency follows `at`."""
    return bool(matches(context.conventions.scales, context.text, at) or matches(lexicon().after, context.text, at))


@lru_cache(maxsize=1 << 14)
def may_open_a_number(word: str) -> bool:
    """Whether a number can begin with `word`. Most words that follow an amount are turned away here."""
    word = _RESPELLED.get(word.lower(), word.lower())
    return word in _ARTICLES or word in _PARTS or word.endswith("halb") or _whole(word) is not None


@lru_cache(maxsize=4096)
def _whole(words: str) -> int | None:
    words = words.replace("einstausend", "eintausend")
    for language, opening in _OPENINGS.items():
        if opening.match(words):
            with suppress(ValueError):
                return int(text2num(words, language))
    return None
