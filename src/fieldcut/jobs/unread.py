"""Counting the values that could not be read, and saying what they were and how to settle them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from fieldcut.errors import counted
from fieldcut.models.parsed import Parsed
from fieldcut.records import Problem
from fieldcut.text.display import harmless

_SHOWN, _SHOWN_CHARACTERS = 5, 40
# The distinct texts of a field that are counted. Past twice as many, the rarest are forgotten, so memory stays flat.
_KEPT = 10_000
_REMEDIES = {
    Problem.NO_ORDER: "could be read in two orders, and the column does not show which. "
    "Add --date-order dmy, mdy or ymd, or --locale",
    Problem.NO_YEAR: "had no year or century. Add --reference-date, with a date such as 2024-06-30 or a column",
}


@dataclass
class Unread:
    """The spans of a run that have no value."""

    problems: Counter[tuple[str, Problem]] = field(default_factory=Counter)
    texts: dict[str, Counter[str]] = field(default_factory=dict)

    def add(self, parsed: Parsed) -> None:
        """Count one chunk."""
        self.problems.update(problems := parsed.problems())
        for label, found in parsed.unread_texts().items() if problems else ():
            texts = self.texts.setdefault(label, Counter())
            texts.update({text[: _SHOWN_CHARACTERS + 1]: count for text, count in found.items()})
            if len(texts) > 2 * _KEPT:
                self.texts[label] = Counter(dict(texts.most_common(_KEPT)))

    def lines(self) -> Iterator[str]:
        """The summary, for a terminal."""
        for label, texts in self.texts.items():
            counts = {problem: self.problems[label, problem] for problem in Problem}
            values = f"{counted(sum(counts.values()), 'value')} of {harmless(label)}"
            commonest = ", ".join(_shown(text, count) for text, count in texts.most_common(_SHOWN))
            commonest += ", ..." * (len(texts) > _SHOWN)
            if counts[Problem.UNMATCHED]:
                yield f"No known value matches {values}: {commonest}"
            else:
                yield f"Could not read {values}. The text is kept: {commonest}"
            yield from (f"  {counts[problem]:,} {remedy}." for problem, remedy in _REMEDIES.items() if counts[problem])


def _shown(text: str, count: int) -> str:
    cut = text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 1] + "…"
    return f'"{harmless(cut)}"' + (f" ({count:,})" if count > 1 else "")
