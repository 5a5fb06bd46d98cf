"""What kind of character each code point is, and what it folds to.

The table ships with the package, so a model cuts alike whichever Unicode version Python has.
`scripts/character_table.py` rebuilds it.
"""

from pathlib import Path

import numpy as np

from fieldcut.arrays import Ints

# Letters and digits form runs. Each ideograph, kana, syllable of an unspaced script, symbol or mark stands alone.
(
    LOWER,
    UPPER,
    CASELESS,
    KATAKANA,
    DIGIT,
    IDEOGRAPH,
    SYLLABLE,
    NUMERAL,
    SYMBOL,
    PUNCTUATION,
    MARK,
    SPACE,
    TAB,
    NEWLINE,
) = range(14)
KIND_BITS = 4
CODE_POINTS = 0x110000
RUNS = Path(__file__).with_name("characters.npy")  # (2, runs): where each run of equal entries starts, and its entry


def _table() -> Ints:
    starts, entries = np.load(RUNS)
    return np.repeat(entries, np.diff(starts, append=CODE_POINTS))


TABLE = _table()  # For code point c: (folded − c) << KIND_BITS | kind
