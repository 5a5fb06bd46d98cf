"""Asking about the rows of a job, so that it learns from the answers and keeps them in its output."""

from dataclasses import replace

from fieldcut.asking import BUDGET
from fieldcut.asking.labeller import Labeller
from fieldcut.asking.rounds import Loop, Outcome
from fieldcut.errors import FieldcutError
from fieldcut.jobs.training import Inputs
from fieldcut.learning.data import Progress


def loop_for(inputs: Inputs, labeller: Labeller, budget: int | None, seed: int, progress: Progress) -> Loop:
    """The rounds of asking about `inputs`, not yet run."""
    return Loop(labeller, budget or BUDGET, inputs.job.examples, inputs.texts, inputs.job.source.texts, seed, progress)


def answered(inputs: Inputs, labeller: Labeller, outcome: Outcome) -> Inputs:
    """`inputs`, with the answers of `outcome`."""
    inputs = replace(inputs, job=replace(inputs.job, asked={example.text: example for example in outcome.examples}))
    if not any(example.spans for example in inputs.examples) and not inputs.seeds:
        if outcome.answers:
            raise FieldcutError(f"{labeller.name} found no field to learn from. Add --examples, or ask another model.")
        if labeller.failed:
            raise FieldcutError(f"Every request to {labeller.host} failed. Check the server, and run the same again.")
        raise FieldcutError(f"{inputs.job.source.name} has no row to ask about. Check the file, and --column.")
    return inputs
