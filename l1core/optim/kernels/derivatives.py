"""The loss, its gradient and its Hessian, on the working set."""

import math

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.optim.kernels.cholesky import factorise, row_start
from l1core.optim.kernels.columns import (
    add_columns,
    clear_panel,
    dot_columns,
    dot_panel,
    load_panel,
    run_length,
)
from l1core.optim.kernels.compiling import inlined, kernel
from l1core.optim.kernels.losses import Curvature, scores_to_residuals
from l1core.optim.kernels.state import Hessian, State
from l1core.optim.kernels.vectors import TILE, fill


@kernel
def _group_by_output(outputs: Ints, places: Ints, ends: Ints) -> None:
    """List the positions of output k's coordinates in places[ends[k] : ends[k + 1]]."""
    ends[0] = count = 0
    for output in range(len(ends) - 1):
        for i in range(len(outputs)):
            places[count] = i
            count += outputs[i] == output
        ends[output + 1] = count


@kernel
def evaluate(state: State) -> None:
    """Compute the residuals, the loss and the gradient at the current weights."""
    X, working, tally, residuals = state.X, state.working, state.tally, state.residuals
    size, rows = tally.n_working, len(X.ones)
    columns = working.column
    places, ends = state.scratch.indices[0], state.scratch.ends
    _group_by_output(working.output[:size], places, ends)
    fill(working.gradient[:size], 0.0)
    tally.loss = 0.0
    run = run_length(X)
    for start in range(0, rows, run):
        stop = min(start + run, rows)
        for output in range(len(residuals)):
            scores, own = residuals[output, start:stop], places[ends[output] : ends[output + 1]]
            fill(scores, 0.0)
            add_columns(X, columns, working.weight, own, scores, start)
        tally.loss += scores_to_residuals(
            state.objective, residuals, start, stop, state.scratch.rows
        )
        for output in range(len(residuals)):
            own = places[ends[output] : ends[output + 1]]
            dot_columns(X, columns, residuals[output, start:stop], own, working.gradient, start)
    if tally.ridge > 0:
        for i in range(size):
            if columns[i] < len(X.norms) - 1:
                tally.loss += tally.ridge * working.weight[i] ** 2 / 2
                working.gradient[i] += tally.ridge * working.weight[i]


@kernel
def gradient_noise(loss: float, n_rows: int) -> float:
    """Times a column's norm, a generous figure for the rounding error in its gradient."""
    return 1e-13 * math.sqrt(loss / n_rows)


@inlined
def _load_weighted(
    state: State, curvature: Curvature, top: int, bottom: int, output: int, start: int, stop: int
) -> None:
    """Fill the panel with coordinates top..bottom, each row times its curvature with `output`."""
    working, (diagonal, root) = state.working, curvature
    for i in range(top, bottom):
        weights = diagonal[output, start:stop]
        if working.output[i] != output:
            weights = state.scratch.rows[0, start:stop]
            a, b = root[output, start:stop], root[working.output[i], start:stop]
            for row in range(len(weights)):
                weights[row] = -a[row] * b[row]
        load_panel(state.X, working.column[i], weights, start, state.scratch.panel, i - top)


@kernel
def stage_hessian(state: State, hessian: Hessian, first: int, size: int) -> None:
    """Write the Hessian's rows for coordinates first..size into the factor's array."""
    X, columns, scratch, factor = state.X, state.working.column, state.scratch, hessian.factor
    places, partners, ends = scratch.indices[0], scratch.indices[1], scratch.ends
    intercept, rows, run = len(X.norms) - 1, len(X.ones), run_length(X)
    _group_by_output(state.working.output[:size], places, ends)
    for j in range(size + TILE):
        partners[j] = columns[places[min(j, size - 1)]] if size else intercept
    fill(factor[row_start(first) : row_start(size)], 0.0)
    for start in range(0, rows, run):
        stop = min(start + run, rows)
        for output in range(len(ends) - 1):
            own, reach = places[ends[output] : ends[output + 1]], 0
            for top in range(first, size, TILE):
                bottom = min(top + TILE, size)
                while reach < len(own) and own[reach] < bottom:
                    reach += 1
                padded = partners[ends[output] :][: (reach + TILE - 1) // TILE * TILE]
                _load_weighted(state, hessian.curvature, top, bottom, output, start, stop)
                dot_panel(X, scratch.panel, padded, start, stop, scratch.products)
                clear_panel(X, columns[top:bottom], scratch.panel)
                for i in range(top, bottom):
                    _add_products(factor[row_start(i) :], i, own[:reach], scratch.products, i - top)
    for i in range(first, size):
        if columns[i] != intercept:
            factor[row_start(i) + i] += state.tally.ridge


@kernel
def _add_products(row: Floats, diagonal: int, places: Ints, products: Floats, slot: int) -> None:
    for j in range(len(places)):
        if places[j] <= diagonal:
            row[np.uint64(places[j])] += products[j, slot]


@inlined
def extend_factor(state: State, hessian: Hessian, first: int, size: int) -> None:
    """Give the factor rows for coordinates first..size."""
    stage_hessian(state, hessian, first, size)
    factorise(hessian.factor, first, size, state.scratch.products)
