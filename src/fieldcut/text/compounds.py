"""Runs of tokens that form one thing, such as a URL, a fraction or a card number.

Each token's BOUNDARY says which kind of run a cut before it would part. Long numbers and e-mail addresses also lose
their spelling here, so that no model can learn it.
"""

from fieldcut.arrays import Hashes
from fieldcut.compiled import step
from fieldcut.text.attributes import (
    BEFORE_CAPITAL,
    BEFORE_DIGITS,
    BEFORE_LETTERS,
    BOUNDARY,
    END,
    ENDING,
    IN_FRACTION,
    IN_HYPHENATED,
    IN_LINK,
    IN_NAME,
    IN_NUMBER,
    IN_ORDINAL,
    IN_RANGE,
    KIND,
    LETTER_BITS,
    PREFIX,
    SHAPE,
    SPACED,
    SPACING,
    START,
    STEM,
    TOUCHING,
    WORD,
    mix,
)
from fieldcut.text.characters import CASELESS, DIGIT, KIND_BITS, NUMERAL, SYMBOL, UPPER

PRIVATE_DIGITS = 6  # A number with this many digits, even in groups, is known by its shape alone.
HIDDEN = 0  # The ENDING of a token that has lost its spelling.


def _packed(*endings: str) -> tuple[int, ...]:
    return tuple(sum(ord(c) << LETTER_BITS * i for i, c in enumerate(reversed(ending))) for ending in endings)


_AT, _APOSTROPHE, _COLON, _COMMA, _FULL_STOP, _HYPHEN, _SLASH, _FRACTION_SLASH = map(ord, "@':,.-/⁄")
_IN_ADDRESS, _ENDS_LINK = tuple(map(ord, "._-+%'")), tuple(map(ord, '",|'))
_WWW, _DOI, _ONE, _NINE = _packed("www", "10", "1", "9")
_ORDINALS, _NAME_PREFIXES = _packed("st", "nd", "rd", "th"), _packed("mc", "mac", "de", "di", "du", "la", "le", "van")
_DENOMINATORS = _packed("2", "3", "4", "8", "16")


@step
def mark_compounds(tokens: Hashes) -> None:
    """Set the boundaries of one text's tokens, which start out FREE, and hide the spelling of private ones."""
    for t in range(1, len(tokens)):
        if tokens[t, SPACING] == TOUCHING or tokens[t, KIND] == NUMERAL:
            if tokens[t, KIND] < SYMBOL:
                _mark_word(tokens, t)
            elif _touches(tokens, t + 1) and not tokens[t, BOUNDARY]:
                _mark_inner_sign(tokens, t)
    t = 0
    while t < len(tokens):
        t = _hide_long_number(tokens, t) if tokens[t, KIND] == DIGIT else t + 1


@step
def _mark_word(tokens: Hashes, t: int) -> None:
    """Mark the boundary between letters or digits at t and those just before."""
    before, kind = tokens[t - 1, KIND], tokens[t, KIND]
    if tokens[t, BOUNDARY]:
        return
    if before == DIGIT and kind == NUMERAL and tokens[t, SPACING] <= SPACED:
        tokens[t, BOUNDARY] = IN_FRACTION
    elif before == DIGIT and kind <= UPPER:
        tokens[t, BOUNDARY] = IN_ORDINAL if tokens[t, ENDING] in _ORDINALS else BEFORE_LETTERS
    elif before <= UPPER and kind == DIGIT:
        tokens[t, BOUNDARY] = BEFORE_DIGITS
    elif before <= UPPER and kind <= UPPER:
        tokens[t, BOUNDARY] = IN_NAME if tokens[t - 1, ENDING] in _NAME_PREFIXES else BEFORE_CAPITAL


@step
def _mark_inner_sign(tokens: Hashes, t: int) -> None:
    """Mark whatever the sign at t, which touches both of its neighbours, holds together."""
    sign, before, after = _sign(tokens, t), tokens[t - 1, KIND], tokens[t + 1, KIND]
    digits, first, stop, boundary = before == DIGIT and after == DIGIT, t - 1, t + 2, IN_LINK
    if sign == _AT:
        first, stop = _address(tokens, t)
    elif _starts_link(tokens, t):
        stop = _end_of_link(tokens, t)
    elif digits and sign in (_SLASH, _FRACTION_SLASH):
        first, boundary = _start_of_fraction(tokens, t), IN_FRACTION
    elif digits and (sign == _FULL_STOP or (sign == _COMMA and _length(tokens, t + 1) == 3)):
        boundary = IN_NUMBER
    elif digits and sign == _HYPHEN:
        boundary = IN_RANGE
    elif before <= CASELESS and after <= CASELESS and sign in (_HYPHEN, _APOSTROPHE):
        boundary = IN_HYPHENATED
    else:
        return
    for inner in range(first + 1, stop):
        tokens[inner, BOUNDARY] = boundary


@step
def _starts_link(tokens: Hashes, t: int) -> bool:
    """Whether the sign at t is the first in "http://", "www." or "10.1000/"."""
    sign, before = _sign(tokens, t), tokens[t - 1, ENDING]
    if sign == _COLON:
        return _sign(tokens, t + 1) == _SLASH and _sign(tokens, t + 2) == _SLASH
    is_doi = before == _DOI and _length(tokens, t + 1) >= 4 and _sign(tokens, t + 2) == _SLASH
    return bool(sign == _FULL_STOP and (before == _WWW or is_doi))


@step
def _end_of_link(tokens: Hashes, t: int) -> int:
    """The token after the last letters or digits of the link that goes on at t."""
    stop = t
    while _touches(tokens, t) and _sign(tokens, t) not in _ENDS_LINK and (_is_plain(tokens, t) or _sign(tokens, t)):
        t += 1
        stop = t if _is_plain(tokens, t - 1) else stop
    return stop


@step
def _address(tokens: Hashes, at: int) -> tuple[int, int]:
    """The tokens of the e-mail address around the "@" at `at`, which it hides; an empty range if there is none."""
    first, stop, t = at, at, at + 1
    while _touches(tokens, t) and (_is_plain(tokens, t) or _sign(tokens, t) in (_FULL_STOP, _HYPHEN)):
        if tokens[t, KIND] <= CASELESS and (stop > at or _sign(tokens, t - 1) == _FULL_STOP):
            stop = t + 1
        t += 1
    t = at
    while stop > at and _touches(tokens, t) and (_is_plain(tokens, t - 1) or _sign(tokens, t - 1) in _IN_ADDRESS):
        t -= 1
        first = t if _is_plain(tokens, t) else first
    _hide(tokens, first, stop)
    return first, stop


@step
def _start_of_fraction(tokens: Hashes, slash: int) -> int:
    """The first token of "1/2" or "1 1/2"; past its end if the digits around `slash` are no common fraction."""
    top, bottom = tokens[slash - 1, ENDING], tokens[slash + 1, ENDING]
    in_date = _sign(tokens, slash - 2) == _SLASH or _sign(tokens, slash + 2) == _SLASH
    if in_date or bottom not in _DENOMINATORS or not _ONE <= top <= min(bottom - 1, _NINE):
        return slash + 1
    whole = slash - 3 if tokens[slash - 1, BOUNDARY] == IN_RANGE else slash - 2
    is_mixed = whole >= 0 and tokens[whole, KIND] == DIGIT and tokens[whole + 1, SPACING] <= SPACED
    return whole if is_mixed else slash - 1


@step
def _hide_long_number(tokens: Hashes, first: int) -> int:
    """Hide the number at `first`, whose groups may be parted by one space or sign, if it is long; return its end."""
    digits, stop = _length(tokens, first), first + 1
    while stop < len(tokens):
        parted = _sign(tokens, stop) in (_HYPHEN, _FULL_STOP, _COMMA) and _touches(tokens, stop + 1)
        group = stop + parted
        if tokens[group, KIND] != DIGIT or tokens[stop, SPACING] > (TOUCHING if parted else SPACED):
            break
        digits, stop = digits + _length(tokens, group), group + 1
    if digits >= PRIVATE_DIGITS:
        _hide(tokens, first, stop)
    return stop


@step
def _hide(tokens: Hashes, first: int, stop: int) -> None:
    for t in range(first, stop):
        if tokens[t, KIND] < SYMBOL:
            tokens[t, WORD] = tokens[t, STEM] = tokens[t, PREFIX] = mix(2, tokens[t, SHAPE])
            tokens[t, ENDING] = HIDDEN


@step
def _sign(tokens: Hashes, t: int) -> int:
    """The punctuation mark or symbol at t, or 0 if there is none."""
    return int(tokens[t, SHAPE] >> KIND_BITS if 0 <= t < len(tokens) and tokens[t, KIND] >= SYMBOL else 0)


@step
def _touches(tokens: Hashes, t: int) -> bool:
    return bool(t < len(tokens) and tokens[t, SPACING] == TOUCHING)


@step
def _is_plain(tokens: Hashes, t: int) -> bool:
    """Whether t is digits, or letters of a script that parts its words with spaces."""
    return bool(tokens[t, KIND] <= CASELESS or tokens[t, KIND] == DIGIT)


@step
def _length(tokens: Hashes, t: int) -> int:
    return int(tokens[t, END] - tokens[t, START])
