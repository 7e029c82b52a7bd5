"""Checks on the arguments of the public functions."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from l1core.arrays import Floats, Ints
from l1core.errors import InputError
from l1core.optim.storage import Matrix


def checked_numbers(values: ArrayLike, name: str) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("complex numbers are not supported")
        return array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold real numbers only ({error}).") from error


def checked_bounds(bounds: ArrayLike) -> Floats:
    array = np.atleast_1d(checked_numbers(bounds, "The L1 bound"))
    if array.ndim > 1 or array.size == 0:
        raise InputError("Give the L1 bounds as a flat list of one or more numbers.")
    if not (array >= 0).all():
        raise InputError(f"The L1 bound is {array[~(array >= 0)][0]}. Use zero or more.")
    return array


def checked_bound(bound: Any) -> float:
    if isinstance(bound, Real) and float(bound) >= 0:
        return float(bound)
    if np.ndim(bound) or isinstance(bound, str) or bound is None:
        raise InputError(f"The L1 bound is {bound!r}. Use one number, zero or more.")
    return float(checked_bounds(bound)[0])


def check_positive(value: Any, name: str, *, whole: bool = False) -> None:
    if not (isinstance(value, Integral if whole else Real) and 0 < float(value) < np.inf):
        kind = "whole number" if whole else "number"
        raise InputError(f"{name} is {value!r}. Use a {kind} above zero.")


def checked_matrix(X: Any) -> Matrix:
    """X as float64, in compressed columns if it is sparse. It may share the caller's memory."""
    matrix: Any = X if sparse.issparse(X) else checked_numbers(X, "X")
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise InputError(f"X has shape {matrix.shape}. It needs one or more rows and columns.")
    if isinstance(matrix, np.ndarray):
        return matrix
    columns: sparse.csc_array[np.float64] = sparse.csc_array(matrix)
    columns.data = checked_numbers(columns.data, "X")
    if not columns.has_canonical_format:
        columns = columns.copy()
        columns.sum_duplicates()
    return columns


def checked_vector(values: ArrayLike, name: str, n_rows: int) -> np.ndarray:
    array = np.asarray(values)
    if array.shape not in {(n_rows,), (n_rows, 1)}:
        raise InputError(f"{name} has shape {array.shape}. It needs one value a row: {n_rows}.")
    return array.ravel()


def checked_sample_weight(sample_weight: ArrayLike | None, n_rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    weights = checked_numbers(sample_weight, "sample_weight")
    weights = checked_vector(weights, "sample_weight", n_rows)
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("sample_weight holds a negative or missing value. Use zero or more.")
    if not weights.any():
        raise InputError("Every sample weight is zero. At least one must be above zero.")
    return weights


def checked_keep(keep: ArrayLike, n_features: int) -> Ints:
    kept = np.atleast_1d(keep)
    if kept.size and (kept.dtype.kind not in "iu" or kept.min() < 0 or kept.max() >= n_features):
        raise InputError(f"keep is {keep!r}. Use column positions, from 0 to {n_features - 1}.")
    return kept.astype(np.int64).ravel()


def checked_numeric_target(y: np.ndarray) -> Floats:
    numbers = checked_numbers(y, "y")
    if not np.abs(numbers).max() < 1e150:
        raise InputError("y holds NaN, infinity or values too large to square. Remove those rows.")
    return numbers


def encode_classes(y: np.ndarray) -> tuple[np.ndarray, Ints]:
    """Return the sorted labels, and each row's position among them."""
    try:
        classes = np.unique(y)
    except TypeError as error:
        raise InputError("y has missing or mixed labels. Use all text or all numbers.") from error
    if classes.dtype.kind in "fO" and (classes != classes).any():
        raise InputError("y holds NaN. Remove the rows that have no label.")
    if len(classes) == 1:
        raise InputError(f"y has only one class, {classes.tolist()[0]!r}. It needs two or more.")
    if classes.dtype.kind == "f" and len(classes) > 2 and (classes != np.floor(classes)).any():
        raise InputError('y is continuous, not a set of classes. Use loss="squared".')
    return classes, np.searchsorted(classes, y)
