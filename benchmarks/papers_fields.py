"""Grenager, Klein and Manning's study on cora and ads. Each function returns a table's header and rows."""

from functools import cache
from random import Random

import numpy as np
from common import DOCS, as_dicts, read, reference, texts_of
from matplotlib.figure import Figure

import fieldcut

FIELDS = {"cora": 13, "ads": 11}
STARTS, DRAWS, EXAMPLES = 10, 10, (5, 10, 20, 50, 100)
STARTS_ON_ALL_ADS = 3  # Each takes twenty times as long as one on 400 of them.

# Chosen for each set on `dev`.
TUNED = {
    "cora": {
        "diagonal": {"stay": 0.7},
        "sticky": {"stickiness": 0.1},
        "common": {"common_share": 0.2},
        "boundaries": {"stay": 0.3, "inner_stay": 0.995, "boundary_share": 0.25},
    },
    "ads": {
        "diagonal": {"stay": 0.95},
        "sticky": {"stickiness": 0.3},
        "common": {"common_share": 0.5},
        "boundaries": {"stay": 0.7, "inner_stay": 0.98, "boundary_share": 0.1},
    },
}


def unsupervised_models(name):
    """The options of each row of the table."""
    tuned = TUNED[name]
    diagonal = {"method": "hmm", "transitions": "diagonal", **tuned["diagonal"]}
    models = {
        "Segment and cluster": {"method": "cluster"},
        "Learned transitions": {"method": "hmm", "transitions": "learned"},
        "Sticky transitions": {**diagonal, "transitions": "sticky", **tuned["sticky"]},
        "Diagonal": diagonal,
    }
    for title in "common words", "boundaries", "both":
        for source in "learned", "given":
            common = {} if title == "boundaries" else {"common_words": source, **tuned["common"]}
            boundaries = {} if title == "common words" else {"boundaries": source, **tuned["boundaries"]}
            models[f"+ {title}, {source}"] = diagonal | common | boundaries
    return models


@cache
def split(name, part):
    return read(f"{name}/{part}")


def scores(model, name, mapped=False):
    """Token accuracy and span F1 on `test`, by the reference scorer."""
    gold = split(name, "test")
    predicted = as_dicts(model.parse(texts_of(gold), confidence=False, threads=1))
    result = reference.score(gold, reference.map_states(gold, predicted) if mapped else predicted)
    return result["token"], result["f1"]


def summary(runs):
    """The mean and standard deviation of each score."""
    if len(runs) == 1:
        return [f"{score:.1f}" for score in runs[0]]
    return [f"{np.mean(column):.1f} ± {np.std(column, ddof=1):.1f}" for column in zip(*runs, strict=True)]


def unsupervised(name, starts, records=None):
    """Each model's cells. Given a number of `records`, each start draws its own."""
    pool = texts_of(split(name, "train") + split(name, "unlabeled"))

    def run(options, seed):
        texts = Random(seed).sample(pool, records) if records else pool
        return scores(fieldcut.learn(texts, fields=FIELDS[name], seed=seed, **options), name, mapped=True)

    models = unsupervised_models(name)
    return {title: summary([run(options, seed) for seed in range(starts)]) for title, options in models.items()}


def supervised(name):
    methods = {"Most frequent field": "majority", "Supervised HMM": "hmm"}
    models = {title: fieldcut.learn(examples=split(name, "train"), method=method) for title, method in methods.items()}
    return {title: summary([scores(model, name)]) for title, model in models.items()}


def side_by_side(cora, ads):
    header = ["Model", "cora, tokens", "cora, span F1", "ads, tokens", "ads, span F1"]
    return header, [[title, *cora[title], *ads[title]] for title in cora]


def fewer(runs, quick):
    return 1 if quick else runs


def from_all_text(quick):
    starts = {"cora": STARTS, "ads": STARTS_ON_ALL_ADS}
    return side_by_side(*(supervised(name) | unsupervised(name, fewer(starts[name], quick)) for name in FIELDS))


def from_400_records(quick):
    return side_by_side(*(unsupervised(name, fewer(STARTS, quick), 400) for name in FIELDS))


def semi_supervised(quick):
    """Token accuracy / span F1 from some examples alone, and with 300 unlabelled records beside them."""
    curves = {name: learning_curves(name, fewer(DRAWS, quick)) for name in FIELDS}
    if not quick:
        plot(curves)
    rows = [
        [name, count, *("{:.1f} / {:.1f}".format(*curve[at]) for curve in curves[name].values())]
        for name in FIELDS
        for at, count in enumerate(EXAMPLES)
    ]
    return ["Set", "Examples", *curves["cora"]], rows


def learning_curves(name, draws):
    """Each model's mean scores: (numbers of examples, 2)."""

    def run(count, unlabelled, options, seed):
        examples = reference.draw(split(name, "train"), count, seed)
        texts = texts_of(reference.draw(split(name, "unlabeled"), unlabelled, seed))
        return scores(fieldcut.learn(texts, examples=examples, method="hmm", seed=seed, **options), name)

    diagonal = {"transitions": "diagonal", **TUNED[name]["diagonal"]}
    models = {
        "Supervised": (0, {}),
        "+ text, learned": (300, {}),
        "+ text, diagonal": (300, diagonal),
        "+ text, diagonal, boundaries": (300, {**diagonal, "boundaries": "given", **TUNED[name]["boundaries"]}),
    }
    return {
        title: np.mean([[run(count, *model, seed) for seed in range(draws)] for count in EXAMPLES], axis=1)
        for title, model in models.items()
    }


def plot(curves):
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    for axes, (name, models) in zip(figure.subplots(1, 2, sharey=True), curves.items(), strict=True):
        for (title, curve), marker in zip(models.items(), "osv^", strict=True):
            axes.semilogx(EXAMPLES, curve[:, 0], marker=marker, label=title)
        axes.set(title=name, xlabel="examples", xticks=EXAMPLES, xticklabels=EXAMPLES)
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.supylabel("token accuracy, %", size="medium")
    figure.savefig(DOCS / "images/papers-semi-supervised.png", dpi=100, metadata={"Software": None})
