"""How good the recommended list is, beside scikit-learn's cross-validated L1 model and abess.

    pip install abess
    python benchmarks/quality.py [planted] [real] [noise] [--seed 2000]

Real matrices come from $L1CORE_DATA/matrices. Without it, only generated and bundled data run.
"""

import argparse
import os
import warnings
from pathlib import Path

import abess
import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LassoCV, LogisticRegression, LogisticRegressionCV
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit
from sklearn.preprocessing import StandardScaler, scale
from threadpoolctl import threadpool_limits

from l1core import L1BallSelector, l1_ball_path, select_features

REAL_SETS = ("arcene", "caravan", "colon_alon", "leukemia_golub", "lung_gordon", "spambase")
PLANTED_ON = ("arcene", "lung_gordon", "spambase")
GENERATED = ((102, 2000, 0.0), (200, 1000, 0.5), (400, 500, 0.8), (800, 100, 0.5))


def real_sets(names):
    yield "breast_cancer", *load_breast_cancer(return_X_y=True)
    if folder := os.environ.get("L1CORE_DATA"):
        for name in names:
            data = np.load(Path(folder) / "matrices" / f"{name}.npz")
            yield name, data["X"], data["y"]


def planted_matrices(rng):
    for rows, columns, correlation in GENERATED:
        X = rng.standard_normal((rows, columns))
        for j in range(1, columns):
            X[:, j] = correlation * X[:, j - 1] + np.sqrt(1 - correlation**2) * X[:, j]
        yield f"{rows} x {columns}", X
    for name, X, _ in real_sets(PLANTED_ON):
        X = X[rng.permutation(len(X))[:800]]
        yield name, scale(X[:, X.std(axis=0) > 0])


def planted_problems(seed):
    """Weights of 1 to 2 with random signs; logistic noise, or normal noise for R² = 0.75."""
    rng = np.random.default_rng(seed)
    for name, X in planted_matrices(rng):
        for size in (3, 8):
            for loss in ("logistic", "squared"):
                truth = rng.choice(X.shape[1], size, replace=False)
                signal = X[:, truth] @ (rng.uniform(1, 2, size) * rng.choice([-1, 1], size))
                if loss == "logistic":
                    y = (signal + rng.logistic(size=len(X)) > 0).astype(int)
                else:
                    y = signal + rng.normal(scale=signal.std() / np.sqrt(3), size=len(X))
                yield name, X, y, loss, truth


def real_problems(seed, splits):
    for name, X, y in real_sets(REAL_SETS):
        for train, test in StratifiedShuffleSplit(splits, test_size=0.3, random_state=seed).split(
            X, y
        ):
            varies = X[train].std(axis=0) > 0
            scaled = StandardScaler().fit(X[train][:, varies]).transform(X[:, varies])
            yield name, scaled[train], y[train], scaled[test], y[test]


def ours(X, y, loss):
    return L1BallSelector(loss=loss, n_jobs=1).fit(X, y).get_support(indices=True)


def best_subset(X, y, loss):
    model = abess.LogisticRegression() if loss == "logistic" else abess.LinearRegression()
    return np.flatnonzero(model.fit(X, y).coef_)


def scikit_learn(X, y, loss):
    with warnings.catch_warnings(action="ignore"):
        if loss == "squared":
            return np.flatnonzero(LassoCV(alphas=30, eps=0.01).fit(X, y).coef_)
        weakest = 1 / np.abs((y - y.mean()) @ X).max()
        strengths = weakest * np.geomspace(1, 100, 12)
        model = LogisticRegressionCV(
            Cs=strengths, l1_ratios=[1], solver="liblinear", scoring="neg_log_loss", random_state=0
        )
        return np.flatnonzero(model.fit(X, y).coef_)


METHODS = {"l1core": ours, "scikit-learn": scikit_learn, "abess": best_subset}


def best_bounded_model(X, y):
    """The coefficients of the bounded model with the least cross-validated log loss."""
    path = l1_ball_path(X, y)
    rows = np.flatnonzero(path.bounds <= 200)[::2]
    losses = np.zeros(len(rows))
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        fold = l1_ball_path(X[train], y[train], path.bounds[rows])
        scores = X[test] @ fold.coef.T + fold.intercept
        losses += np.logaddexp(0, scores * (1 - 2 * y[test, None])).sum(axis=0)
    return path.coef[rows[losses.argmin()]]


def recovery(chosen, truth):
    found = len(np.intersect1d(chosen, truth))
    return {"F1": 2 * found / (len(chosen) + len(truth)), "false": len(chosen) - found}


def refitted_auc(chosen, X, y, test, test_y):
    if not len(chosen):
        return 0.5
    model = LogisticRegression(max_iter=1000).fit(X[:, chosen], y)
    return roc_auc_score(test_y, model.decision_function(test[:, chosen]))


def print_means(table, measures):
    means = table.pivot_table(measures, "X", "method")
    means.loc["mean"] = means.mean()
    print(means.round(3).to_string(), flush=True)


def planted(seed):
    rows = [
        {"X": name, "method": method, **recovery(choose(X, y, loss), truth)}
        for round_ in range(8)
        for name, X, y, loss, truth in planted_problems(seed + round_)
        for method, choose in METHODS.items()
    ]
    print(f"{len(rows) // len(METHODS)} planted problems")
    print_means(pd.DataFrame(rows), ["F1", "false"])


def real(seed):
    rows = []
    for name, X, y, test, test_y in real_problems(seed, splits=20):
        coef = best_bounded_model(X, y)
        rows.append((name, "bounded", roc_auc_score(test_y, test @ coef), np.count_nonzero(coef)))
        lists = {method: choose(X, y, "logistic") for method, choose in METHODS.items()}
        for method, chosen in (lists | {"bounded, refitted": np.flatnonzero(coef)}).items():
            rows.append((name, method, refitted_auc(chosen, X, y, test, test_y), len(chosen)))
    print_means(pd.DataFrame(rows, columns=["X", "method", "AUC", "length"]), ["AUC", "length"])


def noise(seed):
    rng = np.random.default_rng(seed)
    for rows, columns in ((50, 3), (100, 2000), (500, 50)):
        tables = (
            pd.DataFrame(rng.standard_normal((rows, columns))).assign(y=rng.integers(2, size=rows))
            for _ in range(100)
        )
        selections = (select_features(table, "y", n_jobs=1) for table in tables)
        empty, auc = np.mean([(not each.features, each.score) for each in selections], axis=0)
        print(f"noise, {rows} x {columns}: empty {empty:.0%} of 100 times, mean AUC {auc:.3f}")


if __name__ == "__main__":
    parts = {"planted": planted, "real": real, "noise": noise}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--seed", type=int, default=2000)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for part in arguments.parts or parts:
            parts[part](arguments.seed)
