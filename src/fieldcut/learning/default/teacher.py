"""The teacher: a supervised CRF, joined by a generative model that EM fits to all the text."""

from collections.abc import Callable

import numpy as np

from fieldcut.lattice.scores import ENTER, EXIT, IMPOSSIBLE, INSIDE, Scores
from fieldcut.learning.default.constraints import Constraints
from fieldcut.learning.default.corpus import Corpus
from fieldcut.learning.default.crf import fit_supervised
from fieldcut.learning.default.cues import cue_scores, name_scores
from fieldcut.learning.default.generative import CUTS, EDGES, Generative, Term, both_sides, word
from fieldcut.text.characters import PUNCTUATION

_EMISSIONS = (
    *word(0.8, 0.12),
    Term(INSIDE, "position", 0.35),
    Term(INSIDE, "nesting", 0.18),
    Term(INSIDE, "ending", 0.1, 20.0, 0.5),
    *both_sides("neighbour", 0.21, 20.0, 0.5),
    *both_sides("near word", 0.11, 20.0, 0.5),
    *both_sides("pair", 0.08, 20.0, 0.5),
    *both_sides("neighbour's shape", 0.08),
    *both_sides("spacing", 0.06),
    Term(INSIDE, "class", 0.0),
    Term(INSIDE, "all classes", 0.5, 16.0, 0.08),
    *EDGES,
)
_LISTED = Term(INSIDE, "list", 0.5)
_CUTS = (*CUTS, Term(ENTER, "place in phrase", 0.2), Term(EXIT, "place in phrase", 0.2))
_ENCODED_DIMENSIONS, _ENCODED_WEIGHT = 48, 0.4
_ENCODED_COVERAGE = 0.25  # Below this share of tokens in fields the Gaussian fades, since one cannot fit the rest.

_PASSES = 4
_UNLABELLED = 0.15  # What a text's expected counts are worth beside an example's.
_FIRST_PASS = 1.8  # In the first M-step, the unlabelled text weighs at most this many times the examples.
# The supervised CRF is better at finding the boundaries of short fields than at labelling tokens.
_SUPERVISED_TOKENS, _SUPERVISED_CUTS = 0.95, 1.85
_SUPERVISED_IN_EM, _GENERATIVE_IN_EM = 0.85, 0.77
# The generative model's final weight, at that many examples. It falls slowly as more improve the supervised CRF.
_GENERATIVE, _AT_EXAMPLES, _FALL = 1.55, 20, 0.2
# It also falls with the share of tokens that are in fields, since one gap state explains other text badly.
_COVERAGE = 0.8
_SOFTNESS = 0.67  # The product is overconfident, and the student learns more from softer posteriors.
# A seed's bonus. More keeps fields true to their names, but lets a stray seed mislabel its neighbours. It is halved
# for a field with that many examples, from which the CRF learns what its seeds are worth.
_SEED_BONUS, _SEED_FADE = 4.5, 10
_UNSEEN_FIELD = 1.5  # How far a field with no example starts behind the supervised CRF's choice at each token.


def teach(
    corpus: Corpus, constraints: Constraints, rng: np.random.Generator, progress: Callable[[float], None]
) -> Scores:
    """Scores for every token of a corpus that has examples."""
    supervised = _with_unseen_fields(corpus, fit_supervised(corpus.part(np.arange(corpus.examples)), corpus, rng))
    supervised.tokens[:, INSIDE] *= _SUPERVISED_TOKENS
    supervised.tokens[:, ENTER:] *= _SUPERVISED_CUTS * corpus.shortness()
    supervised += seed_scores(corpus) + cue_scores(corpus) + name_scores(corpus) + constraints.scores(corpus)
    emissions = (*_EMISSIONS, _LISTED) if corpus.seeded.any() else _EMISSIONS
    encoded_weight = _ENCODED_WEIGHT * min(1.0, corpus.coverage() / _ENCODED_COVERAGE)
    model = Generative.of(corpus, emissions, _CUTS, corpus.encoded[:, :_ENCODED_DIMENSIONS], encoded_weight)
    known, whole = np.flatnonzero(corpus.known()), np.flatnonzero(corpus.complete)
    labelled = max(1.0, corpus.examples * len(known) / max(1, len(corpus.mask)))  # A partial example counts in part.

    def estimated(scores: Scores, unlabelled: float) -> Scores:
        tokens, transitions = corpus.posterior(scores)
        tokens[known] /= unlabelled
        transitions[whole] /= unlabelled
        tokens *= unlabelled
        return model.estimate(tokens, unlabelled * transitions.sum(axis=0))

    generative = estimated(supervised, min(1.0, _FIRST_PASS * labelled / corpus.records))
    fixed = _SUPERVISED_IN_EM * supervised
    for done in range(_PASSES):
        progress(done / _PASSES)
        generative = estimated(fixed + _GENERATIVE_IN_EM * generative, _UNLABELLED)
    weight = _GENERATIVE * (_AT_EXAMPLES / labelled) ** _FALL * corpus.coverage() ** _COVERAGE
    return constraints.hold_counts(corpus, _SOFTNESS * (supervised + weight * generative))


def seed_scores(corpus: Corpus) -> Scores:
    """The seeds' bonuses. A field's own falls as the examples show its seeds in other fields."""
    scores, fields = Scores.zeros(len(corpus.rows), corpus.fields), corpus.seeded.shape[1]
    seeded = corpus.seeded[: len(corpus.mask)] & corpus.known()[:, None]
    right = seeded & (corpus.mask[:, INSIDE, :fields] == 0)
    precision = (right.sum(axis=0) + 1) / (seeded.sum(axis=0) + 1)
    shown = (corpus.mask[:, ENTER, :fields] > 0).sum(axis=0)
    scores.tokens[:, INSIDE, :fields] = corpus.seeded * (_SEED_BONUS * precision**2 * _SEED_FADE / (_SEED_FADE + shown))
    return scores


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
