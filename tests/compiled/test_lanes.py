import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from fieldcut.compiled.lanes import (
    HALF_SCALE,
    LANES,
    exp,
    leading,
    load,
    load_halves,
    log,
    maximum,
    minimum,
    padded,
    peak,
    splat,
    store,
    total,
)


def lanes(low, high):
    return arrays(np.float32, LANES, elements=st.floats(low, high, width=32, allow_subnormal=False))


@numba.njit
def apply_all(a, b, count, out):
    x, y = load(a, (0,)), load(b, (0,))
    store(out, (0, 0), x + y)
    store(out, (1, 0), 2 - x)
    store(out, (2, 0), x * 0.5)
    store(out, (3, 0), x / y)
    store(out, (4, 0), maximum(x, y))
    store(out, (5, 0), minimum(x, 1))
    store(out, (6, 0), leading(x, count, y))
    store(out, (7, 0), splat(peak(x)))
    store(out, (8, 0), total(y))
    store(out, (9, 0), exp(x))
    store(out, (10, 0), log(y))


def applied(a, b, count=0):
    out = np.empty((11, LANES), np.float32)
    apply_all(a, b, count, out)
    return out


@given(lanes(-128, 128), lanes(2.0**-10, 128), st.integers(-2, LANES + 2))
def test_arithmetic_agrees_with_numpy_lane_by_lane(a, b, count):
    exact = [a + b, 2 - a, a / 2, a / b, np.maximum(a, b), np.minimum(a, 1), np.where(np.arange(LANES) < count, a, b)]
    found = applied(a, b, count)
    np.testing.assert_array_equal(found[:7], exact)
    np.testing.assert_array_equal(found[7], a.max())
    np.testing.assert_allclose(found[8], b.sum(), rtol=1e-6)


@given(lanes(-128, 128), lanes(2.0**-100, 2.0**100))
def test_exp_and_log_are_right_to_five_digits_and_exp_is_clipped(a, b):
    found = applied(a, b)
    np.testing.assert_allclose(found[9], np.exp(a.clip(-60, 60).astype(float)), rtol=1e-5)
    np.testing.assert_allclose(found[10], np.log(b.astype(float)), rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("array", [np.zeros(LANES), np.zeros(2 * LANES, np.float32)[::2]], ids=["float64", "strided"])
def test_an_array_that_lanes_would_misread_does_not_compile(array):
    with pytest.raises(numba.TypingError):
        numba.njit(lambda values: total(load(values, (0,))))(array)


def test_sizes_round_up_to_whole_lanes():
    assert [padded(size) for size in (0, 1, LANES, LANES + 1)] == [0, LANES, LANES, 2 * LANES]


def test_every_finite_float16_is_loaded_exactly():
    @numba.njit
    def widen(halves, out):
        for at in range(0, len(halves), LANES):
            store(out, (at,), load_halves(halves, (at,)) * HALF_SCALE)

    every = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    finite = every[np.isfinite(every)]
    widen(finite.view(np.int16), out := np.empty(len(finite), np.float32))
    assert (out == finite).all()
