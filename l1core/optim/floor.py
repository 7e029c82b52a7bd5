"""A gap that does not grow with the bound: the loss above what any weights could reach."""

from collections.abc import Iterator

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.optim.kernels.losses import SQUARED
from l1core.optim.losses import probabilities
from l1core.optim.problem import Problem
from l1core.optim.storage import as_matrix

_MOST_COORDINATES = 2500
_ROUNDING = 1e-13
_SETTLED = 1e-11  # A wrong class this unlikely is as good as ruled out.
_ATTEMPTS = 5


def unbounded_gap(problem: Problem, columns: Ints, weights: Floats, intercept: Floats) -> float:
    """The duality gap, with no bound, at the fit's residual corrected by one Newton step.

    It is infinite if there are too many columns to take the step, or it gives no dual point.
    """
    X, (loss, targets, shares) = as_matrix(problem.X), problem.objective
    if (problem.n_features + 1) * problem.n_outputs > _MOST_COORDINATES:
        return np.inf
    intercept = intercept - problem.target_shift + weights @ problem.shift[columns]
    scores = X[:, columns] @ weights.T + intercept
    if loss == SQUARED:
        root = np.sqrt(shares)[:, None]
        return float(
            np.sum(_explained(problem, root[..., None], root * (scores - targets.T)) ** 2) / 2
        )
    observed = targets.T if len(targets) > 1 else np.column_stack([1 - targets[0], targets[0]])
    fitted = probabilities(scores)
    # Ruling a wrong class out can only lower the loss. It frees the step from rows whose
    # weights would grow for ever, and whose corrected probabilities would turn negative.
    ruled_out = (fitted < _SETTLED) & (observed == 0)
    odds = np.maximum(fitted, _SETTLED)
    for _ in range(_ATTEMPTS):
        dual = _corrected(problem, np.where(ruled_out, 0.0, odds), observed)
        if (dual >= 0).all():
            ratio = np.where(dual > 0, dual, 1.0) / np.maximum(fitted, 1e-300)
            return max(float(shares @ (dual * np.log(ratio)).sum(axis=1)), 0.0)
        ruled_out |= (dual < 0) & (observed == 0)
    return np.inf


def _corrected(problem: Problem, odds: Floats, observed: Floats) -> Floats:
    """Move the probabilities by one Newton step, so that every gradient is zero."""
    base: Floats = odds / odds.sum(axis=1, keepdims=True)
    root, share = np.sqrt(base), np.sqrt(problem.objective.shares)[:, None]
    # Each row's Hessian is factor.T @ factor; the first class needs no coordinates of its own.
    factor = (share * root)[..., None] * (np.eye(base.shape[1]) - base[:, None, :])[..., 1:]
    residual = share * (base - observed) / np.where(root > 0, root, 1.0)
    corrected: Floats = base - root / share * _explained(problem, factor, residual)
    return corrected


def _explained(problem: Problem, factor: Floats, residual: Floats) -> Floats:
    """Project `residual` on the columns, each row weighted by its `factor`, by QR in blocks."""
    triangle = np.empty((0, (problem.n_features + problem.fit_intercept) * factor.shape[2] + 1))
    for rows, block in _weighted_blocks(problem, factor):
        block = np.column_stack([block, residual[rows].ravel()])
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
    sizes = np.linalg.norm(triangle[:, :-1], axis=0)
    sizes[sizes == 0] = 1.0
    step = np.linalg.lstsq(triangle[:, :-1] / sizes, triangle[:, -1], rcond=_ROUNDING)[0] / sizes
    parts = [block @ step for _, block in _weighted_blocks(problem, factor)]
    return np.concatenate(parts).reshape(residual.shape)


def _weighted_blocks(problem: Problem, factor: Floats) -> Iterator[tuple[slice, Floats]]:
    X = as_matrix(problem.X)
    n_rows, classes, outputs = factor.shape
    width = (problem.n_features + problem.fit_intercept) * outputs
    length = min(max(2 * width, 4096) // classes + 1, (n_rows + 1) // 2)
    for start in range(0, n_rows, length):
        rows = slice(start, start + length)
        block = X[rows] if isinstance(X, np.ndarray) else X[rows].toarray()
        if problem.fit_intercept:
            block = np.column_stack([block, np.ones(len(block))])
        yield rows, (factor[rows, :, :, None] * block[:, None, None, :]).reshape(-1, width)
