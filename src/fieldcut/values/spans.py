"""All the amounts that a span points at: those in it, one that it cuts short, and the other end of a range."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, zip_longest

from fieldcut.values.amounts import Amount, amount_from
from fieldcut.values.context import SpanContext
from fieldcut.values.conventions import Conventions
from fieldcut.values.lexicon import GAP
from fieldcut.values.numerals import CENTS, MEASURE, scaled
from fieldcut.values.pounds import POUNDS, pound_cues
from fieldcut.values.scaled_numbers import figure_around, figure_at, first_figure

_REACH = 40  # Characters before a span in which its amount, or its range, may begin
_LAST_DIGIT = re.compile(r"\d\D+\Z")
_LED = re.compile(r"(?:[A-Z]{0,3}[^\w\s–-]|[A-Z][A-Za-z]{0,2}) ?\d")
_WORD_AND_LINK = re.compile(r"\b[^\W\d_]+(?:-[^\W\d_]+)? (?:to|and|or|bis|und|à|et|a|y) \Z", re.IGNORECASE)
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


def amounts_of(text: str, spans: list[tuple[int, int]], conventions: Conventions) -> list[tuple[int, Amount]]:
    """The amounts that some spans point at, each after the index of the span that found it."""
    found: list[tuple[int, Amount]] = []
    context = SpanContext(text, 0, 0, conventions)
    for source, span in enumerate(spans):
        context.start, context.end = span
        for amount in amounts_in(context, found[-1][1] if found else None):
            if not _is_a_weight(text, amount):
                found.append((source, amount))
    if len(found) == 1 and found[0][1].currencies:
        return found
    amounts = [amount for _, amount in found]
    for low, high in pairwise(amounts):
        share_across_range(text, low, high)
    named = {source for source, amount in found if amount.currencies}
    return [
        (source, amount)
        for (source, amount), following in zip_longest(found, amounts[1:])
        if amount.currencies or not (source in named or _is_not_money(text, amount, following))
    ]


def amounts_in(context: SpanContext, previous: Amount | None = None) -> list[Amount]:
    """The amounts that the span points at, which follow `previous`. Moves the context's floor past them."""
    text = context.text
    earlier = _amount_before(context)
    amounts = [earlier] if earlier and earlier.end > context.start else []  # "5 [million euros]", "1億[2000万円]"
    if amounts:
        context.floor = amounts[0].end
    while context.floor < context.end and (figure := first_figure(context, max(context.start, context.floor))):
        amount = amount_from(context, figure)
        low = amounts[-1] if amounts else earlier or previous
        if low and (dash := _range_dash(text, low, amount, figure.start)):
            context.floor = dash
            amount = amount_from(context, figure)
            amount.doubtful = amount.compared = True
        context.floor = max(amount.end, figure.start + 1, context.floor + 1)
        if amount.start < amount.end and (amount.currencies or not _PERCENT.match(text, amount.end)):
            amounts.append(amount)
    if not amounts:
        if context.floor <= context.start and (free := _FREE.fullmatch(text, context.start, context.end)):
            return [Amount(*free.span(), Decimal(0))]
        if not (led := _amount_led_by(context)):
            return amounts
        amounts, context.floor = [led], led.end
    if earlier and earlier is not amounts[0] and _opens_range(text, earlier, amounts[0]):
        amounts.insert(0, earlier)
    if far := _far_end(context, amounts[-1]):
        amounts.append(far)
        context.floor = far.end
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


def _range_dash(text: str, low: Amount, high: Amount, first_digit: int) -> int | None:
    """The end of a dash that was read as the minus of `high`, but more likely joins it to `low`: "30 -45 EUR"."""
    if not high.value or high.value > 0 or not low.value or _follows_a_mark(text, low):
        return None
    dash = _DASH.match(text, low.end, first_digit)
    if not dash or (not low.currencies and CENTS.search(text, high.start, high.end)):  # A count, then a debit
        return None
    high.compared = True
    rises = any(value < -high.value <= 10 * value for value in (low.value, scaled(low.value, high.power)))
    return dash.end() if rises else None


def _follows_a_mark(text: str, amount: Amount) -> bool:
    """Whether a number is the last part of a date, a code or the like."""
    return bool(amount.start and _PART_OF_MORE.match(text, amount.start - 1))


def _drops_its_thousands(text: str, low: Amount, high: Amount) -> bool:
    """Whether a range is written like "$120-150,000"."""
    if not _ROUND_THOUSANDS.search(text, high.start, high.end) or not low.value or not high.value:
        return False
    low.compared = high.compared = True
    return scaled(low.value, 3) < high.value < scaled(low.value, 4)


def _is_not_money(text: str, bare: Amount, following: Amount | None) -> bool:
    """Whether a bare number is plainly not money: "one", "27 km", part of a date, or the first of "3 $5 vouchers"."""
    written = text[bare.start : bare.end]
    if written.isalpha():
        return not bare.power and not _FREE.fullmatch(written)
    is_a_part = bare.value and bare.value != int(bare.value) and not any(map(str.isdecimal, written))  # "one half"
    has_a_unit = MEASURE.match(text, bare.end) or (bare.value is None and _WITH_A_UNIT.fullmatch(written))
    if is_a_part or has_a_unit or _NO_AMOUNT.match(text, bare.start):
        return True
    counts = following and following.currencies and text[bare.end : following.start] in (" ", "x", " x ")
    return bool(counts) and written.isdecimal() and len(written) <= 2


def _is_a_weight(text: str, amount: Amount) -> bool:
    """Whether an amount in pounds is a weight. Where the text says neither or both, the amount is marked doubtful."""
    if not text[amount.start : amount.end].lower().endswith(POUNDS):
        return False
    of_money, of_weight = pound_cues(text, amount.start)
    amount.doubtful |= of_money == of_weight and not amount.power
    return of_weight and not of_money


def _amount_before(context: SpanContext) -> Amount | None:
    """The amount of the last figure before the span, unless a currency symbol plainly starts the span's own."""
    text = context.text
    if context.start <= context.floor or _LED.match(text, context.start, context.end):
        return None
    reach = max(context.floor, context.start - _REACH), context.start
    if digit := _LAST_DIGIT.search(text, *reach):
        return amount_from(context, figure_around(context, digit.start()))
    word = _WORD_AND_LINK.search(text, *reach) if text[context.start].isalpha() else None
    figure = word and figure_at(context, word.start())
    return amount_from(context, figure) if figure else None


def _amount_led_by(context: SpanContext) -> Amount | None:
    """The amount of which the span holds only the currency: "[JP¥] -58"."""
    digit = _NEXT_DIGIT.match(context.text, context.end) if context.floor <= context.start else None
    amount = amount_from(context, figure_around(context, digit.start(1))) if digit else None
    return amount if amount and amount.currencies and amount.start < context.end else None


def _opens_range(text: str, low: Amount, high: Amount) -> bool:
    """Whether a bare number that the span left out is the near end of its range: "5–[7 million euros]"."""
    link = _RANGE.fullmatch(text, low.end, high.start)
    is_money = high.currencies or text.endswith("grand", 0, high.end)
    if not link or low.currencies or not is_money or _follows_a_mark(text, low):
        return False
    return bool(link["to"] or _is_tight(link) or _is_announced(text, low)) and _are_alike(low, high)


def _far_end(context: SpanContext, low: Amount) -> Amount | None:
    """The amount that ends a range from `low`, which may not be readable without it: "[$5]–7 million"."""
    text = context.text
    link = _RANGE.match(text, low.end)
    if not link or not (link["dash"] or link["to"] or _is_announced(text, low)):
        return None
    if not (figure := figure_at(context, link.end())):
        return None
    high = amount_from(replace(context, floor=link.end()), figure)
    if high.power and _are_alike(low, high):
        return high
    if high.power:  # In "$800-1.2m", the low end may have left out its own scale.
        is_range = low.currencies and not high.currencies and (_is_tight(link) or _is_announced(text, low))
        low.doubtful |= bool(is_range and not low.power)
        return high if is_range else None
    if _RUNS_ON.match(text, high.end) or _PERCENT.match(text, high.end):
        return None
    plainly = _is_tight(link) or _is_announced(text, low) or _ENDS_A_CLAUSE.match(text, high.end)
    alike = _are_alike(low, high) or _drops_its_thousands(text, low, high)
    return high if plainly and low.currencies and alike else None


def _is_tight(link: re.Match[str]) -> bool:
    """Whether a dash touches either end. With a space on both sides, it often just parts two fields."""
    return link["dash"] in (link[0][0], link[0][-1])


def _is_announced(text: str, low: Amount) -> bool:
    return bool(_OPENS_A_RANGE.search(text, max(0, low.start - len("zwischen ")), low.start))


def _are_alike(low: Amount, high: Amount) -> bool:
    """Whether two amounts are of sizes that could make a range."""
    if not low.value or not high.value:
        return False
    shared = high.power if high.power and not low.power and _is_below(low, high) else 0
    return 0 <= high.value.adjusted() - low.value.adjusted() - shared <= 1


def _is_below(low: Amount, high: Amount) -> bool:
    """Whether `low` stays below `high` when given its scale. Neither value may then be cached by shape."""
    low.compared = high.compared = True
    return bool(low.value and high.value and 0 < scaled(low.value, high.power) < high.value)
