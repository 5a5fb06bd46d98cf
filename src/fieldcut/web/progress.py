"""How far the work has come: the share of rows that are right, and the spot check that measures it."""

from __future__ import annotations

import numpy as np

from fieldcut.evaluation.estimate import SPOT_CHECK_ROWS, measured
from fieldcut.web.answers import Json
from fieldcut.web.snapshot import Snapshot

# Answers after a spot check for which its result is shown. More keep it longer, while it says less of the new model.
CHECK_LASTS = 10


def progress(now: Snapshot) -> Json:
    """The counts of answers, the latest spot check, and the range of the share of rows that are right."""
    copies = now.rows.copies
    left, check = now.left, spot_check(now)
    settled = sum(copies[text] for text in now.answered) / copies.total()
    guessed = now.learned.right if now.model else None
    if check["measured"]:
        guessed = measured(sum(check["accepted"]), len(check["accepted"]))
    right = (
        [1, 1] if not left else guessed and [settled + (1 - settled) * share for share in (guessed.low, guessed.high)]
    )
    return {
        "answered": len(now.answered),
        "partly": len(now.answers) - len(now.answered),
        "left": left,
        "accepted": [answer.accepted for answer in now.answers.values() if answer.accepted is not None],
        "check": check,
        "right": right,
    }


def spot_check(now: Snapshot) -> Json:
    """The latest spot check: whether each of its rows was right, and the number of the check to do next."""
    answers = list(now.answers.values())
    number = max((answer.check or 0 for answer in answers), default=0)
    own = [at for at, answer in enumerate(answers) if answer.check == number and answer.accepted is not None]
    size = min(SPOT_CHECK_ROWS, len(own) + now.left)
    finished = len(own) >= size > 0
    return {
        "accepted": [answers[at].accepted for at in own],
        "size": size,
        "finished": finished,
        "measured": finished and len(answers) - own[-1] <= CHECK_LASTS,
        "next": number + (finished or not own),
    }


def drawn_row(now: Snapshot, number: int, seed: int) -> str | None:
    """The next row of the spot check `number`, or None if it is over. Each row of the file is as likely as another."""
    if now.model is None or spot_check(now)["next"] != number:
        return None
    texts = now.rows.all_texts
    order = (texts[row] for row in np.random.default_rng([seed % 2**64, number]).permutation(len(texts)))
    return next((text for text in order if text in now.rows.copies and text not in now.answered), None)
