"""Checking the columns outside the working set, mostly without reading them.

The residual is split into a part spanned by past residuals, whose gradients are known, and a
remainder, whose product with a column is at most the product of their norms.
"""

import math

from l1core.arrays import Floats
from l1core.optim.kernels.columns import dot_columns
from l1core.optim.kernels.compiling import ZERO, kernel
from l1core.optim.kernels.state import REFERENCES, State
from l1core.optim.kernels.vectors import add_scaled, dot, fill, set_scaled
from l1core.optim.kernels.working_set import append, swap

_READS_BEFORE_REFRESH = 0.5  # As a share of all columns.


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
def screen_columns(state: State, steepest: float, nearness: float) -> float:
    """Return the largest gradient of all, given the working set's.

    The working set then holds the coordinates whose gradient is `nearness` of that, or more.
    """
    X, working, tally, outside = state.X, state.working, state.tally, state.screen.outside
    rows, features = len(X.ones), outside.shape[1]
    columns, outputs = state.scratch.indices[0], state.scratch.indices[1]
    gradients = state.scratch.vectors[0]
    count = 0
    for output in range(len(outside)):
        references, residual = state.screen.references[output], state.residuals[output]
        entry = references[REFERENCES]
        estimates, is_outside = entry[rows:], outside[output]
        set_scaled(entry[:rows], 1.0, residual)
        fill(estimates, 0.0)
        remainder = _remove_known_part(entry, references[:REFERENCES], rows)
        first = count
        for column in range(features):
            estimate = abs(estimates[column])
            near = estimate > nearness * steepest
            if near | (estimate + remainder * X.norms[column] > steepest) and is_outside[column]:
                columns[count] = column
                count += 1
        tally.n_reads += count - first
        refresh = tally.n_reads > _READS_BEFORE_REFRESH * outside.size
        if refresh:
            count = first + features
            for column in range(features):
                columns[first + column] = column
        for i in range(first, count):
            outputs[i], gradients[i] = output, 0.0
        read = gradients[first:count]
        dot_columns(X, columns[first:count], outputs[first:], state.residuals, read, ZERO, rows)
        if refresh:
            _add_reference(references, residual, read)
    if tally.n_reads > _READS_BEFORE_REFRESH * outside.size:
        tally.n_reads = 0

    largest = steepest
    for i in range(count):
        if outside[outputs[i], columns[i]]:
            largest = max(largest, abs(gradients[i]))
    level = nearness * max(steepest, largest / 2)
    if largest == steepest:
        for i in range(tally.n_working - 1, tally.n_active - 1, -1):
            if abs(working.gradient[i]) < level and working.weight[i] == 0:
                outside[working.output[i], working.column[i]] = True
                tally.n_working -= 1
                swap(working, i, tally.n_working)
    for i in range(count):
        if abs(gradients[i]) > level and outside[outputs[i], columns[i]]:
            outside[outputs[i], columns[i]] = False
            append(working, tally, columns[i], outputs[i], gradients[i])
    return largest
