"""Span F1 from 5, 20 and 100 examples and from all of `train`, beside CRFsuite; and the learning curves."""

import numpy as np
from ablation import without
from common import DOCS, SETS, print_table, reference
from peer_crfsuite import Peer
from protocol import DRAWS, arguments, drawn, for_each, learned, read, scored, with_mean

NAMES = (*SETS, "ad_facts")
SIZES = (5, 20, 100, None)
LEARNERS = {"CRFsuite": "#888888", "fieldcut": "#0b6bcb", "fieldcut, encoder": "#d9480f"}


def f1(learner, name, examples, split):
    if learner != "CRFsuite":
        with without("nothing"):
            return scored(learned(name, examples, encoder="encoder" in learner), name, split)["f1"]
    peer, gold = Peer(examples), read(f"{name}/{split}")
    return reference.score(gold, [peer.parse(record["text"]) for record in gold])["f1"]


def curves(name, learners, split):
    """(learners, sizes) mean F1."""
    draws = [[drawn(name, size, draw) for draw in (DRAWS if size else [0])] for size in SIZES]
    return [[np.mean([f1(who, name, examples, split) for examples in some]) for some in draws] for who in learners]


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
    rows = [
        [size or "all", learner, *with_mean(figures[:, j, i].tolist())]
        for i, size in enumerate(SIZES)
        for j, learner in enumerate(learners)
    ]
    print_table(["examples", "learner", *SETS, "mean", "ad_facts"], rows)
    if args.plot:
        plot(figures, learners)
