"""Passes over a dense matrix, held as (features, rows), before any fit."""

import math

import numpy as np
from numpy.typing import NDArray

from l1core.arrays import Floats, Ints
from l1core.optim.kernels.compiling import entry_point, kernel, summing_kernel


@summing_kernel
def _sums(column: Floats) -> tuple[float, float]:
    total = squares = 0.0
    for i in range(len(column)):
        total += column[i]
        squares += column[i] * column[i]
    return total, squares


@entry_point
def sum_columns(columns: Floats, totals: Floats, squares: Floats) -> None:
    for j in range(len(columns)):
        totals[j], squares[j] = _sums(columns[j])


@kernel
def _deviation(value: float, first: float, mean: float) -> float:
    """Measuring from the first value keeps a constant column exactly zero."""
    return (value - first) - mean


@summing_kernel
def _moments(column: Floats, shares: Floats) -> tuple[float, float]:
    """Return the mean, measured from the first value, and the variance."""
    mean = variance = 0.0
    for i in range(len(column)):
        mean += shares[i] * _deviation(column[i], column[0], 0.0)
    for i in range(len(column)):
        deviation = _deviation(column[i], column[0], mean)
        variance += shares[i] * deviation * deviation
    return mean, variance


@entry_point
def standardize_columns(
    columns: Floats, shares: Floats, centered: bool, centers: Floats, scales: Floats
) -> None:
    for j in range(len(columns)):
        column = columns[j]
        mean, variance = _moments(column, shares)
        first, mean = (column[0], mean) if centered else (0.0, 0.0)
        centers[j], scales[j] = first + mean, 1.0 if variance == 0 else math.sqrt(variance)
        inverse = 1 / scales[j]
        for i in range(len(column)):
            column[i] = _deviation(column[i], first, mean) * inverse


@kernel
def _majority(values: Floats) -> float:
    """The value that fills over half of them, if one does (the Boyer–Moore vote)."""
    leader, lead = 0.0, 0
    for value in values:
        if lead == 0:
            leader = value
        lead += 1 if value == leader else -1
    return leader


@entry_point
def compress_columns(
    columns: Floats, usual: Floats, starts: Ints, rows: NDArray[np.uint32], values: Floats
) -> bool:
    """Store each column's departures from its usual value; return False if they do not fit."""
    n_rows = columns.shape[1]
    starts[0] = count = np.uint64(0)
    for j in range(len(columns)):
        if count + n_rows > len(rows):
            return False
        column = columns[j]
        usual[j] = base = _majority(column[:64])
        first = count
        for i in range(n_rows):
            rows[count] = i
            count += np.uint64(column[i] != base)
        if count - first > n_rows // 3:  # Quicker to read in full.
            count = first + np.uint64(n_rows)
            for i in range(n_rows):
                rows[first + np.uint64(i)] = i
        for cell in range(first, count):
            values[cell] = column[rows[cell]] - base
        starts[j + 1] = count
    return True
