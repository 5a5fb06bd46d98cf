import numba
import numpy as np
import pytest

from fieldcut.compiled import step
from fieldcut.compiled.compiler import KernelCompiler


@step
def transpose(source, target):
    for i in range(source.shape[0]):
        for j in range(source.shape[1]):
            for k in range(source.shape[2]):
                target[k, j, i] = source[i, j][k]


@numba.njit(pipeline_class=KernelCompiler)
def transposed(source, target):
    transpose(source, target)


@pytest.mark.parametrize(("order", "kind"), [("C", np.bool_), ("C", np.uint8), ("F", np.float32)])
def test_items_are_read_and_written_as_numpy_has_them(order, kind):
    source, target = np.random.default_rng(0).integers(0, 200, (2, 3, 4)).astype(kind, order), np.zeros((4, 3, 2))
    transposed(source, target)
    assert (target == source.T).all()


@pytest.mark.parametrize("index", [-1, 3])
def test_checking_bounds_catches_a_negative_index_too(index):
    item = numba.njit(pipeline_class=KernelCompiler, boundscheck=True)(lambda array, at: array[at])
    with pytest.raises(IndexError):
        item(np.zeros(3), index)
