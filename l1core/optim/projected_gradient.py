"""Projected gradient: step downhill, then project onto the ball. The solver to watch."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from l1core.arrays import Floats
from l1core.errors import InputError
from l1core.optim.checks import check_positive, checked_bound
from l1core.optim.convergence import DEFAULT_TOL, warn_if_short
from l1core.optim.fits import Fits, gather_weights
from l1core.optim.floor import unbounded_gap
from l1core.optim.history import Descent, History, new_history, record
from l1core.optim.kernels.gap import measure
from l1core.optim.posing import pose
from l1core.optim.problem import LARGEST_BOUND, Problem
from l1core.optim.projection import l1_ball_projection
from l1core.progress import Progress, silent

MOST_EPOCHS = 20_000
PLAIN_EPOCHS = 1_000
GRADIENT_REMEDY = "Allow more epochs, leave the learning rate automatic, or use the Newton solver."


class Point(NamedTuple):
    """The free coordinates come first in `weights` and `gradient`."""

    weights: Floats
    gradient: Floats
    loss: float
    gap: float


class Landscape:
    """A problem at one bound, as the two things that projected gradient asks of it."""

    def __init__(self, problem: Problem, bound: float) -> None:
        self.problem, self.bound = problem, bound
        self._state = state = problem.start(room=0)
        self.n_free = free = int(state.tally["n_free"])
        outputs, columns = state.screen.outside.nonzero()
        self._size = state.tally["n_working"] = free + len(columns)
        state.working.output[free : self._size] = outputs
        state.working.column[free : self._size] = columns
        self.start = self.at(np.append(state.working.weight[:free], np.zeros(len(columns))))

    def at(self, weights: Floats, certify: bool = True) -> Point:
        working = self._state.working
        working.weight[: self._size] = weights
        loss, gap = measure(self._state, min(self.bound, LARGEST_BOUND), certify)
        return Point(weights, working.gradient[: self._size].copy(), loss, gap)

    def step(self, point: Point, rate: float) -> Point:
        with np.errstate(over="ignore"):
            weights = point.weights - rate * point.gradient
        if not (np.abs(weights).max() < 1e100 and point.loss <= 1e20 * self.start.loss):
            raise InputError(f"Steps at the learning rate {rate:g} diverge. Use a smaller one.")
        weights[self.n_free :] = l1_ball_projection(weights[self.n_free :], self.bound)
        return self.at(weights)

    def as_fit(self, point: Point, tolerance: float) -> Fits:
        used = point.weights.nonzero()[0]
        working = self._state.working
        coordinates = working.output[used], working.column[used], point.weights[used]
        columns, weights, intercept = gather_weights(self.problem, 1, 0 * used, *coordinates)
        steepest = np.abs(point.gradient[self.n_free :]).max(initial=0.0)
        bound, loss, gap, steepest = np.array([[self.bound, point.loss, point.gap, steepest]]).T
        return Fits(bound, columns, weights, intercept, loss, gap, gap <= tolerance, steepest)


def plain_steps(landscape: Landscape, rate: float) -> Iterator[Point]:
    point = landscape.start
    while True:
        point = landscape.step(point, rate)
        yield point


def accelerated_steps(landscape: Landscape) -> Iterator[Point]:
    """Nesterov's momentum, dropped whenever it points uphill, with a rate that finds itself."""
    point = ahead = landscape.start
    problem = landscape.problem
    rate = 4 / (problem.X.norms.max() ** 2 * problem.objective.shares.mean())
    streak = 0
    while True:
        last = point
        point, rate = _backtrack(landscape, ahead, 1.1 * rate)
        yield point
        move = point.weights - last.weights
        streak = 0 if (ahead.weights - point.weights) @ move > 0 else streak + 1
        momentum = max(streak - 1, 0) / (streak + 2)
        ahead = landscape.at(point.weights + momentum * move, certify=False) if momentum else point


def _backtrack(landscape: Landscape, start: Point, rate: float) -> tuple[Point, float]:
    """Halve the rate until the step is no longer than the curvature along it allows."""
    while True:
        point = landscape.step(start, rate)
        move = point.weights - start.weights
        allowed = move @ move / (2 * rate)
        if allowed == 0:
            return point, rate / 1.1
        # The second test implies the first, and still works once losses agree to rounding.
        rise = point.loss - start.loss - start.gradient @ move
        if min(rise, (point.gradient - start.gradient) @ move) <= allowed:
            return point, rate
        rate /= 2


def descend(
    problem: Problem,
    bound: float,
    n_epochs: int | None = None,
    learning_rate: float | None = None,
    *,
    tol: float = DEFAULT_TOL,
    progress: Progress = silent,
) -> Descent:
    """Take accelerated steps until converged or, with `learning_rate`, `n_epochs` plain ones."""
    if n_epochs is not None:
        check_positive(n_epochs, "The number of epochs", whole=True)
    landscape, tolerance = Landscape(problem, bound), tol * problem.null_loss
    if learning_rate is None:
        steps, n_epochs = accelerated_steps(landscape), n_epochs or MOST_EPOCHS
    else:
        check_positive(learning_rate, "The learning rate")
        steps, n_epochs = plain_steps(landscape, learning_rate), n_epochs or PLAIN_EPOCHS
    history, floor = new_history(), 0.0
    for epoch, point in enumerate(islice(steps, n_epochs), 1):
        progress(epoch / n_epochs, "Training")
        if floor == 0 and _rests_inside(landscape, point, history, tolerance):
            fit = landscape.as_fit(point, tolerance)
            floor = point.loss - unbounded_gap(
                problem, fit.columns, fit.weights[0], fit.intercept[0]
            )
        point = point._replace(gap=min(point.gap, max(point.loss - floor, 0.0)))
        record(history, point.weights[landscape.n_free :], point.loss, point.gap)
        if learning_rate is None and point.gap <= tolerance:
            break
    return Descent(landscape.as_fit(point, tolerance), history)


def _rests_inside(landscape: Landscape, point: Point, history: History, tolerance: float) -> bool:
    """Whether the loss has settled far from the bound, where the usual gap is too loose."""
    losses, norms = history["loss"], history["l1_norm"]
    settled = len(losses) > 20 and abs(losses[-20] - point.loss) < 0.01 * tolerance
    return settled and norms[-1] < landscape.bound / 2


def train_with_monitoring(
    X: Any,
    y: ArrayLike,
    l1_bound: float,
    n_epochs: int | None = None,
    learning_rate: float | None = None,
) -> tuple[Floats, History]:
    """Fit a logistic model by projected gradient, from zero, on X as given, with no intercept.

    By default the steps are accelerated and run until converged, or warn at `n_epochs` (20,000).
    With `learning_rate` they are plain fixed steps, `n_epochs` (1,000) of them.

    >>> weights, history = train_with_monitoring([[2, 1], [-2, 0], [1, -1]], [1, 0, 1], 1.0)
    >>> weights, history["non_zeros"][-1]
    (array([1., 0.]), 1)
    """
    bound = checked_bound(l1_bound)
    posed = pose(X, y, "logistic", standardize=False, fit_intercept=False)
    descent = descend(posed.problem, bound, n_epochs, learning_rate)
    if learning_rate is None:
        warn_if_short(descent.fit, "Standardise the columns, or allow more epochs.")
    weights = posed.unpack(descent.fit)[0][0]
    return (weights[0] if len(weights) == 1 else weights), descent.history
