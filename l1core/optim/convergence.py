"""What counts as converged or perfect, and the warning for a fit that stopped short."""

import warnings

import numpy as np

from l1core.arrays import Floats
from l1core.optim.fits import Fits
from l1core.optim.kernels.losses import SQUARED
from l1core.optim.problem import LARGEST_BOUND, Problem

DEFAULT_TOL = 1e-6
"""A fit has converged when its gap is within this share of the intercept-only model's loss."""
PERFECT_FIT = 1e-3
"""Below this share of that loss the data are fitted perfectly, and the list is undetermined."""


def gap_with_rounding(problem: Problem, fits: Fits) -> Floats:
    """Each gap, plus what rounding in the scores and in the gradient could have hidden."""
    sizes = problem.X.norms[:-1] / np.sqrt(len(problem.X.ones))
    scores = np.abs(fits.weights).sum(axis=1) @ sizes[fits.columns]
    if problem.objective.loss == SQUARED:
        scores += np.sqrt(np.mean(problem.objective.targets**2))
        in_loss = scores * (
            scores if problem.rounding > np.finfo(float).eps else np.sqrt(fits.loss)
        )
        in_residuals = scores
    else:
        # A row's residual and curvature are both at most its loss.
        in_loss = in_residuals = (1 + scores) * np.sqrt(np.minimum(fits.loss, 1.0))
    in_gradient = in_residuals * sizes.max() * np.minimum(fits.bounds, LARGEST_BOUND)
    gap: Floats = np.minimum(fits.gap + problem.rounding * in_gradient, fits.loss)
    gap += problem.rounding * in_loss
    return gap


def warn_if_short(fits: Fits, remedy: str, stacklevel: int = 3) -> None:
    if fits.converged.all():
        return
    from sklearn.exceptions import ConvergenceWarning  # Importing scikit-learn takes a second.

    worst = fits.gap.argmax()
    warnings.warn(
        f"At the L1 bound {fits.bounds[worst]:g} the loss may be up to {fits.gap[worst]:.2g} above "
        f"the optimum, so the list of features may be wrong. {remedy}",
        ConvergenceWarning,
        stacklevel=stacklevel,
    )
