"""Rebuild the tokeniser's character table. A changed table needs a new model format version."""

import unicodedata

import numpy as np

from fieldcut.text import characters as kinds

UNSPACED = ("HIRAGANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
QUOTES = dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’‚", "'")


def kind_of(character):
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if character in "\n\r\v\f\x85\u2028\u2029":
        return kinds.NEWLINE
    if character == "\t":
        return kinds.TAB
    if category[0] == "M" or character in "\u200c\u200d\xad" or name.startswith(("EMOJI MODIFIER", "TAG ")):
        return kinds.MARK
    if category[0] == "Z" or category in ("Cc", "Cf"):
        return kinds.SPACE
    if category[0] == "L":
        if "KATAKANA" in name:
            return kinds.KATAKANA
        if "IDEOGRAPH" in name:
            return kinds.IDEOGRAPH
        if name.startswith(UNSPACED):
            return kinds.SYLLABLE
        return {"Ll": kinds.LOWER, "Lu": kinds.UPPER, "Lt": kinds.UPPER}.get(category, kinds.CASELESS)
    if category[0] == "N":
        return kinds.DIGIT if category == "Nd" else kinds.NUMERAL
    return kinds.PUNCTUATION if category[0] == "P" else kinds.SYMBOL


def folded(character):
    category, plain = unicodedata.category(character), unicodedata.normalize("NFKC", character)
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category == "Pd":
        return "-"
    if len(plain) == 1 and category != "No":
        character = plain
    return QUOTES.get(character, character.lower()[0])


if __name__ == "__main__":
    table = np.array([(ord(folded(chr(c))) - c) << kinds.KIND_BITS | kind_of(chr(c)) for c in range(kinds.CODE_POINTS)])
    starts = np.flatnonzero(np.diff(table, prepend=-1))
    np.save(kinds.RUNS, np.array([starts, table[starts]], "<i4"))
