"""The columns of X, dense or sparse. Only this file knows how they are stored."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from l1core.arrays import Floats, Ints
from l1core.optim.kernels.compiling import ZERO, inlined, kernel, summing_kernel
from l1core.optim.kernels.vectors import TILE, Four, add_four, add_scaled, dot, dot_four, dot_tile

_RUN = 1024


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
def run_length(X: Columns) -> int:
    """How many rows to take at a time, so that a second look at them finds them in cache."""
    return len(X.ones) if is_sparse(X) else _RUN


@kernel
def _is_full(X: Columns, column: int) -> bool:
    return not is_sparse(X) or X.starts[column + 1] - X.starts[column] == len(X.ones)


@inlined
def _rest(X: Columns, column: int, start: int) -> Floats:
    """A full column from row `start` on; it may run past the column's end."""
    if column < len(X.dense):
        return X.dense[column, start:]
    return X.values[X.starts[column] + start :] if is_sparse(X) else X.ones[start:]


@kernel
def _four(X: Columns, a: int, b: int, c: int, d: int, start: int) -> Four:
    return _rest(X, a, start), _rest(X, b, start), _rest(X, c, start), _rest(X, d, start)


@kernel
def _cells(X: Columns, column: int) -> range:
    return range(np.uint64(X.starts[column]), np.uint64(X.starts[column + 1]))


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
    X: Columns, columns: Ints, factors: Floats, places: Ints, out: Floats, start: int
) -> None:
    """For each i in `places`, add factors[i] × a run of column columns[i] to `out`."""
    a = b = c = d = held = ZERO
    for i in places:
        if factors[i] == 0:
            continue
        if not _is_full(X, columns[i]):
            factor = factors[i]
            for cell in _cells(X, columns[i]):
                out[X.rows[cell]] += factor * X.values[cell]
            continue
        a, b, c, d, held = i, a, b, c, (held + 1) % 4
        if held == 0:
            runs = _four(X, columns[a], columns[b], columns[c], columns[d], start)
            add_four(out, (factors[a], factors[b], factors[c], factors[d]), runs)
    for _ in range(held):
        add_scaled(out, factors[a], _rest(X, columns[a], start))
        a, b = b, c


@summing_kernel
def dot_columns(
    X: Columns, columns: Ints, vector: Floats, places: Ints, out: Floats, start: int
) -> None:
    """For each i in `places`, add `vector` · a run of column columns[i] to out[i]."""
    a = b = c = d = held = ZERO
    for i in places:
        if not _is_full(X, columns[i]):
            total = 0.0
            for cell in _cells(X, columns[i]):
                total += X.values[cell] * vector[X.rows[cell]]
            out[i] += total
            continue
        a, b, c, d, held = i, a, b, c, (held + 1) % 4
        if held == 0:
            sums = dot_four(vector, _four(X, columns[a], columns[b], columns[c], columns[d], start))
            out[a], out[b] = out[a] + sums[0], out[b] + sums[1]
            out[c], out[d] = out[c] + sums[2], out[d] + sums[3]
    for _ in range(held):
        out[a] += dot(vector, _rest(X, columns[a], start))
        a, b = b, c


@kernel
def load_panel(
    X: Columns, column: int, weights: Floats, start: int, panel: Floats, slot: int
) -> None:
    """Put a run of one column, times `weights`, in one of the panel's TILE slots."""
    if is_sparse(X):
        # Slots are interleaved, so that one stored cell meets all of them in one load.
        for cell in _cells(X, column):
            row = X.rows[cell]
            panel[TILE * row + slot] = X.values[cell] * weights[row]
    else:
        run, out = _rest(X, column, start), panel[slot * len(weights) :]
        for i in range(len(weights)):
            out[i] = run[i] * weights[i]


@kernel
def clear_panel(X: Columns, columns: Ints, panel: Floats) -> None:
    if is_sparse(X):
        for slot in range(len(columns)):
            for cell in _cells(X, columns[slot]):
                panel[TILE * X.rows[cell] + slot] = 0.0


@kernel
def dot_panel(X: Columns, panel: Floats, columns: Ints, start: int, stop: int, out: Floats) -> None:
    """Set out[i, slot] to column columns[i] · that slot. `columns` is padded to whole tiles."""
    if is_sparse(X):
        for i in range(len(columns)):
            s0 = s1 = s2 = s3 = 0.0
            for cell in _cells(X, columns[i]):
                value, at = X.values[cell], TILE * np.int64(X.rows[cell])
                s0, s1 = s0 + value * panel[at], s1 + value * panel[at + 1]
                s2, s3 = s2 + value * panel[at + 2], s3 + value * panel[at + 3]
            out[i, 0], out[i, 1], out[i, 2], out[i, 3] = s0, s1, s2, s3
        return
    rows = stop - start
    slots = panel[:rows], panel[rows:], panel[2 * rows :], panel[3 * rows :]
    for i in range(0, len(columns), TILE):
        runs = _four(X, columns[i], columns[i + 1], columns[i + 2], columns[i + 3], start)
        dot_tile(slots, runs, out[i:])
