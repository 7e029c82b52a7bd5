"""Ridge fits: the Newton solver's steps, with every coordinate free."""

import numpy as np

from l1core.arrays import Bools, Floats
from l1core.optim.kernels.ageing import factor_is_spent
from l1core.optim.kernels.compiling import entry_point
from l1core.optim.kernels.derivatives import evaluate, extend_factor
from l1core.optim.kernels.state import State
from l1core.optim.kernels.step import advance, aim, rebuild
from l1core.optim.kernels.working_set import append

_MOST_STEPS = 200
_PRECISION = 1e-13


@entry_point
def solve_ridges(state: State, chosen: Bools, ridges: Floats, out: Floats) -> None:
    """Fit the coordinates that chosen[i] marks into out[i + 1], starting from out[i]."""
    working, tally = state.working, state.tally
    for fit in range(len(chosen)):
        # While each set holds the last, the factor only needs rows for the newcomers.
        grows = fit > 0 and ridges[fit] == tally.ridge
        for i in range(tally.n_working):
            grows &= chosen[fit, working.output[i], working.column[i]]
        if not grows:
            tally.n_working, tally.ridge, tally.waste = 0, ridges[fit], np.inf
        first = tally.n_working
        for output in range(chosen.shape[1]):
            for column in range(chosen.shape[2] - 1, -1, -1):
                if chosen[fit, output, column] and not (grows and chosen[fit - 1, output, column]):
                    append(working, tally, column, output, 0.0)
                    working.weight[tally.n_working - 1] = out[fit, output, column]
        tally.n_free = tally.n_active = tally.n_working
        tally.first_step = tally.n_steps
        if grows:
            extend_factor(state, state.hessian, first, tally.n_working)
        evaluate(state)
        for steps in range(_MOST_STEPS):
            if factor_is_spent(state.X, state.objective, working, tally, steps):
                rebuild(state)
            aim(state, 0.0)
            if advance(state) <= _PRECISION * tally.loss:
                break
        for i in range(tally.n_working):
            out[fit + 1, working.output[i], working.column[i]] = working.weight[i]
