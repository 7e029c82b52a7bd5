"""Standardised units, and the way back to the data's own."""

from dataclasses import dataclass

import numpy as np

from l1core.arrays import Floats
from l1core.optim.kernels.scanning import standardize_columns


@dataclass(frozen=True)
class Scaling:
    """Each column's mean and population standard deviation (1 for a constant column)."""

    center: Floats
    scale: Floats

    def apply(self, X: Floats) -> Floats:
        """Return a standardised copy of X."""
        return (X - self.center) / self.scale


def standardize_in_place(
    X: Floats, shares: Floats | None = None, *, centered: bool = True
) -> Scaling:
    """Standardise a float64 matrix in column order; a constant column becomes exactly zero."""
    center, scale = np.empty((2, X.shape[1]))
    shares = np.full(len(X), 1 / len(X)) if shares is None else shares
    standardize_columns(X.T, shares, centered, center, scale)
    return Scaling(center, scale)


def to_original_units(
    weights: Floats,
    intercept: Floats,
    columns: Scaling,
    target_center: float = 0.0,
    target_scale: float = 1.0,
) -> tuple[Floats, Floats]:
    """Convert standardised weights (..., features) and intercepts (...) to the data's units."""
    coef = weights * (target_scale / columns.scale)
    return coef, target_center + target_scale * intercept - coef @ columns.center
