"""`ask`: a language model's answers for the rows that teach the most, as examples."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from fieldcut.asking import BUDGET
from fieldcut.asking.descriptions import fields_of
from fieldcut.asking.labeller import Chat, Labeller
from fieldcut.asking.rounds import Loop
from fieldcut.errors import check_count
from fieldcut.formats.opening import PathLike
from fieldcut.formats.source import CHUNK_ROWS
from fieldcut.learning.checks import column_of, sample_rows
from fieldcut.learning.data import Progress, quiet
from fieldcut.records import Example, Record, checked_examples


def ask(
    texts: Iterable[str | None],
    model: str | Chat,
    *,
    examples: Iterable[Example] = (),
    describe: Mapping[str, str] | None = None,
    budget: int = BUDGET,
    url: str | None = None,
    answers: PathLike | None = None,
    seed: int = 0,
    progress: Progress = quiet,
) -> list[Record]:
    """Ask `model` to label at most `budget` rows of `texts`, and return its answers, each with a confidence.

    `model` is a name on the OpenAI-compatible server at `url` (or OPENAI_BASE_URL), or a function from chat messages
    to the text of the reply. Say what the fields are with `examples`, with `describe` (what each field holds), or with
    both. Answers are added to the file `answers` as they arrive, and those that it has are not asked for again.
    Pass the result to `learn`, after your own examples.
    """
    check_count("budget", budget, 1)
    check_count("seed", seed)
    column, records = column_of(texts), checked_examples(examples)
    labeller = Labeller(model, fields_of(records, describe), url, answers)
    sample = [str(column[row]) for row in sample_rows(column, np.random.default_rng(seed)).tolist()]

    def chunks() -> Iterable[Sequence[str | None]]:
        return (column[first : first + CHUNK_ROWS] for first in range(0, len(column), CHUNK_ROWS))

    return Loop(labeller, int(budget), records, sample, chunks, seed, progress).run().examples
