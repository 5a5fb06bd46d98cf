"""The teacher when there are no examples: EM from seed words, or from clusters of phrases.

Every token is in some field. At first fields are cut at punctuation and come in any order; then both are learned.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fieldcut.arrays import Floats, Ints, owners
from fieldcut.lattice.scores import ENTER, IMPOSSIBLE, INSIDE, Posterior, Scores
from fieldcut.learners.default.clusters import k_means, merged
from fieldcut.learners.default.corpus import Corpus
from fieldcut.learners.default.generative import CUTS, EDGES, Generative, Term, both_sides, summed, word
from fieldcut.learners.default.seeds import seed_scores
from fieldcut.learners.default.vectors import ROLE, TOPIC, means
from fieldcut.learners.default.views import view
from fieldcut.text.characters import PUNCTUATION, UPPER
from fieldcut.text.tokens import NEW_LINE, SIZE, TOUCHING

# With no labels to hold them, fields drift towards parts of speech unless context counts for little.
_EMISSIONS = (
    *word(0.93, 0.05),
    Term(INSIDE, "position", 0.15),
    Term(INSIDE, "nesting", 0.18),
    *both_sides("neighbour", 0.05, 20.0, 0.5),
)
_VECTOR_WEIGHT = 0.1
_SOFTNESS = 0.6
_CUT_COST = 5.0  # Of a cut at a mere space, and twice that inside a word.
_LATE_CUT_COST = 0.4  # The share of that cost that stays once cuts are learned.
_SIZE_BONUS = 0.07  # Favours large fields, which EM would otherwise split to make all fields equal.
_EARLY_PASSES, _LATE_PASSES = 6, 18
_SURPLUS = 2  # Clusters to start from, for each field. Merging them finds small fields that K clusters would miss.
_UNSEEDED = 0.1  # What a phrase with no seed counts for in the first estimate.


def discover(corpus: Corpus, rng: np.random.Generator, progress: Callable[[float], None]) -> Scores:
    """Scores for every token of a corpus that has no examples."""
    costs = _cut_costs(corpus)
    phrases = (np.cumsum(costs == 0) - 1).astype(np.int32)
    vectors = np.hstack([corpus.vectors[:, : ROLE // 2], corpus.vectors[:, ROLE : ROLE + TOPIC]])
    early = Generative.of(corpus, _EMISSIONS, (), vectors, _VECTOR_WEIGHT)
    late = Generative.of(corpus, (*_EMISSIONS, *EDGES), CUTS, vectors, _VECTOR_WEIGHT)
    if corpus.seeded.any():
        found = _settled(corpus, early, costs, _from_seeds(corpus, costs, phrases), _EARLY_PASSES)
    else:
        found = _settled(corpus, early, costs, _from_clusters(corpus, early, costs, phrases, rng), 1)
    prior = _prior(corpus, _LATE_CUT_COST * costs)
    for done in range(_LATE_PASSES):
        progress(done / _LATE_PASSES)
        scores = _estimate(late, found) + prior
        found = corpus.posterior(scores)
    return scores


def _cut_costs(corpus: Corpus) -> Floats:
    """What it costs to start a field at each token: nothing on a new line or after punctuation, except an initial's."""
    tokens, spacing = corpus.tokens, corpus.tokens.spacing
    initial = (tokens.traits[:, SIZE] == 1) & (tokens.kinds <= UPPER)
    after_mark = np.roll(tokens.kinds == PUNCTUATION, 1) & ~(np.roll(initial, 2) & np.roll(tokens.are("."), 1))
    free = (spacing >= NEW_LINE) | (after_mark & (spacing != TOUCHING))
    return np.where(free, 0, np.where(spacing == TOUCHING, 2 * _CUT_COST, _CUT_COST)).astype(np.float32)


def _prior(corpus: Corpus, costs: Floats) -> Scores:
    """The seeds and the costs of cuts. There is no gap, and no field follows itself."""
    prior = seed_scores(corpus)
    prior.tokens[:, ENTER] -= costs[:, None]
    prior.tokens[:, INSIDE, corpus.fields] = IMPOSSIBLE
    np.fill_diagonal(prior.transitions, -20.0)
    return prior


def _estimate(model: Generative, found: Posterior) -> Scores:
    scores = model.estimate(found.tokens, found.transitions.sum(axis=0))
    scores.tokens[:] *= _SOFTNESS
    scores.tokens[:, INSIDE] += _SIZE_BONUS * np.log(summed(found.tokens)[INSIDE] / len(found.tokens) + 1e-4)
    return scores


def _settled(corpus: Corpus, model: Generative, costs: Floats, inside: Floats, passes: int) -> Posterior:
    """The posterior after some passes of EM from `inside` (tokens, fields), with fields in any order."""
    blank, prior = Scores.zeros(*inside.shape), _prior(corpus, costs)
    blank.tokens[:, INSIDE, : corpus.fields] = inside
    found, any_order = (
        Posterior(blank.tokens, blank.transitions[None]),
        blank.transitions - np.float32(np.log(corpus.fields)),
    )
    for _ in range(passes):
        found = corpus.posterior(Scores(_estimate(model, found).tokens, any_order) + prior)
    return found


def _from_seeds(corpus: Corpus, costs: Floats, phrases: Ints) -> Floats:
    prior = _prior(corpus, costs)
    inside = corpus.posterior(
        Scores(prior.tokens, np.zeros_like(prior.transitions) - np.float32(np.log(corpus.fields)))
    )
    has_seed = np.bincount(phrases, corpus.seeded.any(axis=1))[phrases] > 0
    return inside.tokens[:, INSIDE, : corpus.fields] * np.where(has_seed, 1, _UNSEEDED).astype(np.float32)[:, None]


def _from_clusters(corpus: Corpus, model: Generative, costs: Floats, phrases: Ints, rng: np.random.Generator) -> Floats:
    """Cluster the phrases into too many fields, let EM sharpen those, and merge the ones that belong together."""
    many = replace(corpus, fields=_SURPLUS * corpus.fields)
    many = replace(many, clamp=Scores.zeros(0, many.fields).tokens)
    points = means(np.hstack([corpus.vectors[:, :ROLE], 2.5 * corpus.vectors[:, ROLE : ROLE + TOPIC]]), phrases)
    start = np.eye(many.fields, dtype=np.float32)[k_means(points, np.bincount(phrases), many.fields, rng)[phrases]]
    inside = _settled(many, model, costs, start, _EARLY_PASSES).tokens[:, INSIDE]
    shares, records = means(inside, phrases)[:, : many.fields], owners(corpus.offsets)[costs == 0]
    adjacency = (shares[:-1] * (records[:-1] == records[1:])[:, None]).T @ shares[1:]
    words = view(corpus, "word") - 1
    usage = (means(inside, words) * np.bincount(words)[:, None])[:, : many.fields].T
    return inside[:, : many.fields] @ merged(usage, adjacency, corpus.fields)
