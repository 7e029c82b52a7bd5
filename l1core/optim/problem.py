"""One fitting problem, without its bound, as both solvers take it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from l1core.arrays import Floats, Ints
from l1core.optim.kernels.columns import Columns
from l1core.optim.kernels.losses import MULTINOMIAL, SQUARED, Objective
from l1core.optim.kernels.state import State, allocate_state
from l1core.optim.losses import intercept_only_fit, make_objective
from l1core.optim.storage import Matrix, store_columns

LARGEST_BOUND = 1e200
"""Stands in for an infinite bound, whose product with a zero gradient would be NaN."""


@dataclass(frozen=True)
class Problem:
    """Minimise the mean loss of X w + b, with the weights outside `keep` inside an L1 ball."""

    X: Columns
    objective: Objective
    keep: Ints
    fit_intercept: bool
    shift: Floats
    """What was subtracted from each column, for the intercept to make up."""
    target_shift: float
    null_intercept: Floats
    null_loss: float
    """The loss of the intercept-only model, against which gaps are judged."""
    rounding: float = float(np.finfo(float).eps)
    """The relative error of inner products, which is larger if X only stands in for the data."""

    @property
    def n_features(self) -> int:
        return len(self.shift)

    @property
    def n_outputs(self) -> int:
        return len(self.objective.targets)

    def start(self, room: int) -> State:
        """A solver's state at zero weights, with the free coordinates in the working set."""
        columns = [self.n_features] * self.fit_intercept + self.keep.tolist()
        # Adding one vector to every class changes nothing, so the first class's stays zero.
        outputs = range(self.objective.loss == MULTINOMIAL, self.n_outputs)
        n_free = len(columns) * len(outputs)
        state = allocate_state(self.X, self.objective, n_free, n_free + room)
        working = state.working
        working.table[:, :n_free] = 0.0
        working.column[:n_free] = [column for column in columns for _ in outputs]
        working.output[:n_free] = list(outputs) * len(columns)
        if self.fit_intercept:
            working.weight[: len(outputs)] = self.null_intercept[outputs.start :]
        state.screen.outside[:, self.keep] = False
        for count in ("n_free", "n_active", "n_working"):
            state.tally[count] = n_free
        return state


def make_problem(
    X: Matrix,
    y: Floats | Ints,
    loss: str,
    *,
    sample_weight: Floats | None = None,
    keep: Sequence[int] | NDArray[np.integer] = (),
    fit_intercept: bool = True,
    n_classes: int | None = None,
) -> Problem:
    """Pose the problem on X as it is. y holds numbers or class codes; weights are positive."""
    shares = row_shares(sample_weight, len(y))
    objective = make_objective(y, loss, shares, n_classes)
    target_shift = 0.0
    if objective.loss == SQUARED and fit_intercept:
        target_shift = y[0] + (y - y[0]) @ shares
        objective.targets[:] -= target_shift
    columns, shift = store_columns(X, may_shift=fit_intercept)
    kept = np.array(sorted(set(keep)), dtype=np.int64)
    return Problem(
        columns, objective, kept, fit_intercept, shift, target_shift, *intercept_only_fit(objective)
    )


def row_shares(sample_weight: Floats | None, n_rows: int) -> Floats:
    if sample_weight is None:
        return np.full(n_rows, 1 / n_rows)
    relative: Floats = sample_weight / sample_weight.max()
    relative /= relative.sum()
    return relative
