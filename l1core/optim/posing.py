"""From a caller's arrays to a standardised problem, and from its fits back to their units."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from l1core.arrays import Floats
from l1core.optim import checks
from l1core.optim.fits import Fits, widen
from l1core.optim.problem import Problem, make_problem, row_shares
from l1core.optim.scaling import Scaling, standardize_in_place, to_original_units
from l1core.optim.storage import Matrix, check_finite, in_column_order, sum_by_column


@dataclass(frozen=True)
class Posed:
    problem: Problem
    classes: np.ndarray | None
    scaling: Scaling
    target_scaling: Scaling

    def unpack(self, fits: Fits) -> tuple[Floats, Floats, Floats]:
        """Return every feature's weight, its coefficient in the data's units, and intercepts."""
        used = Scaling(self.scaling.center[fits.columns], self.scaling.scale[fits.columns])
        target = self.target_scaling.center[0], self.target_scaling.scale[0]
        coef, intercept = to_original_units(fits.weights, fits.intercept, used, *target)
        if self.problem.n_outputs > 1:
            intercept -= intercept.mean(axis=1, keepdims=True)  # Only differences have meaning.
        n_features = self.problem.n_features
        return (
            widen(fits.weights, fits.columns, n_features),
            widen(coef, fits.columns, n_features),
            intercept,
        )


def pose(
    X: Any,
    y: ArrayLike,
    loss: str,
    *,
    standardize: bool,
    fit_intercept: bool,
    sample_weight: ArrayLike | None = None,
    keep: ArrayLike = (),
) -> Posed:
    """Check and standardise. With no intercept nothing is centred, as that would imply one."""
    X = checks.checked_matrix(X)
    y = checks.checked_vector(y, "y", X.shape[0])
    weights = checks.checked_sample_weight(sample_weight, len(y))
    kept = checks.checked_keep(keep, X.shape[1])
    if weights is not None and not (present := weights > 1e-100 * weights.max()).all():
        X, y, weights = X[present], y[present], weights[present]
    classes, target = (
        checks.encode_classes(y) if loss == "logistic" else (None, checks.checked_numeric_target(y))
    )
    scaling, target_scaling = _unit_scaling(X.shape[1]), _unit_scaling(1)
    if standardize:
        shares = row_shares(weights, len(y))
        X, scaling = _standardized(X, shares, fit_intercept)
        if classes is None:
            column, target_scaling = _standardized(
                target.astype(float)[:, None], shares, fit_intercept
            )
            target = column[:, 0]
    problem = make_problem(
        X, target, loss, sample_weight=weights, keep=kept, fit_intercept=fit_intercept
    )
    return Posed(problem, classes, scaling, target_scaling)


def _unit_scaling(n_columns: int) -> Scaling:
    return Scaling(np.zeros(n_columns), np.ones(n_columns))


def _standardized(X: Matrix, shares: Floats, centered: bool) -> tuple[Any, Scaling]:
    if isinstance(X, np.ndarray):
        X = in_column_order(X)
        scaling = standardize_in_place(X, shares, centered=centered)
        check_finite(scaling.scale)
        return X, scaling
    # Centring would fill in the zeros, so the intercept does it. Full columns have none to lose.
    X, cells = X.copy(), np.diff(X.indptr)
    full = cells == X.shape[0]
    first = np.zeros(X.shape[1])
    first[full] = X.data[X.indptr[:-1][full]]
    with np.errstate(over="ignore", invalid="ignore"):
        values, cell_shares = X.data - np.repeat(first, cells), shares[X.indices]
        mean = sum_by_column(X.indptr, cell_shares * values)
        variance = sum_by_column(X.indptr, cell_shares * (values - np.repeat(mean, cells)) ** 2)
        variance += ~full * np.abs(1 - sum_by_column(X.indptr, cell_shares)) * mean**2
    check_finite(variance)
    scale = np.sqrt(np.where(variance > 0, variance, 1.0))
    X.data = (values if centered else X.data) / np.repeat(scale, cells)
    return X, Scaling(first * centered, scale)
