"""How much of the text around a span its reader is shown. The less that is, the more spans share a shape."""

import numpy as np

from fieldcut.arrays import Characters, Ints, Offsets
from fieldcut.compiled import kernel, step
from fieldcut.text.characters import DIGIT, IDEOGRAPH, KIND_BITS, SYLLABLE, TABLE
from fieldcut.values.nearby_marks import MARKS, NEARBY, mark_shown
from fieldcut.values.shapes import Excerpts

# An excerpt ends after a word of this many letters or a number of this many digits, or else this far from its span.
# Shorter words may be symbols, or lead to a word that matters, as "to" and "per" do.
WORD_LETTERS, _SERIAL_NUMBER, _REACH = 4, 10, 40

_SIGNS, _AFTER_A_YEAR = tuple(map(ord, "-−–")), tuple(map(ord, "s'’0123456789"))
_SPACE, _COMMA, _SEMICOLON, _COLON = map(ord, " ,;:")
_MARKS = len(MARKS)


def excerpts_of(kind: str, records: Excerpts, with_marks: bool) -> Excerpts:
    """The excerpt of each span. Its extra is its floor × len(MARKS) + the decimal mark that its record shows."""
    found = _excerpts(*records, TABLE, kind == "year", kind == "quantity", with_marks and kind != "year")
    return Excerpts(records.characters, found[0], records.starts, records.ends, found[1], found[2])


@kernel
def _excerpts(
    characters: Characters,
    lows: Offsets,
    starts: Offsets,
    ends: Offsets,
    highs: Offsets,
    floors: Offsets,
    table: Ints,
    is_year: bool,
    is_quantity: bool,
    with_marks: bool,
) -> Offsets:
    """An array (3, spans): where each excerpt starts and ends, and its extra."""
    found = np.zeros((3, len(starts)), np.int64)
    for span in range(len(starts)):
        low, start, end, high = lows[span], starts[span], ends[span], highs[span]
        mark = mark_shown(characters, max(low, start - NEARBY), min(high, end + NEARBY)) if with_marks else 0
        if is_year:  # Room for the "'s " of a decade
            low, high = start, min(end + 3, high) if end < high and characters[end] in _AFTER_A_YEAR else end
        elif is_quantity:  # Its unit is in the span, so only a sign, and the space before that, can be outside.
            low, high = max(start - 2, low) if low < start and characters[start - 1] in _SIGNS else start, end
        else:
            low = _past_a_word(characters, table, start - 1, low - 1, -1) + 1
            high = _past_a_word(characters, table, end, high, 1)
        found[0, span], found[1, span], found[2, span] = low, high, max(floors[span] - low, 0) * _MARKS + mark
    return found


@step
def _past_a_word(characters: Characters, table: Ints, first: int, stop: int, direction: int) -> int:
    """Walk from `first` towards `stop`, past a word or to the end of a clause. Return where the walk ends."""
    at, letters, digits = first, 0, 0
    while at != stop and abs(at - first) < _REACH:
        kind = table[characters[at]] % (1 << KIND_BITS)
        is_letter = kind < DIGIT or kind in (IDEOGRAPH, SYLLABLE)
        if (letters >= WORD_LETTERS and not is_letter) or digits == _SERIAL_NUMBER:
            break
        letters, digits = (letters + 1) * is_letter, (digits + 1) * (kind == DIGIT)
        at += direction
        mark = at - 2 if direction > 0 else at + 1  # A clause's mark is kept, with the character after it.
        if (direction < 0 or mark >= first) and (
            characters[mark] in (_SEMICOLON, _COLON) or (characters[mark] == _COMMA and characters[mark + 1] == _SPACE)
        ):
            break
    return at
