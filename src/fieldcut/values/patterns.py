"""One regular expression made from several, so that one match can rule them all out."""

import re


def any_of(*patterns: re.Pattern[str]) -> re.Pattern[str]:
    """The pattern that matches wherever one of `patterns` does."""
    return re.compile("|".join(f"(?{'i' * bool(each.flags & re.IGNORECASE)}:{each.pattern})" for each in patterns))
