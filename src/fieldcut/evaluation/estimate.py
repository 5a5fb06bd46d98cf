"""The share of rows that are wholly right: as the model estimates it, and as a random sample measures it."""

import math
from typing import NamedTuple

from fieldcut.models.calibration import Calibration
from fieldcut.models.fields import FieldCutter
from fieldcut.models.merged import MergedCutter
from fieldcut.models.model import Model

SPOT_CHECK_ROWS = 30  # More give a narrower interval, and are less likely to be read.

_MEASURED_Z = 1.96  # Standard errors in a 95% interval.
_ESTIMATED_Z = 1.645  # In a 90% one. The model's own range is wide, and at 95% it would say little.


class Estimate(NamedTuple):
    """A share of rows, and a range that probably holds the truth."""

    share: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:.0%} to {self.high:.0%}"


def estimated(model: Model, confidence: float, rows: int) -> Estimate:
    """The model's own estimate for `rows` guessed rows, whose mean confidence is `confidence`.

    The range allows for the error in the model's calibration, and for chance among so many rows. Its upper end is not
    held down by the ceiling on confidence, which says only how little has been checked.
    """
    cutter = model.cutter.inner if isinstance(model.cutter, MergedCutter) else model.cutter
    calibration = cutter.calibration if isinstance(cutter, FieldCutter) else Calibration.identity(0)
    odds = math.exp(_ESTIMATED_Z * calibration.spread.item())
    low, high = _times_odds(confidence, 1 / odds), _times_odds(min(confidence / calibration.ceilings.item(1), 1), odds)
    least, most = _wilson(confidence, rows, _ESTIMATED_Z)
    below, above = math.hypot(confidence - low, confidence - least), math.hypot(high - confidence, most - confidence)
    return Estimate(confidence, max(confidence - below, 0.0), min(confidence + above, 1.0))


def measured(right: int, checked: int) -> Estimate:
    """The share of a random sample that was right, with its 95% interval."""
    return Estimate(right / checked, *_wilson(right / checked, checked, _MEASURED_Z))


def _times_odds(share: float, factor: float) -> float:
    return share * factor / (share * factor + 1 - share)


def _wilson(share: float, rows: int, z: float) -> tuple[float, float]:
    """Wilson's score interval: the p for which |share − p| ≤ z √(p (1 − p) / rows)."""
    pull = z * z / rows
    middle, half = share + pull / 2, math.sqrt(pull * (share * (1 - share) + pull / 4))
    return max((middle - half) / (1 + pull), 0.0), min((middle + half) / (1 + pull), 1.0)
