"""The refit: the same model on the listed columns alone, with no bound and a light ridge."""

from dataclasses import dataclass

import numpy as np

from l1core.arrays import Bools, Floats, Ints
from l1core.optim.ridge import fit_ridge
from l1core.optim.storage import Matrix
from l1core.selection.study import Sample, take_columns

RIDGE = 1.0
"""On the summed loss: enough to keep separable classes finite, and little else."""


@dataclass(frozen=True, eq=False)
class Refits:
    """Standardised weights (lists, outputs, columns) and intercepts (lists, outputs)."""

    columns: Ints
    weights: Floats
    intercept: Floats

    def scores(self, X: Matrix) -> Floats:
        """Return (lists, rows, outputs): the linear scores of prepared rows."""
        weights = self.weights.reshape(self.intercept.size, len(self.columns))
        scores = weights @ take_columns(X, self.columns).T + self.intercept.reshape(-1, 1)
        return scores.reshape(*self.intercept.shape, -1).transpose(0, 2, 1)

    def held_out_scores(self, sample: Sample) -> Floats:
        """Return the scores of the sample's held-out rows; for a number, in its own units."""
        return self.scores(sample.test) * sample.target_scale + sample.target_center


def refit_lists(sample: Sample, sources: Ints, members: Bools) -> Refits:
    """Refit each row of `members` (lists, sources) with all its levels and the kept columns."""
    columns = sample.columns_of(sources)
    budgeted = ~np.isin(columns, sample.kept_columns)
    # Where a path ends early, its last list stands for every longer one: fit it once.
    is_new = np.r_[True, (members[1:] != members[:-1]).any(axis=1)]
    position = np.searchsorted(sources, sample.source[columns[budgeted]])
    column_sets = np.ones((is_new.sum(), len(columns)), dtype=bool)
    column_sets[:, budgeted] = members[is_new][:, position]
    X = take_columns(sample.X, columns)
    fits = fit_ridge(X, sample.y, sample.loss, column_sets, RIDGE, n_classes=sample.n_classes)
    distinct = np.cumsum(is_new) - 1
    return Refits(columns, fits.weights[distinct], fits.intercept[distinct])


def refit_list(sample: Sample, sources: Ints) -> Refits:
    """Refit one list."""
    return refit_lists(sample, np.sort(sources), np.ones((1, len(sources)), dtype=bool))
