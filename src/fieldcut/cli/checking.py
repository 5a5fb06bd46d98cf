"""`--review` and `--spot-check`: rows for a person to check, and what a spot check measured."""

from argparse import Namespace
from collections.abc import Iterable, Sequence

from fieldcut.cli.overwriting import check_holds_no_examples, check_target
from fieldcut.cli.terminal import say
from fieldcut.errors import counted
from fieldcut.formats.registry import BY_SUFFIX, FORMATS, examples_suffix, output_suffix
from fieldcut.jobs.job import Job
from fieldcut.jobs.results import write_parsed
from fieldcut.jobs.spot_check import spot_check_in, write_spot_check
from fieldcut.jobs.streaming import parse_some
from fieldcut.models.model import Model
from fieldcut.records import Record

REVIEW_ROWS = 20  # More find more errors, and are less likely to be read.
_DOUBTED = 0.5  # A language model's answers with less confidence come first, and take up to half of those rows.

_ACCEPTING = {
    FORMATS["text"]: "Correct a line, or delete its leading ?g… to accept it",
    FORMATS["jsonl"]: 'Correct a record if it needs it, and delete its "confidence" to accept it',
}


def files_to_check(args: Namespace) -> list[str]:
    """The files of rows to check that `args` ask for."""
    return [path for path in (args.review, args.spot_check) if path is not None]


def check_targets(args: Namespace, others: Iterable[str | None]) -> None:
    """Refuse files of rows to check that cannot be written, hold examples, or would replace `others`."""
    others = list(others)
    for path in files_to_check(args):
        examples_suffix(path)
        check_target(path, others)
        check_holds_no_examples(path)
        others.append(path)


def write_rows_to_check(args: Namespace, model: Model, job: Job, texts: Sequence[str]) -> None:
    """Write the files that `args` ask for. `texts` are a uniform sample of the guessed rows."""
    if args.spot_check is not None:
        drawn = write_spot_check(model, job, texts, args.spot_check, args.seed)
        texts = [text for text in texts if text not in drawn]
        _say_how(counted(len(drawn), "random row"), args.spot_check)
    if args.review is not None:
        from fieldcut.learning.suggest import to_review  # Parsing alone needs no learner.

        answers = sorted(job.asked.values(), key=lambda answer: answer.confidence or 0)
        rows = [answer.text for answer in answers[: REVIEW_ROWS // 2] if (answer.confidence or 0) < _DOUBTED]
        chosen = to_review(texts, REVIEW_ROWS - len(rows), [*job.examples, *answers], model, args.seed)
        rows += [texts[row] for row in chosen]
        write_parsed(parse_some(model, job, rows), args.review)
        _say_how(counted(len(rows), "row"), args.review)


def report_spot_check(path: str, examples: Sequence[Record]) -> None:
    """If the `examples` from `path` are a spot check, say what it measured."""
    if (check := spot_check_in(path, examples)) is None:
        return
    share = f"and {check.unchecked} unchecked" if check.unchecked else f"which is {check.estimate.share:.0%}"
    say(
        f"Spot check {path}: {check.right} of {counted(sum(check), 'random row')} wholly right, {share}. "
        f"So {check.estimate} of that run's guesses were right (95% interval)."
    )


def _say_how(rows: str, path: str) -> None:
    how = _ACCEPTING.get(BY_SUFFIX[output_suffix(path)], "Correct a row, or type x under `checked` to accept it")
    say(f"Wrote {rows} to check to {path}. {how}; then add it to --examples.")
