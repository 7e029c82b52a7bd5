"""Fits along a run of bounds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from l1core.arrays import Bools, Floats
from l1core.optim.checks import check_positive, checked_bounds
from l1core.optim.convergence import DEFAULT_TOL, PERFECT_FIT, warn_if_short
from l1core.optim.fits import Fits, join_fits
from l1core.optim.newton import NEWTON_REMEDY, NewtonSolver
from l1core.optim.posing import pose
from l1core.optim.separation import warn_if_runaway
from l1core.progress import Progress, silent

_GROWTH = 1.06
_BATCH = 12
_LEAST_GAIN = 1e-5


@dataclass(frozen=True)
class BoundPath:
    """The optimum at each bound. Every array but `classes` has one row a bound."""

    bounds: Floats
    coef: Floats
    """In the data's units: (bounds, features), or (bounds, classes, features) for 3 or more."""
    weights: Floats
    """What the bound applies to, in standardised units; shaped as `coef`."""
    intercept: Floats
    loss: Floats
    gap: Floats
    """A proven bound on the loss above the optimum."""
    converged: Bools
    perfect_fit: Bools
    """Where the loss is all but zero, so that other lists of features would do as well."""
    multiplier: Floats
    """The λ at which the lasso gives the same fit; 0 where the bound does not bind."""
    classes: np.ndarray | None
    """The sorted labels. Of two, a positive weight favours the second."""


def l1_ball_path(
    X: Any,
    y: ArrayLike,
    bounds: ArrayLike | None = None,
    *,
    loss: str = "logistic",
    standardize: bool = True,
    fit_intercept: bool = True,
    tol: float = DEFAULT_TOL,
    sample_weight: ArrayLike | None = None,
    keep: ArrayLike = (),
) -> BoundPath:
    """Minimise the mean loss of X w + b subject to ‖w‖₁ ≤ z, for each z in `bounds`.

    X is dense or sparse. `loss` is "logistic" (multinomial for three or more classes) or
    "squared". The columns at the positions in `keep` are fitted outside the bound. Without
    `bounds`, the path runs from an empty list to where the fit stops improving.

    >>> from sklearn.datasets import load_breast_cancer
    >>> path = l1_ball_path(*load_breast_cancer(return_X_y=True), bounds=[1, 2, 5])
    >>> np.count_nonzero(path.weights, axis=1)
    array([3, 4, 8])
    """
    check_positive(tol, "tol")
    bounds = None if bounds is None else checked_bounds(bounds)
    posed = pose(
        X,
        y,
        loss,
        standardize=standardize,
        fit_intercept=fit_intercept,
        sample_weight=sample_weight,
        keep=keep,
    )
    solver = NewtonSolver(posed.problem, tol)
    warn_if_runaway(solver.runaway)
    if bounds is None:
        fits = trace_path(solver)
    else:
        rising, places = np.unique(bounds, return_inverse=True)
        fits = solver.solve(rising).take(places)
    warn_if_short(fits, NEWTON_REMEDY)
    weights, coef, intercept = posed.unpack(fits)
    if posed.problem.n_outputs == 1:
        weights, coef, intercept = weights[:, 0], coef[:, 0], intercept[:, 0]
    perfect = fits.loss < PERFECT_FIT * posed.problem.null_loss
    summary = fits.loss, fits.gap, fits.converged, perfect, fits.multiplier
    return BoundPath(fits.bounds, coef, weights, intercept, *summary, posed.classes)


def trace_path(
    solver: NewtonSolver,
    max_columns: int | None = None,
    progress: Progress = silent,
    enough: Callable[[Fits], bool] = lambda fits: False,
) -> Fits:
    """The default path: from bound 0 to where the fit stops improving, or is perfect.

    Bounds rise in small even steps at first, where lists are short, and then by 6% a step.
    It stops early past `max_columns` columns, or once the latest few fits are `enough`.
    """
    parts = [solver.solve([0.0])]
    unit = _first_weight(solver, parts[0])
    for first in count(1, _BATCH):
        if unit == 0 or solver.exceeds(parts[-1], max_columns) or enough(parts[-1]):
            break
        progress(first / (first + 50), "Fitting the path")
        fits = solver.solve(
            unit / 2 * (_GROWTH ** np.arange(first, first + _BATCH) - 1), max_columns
        )
        ends = np.flatnonzero(_is_end(solver, fits, parts[0].loss[0]))
        parts.append(fits.take(slice(ends[0] + 1)) if len(ends) else fits)
        if len(ends):
            break
    return _end_at_last_norm(solver, join_fits(parts))


def _first_weight(solver: NewtonSolver, start: Fits) -> float:
    """About the weight that the first feature would take alone: the scale of useful bounds."""
    problem = solver.problem
    gradients = np.abs(solver.gradient()).max(axis=0)
    gradients[problem.keep] = 0.0
    sizes = problem.X.norms[:-1] / np.sqrt(len(problem.X.ones))
    perfect = start.loss[0] <= PERFECT_FIT * problem.null_loss
    if perfect or (gradients <= 1e-10 * sizes * np.sqrt(start.loss[0])).all():
        return 0.0
    first = gradients.argmax()
    return float(gradients[first] / (solver.curvature() * sizes[first] ** 2))


def _is_end(solver: NewtonSolver, fits: Fits, first_loss: float) -> Bools:
    # Doubling a bound gains at most bound × multiplier. A column on a smaller scale than the
    # others needs that much more of the bound before it shows.
    norms = solver.problem.X.norms[:-1]
    prospect = fits.bounds * fits.multiplier * (norms.max() / norms[norms > 0].min())
    spent: Bools = prospect <= _LEAST_GAIN * np.maximum(first_loss - fits.loss, 0.0)
    return spent | (fits.loss < PERFECT_FIT * solver.problem.null_loss)


def _end_at_last_norm(solver: NewtonSolver, fits: Fits) -> Fits:
    """If the last bound does not bind, put it where it stops binding."""
    if fits.multiplier[-1] > 0 or len(fits.bounds) == 1:
        return fits
    norm = np.abs(fits.weights[-1][:, ~np.isin(fits.columns, solver.problem.keep)]).sum()
    if norm <= fits.bounds[-2]:
        return fits
    return replace(fits, bounds=np.append(fits.bounds[:-1], min(norm, fits.bounds[-1])))
