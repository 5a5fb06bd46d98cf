"""Checking on the examples that vectors help.

Where only its context tells a word's field, as in "from Leeds to York", a model with vectors overfits the examples.
"""

from dataclasses import replace

import numpy as np

from fieldcut.lattice.scores import Scores
from fieldcut.lattice.viterbi import best_path
from fieldcut.learning.default.corpus import Corpus
from fieldcut.learning.default.crf import fit_supervised

_FOLDS, _EXAMPLES = 5, 40  # More examples judge better, and take longer.
_TOKENS = 2000  # Examples past this many tokens are not used either.
_CLEARLY_FEWER = 0.6  # Vectors usually help, so they go only if that cuts the errors to this share.


def without_harmful_vectors(corpus: Corpus, rng: np.random.Generator) -> Corpus:
    """`corpus`, less its vectors if the supervised CRF does clearly better on held-out examples without them."""
    chosen = rng.permutation(np.flatnonzero(corpus.complete))[:_EXAMPLES]
    chosen = chosen[np.cumsum(np.diff(corpus.offsets)[chosen]) <= _TOKENS]
    if len(chosen) < _FOLDS:
        return corpus
    bare = replace(corpus, vectors=corpus.vectors[:, :0], encoded=corpus.encoded[:0, :0])
    errors, bare_errors = (_held_out_errors(each.part(np.sort(chosen)), rng) for each in (corpus, bare))
    return bare if bare_errors + 1 <= _CLEARLY_FEWER * (errors + 1) else corpus


def _held_out_errors(examples: Corpus, rng: np.random.Generator) -> int:
    """How many tokens the supervised CRF puts in the wrong field, by cross-validation."""
    errors, folds = 0, np.arange(examples.records) % _FOLDS
    for fold in range(_FOLDS):
        learned, held_out = examples.part(np.flatnonzero(folds != fold)), examples.part(np.flatnonzero(folds == fold))
        found = fit_supervised(learned, held_out, rng)
        marked = Scores(held_out.mask, found.transitions)
        errors += int((best_path(found, held_out.offsets).fields != best_path(marked, held_out.offsets).fields).sum())
    return errors
