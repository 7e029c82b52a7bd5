"""The columns of X, dense or sparse. Only this file knows how they are stored."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from l1core.arrays import Floats, Ints
from l1core.optim.kernels.compiling import kernel, summing_kernel, view_kernel
from l1core.optim.kernels.vectors import TILE, add_scaled, dot, dot_tile

LONGEST_RUN = 2048
_SHORTEST_RUN = 512
_CACHED_CELLS = 65536


class Columns(NamedTuple):
    """X's columns, followed by the intercept's. Either `dense` or `starts` is empty."""

    dense: Floats
    """(features, rows), read-only, and often the caller's own memory."""
    ones: Floats
    """The intercept's column, which sparse storage holds as its last."""
    starts: Ints
    rows: NDArray[np.uint32]
    values: Floats
    norms: Floats


@kernel
def is_sparse(X: Columns) -> bool:
    return len(X.starts) > 0


@kernel
def run_length(X: Columns, n_columns: int) -> int:
    """How many rows to take at a time, so that a second look at them finds them in cache."""
    if is_sparse(X):
        return len(X.ones)
    return min(max(_CACHED_CELLS // (n_columns + 1) // 64 * 64, _SHORTEST_RUN), LONGEST_RUN)


@view_kernel
def _run(X: Columns, column: int, start: int, stop: int) -> Floats:
    return X.dense[column, start:stop] if column < len(X.dense) else X.ones[start:stop]


@kernel
def stored_cells(X: Columns, columns: Ints) -> int:
    if not is_sparse(X):
        return len(columns) * len(X.ones)
    cells = 0
    for column in columns:
        cells += X.starts[column + 1] - X.starts[column]
    return cells


@kernel
def add_columns(
    X: Columns, columns: Ints, outputs: Ints, factors: Floats, out: Floats, start: int, stop: int
) -> None:
    """Add factors[i] × column columns[i] to out[outputs[i]], over a run of rows."""
    for i in range(len(columns)):
        column, factor, sums = columns[i], factors[i], out[outputs[i], start:stop]
        if factor == 0:
            continue
        if is_sparse(X):
            for cell in range(np.uint64(X.starts[column]), np.uint64(X.starts[column + 1])):
                sums[X.rows[cell]] += factor * X.values[cell]
        else:
            add_scaled(sums, factor, _run(X, column, start, stop))


@summing_kernel
def dot_columns(
    X: Columns, columns: Ints, outputs: Ints, vectors: Floats, out: Floats, start: int, stop: int
) -> None:
    """Add column columns[i] · vectors[outputs[i]] to out[i], over a run of rows."""
    for i in range(len(columns)):
        column, vector = columns[i], vectors[outputs[i], start:stop]
        if is_sparse(X):
            total = 0.0
            for cell in range(np.uint64(X.starts[column]), np.uint64(X.starts[column + 1])):
                total += X.values[cell] * vector[X.rows[cell]]
            out[i] += total
        else:
            out[i] += dot(vector, _run(X, column, start, stop))


@kernel
def load_panel(
    X: Columns, column: int, weights: Floats, start: int, panel: Floats, slot: int
) -> None:
    """Put a run of one column, times `weights`, in one of the panel's TILE slots."""
    if is_sparse(X):
        # Slots are interleaved, so that one stored cell meets all of them in one load.
        for cell in range(X.starts[column], X.starts[column + 1]):
            row = X.rows[cell]
            panel[TILE * row + slot] = X.values[cell] * weights[row]
    else:
        run, out = _run(X, column, start, start + len(weights)), panel[slot * len(weights) :]
        for i in range(len(weights)):
            out[i] = run[i] * weights[i]


@kernel
def clear_panel(X: Columns, columns: Ints, panel: Floats) -> None:
    if is_sparse(X):
        for slot in range(len(columns)):
            for cell in range(X.starts[columns[slot]], X.starts[columns[slot] + 1]):
                panel[TILE * X.rows[cell] + slot] = 0.0


@kernel
def dot_panel(X: Columns, panel: Floats, columns: Ints, start: int, stop: int, out: Floats) -> None:
    """Set out[i, slot] to column columns[i] · that slot. `columns` is padded to whole tiles."""
    if is_sparse(X):
        for i in range(len(columns)):
            s0 = s1 = s2 = s3 = 0.0
            for cell in range(np.uint64(X.starts[columns[i]]), np.uint64(X.starts[columns[i] + 1])):
                value, at = X.values[cell], TILE * np.int64(X.rows[cell])
                s0, s1 = s0 + value * panel[at], s1 + value * panel[at + 1]
                s2, s3 = s2 + value * panel[at + 2], s3 + value * panel[at + 3]
            out[i, 0], out[i, 1], out[i, 2], out[i, 3] = s0, s1, s2, s3
        return
    rows = stop - start
    slots = panel, panel[rows:], panel[2 * rows :], panel[3 * rows :]
    for i in range(0, len(columns), TILE):
        first, second = _run(X, columns[i], start, stop), _run(X, columns[i + 1], start, stop)
        third, fourth = _run(X, columns[i + 2], start, stop), _run(X, columns[i + 3], start, stop)
        dot_tile((first, second, third, fourth), slots, out[i:])
