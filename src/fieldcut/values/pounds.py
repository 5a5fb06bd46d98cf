"""Whether "pounds" are money or weight. The word that tells is often further away than a model looks."""

import re

POUNDS = ("pound", "pounds", "pfund", "livre", "livres", "libra", "libras")

_REACH = 100  # Characters searched each way
_MONEY = re.compile(
    r"[£$€]|\b(?:cost|pric|pa(?:y|id)|spen[dt]|charg|ow(?:e[sd]?|ing)\b|len[dt]\b|borrow|loan|earn|s(?:ell|old)|buy|bought"
    r"|worth|fine[sd]?\b|fees?\b|fare|rent|bill|tax|debt|cash|money|bank|account|balance|sav(?:e|ing)|budget|deposit"
    r"|refund|transfer|withdr|sen[dt]\b|salar|wage|cheap|expensive|afford|ticket|fund|invest|donat|quote|credit|debit"
    r"|g[ai]ve|enough for|card\b|[mb]illion|dollar|euro|pence|kost|preis|zahl|co[uû]t|prix|cuest|precio|pag[aóu])",
    re.IGNORECASE,
)
# Words of weighing, and what people commonly give the weight of
_WEIGHT = re.compile(
    r"\b(?:weigh|(?:over|under)weight|heav[iy]|lighter|ounce|oz\b|lbs?\b|kilo|kg\b|diet|slim|pregnan|born\b|birth\b"
    r"|(?:dead)?lift|bench(?:ed|es|ing| press| \d)|squat|tall\b|muscle|wieg|wog\b|p[eè]se|pesa"
    r"|(?:bab(?:y|ie)|newborn|infant|toddler|pupp(?:y|ie)|pup|kitten|dog|cat|calf|turkey|chicken|roast|brisket|ham|fish"
    r"|bass|trout|salmon|carp|pumpkin|luggage|baggage|suitcase|backpack|dumbbell|barbell|kettlebell|load)s?\b)",
    re.IGNORECASE,
)


def pound_cues(text: str, at: int) -> tuple[bool, bool]:
    """Whether the words around `at` speak of money, and whether they speak of weight."""
    window = max(0, at - _REACH), at + _REACH
    return bool(_MONEY.search(text, *window)), bool(_WEIGHT.search(text, *window))
