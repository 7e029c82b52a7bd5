"""The gap: a proven bound on the loss above the optimum. docs/method.md derives it."""

import math

import numpy as np

from l1core.optim.kernels.cholesky import solve_upper, substitute_rows
from l1core.optim.kernels.compiling import ZERO, entry_point, kernel
from l1core.optim.kernels.derivatives import evaluate, extend_factor
from l1core.optim.kernels.losses import BINARY, SQUARED, measure_curvature
from l1core.optim.kernels.state import State, Tally, WorkingSet
from l1core.optim.kernels.vectors import dot, largest_size, set_scaled

_ROUNDING = 1e-14


@kernel
def steepest_gradient(working: WorkingSet, tally: Tally) -> float:
    return largest_size(working.gradient[tally.n_free : tally.n_working])


@kernel
def bounded_gap(working: WorkingSet, tally: Tally, bound: float) -> float:
    """g·w + z·max|g|: the whole gap, if the free coordinates are at their optimum."""
    weights = working.weight[tally.n_free : tally.n_working]
    linear = dot(weights, working.gradient[tally.n_free :])
    return max(linear + bound * steepest_gradient(working, tally), 0.0)


@kernel
def free_gap(state: State, bound: float) -> float:
    """What to add to the gap because intercepts and kept columns are not quite optimal.

    One Newton step on them, of decrement ν, corrects the residual to a dual point. That costs
    at most ν², and moves no gradient by more than ν times the root of its own curvature.
    """
    X, tally, hessian = state.X, state.tally, state.free_hessian
    size = tally.n_free
    if size == 0:
        return 0.0
    trace = measure_curvature(state.objective, state.residuals, hessian.curvature)
    if size == 1 and state.objective.loss == BINARY and state.working.column[0] == len(X.norms) - 1:
        hessian.factor[0] = 1 / math.sqrt(trace)  # The usual case needs no pass over X.
    else:
        extend_factor(state, hessian, ZERO, size)
    tally.softening = tally.trace / trace
    step = state.scratch.vectors[0, :size]
    set_scaled(step, 1.0, state.working.gradient)
    substitute_rows(hessian.factor, step, ZERO)
    decrement = math.sqrt(dot(step, step))
    stiffest = tally.largest_share
    if state.objective.loss != SQUARED:
        stiffest = min(stiffest / 4, trace)
        solve_upper(hessian.factor, step)
        score_change = 0.0
        for i in range(size):
            column = state.working.column[i]
            score_change += abs(step[i]) * (X.norms[column] if column < len(X.norms) - 1 else 1.0)
        if score_change > 0.5 and decrement**2 > _ROUNDING:
            return np.inf  # The corrected probabilities might leave [0, 1].
    return decrement * (decrement + 2 * bound * tally.largest_norm * math.sqrt(stiffest))


@entry_point
def measure(state: State, bound: float, certify: bool) -> tuple[float, float]:
    """Return the loss, and the gap if asked, with every coordinate in the working set."""
    working, tally = state.working, state.tally
    evaluate(state)
    if not certify:
        return tally.loss, tally.loss
    gap = bounded_gap(working, tally, bound)
    return tally.loss, min(gap + free_gap(state, bound), tally.loss)
