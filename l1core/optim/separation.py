"""Kept columns have no bound, so if they separate the classes their weights have no optimum."""

import warnings

import numpy as np

from l1core.arrays import Floats
from l1core.errors import InputError
from l1core.optim.problem import Problem
from l1core.optim.storage import as_matrix

_DECIDED = 1e-8


def check_kept_columns(problem: Problem, residuals: Floats) -> bool:
    """Given the fit of the kept columns alone, return whether they separate some of the rows.

    If they separate all, that is an InputError.
    """
    errors = np.abs(residuals) / problem.objective.shares
    if (errors < 0.4).all():
        raise InputError(
            "The kept columns separate the classes on their own, so their weights have no "
            "optimum and no other column can add anything. Keep fewer columns."
        )
    if (errors > _DECIDED).all():
        return False
    kept = as_matrix(problem.X)[:, problem.keep]
    free = kept if isinstance(kept, np.ndarray) else kept.toarray()
    free = np.column_stack([free, problem.X.ones * problem.fit_intercept])
    free /= np.maximum(np.linalg.norm(free, axis=0), 1e-300)
    # A weight runs away if the rows still in doubt leave it undetermined.
    rank = np.linalg.matrix_rank(free, 1e-10)
    return any(
        np.linalg.matrix_rank(free * doubt[:, None], 1e-10) < rank for doubt in errors > _DECIDED
    )


def warn_if_runaway(runaway: bool, stacklevel: int = 3) -> None:
    if runaway:
        warnings.warn(
            "The kept columns separate the classes on some rows, so their own weights have no "
            "optimum and mean only 'very large'. The other weights are not affected.",
            stacklevel=stacklevel,
        )
