"""Whether confidence means what it says, from twenty examples."""

import numpy as np
from common import SETS, as_dicts, print_table, reference, texts_of
from protocol import arguments, drawn, for_each, learned, read, with_mean

TITLES = ("span calibration error", "span AUROC", "record AUROC", "rows right, estimated", "rows right, true")


def calibration_error(confidence, right):
    bins = np.minimum((10 * confidence).astype(int), 9)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(right)


def auroc(confidence, right):
    """The chance that a right answer is surer than a wrong one; not a number where all are right or all wrong."""
    if right.all() or not right.any():
        return np.nan
    return (np.sign(confidence[right][:, None] - confidence[~right]).mean() + 1) / 2


def run(name, split, draw):
    gold = read(f"{name}/{split}")
    parsed, spans, records = learned(name, drawn(name, 20, draw)).parse(texts_of(gold)), [], []
    for truth, found in zip(gold, as_dicts(parsed), strict=True):
        wanted = reference.trimmed(truth["text"], truth["spans"])
        spans += [reference.trimmed(truth["text"], [span]) <= wanted for span in found["spans"]]
        records.append(reference.trimmed(truth["text"], found["spans"]) == wanted)
    each, whole = (parsed.cuts.span_confidence, np.array(spans)), (parsed.cuts.record_confidence, np.array(records))
    return calibration_error(*each), auroc(*each), auroc(*whole), *map(np.mean, whole)


def figures(name, split):
    return np.nanmean([run(name, split, draw) for draw in range(5)], axis=0)


if __name__ == "__main__":
    found = np.array(for_each(figures, SETS, arguments(__doc__).split)).T.tolist()
    rows = [[title, *(f"{figure:.3f}" for figure in with_mean(row))] for title, row in zip(TITLES, found, strict=True)]
    print_table(["", *SETS, "mean"], rows)
