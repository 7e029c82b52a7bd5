"""One level repeated under several columns, such as 'no internet' in each internet service."""

import numpy as np

from l1core.arrays import Floats, Ints


def without_shared_levels(X: Floats, target: Floats, source: Ints, kept: Ints) -> Floats:
    """Zero all but one of each set of equal columns of X, in a copy if there are any.

    The fit is the same whichever takes the weight, but the list is not. It goes to the source
    most related to the `target` (rows, outputs), which is the likeliest to be listed anyway.
    """
    direction = np.random.default_rng(0).standard_normal(len(X))
    products = np.c_[direction, target].T @ X
    shadow = np.abs(products[0]) / np.sqrt(len(X))
    order = np.argsort(shadow)
    alike = np.empty_like(order)
    alike[order] = np.cumsum(np.diff(shadow[order], prepend=-1.0) > 1e-9)
    claim = np.bincount(source, (products[1:] ** 2).sum(axis=0))[source]
    claim[kept] = np.inf
    order = np.lexsort((-claim, alike))
    repeats = [
        column
        for place in np.flatnonzero(np.diff(alike[order]) == 0)
        if (column := order[place + 1]) not in kept
        and abs(X[:, column] @ X[:, order[place]]) > (1 - 1e-9) * len(X)
    ]
    if repeats:
        X = X.copy(order="F")
        X[:, repeats] = 0.0
    return X
