"""How well predicted records match gold ones: by token, by span and by record."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from fieldcut.errors import FieldcutWarning
from fieldcut.records import Record, Span, trimmed

# Scores count these tokens and not a model's own, so that they compare across methods and tools.
_TOKEN = re.compile(r"\d+|[^\W\d_]+|\S")


@dataclass(frozen=True)
class SpanScore:
    """Counts of spans, and the percentages that follow from them."""

    right: int
    gold: int
    predicted: int

    @property
    def precision(self) -> float:
        return _percent(self.right, self.predicted)

    @property
    def recall(self) -> float:
        return _percent(self.right, self.gold)

    @property
    def f1(self) -> float:
        return _percent(2 * self.right, self.gold + self.predicted)


@dataclass(frozen=True)
class Mistake:
    """A record that was cut wrongly. `row` indexes the gold records from 0."""

    row: int
    text: str
    missed: tuple[Span, ...]
    spurious: tuple[Span, ...]


@dataclass(frozen=True)
class Evaluation:
    """Scores in percent. A span is right if its label and its edges are, leaving edge punctuation aside."""

    records: int
    token_accuracy: float
    f1: float
    record_accuracy: float  # Records with every span right.
    exact_accuracy: float  # The same, with edge punctuation right too.
    spans: SpanScore = field(repr=False)
    fields: Mapping[str, SpanScore] = field(repr=False)
    mistakes: tuple[Mistake, ...] = field(repr=False)  # Worst first.
    mapping: Mapping[str, str | None] | None = field(default=None, repr=False)


def score(gold: Sequence[Record], predicted: Sequence[Record]) -> Evaluation:
    """Compare each prediction with its gold record, as far as that record is labelled."""
    tokens: Counter[bool] = Counter()
    right, wanted, found = Counter[str](), Counter[str](), Counter[str]()
    mistakes, exact = [], 0
    for row, (truth, guess) in enumerate(zip(gold, predicted, strict=True)):
        scorable = _scorable(truth, guess.spans)
        tokens.update(want == got for want, got in _token_labels(truth, scorable))
        exact += list(map(_place, truth.spans)) == list(map(_place, scorable))
        want, got = _trimmed(truth.text, truth.spans), _trimmed(truth.text, scorable)
        right.update(want[place].label for place in want.keys() & got.keys())
        wanted.update(span.label for span in want.values())
        found.update(span.label for span in got.values())
        if want.keys() != got.keys():
            missed = tuple(span for place, span in want.items() if place not in got)
            spurious = tuple(span for place, span in got.items() if place not in want)
            mistakes.append(Mistake(row, truth.text, missed, spurious))
    spans = SpanScore(right.total(), wanted.total(), found.total())
    return Evaluation(
        records=len(gold),
        token_accuracy=_percent(tokens[True], tokens.total()),
        f1=spans.f1,
        record_accuracy=_percent(len(gold) - len(mistakes), len(gold)),
        exact_accuracy=_percent(exact, len(gold)),
        spans=spans,
        fields={label: SpanScore(right[label], wanted[label], found[label]) for label in [*wanted, *found]},
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -len(mistake.missed + mistake.spurious))),
    )


def many_to_one(gold: Sequence[Record], predicted: Sequence[Record]) -> dict[str, str | None]:
    """For each predicted label, the gold label that it shares most tokens with. None is "in no field"."""
    overlaps: dict[str, Counter[str | None]] = defaultdict(Counter)
    for truth, guess in zip(gold, predicted, strict=True):
        for want, got in _token_labels(truth, guess.spans):
            if got is not None:
                overlaps[got][want] += 1
    names = len({span.label for truth in gold for span in truth.spans})
    if len(overlaps) > names + 1:
        warnings.warn(
            f"{len(overlaps)} fields are mapped onto {names} gold labels, which flatters the scores. "
            "Compare only models that have as many fields as each other.",
            FieldcutWarning,
            stacklevel=2,
        )
    return {label: max(overlap, key=overlap.__getitem__) for label, overlap in overlaps.items()}


def mapped(record: Record, mapping: Mapping[str, str | None]) -> Record:
    """`record` with its spans renamed. Those that map to no field are dropped."""
    spans = (replace(span, label=name) for span in record.spans if (name := mapping.get(span.label)))
    return replace(record, spans=tuple(spans))


def _scorable(truth: Record, spans: Sequence[Span]) -> Sequence[Span]:
    """The predicted spans that can be scored. One in the unlabelled text of a partly labelled record cannot."""
    if not (truth.partial or truth.unknown):
        return spans
    marked = _character_labels(truth.text, truth.spans)
    return [s for s in spans if any(marked[s.start : s.end]) or not (truth.partial or s.label in truth.unknown)]


def _token_labels(truth: Record, spans: Sequence[Span]) -> Iterator[tuple[str | None, str | None]]:
    """The gold and the predicted label at the start of each token, skipping tokens whose gold label is unknown."""
    wanted, found = _character_labels(truth.text, truth.spans), _character_labels(truth.text, spans)
    for token in _TOKEN.finditer(truth.text):
        want, got = wanted[token.start()], found[token.start()]
        if want or not (truth.partial or (truth.unknown and got in (None, *truth.unknown))):
            yield want, got


def _character_labels(text: str, spans: Sequence[Span]) -> list[str | None]:
    labels: list[str | None] = [None] * len(text)
    for span in spans:
        labels[span.start : span.end] = [span.label] * (span.end - span.start)
    return labels


def _trimmed(text: str, spans: Sequence[Span]) -> dict[tuple[int, int, str], Span]:
    """Each span, keyed by its start, end and label once edge punctuation is left out."""
    return {trimmed(text, span): span for span in spans}


def _place(span: Span) -> tuple[int, int, str]:
    return span.start, span.end, span.label


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0
