"""Ridge fits: the Newton solver's steps, with every coordinate free."""

import numpy as np

from l1core.arrays import Bools, Floats
from l1core.optim.kernels.compiling import entry_point
from l1core.optim.kernels.derivatives import evaluate
from l1core.optim.kernels.solving import newton_step
from l1core.optim.kernels.state import State
from l1core.optim.kernels.working_set import append

_MOST_STEPS = 200
_PRECISION = 1e-13


@entry_point
def solve_ridges(state: State, chosen: Bools, ridges: Floats, out: Floats) -> None:
    """Fit the coordinates that chosen[i] marks into out[i + 1], starting from out[i]."""
    working, tally = state.working, state.tally
    for fit in range(len(chosen)):
        tally.n_working = 0
        for output in range(chosen.shape[1]):
            for column in range(chosen.shape[2] - 1, -1, -1):
                if chosen[fit, output, column]:
                    append(working, tally, column, output, 0.0)
                    working.weight[tally.n_working - 1] = out[fit, output, column]
        tally.n_free = tally.n_active = tally.n_working
        tally.ridge, tally.waste = ridges[fit], np.inf
        evaluate(state)
        for steps in range(_MOST_STEPS):
            if newton_step(state, 0.0, 0.0, steps > 0) <= _PRECISION * tally.loss:
                break
        for i in range(tally.n_working):
            out[fit + 1, working.output[i], working.column[i]] = working.weight[i]
