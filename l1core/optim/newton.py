"""Projected Newton on a working set: the exact solver. docs/method.md describes it."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from l1core.arrays import Floats
from l1core.optim.compression import compress
from l1core.optim.convergence import DEFAULT_TOL, gap_with_rounding
from l1core.optim.fits import Fits, gather_weights, join_fits
from l1core.optim.floor import unbounded_gap
from l1core.optim.history import Descent
from l1core.optim.kernels.losses import SQUARED
from l1core.optim.kernels.solving import Report, solve_bounds
from l1core.optim.kernels.state import allocate_factor
from l1core.optim.problem import LARGEST_BOUND, Problem
from l1core.optim.separation import check_kept_columns
from l1core.optim.storage import as_matrix
from l1core.progress import Progress, silent

NEWTON_REMEDY = "Standardise the columns, remove near-copies, or use a smaller bound."

_FIRST_ROOM = 256
_BOUNDS_PER_CALL = 128
_MOST_STEPS = 100_000
_AIM = 0.9  # Of the tolerance; the rest is room for rounding.
_POLISH = 1e-13


class NewtonSolver:
    """Solves one problem at any bounds, each fit starting from the last. One thread a solver.

    Where only the lists are wanted, `rigorous=False` leaves `certify` to the caller.
    """

    def __init__(self, problem: Problem, tol: float = DEFAULT_TOL, rigorous: bool = True) -> None:
        self.problem = problem
        self._rigorous = rigorous
        self._compressed = compress(problem)
        self._tolerance = tol * problem.null_loss
        self._goal = _AIM * self._tolerance
        self.runaway = False
        """Whether the kept columns decide some rows outright, so their weights grow for ever."""
        self._restart()

    def solve(
        self, bounds: ArrayLike, max_columns: int | None = None, progress: Progress = silent
    ) -> Fits:
        """Fit each bound in turn, stopping after a fit that uses over `max_columns` columns."""
        bounds = np.array(bounds, dtype=float, ndmin=1)
        parts: list[Fits] = []
        done = 0
        while done < len(bounds):
            progress(done / len(bounds), "Fitting")
            if 2 * bounds[done] < self._state.tally["reached"]:
                self._restart()  # Building a short list is quicker than pruning a long one.
            parts.append(self._solve_some(_until_steep_fall(bounds[done:]), max_columns))
            done += len(parts[-1].bounds)
            if self.exceeds(parts[-1], max_columns):
                break
        return join_fits(parts)

    def descend(self, bound: float, max_steps: int | None = None) -> Descent:
        """Fit one bound, recording each step. It goes on to rounding level: a step or two more."""
        log = np.empty((min(max_steps or _MOST_STEPS, _MOST_STEPS), 3))
        self._state = self._compressed.start(_FIRST_ROOM)._replace(log=log)
        self._goal = min(self._goal, _POLISH * self.problem.null_loss)
        log[0] = 0.0
        fit = self.solve([bound])
        norms, counts, losses = log[: max(self._state.tally["n_steps"], 1)].T
        losses[-1] = fit.loss[0]
        gaps = fit.gap[0] + np.maximum(losses - fit.loss[0], 0.0)
        columns = {"l1_norm": norms, "non_zeros": counts.astype(int), "loss": losses, "gap": gaps}
        return Descent(fit, {name: values.tolist() for name, values in columns.items()})

    def certify(self, fits: Fits, tolerance: float) -> Fits:
        """Allow for rounding, and try another gap where that or a huge bound spoils the usual."""
        gap = gap_with_rounding(self._compressed, fits)
        for i in (gap > tolerance).nonzero()[0]:
            fit = fits.columns, fits.weights[i], fits.intercept[i]
            gap[i] = min(gap[i], unbounded_gap(self.problem, *fit))
        return replace(fits, gap=gap, converged=gap <= tolerance)

    def exceeds(self, fits: Fits, max_columns: int | None) -> bool:
        """Whether the last of these fits selects over `max_columns` columns."""
        if max_columns is None:
            return False
        used = fits.columns[fits.weights[-1].any(axis=0)]
        return len(set(used.tolist()) - set(self.problem.keep.tolist())) > max_columns

    def gradient(self) -> Floats:
        """The loss's gradient at the last fit, as (outputs, features)."""
        return np.asarray(self._state.residuals @ as_matrix(self._state.X))

    def curvature(self) -> float:
        """The loss's mean second derivative by a score, at the last fit."""
        if self.problem.objective.loss == SQUARED:
            return 1.0
        errors, shares = np.abs(self._state.residuals), self._state.objective.shares
        return float((errors * (1 - errors / shares)).sum()) / self.problem.n_outputs

    def _restart(self) -> None:
        self._state = state = self._compressed.start(_FIRST_ROOM)
        if len(self.problem.keep) == 0 or state.objective.loss == SQUARED:
            return
        self._run(np.zeros(1), 0)
        self.runaway = check_kept_columns(self._compressed, state.residuals)

    def _run(self, bounds: Floats, most_weights: int) -> tuple[int, Report]:
        state = self._state
        room, most = state.tally["room"], len(bounds) * state.tally["room"]
        loss, gap, multiplier = np.empty((3, len(bounds)))
        ends, (column, output) = np.empty(len(bounds) + 1, np.int64), np.empty((2, most), np.int64)
        report = Report(loss, gap, multiplier, ends, column, output, np.empty(most))
        finite = np.minimum(bounds, LARGEST_BOUND)
        done = solve_bounds(state, finite, self._goal, _AIM * self._tolerance, most_weights, report)
        if state.tally["room"] > room:
            factor = allocate_factor(state.tally["room"])
            factor[: len(state.hessian.factor)] = state.hessian.factor
            self._state = state._replace(hessian=state.hessian._replace(factor=factor))
        return (done, report) if done else self._run(bounds, most_weights)

    def _solve_some(self, bounds: Floats, max_columns: int | None) -> Fits:
        done, report = self._run(bounds, 2**62 if max_columns is None else int(max_columns))
        end = report.ends[done]
        fit = np.arange(done).repeat(report.ends[1 : done + 1] - report.ends[:done])
        coordinates = fit, report.output[:end], report.column[:end], report.weight[:end]
        model = gather_weights(self._compressed, done, *coordinates)
        loss, gap, multiplier = report.loss[:done], report.gap[:done], report.multiplier[:done]
        fits = Fits(bounds[:done], *model, loss, gap, gap <= self._tolerance, multiplier)
        return self.certify(fits, self._tolerance) if self._rigorous else fits


def _until_steep_fall(bounds: Floats) -> Floats:
    bounds = bounds[:_BOUNDS_PER_CALL]
    falls = (2 * bounds[1:] < bounds[:-1]).nonzero()[0]
    return bounds[: falls[0] + 1] if len(falls) else bounds
