"""Standardised units, and the way back to the data's own."""

from dataclasses import dataclass

import numpy as np

from l1core.arrays import Floats


@dataclass(frozen=True)
class Scaling:
    """Each column's mean and population standard deviation (1 for a constant column)."""

    center: Floats
    scale: Floats

    def apply(self, X: Floats) -> Floats:
        """Return a standardised copy of X."""
        return (X - self.center) / self.scale


def standardize_in_place(X: Floats) -> Scaling:
    """Standardise a float64 matrix in column order; a constant column becomes exactly zero."""
    first = X[0].copy()
    X -= first
    mean = X.mean(axis=0)
    X -= mean
    scale = np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))
    scale[scale == 0] = 1.0
    X /= scale
    return Scaling(first + mean, scale)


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
