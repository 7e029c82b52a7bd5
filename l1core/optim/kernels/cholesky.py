"""A Cholesky factor L that gains and loses one row at a time.

The rows of the lower triangle lie end to end in one array, with each diagonal entry inverted.
Rows past the factor's size are staged: they hold entries of the matrix itself.
"""

import math

from l1core.arrays import Floats
from l1core.optim.kernels.compiling import ZERO, inlined, kernel
from l1core.optim.kernels.vectors import (
    TILE,
    Four,
    add_four,
    add_scaled,
    dot,
    dot_four,
    dot_tile,
    set_scaled,
)

_LEAST_PIVOT = 1e-14  # Of the diagonal entry: below this, a pivot is rounding error.


@kernel
def row_start(index: int) -> int:
    return (index * (index + 1)) >> 1


@inlined
def row_of(factor: Floats, index: int) -> Floats:
    """The row's entries left of the diagonal."""
    return factor[row_start(index) : row_start(index) + index]


@kernel
def _four_rows(factor: Floats, first: int, last: int, column: int) -> Four:
    """Rows from `first`, repeating `last` if need be, each from `column` on."""
    return (
        factor[row_start(first) + column :],
        factor[row_start(min(first + 1, last)) + column :],
        factor[row_start(min(first + 2, last)) + column :],
        factor[row_start(min(first + 3, last)) + column :],
    )


@kernel
def _substitute(corner: Four, x: Floats, known: tuple[float, float, float, float]) -> None:
    """Solve for four entries of x, given the part of each that the earlier entries explain."""
    l0, l1, l2, l3 = corner
    x0 = (x[0] - known[0]) * l0[0]
    x1 = (x[1] - known[1] - l1[0] * x0) * l1[1]
    x2 = (x[2] - known[2] - l2[0] * x0 - l2[1] * x1) * l2[2]
    x3 = (x[3] - known[3] - l3[0] * x0 - l3[1] * x1 - l3[2] * x2) * l3[3]
    x[0], x[1], x[2], x[3] = x0, x1, x2, x3


@kernel
def substitute_rows(factor: Floats, x: Floats, first: int) -> None:
    """Replace x by L⁻¹x, given that the entries before `first` are done."""
    for i in range(first, len(x)):
        x[i] = (x[i] - dot(row_of(factor, i), x)) * factor[row_start(i) + i]


@kernel
def eliminate_tiles(factor: Floats, size: int, first: int, stop: int, tile: Floats) -> int:
    """Start on up to TILE staged rows together; return how many entries of each are done."""
    s0, s1, s2, s3 = staged = _four_rows(factor, first, stop - 1, ZERO)
    done = size - size % TILE
    for j in range(0, done, TILE):
        dot_tile((s0[:j], s1, s2, s3), _four_rows(factor, j, size, ZERO), tile)
        corner = _four_rows(factor, j, size, j)
        for i in range(stop - first):
            _substitute(corner, staged[i][j:], (tile[0, i], tile[1, i], tile[2, i], tile[3, i]))
    return done


@kernel
def finish_row(factor: Floats, size: int, staged: int, done: int) -> float:
    """Make a staged row the factor's next; return the share of its diagonal that is new."""
    source, row = factor[row_start(staged) :], factor[row_start(size) :]
    diagonal = source[staged]
    substitute_rows(factor, source[:size], done)
    if staged != size:
        for j in range(size):
            row[j] = source[j]
    if diagonal <= 0:
        row[size] = 0.0
        return 0.0
    # A negative pivot shows how large the rounding error is; a smaller one would magnify it.
    novelty = max(abs(1 - dot(row[:size], row) / diagonal), _LEAST_PIVOT)
    row[size] = 1 / math.sqrt(novelty * diagonal)
    return novelty


@kernel
def factorise(factor: Floats, start: int, size: int, tile: Floats) -> None:
    """Make the staged rows start..size rows of the factor."""
    for first in range(start, size, TILE):
        stop = min(first + TILE, size)
        done = eliminate_tiles(factor, first, first, stop, tile)
        for index in range(first, stop):
            finish_row(factor, index, index, done)


@kernel
def solve_lower(factor: Floats, a: Floats, b: Floats) -> None:
    """Replace a by L⁻¹a and b by L⁻¹b, reading L once."""
    size = len(a)
    tiled = size - size % TILE
    for j in range(0, tiled, TILE):
        rows, corner = _four_rows(factor, j, size, ZERO), _four_rows(factor, j, size, j)
        with_a, with_b = dot_four(a[:j], rows), dot_four(b[:j], rows)
        _substitute(corner, a[j:], with_a)
        _substitute(corner, b[j:], with_b)
    substitute_rows(factor, a, tiled)
    substitute_rows(factor, b[:size], tiled)


@kernel
def solve_upper(factor: Floats, x: Floats) -> None:
    """Replace x by L⁻ᵀx."""
    size = len(x)
    tiled = size - size % TILE
    for i in range(size - 1, tiled - 1, -1):
        x[i] *= factor[row_start(i) + i]
        add_scaled(x[:i], -x[i], row_of(factor, i))
    for j in range(tiled - TILE, -1, -TILE):
        l0, l1, l2, l3 = _four_rows(factor, j, size, j)
        x3 = x[j + 3] * l3[3]
        x2 = (x[j + 2] - l3[2] * x3) * l2[2]
        x1 = (x[j + 1] - l3[1] * x3 - l2[1] * x2) * l1[1]
        x0 = (x[j] - l3[0] * x3 - l2[0] * x2 - l1[0] * x1) * l0[0]
        x[j], x[j + 1], x[j + 2], x[j + 3] = x0, x1, x2, x3
        add_four(x[:j], (-x0, -x1, -x2, -x3), _four_rows(factor, j, size, ZERO))


@kernel
def _rotate(cosine: float, sine: float, carried: float, entry: float) -> tuple[float, float]:
    return cosine * carried + sine * entry, cosine * entry - sine * carried


@kernel
def remove_row(factor: Floats, size: int, index: int, cosines: Floats, sines: Floats) -> None:
    """Remove one row and column of the matrix, restoring the triangle by Givens rotations.

    Along a row each rotation waits for the last, so TILE rows take the known ones in step.
    """
    for first in range(index + 1, size, TILE):
        known = first - 1 - index if first + TILE <= size else 0
        r0, r1, r2, r3 = _four_rows(factor, first, size - 1, index)
        c0, c1, c2, c3 = r0[0], r1[0], r2[0], r3[0]
        for j in range(known):
            cosine, sine = cosines[j], sines[j]
            r0[j], c0 = _rotate(cosine, sine, c0, r0[j + 1])
            r1[j], c1 = _rotate(cosine, sine, c1, r1[j + 1])
            r2[j], c2 = _rotate(cosine, sine, c2, r2[j + 1])
            r3[j], c3 = _rotate(cosine, sine, c3, r3[j + 1])
        for i in range(first, min(first + TILE, size)):
            row, carried = factor[row_start(i) + index :], (c0, c1, c2, c3)[i - first]
            last = i - 1 - index
            for j in range(known, last):
                row[j], carried = _rotate(cosines[j], sines[j], carried, row[j + 1])
            diagonal = 1 / row[last + 1]
            row[last] = 1 / math.sqrt(carried * carried + diagonal * diagonal)
            cosines[last], sines[last] = carried * row[last], diagonal * row[last]
            set_scaled(factor[row_start(i - 1) : row_start(i)], 1.0, factor[row_start(i) :])
