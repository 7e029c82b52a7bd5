"""A Cholesky factor L that gains and loses one row at a time.

The rows of the lower triangle lie end to end in one array, with each diagonal entry inverted.
Rows past the factor's size are staged: they hold entries of the matrix itself.
"""

import math

from l1core.arrays import Floats
from l1core.optim.kernels.compiling import kernel, view_kernel
from l1core.optim.kernels.vectors import TILE, Four, add_scaled, dot, dot_both, dot_tile

_LEAST_PIVOT = 1e-14  # Of the diagonal entry: below this, a pivot is rounding error.


@kernel
def row_start(index: int) -> int:
    return (index * (index + 1)) >> 1


@view_kernel
def row_of(factor: Floats, index: int) -> Floats:
    """The row's entries left of the diagonal."""
    return factor[row_start(index) : row_start(index) + index]


@kernel
def eliminate_tiles(factor: Floats, size: int, first: int, stop: int, tile: Floats) -> int:
    """Start on up to TILE staged rows together; return how many entries of each are done."""
    last = stop - 1
    staged: Four = (
        factor[row_start(first) :],
        factor[row_start(min(first + 1, last)) :],
        factor[row_start(min(first + 2, last)) :],
        factor[row_start(last) :],
    )
    done = size - size % TILE
    for j in range(0, done, TILE):
        at0, at1, at2, at3 = row_start(j), row_start(j + 1), row_start(j + 2), row_start(j + 3)
        dot_tile((factor[at0 : at0 + j], factor[at1:], factor[at2:], factor[at3:]), staged, tile)
        l0, l1, l2, l3 = factor[at0 + j :], factor[at1 + j :], factor[at2 + j :], factor[at3 + j :]
        for slot in range(stop - first):
            x = factor[row_start(first + slot) + j :]
            x0 = (x[0] - tile[0, slot]) * l0[0]
            x1 = (x[1] - tile[1, slot] - l1[0] * x0) * l1[1]
            x2 = (x[2] - tile[2, slot] - l2[0] * x0 - l2[1] * x1) * l2[2]
            x3 = (x[3] - tile[3, slot] - l3[0] * x0 - l3[1] * x1 - l3[2] * x2) * l3[3]
            x[0], x[1], x[2], x[3] = x0, x1, x2, x3
    return done


@kernel
def finish_row(factor: Floats, size: int, staged: int, done: int) -> float:
    """Make a staged row the factor's next; return the share of its diagonal that is new."""
    source, row = factor[row_start(staged) :], factor[row_start(size) :]
    diagonal = source[staged]
    for j in range(done, size):
        source[j] = (source[j] - dot(row_of(factor, j), source)) * factor[row_start(j) + j]
    if staged != size:
        for j in range(size):
            row[j] = source[j]
    if diagonal <= 0:
        row[size] = 0.0
        return 0.0
    novelty = max(1 - dot(row[:size], row) / diagonal, _LEAST_PIVOT)
    row[size] = 1 / math.sqrt(novelty * diagonal)
    return novelty


@kernel
def factorise(factor: Floats, size: int, tile: Floats) -> None:
    """Turn `size` staged rows into their factor."""
    for first in range(0, size, TILE):
        stop = min(first + TILE, size)
        done = eliminate_tiles(factor, first, first, stop, tile)
        for index in range(first, stop):
            finish_row(factor, index, index, done)


@kernel
def solve_lower(factor: Floats, a: Floats, b: Floats, first: int) -> None:
    """Replace a by L⁻¹a and b by L⁻¹b, given that the entries before `first` are done."""
    for i in range(first, len(a)):
        with_a, with_b = dot_both(row_of(factor, i), a, b)
        inverse = factor[row_start(i) + i]
        a[i], b[i] = (a[i] - with_a) * inverse, (b[i] - with_b) * inverse


@kernel
def solve_upper(factor: Floats, a: Floats) -> None:
    """Replace a by L⁻ᵀa."""
    for i in range(len(a) - 1, -1, -1):
        a[i] *= factor[row_start(i) + i]
        add_scaled(a[:i], -a[i], row_of(factor, i))


@kernel
def remove_row(factor: Floats, size: int, index: int, cosines: Floats, sines: Floats) -> None:
    """Remove one row and column of the matrix, restoring the triangle by Givens rotations."""
    for i in range(index, size - 1):
        source, row = factor[row_start(i + 1) :], factor[row_start(i) :]
        for j in range(index):
            row[j] = source[j]
        carried = source[index]
        for j in range(index, i):
            entry = source[j + 1]
            row[j] = cosines[j] * carried + sines[j] * entry
            carried = cosines[j] * entry - sines[j] * carried
        diagonal = 1 / source[i + 1]
        row[i] = 1 / math.sqrt(carried * carried + diagonal * diagonal)
        cosines[i], sines[i] = carried * row[i], diagonal * row[i]
