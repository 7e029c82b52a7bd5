"""The problems on which path solvers are compared."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import datasets


@dataclass(frozen=True)
class Case:
    name: str
    X: Any
    """Standardised; a sparse matrix is scaled but not centred."""
    y: np.ndarray
    family: str
    """glmnet's name for the loss: gaussian, binomial or multinomial."""
    headline: bool = True

    @property
    def loss(self) -> str:
        return "squared" if self.family == "gaussian" else "logistic"

    @property
    def targets(self) -> np.ndarray:
        if self.family == "multinomial":
            return np.eye(int(self.y.max()) + 1)[self.y.astype(int)]
        return self.y[:, None]

    @property
    def lambdas(self) -> np.ndarray:
        """100 penalties, falling to 1/100 of the largest on wide data and 1/1000 on tall."""
        rows, features = self.X.shape
        largest = np.abs(self.X.T @ (self.targets - self.targets.mean(axis=0))).max() / rows
        return largest * np.geomspace(1, 0.01 if features > rows else 0.001, 100)


def standardised(name: str, X: Any, y: Any, task: str, headline: bool = True) -> Case:
    family = {"binary": "binomial", "multiclass": "multinomial", "regression": "gaussian"}[task]
    y = (y - y.mean()) / y.std() if task == "regression" else y.astype(float)
    dense = X.toarray() if sparse.issparse(X) else X
    scale = np.where(dense.std(axis=0) > 0, dense.std(axis=0), 1.0)
    if sparse.issparse(X):
        return Case(name, sparse.csc_array(dense / scale), y, family, headline)
    return Case(name, np.asfortranarray((X - X.mean(axis=0)) / scale), y, family, headline)


def generated(rows: int, features: int, task: str = "binary", headline: bool = True) -> Case:
    """Gaussian columns that share a factor (correlation 0.2), 20 of which drive the target."""
    rng = np.random.default_rng(rows + features)
    X = rng.standard_normal((rows, features)) + 0.5 * rng.standard_normal((rows, 1))
    scores = X[:, :20] @ rng.normal(0, 0.5, (20, 4 if task == "multiclass" else 2))
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    if task == "regression":
        y = scores[:, 0] + rng.standard_normal(rows)
    return standardised(f"generated {task}", X, y, task, headline)


def all_cases(folder: Path | None) -> Iterator[Case]:
    """The headline cases are the matrices in `folder` and two generated ones."""
    for path in sorted(folder.glob("*.npz")) if folder else []:
        with np.load(path) as saved:
            X, y, task = saved["X"], saved["y"], str(saved["task"])
        yield standardised(path.stem, X, y, task)
        if np.count_nonzero(X) < 0.05 * X.size:
            yield standardised(f"{path.stem}, sparse", sparse.csc_array(X), y, task, False)
    yield generated(1_000, 5_000)
    yield generated(100_000, 100)
    for name, task in [
        ("breast_cancer", "binary"),
        ("wine", "multiclass"),
        ("diabetes", "regression"),
    ]:
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield standardised(name, X, y, task, False)
    for task in ("regression", "multiclass"):
        yield generated(1_000, 5_000, task, False)
        yield generated(100_000, 100, task, False)
