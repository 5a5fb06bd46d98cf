"""All the amounts that a span points at: those in it, one that it cuts short, and the other end of a range."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import compress, pairwise, zip_longest

from fieldcut.values.amounts import Amount, amount_from
from fieldcut.values.conventions import Conventions
from fieldcut.values.lexicon import GAP
from fieldcut.values.numerals import CENTS, MEASURE, scaled
from fieldcut.values.plain import plain_amount
from fieldcut.values.pounds import POUNDS, pound_cues
from fieldcut.values.quantities import figure_around, figure_at, first_figure
from fieldcut.values.site import Site

_REACH = 40  # Characters before a span in which its amount, or its range, may begin
_LAST_DIGIT = re.compile(r"\d\D+\Z")
_LED = re.compile(r"(?:[A-Z]{0,3}[^\w\s–-]|[A-Z][A-Za-z]{0,2}) ?\d")
_WORD_AND_JOINT = re.compile(r"\b[^\W\d_]+(?:-[^\W\d_]+)? (?:to|and|or|bis|und|à|et|a|y) \Z", re.IGNORECASE)
_NEXT_DIGIT = re.compile(r"\W{0,3}(\d)")
_FREE = re.compile(r"free|gratis|gratuite?|kostenlos", re.IGNORECASE)
_PERCENT = re.compile(r" ?(?:%|per ?cent\b)", re.IGNORECASE)
_RANGE = re.compile(
    rf"{GAP}(?P<dash>[-–—~〜]){GAP}|[ -](?:(?P<to>to|or|bis|hasta)|à|a|and|und|oder|et|ou|y|o)[ -]", re.IGNORECASE
)
_DASH = re.compile(r" ?[-–]")
_OPENS_A_RANGE = re.compile(r"\b(?:between|zwischen|entre|de)\s\Z", re.IGNORECASE)
_PART_OF_MORE = re.compile(r"[-/:.#\w]")
_ENDS_A_CLAUSE = re.compile(r"[.,;)]?(?:\s*\Z|/[a-z]| (?:per|each|an?)\b)|[.,;)]\s")
_ROUND_THOUSANDS = re.compile(r"\d[,. ]000(?![.,]?\d)")
_NO_AMOUNT = re.compile(
    r"\d{1,4}([-/])\d\d?\1\d\d(?:\d\d)?\b|(?<=[-/]\d\d[-/])\d|\d\d?:\d\d\b|(?<=\d:)\d\d\b"  # A date or a time
    r"|\d+(?:st|nd|rd|th)\b|(?:\d )?\d⁄|(?<=⁄)\d|0\d{3}"  # An ordinal, a fraction or a serial number
)
_WITH_A_UNIT = re.compile(r"[\d.,]+[A-Za-z]+")  # "2br", "27.1km"
_RUNS_ON = re.compile(r"[-/:.]\d|[^\W_]")

Found = tuple[list[Amount], list[int]]  # A text's amounts, and for each the index of the span that found it


def amounts_of(text: str, edges: list[int], conventions: Conventions) -> Found:
    """The amounts that some spans point at. `edges` holds the start and the end of each span in turn."""
    amounts: list[Amount] = []
    finders: list[int] = []
    site = Site(text, 0, 0, conventions)
    for span in range(len(edges) // 2):
        site.start, site.end = edges[2 * span], edges[2 * span + 1]
        if plain := plain_amount(site):
            site.floor = plain.end
        found = [plain] if plain else amounts_in(site, amounts[-1] if amounts else None)
        found = [amount for amount in found if not _is_a_weight(text, amount)]
        amounts += found
        finders += [span] * len(found)
    if len(amounts) == 1 and amounts[0].currencies:
        return amounts, finders
    for low, high in pairwise(amounts):
        share_across_range(text, low, high)
    if all(amount.currencies for amount in amounts):
        return amounts, finders
    named = {finder for amount, finder in zip(amounts, finders, strict=True) if amount.currencies}
    kept = [
        bool(amount.currencies) or not (finder in named or _is_not_money(text, amount, following))
        for amount, finder, following in zip_longest(amounts, finders, amounts[1:])
    ]
    return list(compress(amounts, kept)), list(compress(finders, kept))


def amounts_in(site: Site, previous: Amount | None = None) -> list[Amount]:
    """The amounts that the span points at, which follow `previous`. Moves the site's floor past them."""
    text = site.text
    earlier = _amount_before(site)
    amounts = [earlier] if earlier and earlier.end > site.start else []  # "5 [million euros]", "1億[2000万円]"
    if amounts:
        site.floor = amounts[0].end
    while figure := first_figure(site, max(site.start, site.floor)):
        amount = amount_from(site, figure)
        if dash := _range_dash(text, amounts[-1] if amounts else earlier or previous, amount, figure.start):
            site.floor = dash
            amount = amount_from(site, figure)
            amount.doubtful, amount.numeral = True, None
        site.floor = max(amount.end, figure.start + 1, site.floor + 1)
        if amount.start < amount.end and (amount.currencies or not _PERCENT.match(text, amount.end)):
            amounts.append(amount)
    if not amounts:
        if site.floor <= site.start and (free := _FREE.fullmatch(text, site.start, site.end)):
            return [Amount(*free.span(), Decimal(0))]
        if not (led := _amount_led_by(site)):
            return amounts
        amounts, site.floor = [led], led.end
    if earlier and earlier is not amounts[0] and _opens_range(text, earlier, amounts[0]):
        amounts.insert(0, earlier)
    if far := _far_end(site, amounts[-1]):
        amounts.append(far)
        site.floor = far.end
    return amounts


def share_across_range(text: str, low: Amount, high: Amount) -> None:
    """If two amounts are the ends of a range, give each the currency or scale that is written only on the other."""
    if not _RANGE.fullmatch(text, low.end, high.start):
        return
    both_named = bool(low.currencies and high.currencies)
    if both_named and set(low.currencies).isdisjoint(high.currencies):
        return
    low.currencies = high.currencies = min(filter(None, (low.currencies, high.currencies)), key=len, default=())
    if high.power and not low.power and low.value and _is_below(low, high):  # Not so in "$900 to $1.2 million"
        low.value = scaled(low.value, high.power)
        low.doubtful |= both_named  # "from $5 to $7 million" may mean just what it says.
    elif not both_named and not low.power and _drops_its_thousands(text, low, high):
        low.value, low.doubtful = low.value and scaled(low.value, 3), True


def _range_dash(text: str, low: Amount | None, high: Amount, first_digit: int) -> int | None:
    """The end of a dash that was read as the minus of `high`, but more likely joins it to `low`: "30 -45 EUR"."""
    if not high.value or high.value > 0 or not low or not low.value or _follows_a_mark(text, low):
        return None
    dash = _DASH.match(text, low.end, first_digit)
    if not dash or (not low.currencies and CENTS.search(text, high.start, high.end)):  # A count, then a debit
        return None
    rises = any(value < -high.value <= 10 * value for value in (low.value, scaled(low.value, high.power)))
    return dash.end() if rises else None


def _follows_a_mark(text: str, amount: Amount) -> bool:
    """Whether a number is the last part of a date, a code or the like."""
    return bool(amount.start and _PART_OF_MORE.match(text, amount.start - 1))


def _drops_its_thousands(text: str, low: Amount, high: Amount) -> bool:
    """Whether a range is written like "$120-150,000"."""
    if not _ROUND_THOUSANDS.search(text, high.start, high.end) or not low.value or not high.value:
        return False
    low.numeral = high.numeral = None  # The digits of each bear on the other's value.
    return scaled(low.value, 3) < high.value < scaled(low.value, 4)


def _is_not_money(text: str, bare: Amount, following: Amount | None) -> bool:
    """Whether a bare number is plainly not money: "one", "27 km", part of a date, or the first of "3 $5 vouchers"."""
    written = text[bare.start : bare.end]
    if written.isalpha():
        return not bare.power and not _FREE.fullmatch(written)
    is_a_part = written[0].isalpha() and bare.value and bare.value != int(bare.value)  # "one half"
    if is_a_part or _WITH_A_UNIT.fullmatch(written if bare.value is None else ""):
        return True
    if MEASURE.match(text, bare.end) or _NO_AMOUNT.match(text, bare.start):
        return True
    counts = following and following.currencies and text[bare.end : following.start] in (" ", "x", " x ")
    return bool(counts) and written.isdecimal() and len(written) <= 2


def _is_a_weight(text: str, amount: Amount) -> bool:
    """Whether an amount in pounds is a weight. Where the text says neither or both, the amount is marked doubtful."""
    if not text[amount.end - 1].isalpha() or not POUNDS.search(text, amount.start, amount.end):
        return False
    of_money, of_weight = pound_cues(text, amount.start)
    amount.doubtful |= of_money == of_weight and not amount.power
    return of_weight and not of_money


def _amount_before(site: Site) -> Amount | None:
    """The amount of the last figure before the span, unless a currency symbol plainly starts the span's own."""
    text = site.text
    if site.start <= site.floor or _LED.match(text, site.start, site.end):
        return None
    reach = max(site.floor, site.start - _REACH), site.start
    if digit := _LAST_DIGIT.search(text, *reach):
        return amount_from(site, figure_around(site, digit.start()))
    word = _WORD_AND_JOINT.search(text, *reach) if text[site.start].isalpha() else None
    figure = word and figure_at(site, word.start())
    return amount_from(site, figure) if figure else None


def _amount_led_by(site: Site) -> Amount | None:
    """The amount of which the span holds only the currency: "[JP¥] -58"."""
    digit = _NEXT_DIGIT.match(site.text, site.end) if site.floor <= site.start else None
    amount = amount_from(site, figure_around(site, digit.start(1))) if digit else None
    return amount if amount and amount.currencies and amount.start < site.end else None


def _opens_range(text: str, low: Amount, high: Amount) -> bool:
    """Whether a bare number that the span left out is the near end of its range: "5–[7 million euros]"."""
    joint = _RANGE.fullmatch(text, low.end, high.start)
    is_money = high.currencies or text.endswith("grand", 0, high.end)
    if not joint or low.currencies or not is_money or _follows_a_mark(text, low):
        return False
    return bool(joint["to"] or _is_tight(joint) or _is_announced(text, low)) and _are_alike(low, high)


def _far_end(site: Site, low: Amount) -> Amount | None:
    """The amount that ends a range from `low`, which may not be readable without it: "[$5]–7 million"."""
    text = site.text
    joint = _RANGE.match(text, low.end)
    figure = (
        figure_at(site, joint.end()) if joint and (joint["dash"] or joint["to"] or _is_announced(text, low)) else None
    )
    if not joint or not figure:
        return None
    high = amount_from(replace(site, floor=joint.end()), figure)
    if high.power:
        return high if _are_alike(low, high) else None
    if _RUNS_ON.match(text, high.end) or _PERCENT.match(text, high.end):
        return None
    plainly = _is_tight(joint) or _is_announced(text, low) or _ENDS_A_CLAUSE.match(text, high.end)
    alike = _are_alike(low, high) or _drops_its_thousands(text, low, high)
    return high if plainly and low.currencies and alike else None


def _is_tight(joint: re.Match[str]) -> bool:
    """Whether a dash touches either end. With a space on both sides, it often just parts two fields."""
    return joint["dash"] in (joint[0][0], joint[0][-1])


def _is_announced(text: str, low: Amount) -> bool:
    return bool(_OPENS_A_RANGE.search(text, max(0, low.start - len("zwischen ")), low.start))


def _are_alike(low: Amount, high: Amount) -> bool:
    """Whether two amounts are of sizes that could make a range."""
    if not low.value or not high.value:
        return False
    shared = high.power if high.power and not low.power and _is_below(low, high) else 0
    return 0 <= high.value.adjusted() - low.value.adjusted() - shared <= 1


def _is_below(low: Amount, high: Amount) -> bool:
    """Whether `low` stays below `high` when given its scale. The digits of each then bear on the other's value."""
    low.numeral = high.numeral = None
    return bool(low.value and high.value and 0 < scaled(low.value, high.power) < high.value)
