"""The teacher: the guide, joined by a generative model that EM fits to all the text."""

from collections.abc import Callable

import numpy as np

from fieldcut.lattice.scores import ENTER, EXIT, IMPOSSIBLE, INSIDE, Scores
from fieldcut.learners.default.corpus import Corpus
from fieldcut.learners.default.fitting import fit_guide
from fieldcut.learners.default.generative import CUTS, EDGES, Generative, Term, both_sides, word
from fieldcut.learners.default.seeds import seed_scores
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
_FIRST_PASS = 2.3  # While only the guide has spoken, all the texts count as this many times the examples.
# The guide knows better where to cut than what is inside a field.
_GUIDE_ROWS = np.array([[0.95], [1.4], [1.4]], np.float32)
_GUIDE_IN_EM, _GENERATIVE_IN_EM = 0.85, 0.9
# The generative model's say in the end, at so many examples. It falls slowly as more give the guide more to go on.
_GENERATIVE, _AT_EXAMPLES, _FALL = 0.95, 20, 0.2
# It also falls with the share of tokens that are in fields, since one gap state explains other text badly.
_COVERAGE = 0.2
_SOFTNESS = 0.85  # The product is overconfident, and the student learns more from its doubts.
_UNSEEN_FIELD = 1.5  # How far a field with no example starts behind the guide's choice at each token.


def teach(corpus: Corpus, rng: np.random.Generator, progress: Callable[[float], None]) -> Scores:
    """Scores for every token of a corpus that has examples."""
    guide = _opened(corpus, fit_guide(corpus.part(np.arange(corpus.examples)), corpus, rng))
    guide = Scores(guide.tokens * _GUIDE_ROWS, guide.transitions) + seed_scores(corpus)
    encoded_weight = _ENCODED_WEIGHT * min(1.0, _coverage(corpus) / _ENCODED_COVERAGE)
    model = Generative.of(corpus, _EMISSIONS, CUTS, corpus.encoded[:, :_ENCODED_DIMENSIONS], encoded_weight)

    def estimated(scores: Scores, unlabelled: float) -> Scores:
        tokens, transitions = corpus.posterior(scores)
        tokens[len(corpus.clamp) :] *= unlabelled
        transitions[corpus.examples :] *= unlabelled
        return model.estimate(tokens, transitions.sum(axis=0))

    generative, steer = estimated(guide, min(1.0, _FIRST_PASS * corpus.examples / corpus.records)), _GUIDE_IN_EM * guide
    for done in range(_PASSES):
        progress(done / _PASSES)
        generative = estimated(steer + _GENERATIVE_IN_EM * generative, _UNLABELLED)
    return _SOFTNESS * (guide + _say(corpus) * generative)


def _say(corpus: Corpus) -> float:
    """The generative model's weight in the end."""
    return float(_GENERATIVE * (_AT_EXAMPLES / corpus.examples) ** _FALL * _coverage(corpus) ** _COVERAGE)


def _coverage(corpus: Corpus) -> float:
    """The share of the examples' tokens that are in fields."""
    in_fields = corpus.clamp[:, INSIDE, corpus.fields] < 0
    return float((in_fields.sum() + 1) / (len(in_fields) + 1))


def _opened(corpus: Corpus, guide: Scores) -> Scores:
    """`guide`, with its verdict against fields that no example shows turned into doubt. Seeds or EM may find them."""
    fields, tokens, transitions = corpus.fields, guide.tokens, guide.transitions
    unseen = np.flatnonzero(corpus.clamp[:, ENTER, :fields].max(axis=0, initial=0) <= 0)
    if len(unseen):
        tokens[:, INSIDE, unseen] = tokens[:, INSIDE, : fields + 1].max(axis=1, keepdims=True) - _UNSEEN_FIELD
        tokens[:, ENTER:, unseen] = tokens[:, ENTER:, :fields].mean(axis=2, keepdims=True)
        tokens[np.ix_(corpus.tokens.kinds == PUNCTUATION, np.array([ENTER, EXIT]), unseen)] = IMPOSSIBLE
        transitions[unseen], transitions[:, unseen] = 0, 0
    return guide
