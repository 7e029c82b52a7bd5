"""Smaller problems with the same solutions, which the Newton solver reads faster."""

from dataclasses import replace

import numpy as np

from l1core.optim.kernels.losses import SQUARED, Objective
from l1core.optim.kernels.scanning import compress_columns
from l1core.optim.problem import Problem
from l1core.optim.storage import as_matrix, dense_columns, sparse_columns

_WIDEST_GRAM = 400
_FEWEST_ROWS = 500
_DENSEST = 0.18


def compress(problem: Problem) -> Problem:
    n_rows, n_features = len(problem.X.ones), problem.n_features
    if n_rows < _FEWEST_ROWS:
        return problem
    if problem.objective.loss == SQUARED and n_features <= min(n_rows / 8, _WIDEST_GRAM):
        return _with_fewest_rows(problem)
    if problem.fit_intercept and problem.X.dense.size:
        return _without_usual_values(problem)
    return problem


def _with_fewest_rows(problem: Problem) -> Problem:
    """Squared loss sees only inner products, so a root of the Gram matrix can stand in for X."""
    X, shares = as_matrix(problem.X), problem.objective.shares
    weighted = X if shares.min() == shares.max() else X * (shares / shares[0])[:, None]
    others = np.stack([problem.X.ones, problem.objective.targets[0]])
    inner, cross = weighted.T @ X, others @ weighted
    inner = inner if isinstance(inner, np.ndarray) else inner.toarray()
    corner = others * (shares / shares[0]) @ others.T
    gram = np.block([[inner, cross.T], [cross, corner]]) * shares[0]
    sizes = np.sqrt(gram.diagonal())
    units = np.where(sizes > 0, sizes, 1.0)
    eigenvalues, eigenvectors = np.linalg.eigh(gram / np.outer(units, units))
    size = len(gram)
    root = sizes[:, None] * eigenvectors * np.sqrt(size * np.maximum(eigenvalues, 0.0))
    return replace(
        problem,
        X=dense_columns(root[:-2], root[-2], size * gram.diagonal()[:-2]),
        objective=Objective(SQUARED, root[-1:].copy(), np.full(size, 1 / size)),
        rounding=problem.rounding * (size + np.sqrt(len(shares))),
    )


def _without_usual_values(problem: Problem) -> Problem:
    """Indicators and counts mostly hold one value, even once standardised. Store the others."""
    block = problem.X.dense
    n_features, n_rows = block.shape
    sample = block[:: n_features // 128 + 1, :: n_rows // 16]
    if np.mean(sample[:, 1:] != sample[:, :-1]) > 2 * _DENSEST:
        return problem
    room = int(2 * _DENSEST * block.size) + n_rows
    usual, starts = np.empty(n_features), np.empty(n_features + 1, np.int64)
    rows, values = np.empty(room, np.uint32), np.empty(room)
    if not compress_columns(block, usual, starts, rows, values):
        return problem
    X = sparse_columns(starts, rows[: starts[-1]], values[: starts[-1]], n_rows)
    return replace(problem, X=X, shift=problem.shift + usual)
