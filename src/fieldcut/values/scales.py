"""The scale word after a number, where "m" may be metres and "mil" a thousand or a million."""

import re

from fieldcut.values.context import SpanContext
from fieldcut.values.language import language_near
from fieldcut.values.lexicon import Scale, lexicon, matches

_REACH = 60  # Characters before "Cr" that are searched for a word of banking
_JOINED_ON = re.compile(r"[-&'’.][^\W_]")  # "$5 T-shirt", "$9 M&Ms"
_OPENS_A_NAME = re.compile(r"(?<=\s)[A-Z][a-z]* [A-Z][a-z]")  # "$40 Grand Canyon tour", "$15 K Street"
_ACCOUNT = re.compile(r"\b(?:bal|balance|a/c|acct?|account|credited|deposit|neft|imps|upi)\b", re.IGNORECASE)
_ENGLISH_MONEY = re.compile(r" (?:dollars|bucks|pounds|quid)\b", re.IGNORECASE)
_CONTINENTAL_BILLION = re.compile(r"(?<=eine )Billion|(?<=\d,\d )Billion|billions? d(?:e |['’])")
# A word like "million" that the lexicon lacks, being misspelt or of another language
UNKNOWN_SCALE = re.compile(r" ?((?!billiard|\w+aire)(?:[mb]|tr|\w{0,4}z)i?l+[ijy]+[oaóö]+[nr][^\W\d_]*)", re.IGNORECASE)
_TWO_DECIMALS = re.compile(r"(\d{3})?\.(\d\d) ?\Z")
_RUPEES = frozenset({"INR", "BDT", "PKR", "NPR"})
# These are scale words only beside their currencies. Elsewhere they are litres, miles, a bin and the like.
_ONLY_BESIDE = {
    **dict.fromkeys(("l", "lk", "cr", "arab", "kharab"), _RUPEES),
    **dict.fromkeys(("mi", "bi", "tri"), frozenset({"BRL"})),
    **dict.fromkeys(("rb", "jt"), frozenset({"IDR"})),
    "tis": frozenset({"CZK", "EUR"}),
    "bin": frozenset({"TRY"}),
    "tr": frozenset({"VND"}),
}
# The currencies of countries that speak Spanish or Portuguese
_IBERIAN = frozenset("AOA ARS BOB BRL CLP COP CRC CUP DOP ESP GTQ HNL MXN MZN NIO PAB PEN PYG UYU VES".split())  # noqa: SIM905


def scale_at(context: SpanContext, at: int, led_by: tuple[str, ...] = ()) -> tuple[Scale, int] | None:
    """The scale word at `at` or a gap after it, and its end. `led_by` is the codes of a currency before the number."""
    found = matches(context.conventions.scales, context.text, at)
    if not found:
        unknown = UNKNOWN_SCALE.match(context.text, at)
        return (Scale(unknown[1], None, ""), unknown.end()) if unknown else None
    scale, start, end = found[0]
    if not led_by and context.conventions.symbols and _is_own_symbol(context, at, end):
        return None
    if scale.form == "mil" and not context.conventions.language:
        return _mil(context, start, end, led_by), end
    if scale.power == 9 and _CONTINENTAL_BILLION.match(context.text, start):
        return Scale(scale.form, 12, ","), end
    if scale.form == "billon" and not context.text.startswith(" de ", end):  # "Billón", or a slip for "billion"
        return scale._replace(power=None), end
    if scale.form == "t" and context.text.startswith("€", end):  # Tausend
        return Scale("t", 3, ","), end
    if scale.form in _ONLY_BESIDE:
        codes = led_by or _codes_at(context.text, end + context.text.startswith(".", end))
        if scale.form == "cr":
            return (crore, end) if (crore := _crore(context, start, end, codes)) else None
        if _ONLY_BESIDE[scale.form].isdisjoint(codes) or (scale.form == "l" and not led_by):
            return None
    may_be_a_word = scale.form == "bio" or (scale.form == "mia" and led_by[:1] in (("USD",), ("GBP",)))
    if may_be_a_word and not context.text.startswith(".", end):  # "2 € Bio Milch", "$9 Mia said"
        return None
    if scale.form == "grand" and led_by and (end > context.end or _OPENS_A_NAME.match(context.text, start)):
        return None  # "$1,000 grand prize"
    if not is_abbreviation(scale):
        return scale, end
    if not _is_meant(context, scale.form, start, end, start == at):
        return None
    return scale._replace(doubtful=True) if _OPENS_A_NAME.match(context.text, start) else scale, end


def is_abbreviation(scale: Scale) -> bool:
    """Whether `scale` is one or two Latin letters, which can be many other things."""
    return len(scale.form) < 3 and scale.form.isascii()


def _is_meant(context: SpanContext, form: str, start: int, end: int, touches: bool) -> bool:
    text = context.text
    if text[end : end + 1].isdecimal() or text[end : end + 1] == "&":
        return False
    if touches:
        return True
    if len(form) == 2:
        return end <= context.end or not text[start:end].isupper()  # "$300 MN" is in Minnesota.
    return not _JOINED_ON.match(text, end) and (end <= context.end or text[start] in "kKmMBL")


def _is_own_symbol(context: SpanContext, at: int, end: int) -> bool:
    """Whether what looks like a scale is how the locale writes a currency, as "K" is in Myanmar."""
    units = matches(lexicon().after, context.text, at)
    own = any(unit.form in context.conventions.symbols for unit, _, stop in units if stop >= end)
    return own and not _codes_at(context.text, end)


def _mil(context: SpanContext, start: int, end: int, led_by: tuple[str, ...]) -> Scale:
    """What "mil" means: a thousand in Spanish and Portuguese, and short for a million elsewhere."""
    text, thousand, million = context.text, Scale("mil", 3, ","), Scale("mil", 6, ".")
    before = text[max(0, start - 2) : start].strip()
    is_abbreviated = text.startswith(".", end) and _codes_at(text, end + 1)  # "5 mil. Kč"
    if is_abbreviated or _ENGLISH_MONEY.match(text, end):
        return million
    trailing = _codes_at(text, end)
    currency = (*led_by, *trailing, "")[0]
    if currency in _IBERIAN or not before[-1:].isdecimal() or matches(lexicon().scales, text, end):
        return thousand
    if language := language_near(context.record(), start):
        return (thousand if language == "es" else million)._replace(doubtful=language == "en" and bool(trailing))
    if currency not in ("USD", "EUR", ""):
        return million
    if trailing:
        return thousand
    is_round = text[max(0, start - 3) : start].strip().isdecimal() and text[start - 1] == " " and start > 2
    return (thousand if is_round else million)._replace(doubtful=True)  # "$450 mil", but "$2.5 mil"


def _crore(context: SpanContext, start: int, end: int, codes: tuple[str, ...]) -> Scale | None:
    """The "Cr" from `start` to `end`, unless it marks a credit, as it does on a statement with two decimals."""
    decimals = _TWO_DECIMALS.search(context.text, max(0, start - len("000.00 ")), start)
    is_capitals = context.text[start:end].isupper()
    if not _RUPEES.isdisjoint(codes):
        if not decimals:
            return Scale("cr", 7, ".")
        is_credit = decimals[1] and (decimals[2] == "00" or is_capitals)
        if is_credit or _ACCOUNT.search(context.record(), max(0, start - _REACH), start):
            return Scale("cr", 0, ".", doubtful=True)
        return Scale("cr", 7, ".", doubtful=bool(decimals[1] or is_capitals))
    if codes or decimals or is_capitals:
        return None
    return Scale("cr", 7, ".", doubtful=_RUPEES.isdisjoint(context.conventions.tender))


def _codes_at(text: str, at: int) -> tuple[str, ...]:
    """The codes of the currency that is plainly written at `at`, if any."""
    return next((unit.codes for unit, _, _ in matches(lexicon().after, text, at) if not unit.weak), ())
