"""The teacher: a supervised CRF, joined by a generative model that EM fits to all the text."""

from collections.abc import Callable

import numpy as np

from fieldcut.lattice.scores import ENTER, EXIT, IMPOSSIBLE, INSIDE, Scores
from fieldcut.learning.default.corpus import Corpus
from fieldcut.learning.default.crf import fit_supervised
from fieldcut.learning.default.generative import CUTS, EDGES, Generative, Term, both_sides, word
from fieldcut.learning.default.seeds import seed_scores
from fieldcut.text.characters import PUNCTUATION

_EMISSIONS = (
    *word(0.93, 0.12),
    Term(INSIDE, "position", 0.3),
    Term(INSIDE, "nesting", 0.18),
    Term(INSIDE, "ending", 0.1, 20.0, 0.5),
    *both_sides("neighbour", 0.18, 20.0, 0.5),
    *both_sides("near word", 0.11, 20.0, 0.5),
    *both_sides("pair", 0.08, 20.0, 0.5),
    *both_sides("neighbour's shape", 0.08),
    *both_sides("spacing", 0.05),
    *EDGES,
)
_ENCODED_DIMENSIONS, _ENCODED_WEIGHT = 48, 0.4
_ENCODED_COVERAGE = 0.25  # Below this share of tokens in fields the Gaussian fades, since one cannot fit the rest.

_PASSES = 4
_UNLABELLED = 0.19  # What a text's expected counts are worth beside an example's.
_FIRST_PASS = 2.3  # In the first M-step, the unlabelled text weighs at most this many times the examples.
# The supervised CRF is better at finding boundaries than at labelling tokens, so those scores weigh more.
_SUPERVISED_ROWS = np.array([[0.95], [1.4], [1.4]], np.float32)
_SUPERVISED_IN_EM, _GENERATIVE_IN_EM = 0.85, 0.9
# The generative model's final weight, at that many examples. It falls slowly as more improve the supervised CRF.
_GENERATIVE, _AT_EXAMPLES, _FALL = 0.95, 20, 0.2
# It also falls with the share of tokens that are in fields, since one gap state explains other text badly.
_COVERAGE = 0.2
_SOFTNESS = 0.85  # The product is overconfident, and the student learns more from softer posteriors.
_UNSEEN_FIELD = 1.5  # How far a field with no example starts behind the supervised CRF's choice at each token.


def teach(corpus: Corpus, rng: np.random.Generator, progress: Callable[[float], None]) -> Scores:
    """Scores for every token of a corpus that has examples."""
    supervised = _with_unseen_fields(corpus, fit_supervised(corpus.part(np.arange(corpus.examples)), corpus, rng))
    supervised = Scores(supervised.tokens * _SUPERVISED_ROWS, supervised.transitions) + seed_scores(corpus)
    encoded_weight = _ENCODED_WEIGHT * min(1.0, _coverage(corpus) / _ENCODED_COVERAGE)
    model = Generative.of(corpus, _EMISSIONS, CUTS, corpus.encoded[:, :_ENCODED_DIMENSIONS], encoded_weight)

    def estimated(scores: Scores, unlabelled: float) -> Scores:
        tokens, transitions = corpus.posterior(scores)
        tokens[len(corpus.mask) :] *= unlabelled
        transitions[corpus.examples :] *= unlabelled
        return model.estimate(tokens, transitions.sum(axis=0))

    generative = estimated(supervised, min(1.0, _FIRST_PASS * corpus.examples / corpus.records))
    fixed = _SUPERVISED_IN_EM * supervised
    for done in range(_PASSES):
        progress(done / _PASSES)
        generative = estimated(fixed + _GENERATIVE_IN_EM * generative, _UNLABELLED)
    return _SOFTNESS * (supervised + _generative_weight(corpus) * generative)


def _generative_weight(corpus: Corpus) -> float:
    """The generative model's weight in the end."""
    return float(_GENERATIVE * (_AT_EXAMPLES / corpus.examples) ** _FALL * _coverage(corpus) ** _COVERAGE)


def _coverage(corpus: Corpus) -> float:
    """The share of the examples' tokens that are in fields."""
    in_fields = corpus.mask[:, INSIDE, corpus.fields] < 0
    return float((in_fields.sum() + 1) / (len(in_fields) + 1))


def _with_unseen_fields(corpus: Corpus, supervised: Scores) -> Scores:
    """Reset the CRF's scores for fields with no example, so that seeds or EM can assign them."""
    fields, tokens, transitions = corpus.fields, supervised.tokens, supervised.transitions
    unseen = np.flatnonzero(corpus.mask[:, ENTER, :fields].max(axis=0, initial=0) <= 0)
    if len(unseen):
        tokens[:, INSIDE, unseen] = tokens[:, INSIDE, : fields + 1].max(axis=1, keepdims=True) - _UNSEEN_FIELD
        tokens[:, ENTER:, unseen] = tokens[:, ENTER:, :fields].mean(axis=2, keepdims=True)
        tokens[np.ix_(corpus.tokens.kinds == PUNCTUATION, np.array([ENTER, EXIT]), unseen)] = IMPOSSIBLE
        transitions[unseen], transitions[:, unseen] = 0, 0
    return supervised
