"""Coordinates whose gradient is steeper than the active ones' join them."""

from l1core.optim.kernels.cholesky import (
    eliminate_tiles,
    finish_row,
    row_of,
    row_start,
    solve_lower,
    substitute_rows,
)
from l1core.optim.kernels.columns import Columns
from l1core.optim.kernels.compiling import kernel
from l1core.optim.kernels.derivatives import gradient_noise, stage_hessian
from l1core.optim.kernels.state import State, Tally, WorkingSet
from l1core.optim.kernels.vectors import TILE, dot, dot_both
from l1core.optim.kernels.working_set import swap

_TIE = 1e-10  # Gradients this close, relatively, are equal: a copy of an active column stays out.
_DEPENDENT = 1e-9


@kernel
def most_joining(n_active: int) -> int:
    return max(TILE, n_active // 4)


@kernel
def multiplier_change(multiplier: float, overshoot: float, sensitivity: float) -> float:
    """The change that brings a Newton step back to the bound; a multiplier stops at zero."""
    return max(overshoot / sensitivity, -multiplier) if sensitivity > 0 else -multiplier


@kernel
def line_up_candidates(X: Columns, working: WorkingSet, tally: Tally, lookahead: float) -> int:
    """Put the violators, steepest first, just past the active coordinates, and count them.

    Gradients are extrapolated along the path by `lookahead`. `target` holds how steep they are.
    """
    noise = gradient_noise(tally.loss, len(X.ones))
    level, first, stop = 0.0, tally.n_active, tally.n_active
    for i in range(tally.n_free, tally.n_working):
        gradient = working.gradient[i] + lookahead * working.trend[i]
        if i >= first:
            working.sign[i] = -1.0 if gradient > 0 else 1.0
        working.target[i] = -working.sign[i] * gradient - noise * X.norms[working.column[i]]
        if i < first:
            level = max(level, working.target[i])
        elif working.target[i] > level * (1 + _TIE):
            swap(working, i, stop)
            stop += 1
    count = min(stop - first, most_joining(first))
    for place in range(first, first + count):
        best = place
        for i in range(place + 1, stop):
            lead = working.target[i] / working.target[best] - 1
            if lead > _TIE or (lead > -_TIE and working.column[i] < working.column[best]):
                best = i
        swap(working, place, best)
    return count


@kernel
def admit_candidates(state: State, count: int, bound: float) -> None:
    """Give a row of the factor to each candidate that would still violate after the step.

    A candidate that depends on the active columns passes only if it does their work for less
    of the budget. The step then moves weight to it until another leaves: a swap.
    """
    working, tally, factor = state.working, state.tally, state.hessian.factor
    first = size = tally.n_active
    stop = first + count
    stage_hessian(state, state.hessian, first, stop)
    slope, signs = state.scratch.vectors[0], state.scratch.vectors[1]
    for i in range(size):
        slope[i] = working.gradient[i] + tally.multiplier * working.sign[i]
        signs[i] = working.sign[i]
    solve_lower(factor, slope[:size], signs)
    spare = (bound - dot(working.sign[:size], working.weight)) / tally.softening
    noise = gradient_noise(tally.loss, len(state.X.ones))
    done = 0
    for staged in range(first, stop):
        if (staged - first) % TILE == 0:
            bottom = min(staged + TILE, stop)
            done = eliminate_tiles(factor, size, staged, bottom, state.scratch.products)
        novelty = finish_row(factor, size, staged, done)
        pull, sensitivity = dot_both(signs[:size], slope, signs)
        change = multiplier_change(tally.multiplier, -pull - spare, sensitivity)
        with_slope, with_signs = dot_both(row_of(factor, size), slope, signs)
        gradient = working.gradient[staged] - with_slope - change * with_signs
        level = (tally.multiplier + change) * (1 + _TIE)
        if (
            -working.sign[staged] * gradient
            <= level + noise * state.X.norms[working.column[staged]]
        ):
            continue
        for later in range(staged + 1, stop):
            factor[row_start(later) + size] = factor[row_start(later) + staged]
        swap(working, size, staged)
        signs[size] = working.sign[size]
        slope[size] = working.gradient[size] + tally.multiplier * signs[size]
        tally.first_step = max(tally.first_step, int(working.since[size]))
        size += 1
        substitute_rows(factor, slope[:size], size - 1)
        substitute_rows(factor, signs[:size], size - 1)
        if novelty < _DEPENDENT:
            tally.first_step = tally.n_steps
            break
    tally.n_active = size
    if size > first:
        tally.last_join = tally.n_steps
