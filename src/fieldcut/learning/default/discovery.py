"""The teacher when there are no examples: EM from seed words, or from clusters of phrases.

Every token is in some field. At first fields are cut at punctuation and come in any order; then both are learned.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Floats, owners
from fieldcut.lattice.scores import ENTER, IMPOSSIBLE, INSIDE, Posterior, Scores
from fieldcut.learning.default.clusters import k_means, merged
from fieldcut.learning.default.corpus import Corpus
from fieldcut.learning.default.generative import CUTS, EDGES, Generative, Term, both_sides, summed, word
from fieldcut.learning.default.phrases import Phrasing
from fieldcut.learning.default.teacher import seed_scores
from fieldcut.learning.default.templates import classes_by
from fieldcut.learning.default.vectors import ROLE, TOPIC, means

# With no labels to hold them, fields drift towards parts of speech unless context counts for little.
_EMISSIONS = (
    *word(0.93, 0.05),
    Term(INSIDE, "position", 0.08),
    Term(INSIDE, "nesting", 0.18),
    *both_sides("neighbour", 0.05, 20.0, 0.5),
)
_VECTOR_WEIGHT = 0.1
_SOFTNESS = 0.6  # The weight of a token's evidence. A surer model sticks with its first mistakes.
_TERSE = 1.0  # What that weight gains where a field is only a word or two.
_LATE_CUT_COST = 0.4  # The share of the cost of a cut that stays once cuts are learned.
_NO_REPEAT = -20.0  # The score of a field following itself.
_EARLY_PASSES, _LATE_PASSES = 3, 18
_UNSEEDED = 0.02  # What a phrase with no seed counts for in the first estimate.
_RESTARTS = 3
_SURPLUS = 2  # Clusters in each restart, for each field. Merging them finds small fields that K clusters would miss.
_TOPIC_LENGTH = 2.5  # Phrases are clustered more by topic than tokens are labelled by it.
_COMMON_WORDS = 2000  # Clusters are compared on this many words.


class _Balance(NamedTuple):
    order: float  # The weight of the fields' order. More keeps seeded fields in place, but entrenches bad clusters.
    size: float  # Favours large fields, which EM would split to make all equal. Too much lets one swallow the rest.


_SEEDED, _CLUSTERED = _Balance(order=1.0, size=0.05), _Balance(order=0.6, size=0.11)


def discover(corpus: Corpus, rng: np.random.Generator, progress: Callable[[float], None]) -> Scores:
    """Scores for every token of a corpus that has no examples."""
    phrasing = Phrasing.of(corpus)
    encoded = np.pad(corpus.encoded[:, :TOPIC], ((0, len(corpus.rows) - len(corpus.encoded)), (0, 0)))
    vectors = np.hstack([corpus.vectors[:, : ROLE // 2], corpus.vectors[:, ROLE : ROLE + TOPIC], encoded])
    early = Generative.of(corpus, _EMISSIONS, (), vectors, _VECTOR_WEIGHT)
    late = Generative.of(corpus, (*_EMISSIONS, *EDGES), CUTS, vectors, _VECTOR_WEIGHT)
    start = _from_seeds(corpus, phrasing) if corpus.seeded.any() else _from_clusters(corpus, early, phrasing, rng)
    found, prior = _early_posterior(corpus, early, phrasing, start), _prior(corpus, _LATE_CUT_COST * phrasing.costs)
    for done in range(_LATE_PASSES):
        progress(done / _LATE_PASSES)
        scores = _estimate(corpus, late, found, phrasing) + prior
        found = corpus.posterior(scores)
    return scores


def _prior(corpus: Corpus, costs: Floats) -> Scores:
    """The seeds and the costs of cuts. There is no gap, and no field follows itself."""
    prior = seed_scores(corpus)
    prior.tokens[:, ENTER] -= costs[:, None]
    prior.tokens[:, INSIDE, corpus.fields] = IMPOSSIBLE
    np.fill_diagonal(prior.transitions, _NO_REPEAT)
    return prior


def _in_any_order(corpus: Corpus, phrasing: Phrasing) -> Scores:
    prior = _prior(corpus, phrasing.costs)
    return Scores(prior.tokens, prior.transitions - np.float32(np.log(corpus.fields)))


def _estimate(corpus: Corpus, model: Generative, found: Posterior, phrasing: Phrasing) -> Scores:
    scores = model.estimate(found.tokens, found.transitions.sum(axis=0))
    sizes = np.log(summed(found.tokens)[INSIDE] / len(found.tokens) + 1e-4)
    balance = _SEEDED if corpus.seeded.any() else _CLUSTERED
    scores.transitions[:] *= balance.order
    scores.tokens[:] *= _SOFTNESS + _TERSE * phrasing.terseness
    scores.tokens[:, INSIDE] += balance.size * sizes
    return scores


def _early_posterior(corpus: Corpus, model: Generative, phrasing: Phrasing, inside: Floats) -> Posterior:
    """The posterior after the early passes of EM from `inside` (tokens, fields)."""
    blank, prior = Scores.zeros(*inside.shape), _in_any_order(corpus, phrasing)
    blank.tokens[:, INSIDE, : corpus.fields] = inside
    found = Posterior(blank.tokens, blank.transitions[None])
    for _ in range(_EARLY_PASSES):
        tokens = _estimate(corpus, model, found, phrasing).tokens + prior.tokens
        found = corpus.posterior(Scores(tokens, prior.transitions))
    return found


def _from_seeds(corpus: Corpus, phrasing: Phrasing) -> Floats:
    """Each seed's field spreads over its phrase."""
    inside = corpus.posterior(_in_any_order(corpus, phrasing)).tokens[:, INSIDE, : corpus.fields]
    has_seed = np.bincount(phrasing.phrases, corpus.seeded.any(axis=1))[phrasing.phrases] > 0
    return np.where(has_seed[:, None], inside, np.float32(_UNSEEDED / corpus.fields))


def _from_clusters(corpus: Corpus, model: Generative, phrasing: Phrasing, rng: np.random.Generator) -> Floats:
    """Cluster the phrases into too many fields, several times over, and merge all the clusters that belong together."""
    count, phrases, words = _SURPLUS * corpus.fields, phrasing.phrases, classes_by(corpus, "word") - 1
    many = replace(corpus, labels=[""] * count, mask=Scores.zeros(0, count).tokens)
    roles, topics = corpus.vectors[:, :ROLE], corpus.vectors[:, ROLE : ROLE + TOPIC]
    points = means(np.hstack([roles, _TOPIC_LENGTH * topics]), phrases)
    uses, shares, usage = np.bincount(words), [], []
    common = np.argsort(-uses, kind="stable")[:_COMMON_WORDS]
    for _ in range(_RESTARTS):
        start = np.eye(count, dtype=np.float32)[k_means(points, np.bincount(phrases), count, rng)[phrases]]
        inside = _early_posterior(many, model, phrasing, start).tokens[:, INSIDE]
        shares.append(means(inside, phrases)[:, :count] / _RESTARTS)
        usage.append((means(inside, words) * uses[:, None])[common, :count].T)
    share, records = np.hstack(shares), owners(corpus.offsets)[np.unique(phrases, return_index=True)[1]]
    adjacency = (share[:-1] * (records[:-1] == records[1:])[:, None]).T @ share[1:]
    return np.asarray(share @ merged(np.vstack(usage), adjacency, corpus.fields), np.float32)[phrases]
