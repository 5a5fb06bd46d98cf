"""The table of token attributes that the tokeniser fills, with a row for each token, and the hash that it uses."""

from fieldcut.compiled import step

# START, END          code points from the start of the token's own text
# KIND                the kind of its first character
# SPACING             the white space before it
# WORD, PREFIX, STEM  hashes of its case-folded letters: all, the first three (one digit of a number), the first four
# ENDING              its last three letters, packed
# SHAPE               for a mark, the mark itself; for a run, its case and rough length. The low bits are its KIND
# NESTING             two inside brackets, plus one inside quotes
# SIZE                its letters or digits
# BOUNDARY            what a cut just before it would part
START, END, KIND, SPACING, WORD, SHAPE, PREFIX, STEM, ENDING, NESTING, SIZE, BOUNDARY = range(12)
# These are filled later, by `lexicon.look_up`: its entry among the word classes, that of the longest phrase that it is
# in, and the same for the user's own lists. The last two have the token's place in the phrase in their low bits.
ENTRY, PHRASE, LISTED = range(12, 15)
NEXT_START = 15  # While they are filled, the next token at which a phrase may start
ATTRIBUTES = 16

TOUCHING, SPACED, WIDE, NEW_LINE, FIRST = range(5)  # The values of SPACING.
SPACING_ROOM = 8  # A spacing times this leaves room to add another, in a feature that holds two.
LETTER_BITS = 21  # Of each code point in an ENDING.
OPEN_ROUND, OPEN_SQUARE, CLOSE_ROUND, CLOSE_SQUARE, QUOTE = map(ord, '([)]"')

# The values of BOUNDARY. A link is a URL, a DOI or an e-mail address.
(
    FREE,
    IN_LINK,
    IN_FRACTION,  # 1|/|2, 1 |1/2, 84|½
    IN_NUMBER,  # 1|,|250
    IN_ORDINAL,  # 147|th
    IN_NAME,  # Mc|Cormick
    BEFORE_CAPITAL,  # Dryer|Call
    BEFORE_LETTERS,  # 400|g
    BEFORE_DIGITS,  # B|52
    IN_HYPHENATED,  # top|-|rated, o|'|clock
    IN_RANGE,  # 433|-|460
) = range(11)
BOUNDARIES = 11

GOLDEN = -0x61C8864680B583EB  # 2⁶⁴ / φ, as a signed number


@step
def mix(a: int, b: int) -> int:
    """A hash of two numbers. Its high bits are the well-mixed ones."""
    return ((a * GOLDEN) ^ (a >> 29) ^ b) * GOLDEN
