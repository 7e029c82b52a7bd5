"""From a NumPy or SciPy matrix to the columns that the kernels read."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from l1core.arrays import Floats
from l1core.errors import InputError
from l1core.optim.kernels.columns import Columns
from l1core.optim.kernels.scanning import sum_columns

Matrix: TypeAlias = "Floats | sparse.csc_array[np.float64]"

_OFF_CENTRE = 0.99  # The share of a column's squares that its mean may account for.


def read_only(array: Floats) -> Floats:
    """A read-only view, so that one compiled signature serves every caller's arrays."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def in_column_order(X: Floats) -> Floats:
    """A copy in column order, transposed a band of rows at a time so as to stay in cache."""
    copy = np.empty(X.shape, order="F")
    band = len(X) if X.flags.f_contiguous else 256
    for start in range(0, len(X), band):
        copy[start : start + band] = X[start : start + band]
    return copy


def dense_columns(block: Floats, ones: Floats, squares: Floats) -> Columns:
    """`block` is (features, rows), with these sums of squares."""
    nothing = np.empty(0, np.int64), np.empty(0, np.uint32), read_only(np.empty(0))
    return Columns(read_only(block), read_only(ones), *nothing, _norms(squares, ones))


def sparse_columns(
    starts: NDArray[Any], rows: NDArray[Any], values: Floats, n_rows: int
) -> Columns:
    ones = np.ones(n_rows)
    return Columns(
        read_only(np.empty((0, n_rows))),
        read_only(ones),
        np.append(starts, starts[-1] + n_rows).astype(np.int64),
        np.concatenate([rows, np.arange(n_rows)], dtype=np.uint32, casting="unsafe"),
        read_only(np.concatenate([values, ones])),
        _norms(sum_by_column(starts, values * values), ones),
    )


def sum_by_column(starts: NDArray[Any], cells: Floats) -> Floats:
    sums: Floats = np.add.reduceat(np.append(cells, 0.0), starts[:-1])
    sums[starts[1:] == starts[:-1]] = 0.0
    return sums


def store_columns(X: Matrix, may_shift: bool) -> tuple[Columns, Floats]:
    """Return X's columns and what was subtracted from each; X itself is never changed.

    A column far from zero is nearly the intercept's, which costs digits. With `may_shift`
    it is moved to zero, and the intercept makes up the difference.
    """
    n_rows, n_features = X.shape
    shift = np.zeros(n_features)
    if not isinstance(X, np.ndarray):
        cells = np.diff(X.indptr)
        if may_shift:
            shift[cells == n_rows] = X.data[X.indptr[:-1][cells == n_rows]]
        with np.errstate(over="ignore", invalid="ignore"):
            values = X.data - np.repeat(shift, cells)
            return sparse_columns(X.indptr, X.indices, values, n_rows), shift
    block = read_only((X if X.flags.f_contiguous else in_column_order(X)).T)
    totals, squares = np.empty((2, n_features))
    sum_columns(block, totals, squares)
    check_finite(squares)
    if may_shift and (off_centre := (totals / n_rows) ** 2 > _OFF_CENTRE / n_rows * squares).any():
        shift[off_centre] = block[off_centre, 0]
        block = read_only(block - shift[:, None])
        sum_columns(block, totals, squares)
    return dense_columns(block, np.ones(n_rows), squares), shift


def as_matrix(X: Columns) -> Matrix:
    """The stored features as a (rows, features) matrix, sharing their memory where it can."""
    if len(X.starts) == 0:
        return X.dense.T
    end, shape = X.starts[-2], (len(X.ones), len(X.norms) - 1)
    return sparse.csc_array((X.values[:end], X.rows[:end].astype(np.int64), X.starts[:-1]), shape)


def check_finite(summary: Floats) -> None:
    """`summary` has a number for each column, to which every one of its values contributed."""
    if not np.isfinite(summary).all():
        raise InputError(
            f"Column {np.isfinite(summary).argmin()} of X holds NaN, infinity or values too "
            "large to square. Fill in or remove them."
        )


def _norms(squares: Floats, ones: Floats) -> Floats:
    check_finite(squares)
    return np.sqrt(np.append(squares, ones @ ones))
