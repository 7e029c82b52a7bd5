"""Projection onto the L1 ball."""

import numpy as np
from numpy.typing import ArrayLike

from l1core.arrays import Floats
from l1core.errors import InputError
from l1core.optim.checks import checked_bound, checked_numbers
from l1core.optim.kernels.projection import project
from l1core.optim.storage import read_only

_HUGE = 2.0**900  # Sums of entries as large as a greater radius could overflow.
_SHRINK = 2.0**-124


def l1_ball_projection(v: ArrayLike, z: float) -> Floats:
    """Return the nearest point to v whose absolute values sum to at most z, as a new array.

    >>> l1_ball_projection([1.5, -0.8, 0.3], 1)
    array([ 0.85, -0.15,  0.  ])
    """
    v, z = checked_numbers(v, "v"), checked_bound(z)
    if _HUGE < z < np.inf:
        with np.errstate(over="ignore"):
            if np.abs(v).sum() > z:
                return l1_ball_projection(v * _SHRINK, z * _SHRINK) / _SHRINK
    nearest = np.empty(v.size)
    if not project(read_only(v.ravel()), z, nearest):
        raise InputError("v holds NaN or infinity. Every entry must be a finite number.")
    return nearest.reshape(v.shape)
