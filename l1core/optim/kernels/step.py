"""One Newton step: minimise the quadratic model within the ball, then search along the way."""

import numpy as np

from l1core.arrays import Floats
from l1core.optim.kernels.cholesky import remove_row, solve_lower, solve_upper
from l1core.optim.kernels.compiling import ZERO, inlined, kernel
from l1core.optim.kernels.derivatives import evaluate, extend_factor
from l1core.optim.kernels.joining import multiplier_change
from l1core.optim.kernels.losses import SQUARED, measure_curvature
from l1core.optim.kernels.state import MEMORY, State
from l1core.optim.kernels.vectors import add_scaled, dot, dot_both, set_scaled
from l1core.optim.kernels.working_set import deactivate, swap

_MOST_TRIALS = 40
_LOSS_NOISE = 1e-14


@kernel
def rebuild(state: State) -> None:
    """Make the non-zero weights the active ones, and factorise their Hessian afresh."""
    working, tally = state.working, state.tally
    size = tally.n_free
    for i in range(tally.n_free, tally.n_working):
        if working.weight[i] != 0:
            swap(working, i, size)
            working.sign[size] = np.sign(working.weight[size])
            size += 1
    tally.n_active = size
    tally.trace = measure_curvature(state.objective, state.residuals, state.hessian.curvature)
    extend_factor(state, state.hessian, ZERO, size)
    tally.softening, tally.waste, tally.first_step = 1.0, 0.0, tally.n_steps


@inlined
def _newton_direction(state: State, slope: Floats, spare: float, direction: Floats) -> None:
    """Solve the model with signs·direction ≤ spare, updating the multiplier and `slope`.

    The model's Hessian is the factor's, corrected by the remembered steps as in L-BFGS.
    """
    working, tally, factor = state.working, state.tally, state.hessian.factor
    size, mixing = len(slope), state.scratch.mixing
    bends, of_slope, of_signs = mixing[0], mixing[1], mixing[2]
    signs = state.scratch.vectors[2, :size]
    set_scaled(direction, 1.0, slope)
    set_scaled(signs, 1.0, working.sign)
    first = max(tally.first_step, tally.n_steps - MEMORY)
    pull = sensitivity = 0.0
    for step in range(tally.n_steps - 1, first - 1, -1):
        m = step % MEMORY
        move, response = working.moves[m, :size], working.responses[m]
        bend = dot(move, response)
        bends[m] = 1 / bend if bend > 0 else 0.0
        with_slope, with_signs = dot_both(move, direction, signs)
        of_slope[m], of_signs[m] = with_slope * bends[m], with_signs * bends[m]
        add_scaled(direction, -of_slope[m], response)
        add_scaled(signs, -of_signs[m], response)
        pull += with_signs * of_slope[m]
        sensitivity += with_signs * of_signs[m]
    solve_lower(factor, direction, signs)
    with_slope, with_signs = dot_both(signs, direction, signs)
    pull += tally.softening * with_slope
    sensitivity += tally.softening * with_signs
    change = multiplier_change(tally.multiplier, -pull - spare, sensitivity)
    tally.multiplier += change
    add_scaled(slope, change, working.sign)
    add_scaled(direction, change, signs)
    solve_upper(factor, direction)
    set_scaled(direction, -tally.softening, direction)
    for step in range(first, tally.n_steps):
        m = step % MEMORY
        excess = dot(direction, working.responses[m]) * bends[m]
        add_scaled(direction, -(of_slope[m] + change * of_signs[m] + excess), working.moves[m])


@kernel
def aim(state: State, bound: float) -> None:
    """Set `target` to the model's minimum. A weight that would cross zero leaves on the way."""
    working, tally, vectors = state.working, state.tally, state.scratch.vectors
    target, sign, slope, direction = working.target, working.sign, vectors[0], vectors[1]
    size = tally.n_active
    set_scaled(target[: tally.n_working], 1.0, working.weight)
    # With the last multiplier already in the slope, little cancels near the optimum.
    set_scaled(slope[:size], 1.0, working.gradient)
    add_scaled(slope[:size], tally.multiplier, sign)
    while True:
        spare = bound - dot(sign[:size], target)
        _newton_direction(state, slope[:size], spare, direction[:size])
        length, leaving = 1.0, size
        for i in range(tally.n_free, size):
            if sign[i] * (target[i] + length * direction[i]) < 0:
                length, leaving = max(-target[i] / direction[i], 0.0), i
        add_scaled(target[:size], length, direction)
        for i in range(tally.n_free, size):
            if i == leaving or sign[i] * target[i] < 0:
                target[i] = 0.0
        if leaving == size:
            break
        remove_row(state.hessian.factor, size, leaving, vectors[2], vectors[3])
        deactivate(working, tally, leaving)
        size -= 1
        for i in range(size):
            slope[i] = (1 - length) * slope[i + (i >= leaving)]
    norm = dot(sign[:size], target)
    if not np.isfinite(norm):  # The factor is too near singular: stay, and make a new one.
        set_scaled(target[: tally.n_working], 1.0, working.weight)
        tally.multiplier, tally.waste = 0.0, np.inf
    elif norm > bound:
        set_scaled(target[tally.n_free : size], bound / norm, target[tally.n_free :])


@kernel
def advance(state: State) -> float:
    """Move towards `target` as far as the loss falls; return the fall that the slope promised."""
    working, tally = state.working, state.tally
    size = tally.n_working
    weight, gradient = working.weight[:size], working.gradient[:size]
    origin, loss = state.scratch.vectors[0, :size], tally.loss
    move = working.moves[tally.n_steps % MEMORY, :size]
    response = working.responses[tally.n_steps % MEMORY, :size]
    for i in range(size):
        origin[i], move[i], response[i] = weight[i], working.target[i] - weight[i], -gradient[i]
        weight[i] = working.target[i]
    promise, length = -dot(gradient, move), 1.0
    for trial in range(_MOST_TRIALS + 1):
        evaluate(state)
        slope = dot(gradient, move)
        if slope <= 0 or tally.loss <= loss * (1 + _LOSS_NOISE) - 1e-4 * length * promise:
            break
        shrink = promise / (promise + slope)
        length *= min(shrink, 0.5) if shrink > 0.1 else 0.1
        if promise <= 0 or trial == _MOST_TRIALS - 1:
            length = 0.0
        set_scaled(weight, 1.0, origin)
        add_scaled(weight, length, move)
        tally.waste = np.inf
    add_scaled(response, 1.0, gradient)
    tally.n_steps += 1
    if state.objective.loss == SQUARED or dot(move, response) < 1e-24 * loss:
        tally.first_step = tally.n_steps  # The factor is exact, or the response is noise.
    return promise
