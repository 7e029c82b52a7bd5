"""The features that earn their place in a refit: the best subset by an extended BIC.

A false feature that enters the path early stays on it, so this subset is seldom the list of any
bound. It shows which of the path's lists comes nearest to the truth.
"""

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.optim.losses import probabilities
from l1core.selection.refit import RIDGE, refit_list, refit_lists
from l1core.selection.scores import row_losses
from l1core.selection.study import Sample, take_columns

# The extended BIC's weight on the number of candidates; benchmarks/quality.py judges it.
_SEARCH_PRICE = 0.75
_ROWS_AT_ONCE = 20_000


def find_earners(sample: Sample, pool: Ints, n_candidates: int) -> Ints:
    """Drop the pool's sources one by one, and return those left where the criterion is best."""
    rows = len(sample.y)
    freedom = np.bincount(sample.source)[pool] * max(sample.n_classes - 1, 1)
    prices = freedom * np.log(rows) / 2 + _SEARCH_PRICE * np.log(n_candidates)
    subsets = _strength_ranks(sample, pool, prices) < np.arange(len(pool) + 1)[:, None]
    scores = refit_lists(sample, pool, subsets).scores(sample.X)
    losses = np.array([row_losses(each[None], sample.y, sample.n_classes).sum() for each in scores])
    misfit = losses if sample.n_classes else rows / 2 * np.log(losses + np.finfo(float).tiny)
    return np.asarray(pool[subsets[np.argmin(misfit + subsets @ prices)]])


def _strength_ranks(sample: Sample, pool: Ints, prices: Floats) -> Ints:
    """Rank the sources, from 0 for the last to go, on the quadratic model of the pool's refit."""
    weights, covariance, sources = _refit_with_covariance(sample, pool)
    # Each source's columns, padded to one width so that all sources are weighed at once.
    widths = (sources == pool[:, None]).sum(axis=1)
    is_real = np.arange(widths.max()) < widths[:, None]
    places = np.argsort(sources != pool[:, None], axis=1, kind="stable")[:, : widths.max()]
    left, ranks = np.arange(len(pool)), np.empty(len(pool), dtype=np.int64)
    while len(left):
        at, real = places[left], is_real[left]
        blocks = covariance[:, at[:, :, None], at[:, None, :]]
        blocks = np.where(real[:, :, None] & real[:, None, :], blocks, np.eye(widths.max()))
        own = weights[:, at] * real[..., None]
        worth = (own * np.linalg.solve(blocks, own)).sum(axis=(0, 2, 3)) / 2 - prices[left]
        weakest = worth.argmin()
        columns = at[weakest, real[weakest]]
        shared = covariance[:, columns]
        influence = np.linalg.solve(shared[:, :, columns], shared).mT
        weights -= influence @ weights[:, columns]
        covariance -= influence @ shared
        ranks[left[weakest]] = len(left) - 1
        left = np.delete(left, weakest)
    return ranks


def _refit_with_covariance(sample: Sample, pool: Ints) -> tuple[Floats, Floats, Ints]:
    """Return each output's weights and their covariance, and each column's source."""
    refit = refit_list(sample, pool)
    scores, size = refit.scores(sample.X)[0], len(refit.columns)
    if sample.n_classes:
        chances = probabilities(scores)[:, -scores.shape[1] :]
        curvatures, noise = (chances * (1 - chances)).T, 1.0
    else:
        curvatures, noise = np.ones_like(scores.T), np.mean((scores[:, 0] - sample.y) ** 2)
    X = take_columns(sample.X, refit.columns)
    hessians = np.tile(RIDGE * np.eye(size + 1), (len(curvatures), 1, 1))
    for start in range(0, len(X), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        block = np.c_[X[rows], np.ones(len(X[rows]))]
        for hessian, curvature in zip(hessians, curvatures, strict=True):
            weighted = block * np.sqrt(curvature[rows, None])
            hessian += weighted.T @ weighted
    covariance = noise * np.linalg.inv(hessians)[:, :size, :size]
    return refit.weights[0, :, :, None].copy(), covariance, sample.source[refit.columns]
