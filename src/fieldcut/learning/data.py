"""What every learner is given."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from fieldcut.records import Record

Progress = Callable[[str, float], None]  # Called with what is being done, and the share of it that is done.


def quiet(stage: str, share: float) -> None:
    """Report no progress."""


@dataclass(frozen=True)
class TrainingData:
    """Checked material to learn from. A learner's field k is `labels[k]`."""

    labels: tuple[str, ...]  # The named fields, then "1", "2", ... for those with no name.
    examples: Sequence[Record] = ()
    texts: Sequence[str] = ()  # Unlabelled, none blank, already a uniform sample if there were very many.
    seeds: Mapping[str, Sequence[str]] = field(default_factory=dict)
    seed: int = 0
    progress: Progress = quiet
    copies: int = 0  # The examples are the originals, and then this many rounds of generated copies of them.
    known: Collection[str] = ()  # The seeds that are known values, which need not occur in the text.
