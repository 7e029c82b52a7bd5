"""The data that lists are chosen from, and one training set drawn from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.optim.convergence import DEFAULT_TOL
from l1core.optim.newton import NewtonSolver
from l1core.optim.problem import make_problem
from l1core.optim.storage import Matrix
from l1core.selection.shared_levels import shared_levels

Prepare = Callable[[Ints, Ints], tuple[Any, Any, Ints, Ints]]
"""Learns from the training rows alone; returns (train, test, source, term).

`source` is each matrix column's source column, and `term` names it alike in every fold.
"""

NO_ROWS: Ints = np.empty(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Study:
    """Everything that a fold needs. It is picklable, so that folds can run on a cluster."""

    prepare: Prepare
    y: Any
    """Class codes 0..n_classes-1, or numbers in the data's units."""
    n_classes: int
    """0 for a numeric target."""
    n_sources: int
    kept: tuple[int, ...] = ()
    groups: Ints | None = None

    @property
    def rows(self) -> Ints:
        return np.arange(len(self.y))

    @property
    def n_candidates(self) -> int:
        return self.n_sources - len(self.kept)

    def __sizeof__(self) -> int:
        # Dask sends a large argument to the cluster once, and a small one with every task.
        return 8 * len(self.y) * self.n_sources

    def sample(self, train_rows: Ints, test_rows: Ints = NO_ROWS) -> "Sample":
        """Prepare the rows, learning only from `train_rows`."""
        X, test, source, term = self.prepare(train_rows, test_rows)
        y, center, scale = self.y[train_rows], 0.0, 1.0
        if not self.n_classes:
            center, scale = float(y.mean()), float(y.std()) or 1.0
            y = (y - center) / scale
        kept = np.flatnonzero(np.isin(source, self.kept))
        return Sample(X, y, test, source, term, kept, self.n_classes, center, scale)


@dataclass(frozen=True, eq=False)
class Sample:
    """Standardised training rows with their target, and held-out rows without theirs."""

    X: Matrix
    y: Any
    test: Matrix
    source: Ints
    term: Ints
    kept_columns: Ints
    n_classes: int
    target_center: float
    target_scale: float

    @property
    def loss(self) -> Literal["logistic", "squared"]:
        return "logistic" if self.n_classes else "squared"

    def shared_levels(self) -> dict[int, int]:
        """Map each level that another source repeats to the column that stands for both."""
        if not isinstance(self.X, np.ndarray):
            return {}
        return shared_levels(self.X, self.y, self.n_classes, self.source, self.kept_columns)

    def solver(self, tol: float = DEFAULT_TOL) -> NewtonSolver:
        X = self.X
        if repeats := list(self.shared_levels()):
            X = np.array(X, order="F")
            X[:, repeats] = 0.0
        problem = make_problem(X, self.y, self.loss, keep=self.kept_columns)
        return NewtonSolver(problem, tol, rigorous=False)

    def columns_of(self, sources: Ints) -> Ints:
        """Return the matrix columns of these sources, with the kept ones, in order."""
        return np.union1d(np.flatnonzero(np.isin(self.source, sources)), self.kept_columns)


def take_columns(X: Matrix, columns: Ints) -> Floats:
    """Return a few columns as a dense array in column order."""
    block = X[:, columns]
    return np.asfortranarray(block if isinstance(block, np.ndarray) else block.toarray())
