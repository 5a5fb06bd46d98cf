"""The leading factors of a sparse table of counts (correspondence analysis), by randomised subspace iteration."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fieldcut.arrays import Floats, Ints
from fieldcut.compiled import kernel
from fieldcut.compiled.lanes import LANES, load, padded, store
from fieldcut.learning.default.templates import classes

_ITERATIONS = 4  # More sharpen the last factors, at two passes over the table each.
_SPARE = 8  # Factors worked out beyond those wanted, which makes the wanted ones converge sooner.
_MARGIN_PRIOR = 5.0  # Added to each row's and column's sum, so that rare ones do not dominate.
_RELIABLE = 15.0  # The weight of a row at which its vector has half of the full squared length.


class Table(NamedTuple):
    """The cells that are not zero."""

    rows: Ints
    columns: Ints
    values: Floats

    @staticmethod
    def counted(rows: Ints, columns: Ints, weight: float = 1.0) -> Table:
        """`weight` times the square root of how often each pair occurs. The root evens out the counts' variance."""
        cells = classes(rows.astype(np.int64), columns.astype(np.int64)) - 1
        counts = np.bincount(cells)
        member = np.empty(len(counts), np.int64)
        member[cells] = np.arange(len(cells))
        return Table(rows[member], columns[member], (weight * np.sqrt(counts)).astype(np.float32))

    def times(self, dense: Floats, height: int) -> Floats:
        """This table of `height` rows, times `dense`, whose width is whole lanes."""
        assert dense.shape[1] % LANES == 0
        product = np.zeros((height, dense.shape[1]), np.float32)
        _multiply(self.rows, self.columns, self.values, np.ascontiguousarray(dense), product)
        return product


def row_vectors(table: Table, height: int, dimensions: int, rng: np.random.Generator) -> Floats:
    """(height, dimensions): rows with like columns get like vectors, and rows with few counts get short ones."""
    row_sums, column_sums = np.bincount(table.rows, table.values, height), np.bincount(table.columns, table.values, 1)
    scale = np.sqrt((row_sums[table.rows] + _MARGIN_PRIOR) * (column_sums[table.columns] + _MARGIN_PRIOR))
    table = table._replace(values=(table.values / scale).astype(np.float32))
    transposed = Table(table.columns, table.rows, table.values)
    image = rng.standard_normal((height, padded(dimensions + _SPARE)), np.float32)
    for _ in range(_ITERATIONS):
        image = table.times(principal(transposed.times(image, len(column_sums)), 0.0), height)
    vectors = principal(image, 0.5)[:, 1 : dimensions + 1]  # The first factor is only the rows' sums.
    lengths = np.sqrt(row_sums / (row_sums + _RELIABLE)) / (np.linalg.norm(vectors, axis=1) + 1e-9)
    return np.asarray(vectors * lengths[:, None], np.float32)


def principal(matrix: Floats, power: float) -> Floats:
    """The left singular vectors of a tall matrix, largest first, each times its singular value to this `power`."""
    squares, axes = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    real = squares > 1e-6 * squares[-1] + 1e-20
    scales = np.where(real, squares, 1.0) ** ((power - 1) / 2) * real
    return np.asarray(matrix @ (axes * scales)[:, ::-1].astype(np.float32))


@kernel
def _multiply(rows: Ints, columns: Ints, values: Floats, dense: Floats, product: Floats) -> None:
    for i in range(len(rows)):
        for k in range(0, dense.shape[1], LANES):
            store(product, (rows[i], k), load(product, (rows[i], k)) + load(dense, (columns[i], k)) * values[i])
