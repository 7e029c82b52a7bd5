"""From a target to the objective that the solvers minimise, and from scores to probabilities."""

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.errors import InputError
from l1core.optim.kernels.losses import BINARY, MULTINOMIAL, SQUARED, Objective


def make_objective(
    y: Floats | Ints, loss: str, shares: Floats, n_classes: int | None = None
) -> Objective:
    """y holds numbers for squared loss, and class codes 0, 1, ... for logistic loss."""
    if loss == "squared":
        return Objective(SQUARED, np.array(y, dtype=float, ndmin=2), shares)
    if loss != "logistic":
        raise InputError(f'loss is {loss!r}. Use "logistic" or "squared".')
    n_classes = n_classes or int(y.max()) + 1
    if n_classes <= 2:
        return Objective(BINARY, np.array(y, dtype=float, ndmin=2), shares)
    return Objective(MULTINOMIAL, (np.arange(n_classes)[:, None] == y).astype(float), shares)


def intercept_only_fit(objective: Objective) -> tuple[Floats, float]:
    """Return the best intercepts, the first class's being zero, and their loss."""
    means = objective.targets @ objective.shares
    if objective.loss == SQUARED:
        return means, float((objective.targets[0] - means[0]) ** 2 @ objective.shares / 2)
    if objective.loss == BINARY:
        means = np.array([(1 - objective.targets[0]) @ objective.shares, means[0]])
    logs = np.log(np.maximum(means, 1e-12 * objective.shares.min()))  # A class may have no rows.
    return (logs - logs[0])[-len(objective.targets) :], float(-means @ logs)


def probabilities(scores: Floats) -> Floats:
    """Map linear scores (..., outputs) to class probabilities (..., classes).

    >>> probabilities(np.array([0.0]))
    array([0.5, 0.5])
    """
    if scores.shape[-1] == 1:
        scores = np.concatenate([np.zeros_like(scores), scores], axis=-1)
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    result: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return result
