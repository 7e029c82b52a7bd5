"""The loss, its gradient and its Hessian, on the working set."""

from l1core.optim.kernels.cholesky import factorise, row_start
from l1core.optim.kernels.columns import (
    add_columns,
    clear_panel,
    dot_columns,
    dot_panel,
    load_panel,
    run_length,
)
from l1core.optim.kernels.compiling import ZERO, kernel
from l1core.optim.kernels.losses import measure_curvature, scores_to_residuals
from l1core.optim.kernels.state import Hessian, State
from l1core.optim.kernels.vectors import TILE, fill


@kernel
def evaluate(state: State) -> None:
    """Compute the residuals, the loss and the gradient at the current weights."""
    X, working, tally, residuals = state.X, state.working, state.tally, state.residuals
    size, rows = tally.n_working, len(X.ones)
    columns, outputs = working.column[:size], working.output
    fill(working.gradient[:size], 0.0)
    tally.loss = 0.0
    run = run_length(X, size)
    for start in range(0, rows, run):
        stop = min(start + run, rows)
        for output in range(len(residuals)):
            fill(residuals[output, start:stop], 0.0)
        add_columns(X, columns, outputs, working.weight, residuals, start, stop)
        tally.loss += scores_to_residuals(
            state.objective, residuals, start, stop, state.scratch.rows
        )
        dot_columns(X, columns, outputs, residuals, working.gradient, start, stop)
    if tally.ridge > 0:
        for i in range(size):
            if columns[i] < len(X.norms) - 1:
                tally.loss += tally.ridge * working.weight[i] ** 2 / 2
                working.gradient[i] += tally.ridge * working.weight[i]


@kernel
def stage_hessian(state: State, hessian: Hessian, first: int, size: int) -> None:
    """Write the Hessian's rows for coordinates first..size into the factor's array."""
    X, working, scratch, factor = state.X, state.working, state.scratch, hessian.factor
    diagonal, root = hessian.curvature
    positions, partners = scratch.indices[0], scratch.indices[1]
    fill(factor[row_start(first) : row_start(size)], 0.0)
    rows, run = len(X.ones), run_length(X, size)
    for output in range(len(diagonal)):
        count = 0
        for i in range(size):
            if working.output[i] == output:
                positions[count], partners[count] = i, working.column[i]
                count += 1
        for i in range(count, count + TILE):
            partners[i] = len(X.norms) - 1
        for start in range(0, rows, run):
            stop = min(start + run, rows)
            reach = 0
            for top in range(first, size, TILE):
                bottom = min(top + TILE, size)
                for i in range(top, bottom):
                    weights = diagonal[output, start:stop]
                    if working.output[i] != output:
                        weights = scratch.rows[0, start:stop]
                        a, b = root[output, start:stop], root[working.output[i], start:stop]
                        for row in range(len(weights)):
                            weights[row] = -a[row] * b[row]
                    load_panel(X, working.column[i], weights, start, scratch.panel, i - top)
                while reach < count and positions[reach] < bottom:
                    reach += 1
                padded = partners[: (reach + TILE - 1) // TILE * TILE]
                dot_panel(X, scratch.panel, padded, start, stop, scratch.products)
                clear_panel(X, working.column[top:bottom], scratch.panel)
                for i in range(top, bottom):
                    entries = factor[row_start(i) :]
                    for j in range(reach):
                        if positions[j] <= i:
                            entries[positions[j]] += scratch.products[j, i - top]
    for i in range(first, size):
        if working.column[i] < len(X.norms) - 1:
            factor[row_start(i) + i] += state.tally.ridge


@kernel
def build_factor(state: State, hessian: Hessian, size: int) -> float:
    """Factorise the Hessian of the first `size` coordinates; return the total curvature."""
    trace = measure_curvature(state.objective, state.residuals, hessian.curvature)
    stage_hessian(state, hessian, ZERO, size)
    factorise(hessian.factor, size, state.scratch.products)
    return trace
