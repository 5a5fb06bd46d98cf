import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fieldcut
from fieldcut.evaluation.estimate import estimated, measured


@pytest.mark.parametrize(("right", "checked", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))])
def test_a_measured_interval_is_wilsons(right, checked, interval):
    assert measured(right, checked)[1:] == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize("truth", [0.1, 0.5, 0.8, 0.97])
def test_the_interval_of_thirty_rows_nearly_always_holds_the_truth(truth):
    holding = [right for right in range(31) if measured(right, 30).low <= truth <= measured(right, 30).high]
    assert sum(math.comb(30, k) * truth**k * (1 - truth) ** (30 - k) for k in holding) > 0.93


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.floats(0, 1), st.integers(1, 10_000))
def test_an_estimates_range_holds_its_share_and_is_wider_for_fewer_rows(confidence, rows):
    few, many = (estimated(fieldcut.load("money"), confidence, count) for count in (rows, 10 * rows))
    assert 0 <= few.low <= many.low <= confidence <= many.high <= few.high <= 1
