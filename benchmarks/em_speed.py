"""One pass of EM over the unlabelled ads, beside hmmlearn's, on one thread; and how closely the two agree."""

import logging

import numpy as np
from common import print_table, read, seconds, texts_of
from hmmlearn.hmm import CategoricalHMM

from fieldcut.lattice.markov import Chain, expect
from fieldcut.learning.data import TrainingData
from fieldcut.learning.published.corpus import Corpus
from fieldcut.learning.published.em import SMOOTHING
from fieldcut.learning.published.hmm import TRANSITION_SMOOTHING
from fieldcut.learning.published.parts import Distribution, Hmm, diagonal

FIELDS, STAY, COMPARED_RECORDS = 11, 0.9, 500


def our_pass(model, corpus):
    chain = Chain.of(model.tables())
    log_likelihood, counts = expect(chain, corpus.symbols, corpus.offsets, model.counts_transitions)
    return log_likelihood, model.maximised(counts)


def peer_of(model):
    """hmmlearn's model with the same parameters and priors, set to run one pass."""
    tables = model.tables()
    peer = CategoricalHMM(
        FIELDS,
        startprob_prior=1 + TRANSITION_SMOOTHING,
        transmat_prior=1 + TRANSITION_SMOOTHING,
        emissionprob_prior=1 + SMOOTHING,
        n_features=len(tables.emissions),
        n_iter=1,
        params="ste" if model.counts_transitions else "e",
        init_params="",
        implementation="scaling",
    )
    peer.startprob_, peer.transmat_, peer.emissionprob_ = tables.start, tables.transitions, tables.emissions.T.copy()
    return peer


def posterior_gap(model, corpus):
    offsets, tables = corpus.offsets[: COMPARED_RECORDS + 1], model.tables()
    symbols = corpus.symbols[: offsets[-1]]
    by_token = Chain.of(tables._replace(emissions=tables.emissions[symbols]))
    ours = expect(by_token, np.arange(len(symbols), dtype=np.int32), offsets)[1].emissions
    return np.abs(ours - peer_of(model).predict_proba(symbols[:, None], np.diff(offsets))).max()


def compare(name, model, corpus):
    ours = seconds(lambda: our_pass(model, corpus), repeats=5)
    theirs = seconds(lambda: peer_of(model).fit(corpus.symbols[:, None], np.diff(corpus.offsets)))
    likelihood = our_pass(model, corpus)[0] / peer_of(model).score(corpus.symbols[:, None], np.diff(corpus.offsets))
    gaps = f"{abs(likelihood - 1):.0e}", f"{posterior_gap(model, corpus):.0e}"
    return name, 1000 * ours, 1000 * theirs, theirs / ours, *gaps


def main():
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    corpus = Corpus.of(TrainingData(tuple(map(str, range(FIELDS))), texts=texts_of(read("ads/unlabeled"))))
    random, even = np.random.default_rng(0), np.full(FIELDS, 1 / FIELDS)
    words = Distribution(random.dirichlet(np.ones(len(corpus.vocabulary) + 1), FIELDS).T.copy(), SMOOTHING)
    free = Distribution(random.dirichlet(np.ones(FIELDS), FIELDS).T, TRANSITION_SMOOTHING)
    models = {
        "diagonal": Hmm(Distribution(even), Distribution(diagonal(FIELDS, STAY)), words),
        "learned": Hmm(Distribution(even, TRANSITION_SMOOTHING), free, words),
    }
    print(f"{corpus.tokens:,} tokens, {len(corpus.vocabulary):,} words, {FIELDS} states\n")
    print_table(
        [
            "transitions",
            "fieldcut, ms",
            "hmmlearn, ms",
            "times as fast",
            "log-likelihood, relative gap",
            "posterior gap",
        ],
        [compare(name, model, corpus) for name, model in models.items()],
    )


if __name__ == "__main__":
    main()
