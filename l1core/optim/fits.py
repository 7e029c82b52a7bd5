"""The fits at several bounds, stored by the few columns that they use."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from l1core.arrays import Bools, Floats, Ints
from l1core.optim.kernels.losses import MULTINOMIAL
from l1core.optim.problem import Problem


@dataclass(frozen=True)
class Fits:
    """Every array but `columns` has one row a bound."""

    bounds: Floats
    columns: Ints
    """In rising order: the kept columns, and those with weight at some bound."""
    weights: Floats
    """(bounds, outputs, len(columns))."""
    intercept: Floats
    """(bounds, outputs)."""
    loss: Floats
    gap: Floats
    converged: Bools
    multiplier: Floats
    """The λ at which the lasso gives the same fit; 0 where the bound does not bind."""

    def take(self, rows: slice | Ints) -> "Fits":
        return replace(self, **{name: getattr(self, name)[rows] for name in _BY_BOUND})


_BY_BOUND = [field.name for field in fields(Fits) if field.name != "columns"]


def widen(weights: Floats, places: Ints, width: int) -> Floats:
    """Spread the last axis over `places` in one of length `width`, with zeros between."""
    # With that axis outermost in memory, the pages of zeros are never touched.
    wide = np.zeros((width, *weights.shape[-2::-1])).T
    wide[..., places] = weights
    return wide


def join_fits(parts: Sequence[Fits]) -> Fits:
    if len(parts) == 1:
        return parts[0]
    columns = np.unique(np.concatenate([part.columns for part in parts]))
    parts = [
        replace(part, weights=widen(part.weights, columns.searchsorted(part.columns), len(columns)))
        for part in parts
    ]
    joined = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _BY_BOUND}
    return Fits(columns=columns, **joined)


def gather_weights(
    problem: Problem, n_fits: int, fit: Ints, output: Ints, column: Ints, weight: Floats
) -> tuple[Ints, Floats, Floats]:
    """Turn a solver's list of coordinates into the columns, weights and intercepts of Fits."""
    used = np.zeros(problem.n_features + 1, bool)
    used[column] = used[problem.keep] = used[-1] = True
    columns = used.nonzero()[0]
    place = np.empty(len(used), np.int64)
    place[columns] = np.arange(len(columns))
    table = np.zeros((n_fits, problem.n_outputs, len(columns)))
    table[fit, output, place[column]] = weight
    if problem.objective.loss == MULTINOMIAL:
        free = [*place[problem.keep], -1]
        table[..., free] -= table[..., free].mean(axis=1, keepdims=True)
    columns, weights = columns[:-1], table[..., :-1]
    return (
        columns,
        weights,
        table[..., -1] + problem.target_shift - weights @ problem.shift[columns],
    )
