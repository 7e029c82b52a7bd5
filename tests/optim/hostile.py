"""Seeded problems made to trouble a solver, and the checks that every fit of one must pass."""

import warnings

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from sklearn.exceptions import ConvergenceWarning

from l1core import InputError, l1_ball_path
from tests.optim.oracle import Task


def hostile_problem(seed):
    """Return a Task, X as the solver gets it, some bounds, and the names of its troubles."""
    rng = np.random.default_rng(seed)
    rows, features = rng.choice([5, 12, 40, 150, 600, 1500]), rng.choice([1, 2, 6, 15, 40, 120])
    features = min(features, 40) if rows > 200 else features
    X = rng.standard_normal((rows, features)) + rng.choice([0, 1, 5]) * rng.normal(size=(rows, 1))
    troubles = {name for name in _TROUBLES if rng.random() < 0.2}
    if "zeros" in troubles:
        X *= rng.random(X.shape) < rng.choice([0.03, 0.3])
    if "one-hot" in troubles:
        X[:, :5] = rng.integers(0, min(features, 5), rows)[:, None] == np.arange(min(features, 5))
    y, loss = _target(rng, X, "imbalance" in troubles)
    _disturb(rng, X, troubles)
    weights = None
    if "weights" in troubles:
        weights = rng.exponential(size=rows) ** 2 * (rng.random(rows) < 0.8)
        weights[:4] = 1.0
    keep = [0, 2][: rng.integers(1, 3)] if "keep" in troubles and features > 2 else []
    task = Task(X, y, loss, weights, keep, "no intercept" not in troubles)
    bounds = rng.choice([0, 1e-9, 0.01, 0.3, 1, 3, 10, 100, 1e4, 1e6, 1e9], rng.integers(1, 4))
    stored = rng.choice([np.ascontiguousarray, np.asfortranarray, sparse.csr_array])
    return task, stored(X), bounds * rng.uniform(0.5, 1, len(bounds)), troubles


_TROUBLES = [
    *("zeros", "one-hot", "copies", "near-copies", "scales", "outliers", "offset"),
    *("imbalance", "weights", "keep", "no intercept"),
]


def _target(rng, X, imbalanced):
    classes = rng.choice([0, 2, 2, 3, 4])
    scores = X[:, :4] @ rng.normal(size=(len(X.T[:4]), 4)) * rng.choice([0, 0.5, 2, 50])
    if classes == 0:
        return scores[:, 0] + rng.standard_normal(len(X)) + rng.choice([0, 100]), "squared"
    scores = (scores + rng.gumbel(size=scores.shape))[:, :classes]
    y = scores.argmax(axis=1)
    if imbalanced:
        y[scores[:, 1] < np.quantile(scores[:, 1], 1 - 1 / 500)] = 0
    y[:classes] = np.arange(classes)
    return y, "logistic"


def _disturb(rng, X, troubles):
    rows, features = X.shape
    for _ in range(features // 3):
        a, b = rng.integers(features, size=2)
        if "copies" in troubles:
            X[:, a] = X[:, b] * rng.choice([1, -1, 2])
        if "near-copies" in troubles:
            X[:, a] = X[:, b] + 10.0 ** rng.integers(-12, -2) * rng.standard_normal(rows)
    if "outliers" in troubles:
        X[rng.integers(rows, size=2), rng.integers(features, size=2)] = 10.0 ** rng.integers(2, 7)
    if "offset" in troubles:
        X[:, -1] += 1e4
    if "scales" in troubles:
        X *= 10.0 ** rng.uniform(-12, 12, features if rng.random() < 0.5 else 1)


def judge_path(task, X, bounds):
    """Fit, and assert that nothing false is claimed. Return the path, or None if it was refused."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("error")
            warnings.simplefilter("always", ConvergenceWarning)
            warnings.filterwarnings("ignore", "The kept columns separate the classes on some")
            path = l1_ball_path(X, task.y, bounds, **task.options)
    except InputError as error:
        if "separate the classes" not in str(error) or not _free_columns_separate(task):
            raise
        return None
    assert bool(caught) == (not path.converged.all()), "a warning comes with every short fit"
    tolerance = 1e-6 * task.null_loss
    for i, bound in enumerate(bounds):
        model = path.coef[i], path.intercept[i]
        assert np.abs(model[0][..., task.bounded]).sum() <= bound * (1 + 1e-12), "left the ball"
        if path.converged[i]:
            loss = task.derivatives(task.scores(*model))[0]
            assert abs(loss - path.loss[i]) <= tolerance / 10, "misreported its loss"
            assert task.gap(*model, bound) <= tolerance * 1.01, "claimed a convergence it lacks"
    return path


def _free_columns_separate(task):
    block = np.linalg.qr(task.design[:, task.free]).Q
    rows, wrong = np.nonzero(task.targets == 0)
    contrasts = np.eye(task.targets.shape[1])[wrong] - task.targets[rows]
    margins = (block[rows, :, None] * contrasts[:, None, :]).reshape(len(rows), -1)
    margins /= np.abs(margins).max(axis=1, keepdims=True)
    return linprog(
        np.zeros(margins.shape[1]), margins, -np.ones(len(rows)), bounds=(None, None)
    ).success
