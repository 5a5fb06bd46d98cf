"""Span F1 and rows wholly right, from 5, 20 and 100 examples and from all of `train`, beside CRFsuite."""

import numpy as np
from ablation import without
from common import DOCS, SETS, print_table, reference
from peer_crfsuite import Peer
from protocol import DRAWS, arguments, drawn, for_each, learned, read, scored, with_mean

NAMES = (*SETS, "ad_facts")
SIZES = (5, 20, 100, None)
LEARNERS = {"CRFsuite": "#888888", "fieldcut": "#0b6bcb", "fieldcut, encoder": "#d9480f"}


def figures_of(learner, name, examples, split):
    """F1 and rows wholly right, and then F1 on rows in capitals and in lower case, which the peer is not given."""
    if learner == "CRFsuite":
        peer, gold = Peer(examples), read(f"{name}/{split}")
        found = reference.score(gold, [peer.parse(record["text"]) for record in gold])
        return found["f1"], found["record"], np.nan, np.nan
    with without("nothing"):
        model = learned(name, examples, encoder="encoder" in learner)
    found, *recased = (scored(model, name, split, recase=recase) for recase in (str, str.upper, str.lower))
    return found["f1"], found["record"], *(each["f1"] for each in recased)


def curves(name, learners, split):
    """(learners, sizes, figures), each the mean of the draws."""
    draws = [[drawn(name, size, draw) for draw in (DRAWS if size else [0])] for size in SIZES]
    return [
        [np.mean([figures_of(who, name, one, split) for one in some], axis=0) for some in draws] for who in learners
    ]


def plot(figures, learners):
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(2, 4, figsize=(11, 5), sharey=True, layout="constrained")
    panels = [*zip(NAMES, figures, strict=True), ("mean of the six", figures[:6].mean(axis=0))]
    for axis, (name, lines) in zip(axes.flat, panels, strict=True):
        for learner, line in zip(learners, lines, strict=True):
            axis.plot([str(size or "all") for size in SIZES], line, "o-", color=LEARNERS[learner], label=learner)
        axis.set(title=name, ylim=(0, 100))
        axis.grid(alpha=0.3)
    axes.flat[-1].legend(loc="lower right")
    figure.supxlabel("examples")
    figure.supylabel("span F1")
    figure.savefig(DOCS / "images" / "curves.png", dpi=90)


if __name__ == "__main__":
    args = arguments(__doc__, encoder="also learn with the encoder", plot="redraw docs/images/curves.png")
    learners = list(LEARNERS)[: 3 if args.encoder else 2]
    figures = np.array(for_each(curves, NAMES, learners, args.split))
    f1, right, capitals, lower_case = np.moveaxis(figures, -1, 0)
    rows = [
        [size or "all", learner, *with_mean(f1[:, j, i].tolist()), right[:6, j, i].mean()]
        for i, size in enumerate(SIZES)
        for j, learner in enumerate(learners)
    ]
    print_table(["examples", "learner", *SETS, "mean", "ad_facts", "rows wholly right"], rows)
    rows = [
        [size or "all", *(of[:6, 1, i].mean() for of in (f1, capitals, lower_case))] for i, size in enumerate(SIZES)
    ]
    print_table(["examples", "as written", "in capitals", "in lower case"], rows)
    print_table(["rows right from 20", *NAMES], [[who, *right[:, j, 1].tolist()] for j, who in enumerate(learners)])
    if args.plot:
        plot(f1, learners)
