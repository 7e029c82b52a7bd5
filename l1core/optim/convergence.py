"""What counts as converged or perfect, and the warning for a fit that stopped short."""

import warnings

from l1core.optim.fits import Fits

DEFAULT_TOL = 1e-6
"""A fit has converged when its gap is within this share of the intercept-only model's loss."""
PERFECT_FIT = 1e-3
"""Below this share of that loss the data are fitted perfectly, and the list is undetermined."""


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
