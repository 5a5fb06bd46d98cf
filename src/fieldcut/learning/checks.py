"""From what a user gives to training data: checking it, sampling it, and warning of likely slips."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import combinations, islice
from unicodedata import normalize

import numpy as np

from fieldcut import limits
from fieldcut.arrays import Offsets
from fieldcut.errors import FieldcutError, LabelWarning, check_count
from fieldcut.records import Record, is_name
from fieldcut.text.batch import Column
from fieldcut.text.column import as_column

# The most unlabelled text that any method sees. More adds time and next to no accuracy.
SAMPLE_ROWS, SAMPLE_CHARACTERS = 20_000, 20_000_000
_FEW_EXAMPLES = 3
_ALIKE = 0.8  # Two labels this similar may be one label and its typo.


def checked_seeds(seeds: Mapping[str, Iterable[str]] | None) -> dict[str, tuple[str, ...]]:
    """Each field's seed words and phrases."""
    if not isinstance(seeds, Mapping | None):
        raise FieldcutError('seeds must give words for each field. Write seeds={"pages": ["pp", "pages"]}.')
    found = {}
    for label, words in (seeds or {}).items():
        listed = (words,) if isinstance(words, str) or not isinstance(words, Iterable) else tuple(words)
        if not all(isinstance(text, str) and text.strip() for text in (label, *listed)):
            raise FieldcutError(f"seeds, field {label!r}: a name or a seed is blank or not text. Give words in quotes.")
        found[label] = listed
    return found


def field_labels(examples: Sequence[Record], seeds: Iterable[str], fields: int | None) -> tuple[str, ...]:
    """The named fields in order of appearance, then numbers for as many more as `fields` asks for."""
    named = dict.fromkeys([*(span.label for example in examples for span in example.spans), *seeds])
    for label in named:
        if not is_name(label):
            raise FieldcutError(f"The field name {label!r} is not valid Unicode. Type it again.")
    if fields is not None:
        check_count("fields", fields, max(1, len(named)))
    count = fields or len(named)
    if count > limits.FIELDS:
        raise FieldcutError(f"There are {count:,} fields and the limit is {limits.FIELDS}. Merge some of them.")
    if not count and examples:
        raise FieldcutError(
            'There is nothing to learn from, since no example has "spans" or [text](name) markup. If the fields are '
            "filled in as columns of a table, use fieldcut.cut(frame, column=...), which finds them in the text."
        )
    if not count:
        raise FieldcutError(
            "There is nothing to learn from. Give examples with their fields marked, seed words, or a number of "
            "fields; `suggest` picks the rows most worth marking."
        )
    numbers = (str(number) for number in range(1, 2 * count + 1) if str(number) not in named)
    return (*named, *numbers)[:count]


def column_of(texts: Iterable[str | None]) -> Column:
    """`texts` as a column. One string is refused, since it would pass for a list of characters."""
    if isinstance(texts, str):
        raise FieldcutError("texts must be a list or a column of strings, one for each record, not a single string.")
    return as_column(texts)


def sample_rows(column: Column, rng: np.random.Generator) -> Offsets:
    """The indices of a `sample` of one column."""
    return np.array(list(sample([column], rng)), np.int64)


def sample(
    chunks: Iterable[Column], rng: np.random.Generator, wanted: Callable[[str], object] = str.strip
) -> dict[int, str]:
    """A uniform sample of the `wanted` texts by row, in order; all of them if they are few.

    Each row draws a random key, and the rows with the lowest keys are kept, so one pass is enough.
    """
    kept: list[tuple[float, int, str]] = []
    first, bar = 0, 1.0
    for column in chunks:
        keys = rng.random(len(column))
        rows = np.flatnonzero((keys < bar) & (column.lengths > 0) & (column.lengths <= limits.RECORD_CHARACTERS))
        drawn = ((keys.item(row), first + row, str(column[row])) for row in map(int, rows[np.argsort(keys[rows])]))
        kept = sorted([*kept, *islice((entry for entry in drawn if wanted(entry[2])), SAMPLE_ROWS)])
        room = np.searchsorted(np.cumsum([len(text) for *_, text in kept[:SAMPLE_ROWS]]), SAMPLE_CHARACTERS)
        if room < len(kept):
            bar, kept = kept[room][0], kept[:room]
        first += len(column)
    return dict(sorted(entry[1:] for entry in kept))


def warn_of_odd_labels(examples: Sequence[Record], seeds: Iterable[str]) -> None:
    """Warn of labels that look like slips of each other, and of fields with too few examples."""
    uses = Counter(span.label for example in examples for span in example.spans)
    for first, second in combinations(dict.fromkeys([*uses, *seeds]), 2):
        if _look_alike(first, second):
            _warn(f"The labels {first!r} and {second!r} are learned as two fields. If they are one, spell them alike.")
    if scarce := [f"{label} ({count})" for label, count in uses.items() if count < _FEW_EXAMPLES]:
        _warn(f"Fewer than {_FEW_EXAMPLES} examples of: {', '.join(scarce)}. Mark more rows that have them.")


def _look_alike(first: str, second: str) -> bool:
    first, second = ("".join(filter(str.isalnum, normalize("NFKC", label).casefold())) for label in (first, second))
    if first == second:
        return True
    if first.rstrip("0123456789") == second.rstrip("0123456789") or abs(len(first) - len(second)) > 1:
        return False  # "line1" and "line2" are meant.
    longest = max(len(first), len(second))
    shared = sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())
    return longest - shared <= 1 and shared >= _ALIKE * longest - (sorted(first) == sorted(second))


def _warn(message: str) -> None:
    warnings.warn(message, LabelWarning, stacklevel=4)
