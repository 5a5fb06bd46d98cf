"""What each part of the default learner is worth: mean F1 over the six sets without it."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import numpy as np
from common import SETS, print_table
from protocol import DRAWS, arguments, drawn, for_each, learned, scored

from fieldcut.learning.default import constraints, crf, cues, learner, teacher
from fieldcut.models.calibration import Calibration

SIZES = (5, 20)
PARTS = {
    "nothing": [],
    "all unlabelled text": [(learner, "_TOKENS", 0)],
    "the generative model": [(teacher, "_GENERATIVE", 0.0), (teacher, "_PASSES", 0)],
    "word vectors": [(crf, "_VECTOR_LENGTH", 0.0)],
    "word classes in the teacher": [
        (crf, "_FLAG_LENGTH", 0.0),
        (teacher, "_EMISSIONS", [term for term in teacher._EMISSIONS if "class" not in term.template]),
    ],
    "constraints": [(constraints, "_PENALTY", 0.0), (constraints, "_COUNT_ROUNDS", 0)],
    "cue words": [(cues, "_WEIGHTS", dict.fromkeys(cues._WEIGHTS, 0.0)), (cues, "_NAME_BONUS", 0.0)],
}


@contextmanager
def without(part):
    """Switch `part` off, and calibration too, which changes no span."""
    uncalibrated = learner, "calibrate", lambda data, *_: Calibration.identity(len(data.labels))
    with ExitStack() as stack:
        for change in (*PARTS[part], uncalibrated):
            stack.enter_context(patch.object(*change))
        yield


def figures(name, split):
    def f1(part, size, draw):
        with without(part):
            return scored(learned(name, drawn(name, size, draw)), name, split)["f1"]

    return [[np.mean([f1(part, size, draw) for draw in DRAWS]) for size in SIZES] for part in PARTS]


if __name__ == "__main__":
    means = np.mean(for_each(figures, SETS, arguments(__doc__).split), axis=0).tolist()
    print_table(
        ["without", *(f"{size} examples" for size in SIZES)],
        [[part, *row] for part, row in zip(PARTS, means, strict=True)],
    )
