"""Whether confidences and the estimate are true, however the examples were chosen."""

from typing import NamedTuple

import numpy as np
from choosing import rounds
from common import SETS, print_table, reference, texts_of
from protocol import arguments, drawn, for_each, learned, read, with_mean

from fieldcut.evaluation.estimate import Estimate, estimated
from fieldcut.learning.default.calibration import trial
from fieldcut.learning.default.logistic import fit_logistic
from fieldcut.learning.suggest import to_review
from fieldcut.models.evidence import EVIDENCE, NOVEL_OUTSIDE, OOV
from fieldcut.records import checked_examples

NAMES, SIZES, DRAWS = (*SETS, "statements"), (5, 20, 45), range(2)
WAYS = ("random", "suggested", "reviewed")
CONFIDENT = 0.9


class Run(NamedTuple):
    """One model on one split. `spans` and `records` each hold the evidence, the confidences, and which were right."""

    way: str
    size: int
    estimate: Estimate
    spans: tuple
    records: tuple


def models(name, draw):
    """Each way of choosing examples and their number, with the model that they teach."""
    for size in SIZES:
        model = learned(name, drawn(name, size, draw), seed=draw)
        yield "random", size, model
        if size == 5:
            reviews = rounds(name, (15, 25), draw, examples=drawn(name, 5, draw), model=model, choose=to_review)
            for examples, reviewed in reviews:
                yield "reviewed", len(examples), reviewed
    for examples, model in rounds(name, (5, 5, 5, 5, 25), draw):
        if len(examples) in SIZES:
            yield "suggested", len(examples), model
    ordered = sorted(read(f"{name}/train"), key=lambda record: record["text"])
    first = np.random.default_rng(draw).integers(len(ordered) - 20)
    yield "alike", 20, learned(name, ordered[first : first + 20], seed=draw)


def run_of(way, size, model, gold):
    span_evidence, span_right, evidence, right = trial(model.cutter, model.labels, checked_examples(gold))
    coverage = np.mean([bool(label) for one in gold for label in reference.token_labels(one["text"], one["spans"])])
    for each in (span_evidence, evidence):
        each[:, NOVEL_OUTSIDE] *= coverage  # The priors are for a coverage of one.
    cuts = model.parse(texts_of(gold), threads=1).cuts
    estimate = estimated(model, cuts.record_confidence.mean().item(), len(gold))
    spans = span_evidence[:, :EVIDENCE], cuts.span_confidence, span_right
    return Run(way, size, estimate, spans, (evidence, cuts.record_confidence, right))


def runs_of(name, split):
    return [run_of(*found, read(f"{name}/{split}")) for draw in DRAWS for found in models(name, draw)]


def calibration_error(confidence, right):
    bins = np.minimum((10 * confidence).astype(int), 9)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(right)


def auroc(confidence, right):
    """The chance that a right answer is surer than a wrong one; not a number where all are right or all wrong."""
    if right.all() or not right.any():
        return np.nan
    return (np.sign(confidence[right][:, None] - confidence[~right]).mean() + 1) / 2


def print_estimates(groups):
    """For each group of runs, how the estimate and the confident rows compare with the truth, in points."""
    rows = []
    for title, runs in groups.items():
        truth = 100 * np.array([run.records[2].mean() for run in runs])
        share, low, high = 100 * np.array([run.estimate for run in runs]).T
        confident = [right[confidence >= CONFIDENT] for _, confidence, right in (run.records for run in runs)]
        worst = min((100 * right.mean() for right in confident if len(right)), default="")
        errors = np.abs(share - truth).mean(), (share - truth).max()
        ranges = 100 * np.mean((low <= truth) & (truth <= high)), (high - low).mean()
        confident_share = 100 * sum(map(len, confident)) / sum(len(run.records[2]) for run in runs)
        rows.append([title, len(runs), truth.mean(), share.mean(), *errors, *ranges, confident_share, worst])
    header = "runs", "rows right", "estimate", "mean error", "most too high", "range holds", "range's width"
    print_table(["", *header, "confident rows", "right, in the worst run"], rows)


def print_ranking(by_set):
    """How well confidence tells right from wrong, from twenty random examples."""
    twenty = [[run for run in runs if run[:2] == ("random", 20)] for runs in by_set]
    measures = {
        "span calibration error": lambda run: calibration_error(*run.spans[1:]),
        "span AUROC": lambda run: auroc(*run.spans[1:]),
        "record AUROC": lambda run: auroc(*run.records[1:]),
    }
    rows = [
        [title, *(f"{figure:.3f}" for figure in with_mean([np.nanmean(list(map(measure, runs))) for runs in twenty]))]
        for title, measure in measures.items()
    ]
    print_table(["", *SETS, "mean", "statements"], rows)


def prior(trials, each):
    """The weights that suit `each` answers of every trial. These sets have no other script, so OOV's is given."""
    rng = np.random.default_rng(0)
    drawn_rows = [(evidence, right, rng.integers(len(right), size=each)) for evidence, _, right in trials if len(right)]
    evidence = np.concatenate([evidence[rows] for evidence, _, rows in drawn_rows], dtype=np.float64)
    right = np.concatenate([right[rows] for _, right, rows in drawn_rows])
    is_oov, columns = np.arange(EVIDENCE) == OOV, np.broadcast_to(np.arange(EVIDENCE), evidence.shape)
    return fit_logistic(columns, evidence, right, -8.0 * is_oov, 1 + 1e6 * is_oov, 3000).round(2).tolist()


def report(by_set):
    every = [run for runs in by_set for run in runs]
    usual = [run for run in every if run.way in WAYS]
    groups = {"all": usual} | {way: [run for run in usual if run.way == way] for way in WAYS}
    groups |= {f"{size} examples": [run for run in usual if run.size == size] for size in SIZES}
    groups |= {name: [run for run in runs if run.way in WAYS] for name, runs in zip(NAMES, by_set, strict=True)}
    print_estimates(groups | {"alike": [run for run in every if run.way == "alike"]})
    print_ranking(by_set)
    reviewed = [run.records[2].mean() for run in by_set[-1] if run[:2] == ("reviewed", 20)]
    print(f"After one review, {np.mean(reviewed):.1%} of the rows of {NAMES[-1]} are right.")


if __name__ == "__main__":
    args = arguments(__doc__, priors="fit the priors of learning/default/calibration.py, with ad_facts too")
    if args.priors:
        found = [run for runs in for_each(runs_of, (*NAMES, "ad_facts"), args.split) for run in runs]
        print("spans", prior([run.spans for run in found], 300))
        print("records", prior([run.records for run in found], 200))
    else:
        report(for_each(runs_of, NAMES, args.split))
