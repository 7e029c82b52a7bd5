"""One level repeated under several columns, such as 'no internet' in each internet service.

The fit is the same whichever of them takes the weight, but the list is not. So it goes to the
source most related to the target, which is the likeliest to be listed anyway.
"""

from typing import Any

import numpy as np

from l1core.arrays import Floats, Ints


def shared_levels(X: Floats, y: Any, n_classes: int, source: Ints, kept: Ints) -> dict[int, int]:
    """Map each standardised column that repeats another, up to sign, to the one that counts."""
    if np.bincount(source).max(initial=0) < 2:
        return {}
    direction = np.random.default_rng(0).standard_normal(len(X))
    products = np.c_[direction, np.eye(n_classes)[y] if n_classes else y].T @ X
    # Equal columns cast equal shadows on a random direction, so sorting brings them together.
    shadow = np.abs(products[0]) / np.sqrt(len(X))
    order = np.argsort(shadow)
    alike = np.empty_like(order)
    alike[order] = np.cumsum(np.diff(shadow[order], prepend=-1.0) > 1e-9)
    claim = np.bincount(source, (products[1:] ** 2).sum(axis=0))[source]
    claim[kept] = np.inf
    order = np.lexsort((-claim, alike))
    holders = order[np.searchsorted(alike[order], alike)]
    repeats = np.setdiff1d(np.flatnonzero(holders != np.arange(len(source))), kept)
    return {
        int(column): int(holders[column])
        for column in repeats
        if abs(X[:, column] @ X[:, holders[column]]) > (1 - 1e-9) * len(X)
    }
