"""The Newton solver's loop: from the last fit to the optimum at each new bound."""

from typing import NamedTuple

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.optim.kernels.ageing import factor_is_spent
from l1core.optim.kernels.compiling import entry_point, inlined, kernel
from l1core.optim.kernels.derivatives import evaluate
from l1core.optim.kernels.gap import bounded_gap, free_gap, steepest_gradient
from l1core.optim.kernels.joining import admit_candidates, line_up_candidates, most_joining
from l1core.optim.kernels.screening import screen_columns
from l1core.optim.kernels.state import State, Tally, WorkingSet
from l1core.optim.kernels.step import advance, aim, rebuild
from l1core.optim.kernels.vectors import set_scaled
from l1core.optim.kernels.working_set import count_non_zeros, l1_norm

OUT_OF_ROOM = -1.0

_PATIENCE = 6  # Steps in a row that may improve neither the loss nor the gap.
_CRAWL = 100  # Steps in a row that may pass with no coordinate joining.
_WORK_PER_CALL = 5e8  # Multiplications, about 0.1 s, between chances to report and cancel.


class Report(NamedTuple):
    """The fits of one call. Fit i's non-zero weights are entries ends[i] to ends[i + 1]."""

    loss: Floats
    gap: Floats
    multiplier: Floats
    ends: Ints
    column: Ints
    output: Ints
    weight: Floats


@inlined
def _newton_step(state: State, bound: float, lookahead: float, steps: int) -> None:
    if factor_is_spent(state.X, state.objective, state.working, state.tally, steps):
        rebuild(state)
    count = line_up_candidates(state.X, state.working, state.tally, lookahead)
    if count:
        admit_candidates(state, count, bound)
    aim(state, bound)
    advance(state)


@inlined
def _converge(state: State, bound: float, goal: float, negligible: float) -> float:
    """Step until the gap is within `goal`, the loss is negligible or nothing helps."""
    working, tally = state.working, state.tally
    # The working set reaches as far below the steepest gradient as the next bound may bring it.
    nearness = max(0.96 - 1.5 * tally.fall, 0.5)
    lookahead = max(bound - tally.reached, 0.0)
    best_gap = best_loss = gap = np.inf
    idle, tally.last_join = 0, tally.n_steps
    most_steps = 1000 + 10 * min(state.residuals.size, state.screen.outside.size)
    for steps in range(most_steps + 1):
        gap = bounded_gap(working, tally, bound)
        if gap <= goal:
            gap += free_gap(state, bound)
        idle = 0 if gap < best_gap / 2 or tally.loss < best_loss * (1 - 1e-13) else idle + 1
        best_gap, best_loss = min(best_gap, gap), min(best_loss, tally.loss)
        out_of_steps = steps == most_steps or 0 < len(state.log) <= tally.n_steps
        finished = tally.loss <= negligible or out_of_steps
        stuck = finished or idle >= _PATIENCE or tally.n_steps > tally.last_join + _CRAWL
        if gap <= goal or stuck:
            grew = screen_columns(state, nearness)
            if grew or stuck:
                gap = bounded_gap(working, tally, bound) + free_gap(state, bound)
            if gap <= goal or finished or not grew:
                break
            best_gap, idle, tally.last_join = np.inf, 0, tally.n_steps
        # After a shortened step, weights that were leaving are active again.
        active = tally.n_active + count_non_zeros(working, tally.n_active, tally.n_working)
        if active + most_joining(active) > tally.room:
            tally.room *= 2
            return OUT_OF_ROOM
        if idle == 2:
            tally.waste = np.inf
        _newton_step(state, bound, lookahead, steps)
        _log_step(state.log, working, tally)
        lookahead = 0.0
    _note_trends(working, tally, bound)
    return min(gap, tally.loss)


@kernel
def _log_step(log: Floats, working: WorkingSet, tally: Tally) -> None:
    if len(log):
        entry = log[tally.n_steps - 1]
        count = count_non_zeros(working, tally.n_free, tally.n_working)
        entry[0], entry[1], entry[2] = l1_norm(working, tally), count, tally.loss


@kernel
def _note_trends(working: WorkingSet, tally: Tally, bound: float) -> None:
    steepest = steepest_gradient(working, tally)
    if bound != tally.reached:
        for i in range(tally.n_working):
            working.trend[i] = (working.gradient[i] - working.anchor[i]) / (bound - tally.reached)
        tally.fall = abs(1 - steepest / tally.steepest) if tally.steepest > 0 else 0.0
    set_scaled(working.anchor[: tally.n_working], 1.0, working.gradient)
    tally.reached, tally.steepest = bound, steepest


@inlined
def _solve_bound(state: State, bound: float, goal: float, negligible: float) -> float:
    """Reach a bound by way of rough fits at smaller ones, which keep the active set small."""
    working, tally = state.working, state.tally
    norm = l1_norm(working, tally)
    if norm > bound:
        weights = working.weight[tally.n_free : tally.n_working]
        set_scaled(weights, bound / norm, weights)
        tally.first_step = tally.n_steps
        evaluate(state)
    while True:
        binding = l1_norm(working, tally) >= 0.99 * tally.reached and tally.steepest > 0
        # Up to this bound, no column's gradient can have fallen to zero.
        stride = tally.steepest / (tally.largest_norm**2 * tally.largest_share)
        waypoint = max(2 * tally.reached, stride)
        if not binding or not waypoint < bound or tally.loss <= negligible:
            waypoint = bound
        tolerance = goal if waypoint == bound else max(goal, 1e-3 * tally.loss)
        gap = _converge(state, waypoint, tolerance, negligible)
        if waypoint == bound or gap == OUT_OF_ROOM:
            return gap


@entry_point
def solve_bounds(
    state: State, bounds: Floats, goal: float, negligible: float, most_weights: int, out: Report
) -> int:
    """Solve bounds in turn, and return how many were done.

    It returns early when the factor needs more room, after a fit with over `most_weights`
    bounded weights, and now and then so that the caller can report progress.
    """
    working, tally = state.working, state.tally
    if tally.work == 0:
        evaluate(state)
    tally.work = 1.0
    out.ends[0] = end = 0
    for fit in range(len(bounds)):
        gap = _solve_bound(state, bounds[fit], goal, negligible)
        if gap == OUT_OF_ROOM:
            return fit
        binding = l1_norm(working, tally) >= bounds[fit] * (1 - 1e-9)
        out.loss[fit], out.gap[fit] = tally.loss, gap
        out.multiplier[fit] = tally.steepest if binding else 0.0
        for i in range(tally.n_working):
            if working.weight[i] != 0:
                out.column[end], out.output[end] = working.column[i], working.output[i]
                out.weight[end] = working.weight[i]
                end += 1
        out.ends[fit + 1] = end
        if tally.n_active - tally.n_free > most_weights or tally.work > _WORK_PER_CALL:
            return fit + 1
    return len(bounds)
