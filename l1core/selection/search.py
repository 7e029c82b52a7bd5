"""The path on all rows, and the questions that are answered by searching along it."""

import threading
from itertools import takewhile
from typing import Any

import numpy as np

from l1core.arrays import Bools, Floats, Ints
from l1core.optim.convergence import DEFAULT_TOL, PERFECT_FIT
from l1core.optim.fits import Fits, join_fits
from l1core.optim.path import trace_path
from l1core.optim.threads import single_threaded_blas
from l1core.progress import Progress, silent
from l1core.selection.lists import LONGEST, source_weights, trace_to_length
from l1core.selection.study import Sample

# Up to this length, the path is refined until features enter and leave one at a time.
_ORDERED_LENGTH = 30
_HALVINGS = 12
# Tighter than the certificate asks, so that the last bound solved leaves no trace on the next.
_TOL = 1e-10
_RANGE_PRECISION = 2e-4


class PathSearch:
    """One solver on all rows, which any thread may ask. No answer depends on earlier ones."""

    def __init__(self, sample: Sample, tol: float = _TOL) -> None:
        self.sample = sample
        self._lock = threading.RLock()
        self._paths: dict[int, Fits] = {}
        with single_threaded_blas():
            self._solver = sample.solver(tol)

    def __reduce__(self) -> tuple[Any, ...]:
        return PathSearch, (self.sample,), {"_paths": self._paths}  # A lock cannot be pickled.

    def trace(self, progress: Progress = silent, longest: int = LONGEST) -> Fits:
        """Return the path to its end, or to the first list that is longer than `longest`."""
        with self._lock, single_threaded_blas():
            if longest not in self._paths:
                # A path that ended before its limit is the whole one, and serves any limit.
                known = [
                    path
                    for limit, path in self._paths.items()
                    if limit > longest or self.lengths(path).max() <= limit
                ]
                path = known[0] if known else self._trace_anew(longest, progress)
                self._paths[longest] = self._until_over(path, longest)
            return self._paths[longest]

    @property
    def path(self) -> Fits:
        return self.trace()

    @property
    def is_complete(self) -> bool:
        return bool(self.lengths(self.path).max() <= LONGEST)

    @property
    def null_loss(self) -> float:
        return self._solver.problem.null_loss

    def members(self, fits: Fits) -> tuple[Ints, Bools]:
        """Return the sources ever listed, and (bounds, sources): which are at each bound."""
        sources, strength = source_weights(self.sample, fits)
        return sources, strength > 0

    def lengths(self, fits: Fits) -> Ints:
        return np.asarray(self.members(fits)[1].sum(axis=1))

    def fit(self, bound: float) -> Fits:
        """Return the optimum at one bound, with its certificate."""
        with single_threaded_blas():
            return self._solver.certify(self._solve(bound), DEFAULT_TOL * self.null_loss)

    def list_at(self, bound: float) -> frozenset[int]:
        sources, members = self.members(self._solve(bound))
        return frozenset(sources[members[0]].tolist())

    def whole_path(self, progress: Progress = silent) -> Fits:
        """Return the path to its very end, however long its lists get."""
        if self.is_complete:
            return self.path
        with single_threaded_blas():
            return trace_path(self.sample.solver(), progress=progress)

    def bound_for(self, length: int, progress: Progress = silent) -> float:
        """Return a round bound well inside the first list of this length, or of the nearest."""
        path = self._with_length(self.trace(progress, length), length)
        lengths = self.lengths(path)
        distance = np.where((lengths == 0) & (length > 0), np.inf, abs(lengths - length))
        return self.round_bound(path, int(distance.argmin()))

    def round_bound(self, path: Fits, first: int) -> float:
        """Return a round bound well inside the stretch of the path that starts at this fit."""
        sources, members = self.members(path)
        same = (members[first:] == members[first]).all(axis=1)
        last = first + len(list(takewhile(bool, same))) - 1
        middle = (path.bounds[first] + path.bounds[last]) / 2
        wanted = frozenset(sources[members[first]].tolist())
        rounded = (float(f"{middle:.{digits}g}") for digits in range(2, 10))
        return next((z for z in rounded if self.list_at(z) == wanted), float(path.bounds[first]))

    def range_of(self, bound: float) -> tuple[float, float]:
        """Return the bounds between which the list at `bound` holds; the upper may be infinite."""
        wanted = self.list_at(bound)
        if not wanted:
            return 0.0, 0.0 if self.lengths(self.path).any() else np.inf
        sources, members = self.members(self.path)
        same = (members == np.isin(sources, list(wanted))).all(axis=1)
        same &= members.sum(axis=1) == len(wanted)
        bounds = self.path.bounds
        below, above = bounds < bound, bounds > bound
        low = self._edge(wanted, bound, bounds[below][::-1], same[below][::-1])
        high = self._edge(wanted, bound, bounds[above], same[above])
        ends_perfect = self.path.loss[-1] < PERFECT_FIT * self.null_loss
        if high is None and (ends_perfect or not self.is_complete):
            further = max(bound, bounds[-1]) * 1.1 ** np.arange(1.0, 64)
            fits_alike = takewhile(lambda z: self.list_at(z) == wanted, further)
            high = self._edge(wanted, bound, further, further <= max(fits_alike, default=0.0))
        return low or 0.0, np.inf if high is None else high

    def _edge(
        self, wanted: frozenset[int], inside: float, bounds: Floats, same: Bools
    ) -> float | None:
        """Walk `bounds` to the first with another list, and bisect for where that begins."""
        if same.all():
            return None
        first = int(same.argmin())
        inside, outside = float(bounds[first - 1] if first else inside), float(bounds[first])
        if outside == 0 and len(wanted) == 1:
            return 0.0
        while abs(inside - outside) > _RANGE_PRECISION * inside:
            # A huge bound is halved on a log scale.
            middle = float(np.sqrt(inside) * np.sqrt(outside)) or inside / 2
            if self.list_at(middle) == wanted:
                inside = middle
            else:
                outside = middle
            if inside < 1e-9:
                return 0.0
        return inside

    def _solve(self, bound: float) -> Fits:
        with self._lock, single_threaded_blas():
            fit = self._solver.solve([bound])
            if self._has_rival(fit):
                # Which of several optima a solver finds depends on its start, so fix that.
                return self._solver.solve([0.0, bound]).take(slice(1, 2))
        return fit

    def _has_rival(self, fit: Fits) -> bool:
        """Is some zero weight's gradient as steep as those of the weights in use?"""
        slope = np.abs(self._solver.gradient())
        slope[:, fit.columns] *= fit.weights[0] == 0
        slope[:, self.sample.kept_columns] = 0
        return bool(fit.bounds[0] > 0 and slope.max() > fit.multiplier[0] * (1 - 1e-5))

    def _until_over(self, path: Fits, longest: int) -> Fits:
        within = np.maximum.accumulate(self.lengths(path)) <= longest
        return path.take(slice(int(within.sum()) + 1))

    def _trace_anew(self, longest: int, progress: Progress) -> Fits:
        path = trace_to_length(self.sample, self._solver, longest, progress)
        for _ in range(_HALVINGS):
            path = self._until_over(path, longest)
            steps = self._crowded_steps(path)
            if not len(steps):
                break
            progress(0.9, "Ordering the features")
            path = self._with_midpoints(path, steps)
        return path

    def _crowded_steps(self, path: Fits) -> Ints:
        members = self.members(path)[1]
        crowded = (members[1:] != members[:-1]).sum(axis=1) > 1
        if path.weights.shape[1] == 1:
            # A source's only weight cannot change sign without leaving and coming back.
            alone = np.bincount(self.sample.source)[self.sample.source[path.columns]] == 1
            weights = path.weights[:, 0, alone & ~np.isin(path.columns, self.sample.kept_columns)]
            crowded |= (weights[1:] * weights[:-1] < 0).any(axis=1)
        return np.flatnonzero(crowded & (members[:-1].sum(axis=1) < _ORDERED_LENGTH))

    def _with_length(self, path: Fits, length: int) -> Fits:
        """Search between the bounds at which the list first passes over this length."""
        for _ in range(2 * _HALVINGS):
            lengths = self.lengths(path)
            first = int(np.argmax(lengths >= length))
            if lengths[first] <= length:
                break
            path = self._with_midpoints(path, np.array([first - 1]))
        return path

    def _with_midpoints(self, path: Fits, steps: Ints) -> Fits:
        with self._lock, single_threaded_blas():
            middles = self._solver.solve((path.bounds[steps] + path.bounds[steps + 1]) / 2)
        path = join_fits([path, middles])
        return path.take(np.argsort(path.bounds, kind="stable"))
