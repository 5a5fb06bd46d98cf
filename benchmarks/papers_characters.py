"""Wang's study: leave-one-out on the loans, epoch by epoch, at four thresholds."""

from dataclasses import replace
from itertools import islice

import numpy as np
from common import DOCS, read
from matplotlib.figure import Figure

from fieldcut import Model
from fieldcut.learning.augmentation import augmented
from fieldcut.learning.data import TrainingData
from fieldcut.learning.published.characters import EPOCHS, THRESHOLD, by_epoch
from fieldcut.records import checked_examples

LABELS, THRESHOLDS, SEEDS, COPIES = ("money",), (0.2, 0.4, 0.6, 0.8), 3, 10
EVERY = 5  # Epochs between the points of a curve.


def curves(records, copies, loss, seed):
    """The share of held-out strings that are exactly right: (thresholds, points)."""
    right = np.zeros((len(THRESHOLDS), EPOCHS // EVERY))
    for row, held_out in enumerate(records):
        examples = records[:row] + records[row + 1 :]
        data = TrainingData(LABELS, augmented(examples, copies, seed=seed) if copies else examples, seed=seed)
        for point, cutter in enumerate(islice(by_epoch(data, loss=loss), EVERY - 1, EPOCHS, EVERY)):
            models = (Model(LABELS, replace(cutter, threshold=threshold)) for threshold in THRESHOLDS)
            right[:, point] += [model.parse(held_out.text).spans == held_out.spans for model in models]
    return right / len(records)


def plot(plain, with_copies):
    figure = Figure(figsize=(8, 5), layout="constrained")
    epochs = range(EVERY, EPOCHS + 1, EVERY)
    for at, axes in enumerate(figure.subplots(2, 2, sharex=True, sharey=True).flat):
        for runs, label, colour, line in (plain, "plain", "tab:blue", "-"), (with_copies, "augmented", "tab:red", "--"):
            axes.plot(epochs, runs[:, at].mean(0), line, color=colour, label=label)
            axes.fill_between(epochs, runs[:, at].min(0), runs[:, at].max(0), color=colour, alpha=0.15, linewidth=0)
        axes.set(title=f"threshold {THRESHOLDS[at]}", ylim=(0, 1), xlim=(0, EPOCHS))
        axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.supxlabel("epochs")
    figure.supylabel("share of strings exactly right")
    figure.savefig(DOCS / "images/papers-epochs.png", dpi=100, metadata={"Software": None})


def leave_one_out(quick):
    records = checked_examples(read("loans/all"))
    runs = {
        (loss, copies): np.array([curves(records, copies, loss, seed) for seed in range(1 if quick else SEEDS)])
        for loss in ("log", "linear")
        for copies in (0, COPIES)
    }
    if not quick:
        plot(runs["log", 0], runs["log", COPIES])
    rows = []
    for (loss, copies), seeds in runs.items():
        mean = seeds.mean(0)
        usual = mean[THRESHOLDS.index(THRESHOLD)]
        peak = f"{usual.max():.3f} at epoch {EVERY * (usual.argmax() + 1)}"
        rows.append([loss, copies, *(f"{share:.3f}" for share in mean[:, -1]), peak])
    return ["Loss", "Copies", *(f"Threshold {t}" for t in THRESHOLDS), f"Peak at {THRESHOLD}"], rows
