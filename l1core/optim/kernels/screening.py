"""Checking the columns outside the working set, mostly without reading them.

The residual is split into a part spanned by past residuals, whose gradients are known, and a
remainder, whose product with a column is at most the product of their norms.
"""

import math

from l1core.arrays import Floats, Ints
from l1core.optim.kernels.columns import Columns, dot_columns
from l1core.optim.kernels.compiling import ZERO, inlined, kernel
from l1core.optim.kernels.derivatives import gradient_noise
from l1core.optim.kernels.state import REFERENCES, Screen, State, Tally, WorkingSet
from l1core.optim.kernels.vectors import (
    add_four,
    add_scaled,
    dot,
    dot_four,
    fill,
    largest_size,
    set_scaled,
)
from l1core.optim.kernels.working_set import append, swap

_READS_BEFORE_REFRESH = 0.3  # As a share of all columns.


@kernel
def _remove_known_part(entry: Floats, references: Floats, rows: int) -> float:
    """Subtract an entry's projection on the references; return the norm of what is left."""
    for i in range(len(references)):
        add_scaled(entry, -dot(entry[:rows], references[i]), references[i])
    return math.sqrt(dot(entry[:rows], entry))


@kernel
def _add_reference(references: Floats, residual: Floats, gradient: Floats) -> None:
    rows = len(residual)
    for i in range(REFERENCES - 1, 0, -1):
        set_scaled(references[i], 1.0, references[i - 1])
    set_scaled(references[0, :rows], 1.0, residual)
    set_scaled(references[0, rows:], 1.0, gradient)
    for i in range(REFERENCES):
        norm = _remove_known_part(references[i], references[:i], rows)
        distinct = norm > (1e-4 if i else 0.0)
        set_scaled(references[i], 1 / norm if distinct else 0.0, references[i])


@kernel
def _steepest_beyond_noise(X: Columns, working: WorkingSet, tally: Tally) -> float:
    """Rounding in a large column's gradient must not hide a small column's true one."""
    noise, steepest = gradient_noise(tally.loss, len(X.ones)), 0.0
    for i in range(tally.n_free, tally.n_working):
        size = abs(working.gradient[i]) - noise * X.norms[working.column[i]]
        steepest = max(steepest, size)
    return steepest


@kernel
def _list_doubtful(
    screen: Screen,
    norms: Floats,
    output: int,
    rest: Floats,
    steepest: float,
    near: float,
    out: Ints,
) -> int:
    """List the columns whose gradient may be over `steepest`, or is likely over `near`.

    `rest` comes as the output's residual, and leaves as what the references do not explain.
    """
    rows, references, doubtful = len(rest), screen.references[output], screen.doubtful
    past = references[0], references[1], references[2], references[3]
    s0, s1, s2, s3 = dot_four(rest, past)
    add_four(rest, (-s0, -s1, -s2, -s3), past)
    remainder, outside = math.sqrt(dot(rest, rest)), screen.outside[output]
    g0, g1, g2, g3 = past[0][rows:], past[1][rows:], past[2][rows:], past[3][rows:]
    for j in range(len(outside)):
        estimate = abs(s0 * g0[j] + s1 * g1[j] + s2 * g2[j] + s3 * g3[j])
        doubtful[j] = outside[j] & (estimate > min(near, steepest - remainder * norms[j]))
    count = 0
    words = screen.doubtful_words
    for word in range(len(words)):
        if words[word]:
            for j in range(8 * word, 8 * word + 8):
                out[count] = j
                count += doubtful[j]
    return count


@inlined
def _read_doubtful(state: State, steepest: float, near: float) -> None:
    """Leave each output's doubtful columns in `indices[0]`, and their gradients in `vectors[0]`."""
    X, screen, tally, ends = state.X, state.screen, state.tally, state.scratch.ends
    every, allowance = screen.every_column, _READS_BEFORE_REFRESH * screen.outside.size
    ends[0] = 0
    for output in range(len(screen.outside)):
        listed = state.scratch.indices[0, ends[output] :]
        read, residual = state.scratch.vectors[0, ends[output] :], state.residuals[output]
        rest = state.scratch.rows[0]
        set_scaled(rest, 1.0, residual)
        size = _list_doubtful(screen, X.norms, output, rest, steepest, near, listed)
        ends[output + 1] = ends[output] + size
        tally.n_reads += size
        refresh = tally.n_reads > allowance
        columns = every if refresh else listed[:size]
        fill(read[: len(columns)], 0.0)
        dot_columns(X, columns, residual, every[: len(columns)], read, ZERO)
        if refresh:
            _add_reference(screen.references[output], residual, read)
            for i in range(size):
                read[i] = read[listed[i]]
    if tally.n_reads > allowance:
        tally.n_reads = 0


@kernel
def screen_columns(state: State, nearness: float) -> bool:
    """Make the working set hold the steepest coordinate of all, and those `nearness` as steep.

    Return whether one from outside is steeper than any that it held.
    """
    working, tally, outside = state.working, state.tally, state.screen.outside
    steepest = _steepest_beyond_noise(state.X, working, tally)
    _read_doubtful(state, steepest, nearness * steepest)
    columns, gradients, ends = (
        state.scratch.indices[0],
        state.scratch.vectors[0],
        state.scratch.ends,
    )
    largest = largest_size(gradients[: ends[-1]])
    level = nearness * max(steepest, largest / 2)
    if largest <= steepest:
        for i in range(tally.n_working - 1, tally.n_active - 1, -1):
            if abs(working.gradient[i]) < level and working.weight[i] == 0:
                outside[working.output[i], working.column[i]] = True
                tally.n_working -= 1
                swap(working, i, tally.n_working)
    for output in range(len(outside)):
        for i in range(ends[output], ends[output + 1]):
            if abs(gradients[i]) > level:
                outside[output, columns[i]] = False
                append(working, tally, columns[i], output, gradients[i])
    return largest > steepest
