"""The scale word after a number, where "m" may be metres and "mil" a thousand or a million."""

import re

from fieldcut.values.lexicon import Scale, lexicon, matches
from fieldcut.values.site import Site

_JOINED_ON = re.compile(r"[-&'’.][^\W_]")  # "$5 T-shirt", "$9 M&Ms"
_ENGLISH_MONEY = re.compile(r" (?:dollars|bucks|pounds|quid)\b", re.IGNORECASE)
_CONTINENTAL_BILLION = re.compile(r"(?<=eine )Billion|(?<=\d,\d )Billion|billions? d(?:e |['’])")
# Elsewhere these are litres, a credit, miles and the like.
_ONLY_AFTER = {
    **dict.fromkeys(("l", "cr", "lpa"), frozenset({"INR", "BDT"})),
    **dict.fromkeys(("mi", "bi"), frozenset({"BRL"})),
    **dict.fromkeys(("rb", "jt"), frozenset({"IDR"})),
}


def scale_at(site: Site, at: int, led_by: tuple[str, ...] = ()) -> tuple[Scale, int] | None:
    """The scale word at `at` or a gap after it, and its end. `led_by` is the codes of a currency before the number."""
    found = matches(site.conventions.scales, site.text, at)
    if not found:
        return None
    scale, start, end = found[0]
    if not led_by and site.conventions.symbols and _is_own_symbol(site, at, end):
        return None
    if scale.form == "mil" and not site.conventions.language and _is_thousand(site, start, end, led_by):
        return Scale("mil", 3, ","), end
    if scale.power == 9 and _CONTINENTAL_BILLION.match(site.text, start):
        return Scale(scale.form, 12, ","), end
    if scale.form == "billon" and not site.text.startswith(" de ", end):  # "Billón", or a slip for "billion"
        return scale._replace(power=None), end
    if scale.form == "t" and site.text.startswith("€", end):  # Tausend
        return Scale("t", 3, ","), end
    if scale.form in _ONLY_AFTER and _ONLY_AFTER[scale.form].isdisjoint(led_by):
        return (scale, end) if scale.form in ("cr", "jt") and _names_money(site.text, end) else None
    if scale.form == "grand" and led_by and end > site.end:  # "$1,000 grand prize"
        return None
    if is_abbreviation(scale) and not _is_meant(site, scale.form, start, end, start == at):
        return None
    return scale, end


def is_abbreviation(scale: Scale) -> bool:
    """Whether `scale` is one or two Latin letters, which can be many other things."""
    return len(scale.form) < 3 and scale.form.isascii()


def _is_meant(site: Site, form: str, start: int, end: int, touches: bool) -> bool:
    text = site.text
    if text[end : end + 1].isdecimal() or text[end : end + 1] == "&":
        return False
    if touches:
        return True
    if len(form) == 2:
        return end <= site.end or not text[start:end].isupper()  # "$300 MN" is in Minnesota.
    return not _JOINED_ON.match(text, end) and (end <= site.end or text[start] in "kKmMB")


def _is_own_symbol(site: Site, at: int, end: int) -> bool:
    """Whether what looks like a scale is how the locale writes a currency, as "K" is in Myanmar."""
    units = matches(lexicon().after, site.text, at)
    own = any(unit.form in site.conventions.symbols for unit, _, stop in units if stop >= end)
    return own and not _names_money(site.text, end)


def _is_thousand(site: Site, start: int, end: int, led_by: tuple[str, ...]) -> bool:
    """Whether "mil" is Spanish or Portuguese for a thousand, rather than English slang for a million."""
    text = site.text
    if _ENGLISH_MONEY.match(text, end) or text[start - 1 : start].isdecimal():
        return False
    after_a_figure = text[max(0, start - 2) : start].strip().isdecimal()
    counts_more = _names_money(text, end) or bool(matches(lexicon().scales, text, end))
    return not after_a_figure or counts_more or led_by[:1] == ("BRL",)


def _names_money(text: str, at: int) -> bool:
    return any(not unit.weak for unit, _, _ in matches(lexicon().after, text, at))
