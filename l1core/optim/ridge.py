"""Fits with no bound and a ridge penalty, on given sets of columns."""

from dataclasses import dataclass

import numpy as np

from l1core.arrays import Bools, Floats, Ints
from l1core.optim.compression import compress
from l1core.optim.kernels.losses import MULTINOMIAL
from l1core.optim.kernels.ridge import solve_ridges
from l1core.optim.kernels.state import allocate_state
from l1core.optim.problem import make_problem


@dataclass(frozen=True)
class RidgeFits:
    weights: Floats
    """(sets, outputs, columns of X)."""
    intercept: Floats
    """(sets, outputs)."""


def fit_ridge(
    X: Floats,
    y: Floats | Ints,
    loss: str,
    column_sets: Bools,
    ridge: float | Floats = 1.0,
    *,
    n_classes: int | None = None,
) -> RidgeFits:
    """Minimise summed loss + ridge/2 · ‖w‖² on each row of `column_sets`, from the last fit."""
    problem = compress(make_problem(X, y, loss, n_classes=n_classes))
    n_sets, outputs = len(column_sets), problem.n_outputs
    chosen = np.ones((n_sets, outputs, problem.n_features + 1), bool)
    chosen[..., :-1] = column_sets[:, None, :]
    chosen[:, 0, -1] = problem.objective.loss != MULTINOMIAL
    fits = np.zeros((n_sets + 1, *chosen.shape[1:]))
    fits[0, :, -1] = problem.null_intercept
    room = int(chosen.sum(axis=(1, 2)).max(initial=0))
    state = allocate_state(problem.X, problem.objective, 0, room)
    solve_ridges(state, chosen, np.full(n_sets, ridge) / len(y), fits)
    weights, intercept = fits[1:, :, :-1], fits[1:, :, -1]
    intercept = intercept + problem.target_shift - weights @ problem.shift
    if outputs > 1:
        intercept -= intercept.mean(axis=1, keepdims=True)
    return RidgeFits(weights, intercept)
