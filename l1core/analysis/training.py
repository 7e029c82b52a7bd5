"""Projected-gradient runs to watch, and a picture of one in two dimensions."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from l1core.analysis.analysis import Analysis
from l1core.arrays import Floats, Ints
from l1core.optim.convergence import DEFAULT_TOL
from l1core.optim.history import History
from l1core.optim.newton import NewtonSolver
from l1core.optim.problem import Problem, make_problem
from l1core.optim.projected_gradient import Landscape, descend, plain_steps
from l1core.optim.threads import single_threaded_blas
from l1core.progress import Progress, silent
from l1core.selection.lists import source_weights
from l1core.selection.scores import row_losses
from l1core.selection.study import take_columns

_PICTURE_ROWS = 1_000
_PICTURE_STEPS = 2_000
_GRID = 41
_RIVALS = 12
_LOOSEST = 6.0
_TIGHTNESS = 0.35  # Of the norm that the pair would take under the loosest bound.


@dataclass(frozen=True, eq=False)
class TrainingRun:
    """One run from zero weights, beside the optimum at its bound."""

    l1_bound: float
    learning_rate: float | None
    """None for the automatic step."""
    history: History
    optimum: dict[str, float]
    """The optimum's value of each measure in `history`; for the gap, what counts as converged."""
    converged: bool
    features: tuple[str, ...]
    """Those with weight after the last epoch."""
    dropped: tuple[str, ...]
    """The run's features that the optimum does without."""
    added: tuple[str, ...]
    """The optimum's features that the run lacks."""

    @property
    def epochs(self) -> int:
        return len(self.history["loss"])


def train(
    analysis: Analysis,
    l1_bound: float,
    learning_rate: float | None = None,
    n_epochs: int | None = None,
    progress: Progress = silent,
) -> TrainingRun:
    """Solve the analysis's own problem by projected gradient, with automatic or fixed steps."""
    progress(0.0, "Training")
    sample, optimum = analysis.sample, analysis.select(l1_bound)
    with single_threaded_blas():
        problem = sample.solver().problem
        descent = descend(problem, l1_bound, n_epochs, learning_rate, progress=progress)
    sources, strength = source_weights(sample, descent.fit)
    order = np.argsort(-strength[0], kind="stable")[: np.count_nonzero(strength)]
    features = tuple(analysis.dataset.sources[source] for source in sources[order])
    best = optimum.fit.weights[0][:, ~np.isin(optimum.fit.columns, sample.kept_columns)]
    levels = {"non_zeros": float(np.count_nonzero(best)), "l1_norm": float(np.abs(best).sum())}
    reached, wanted = set(features), set(optimum.features)
    return TrainingRun(
        l1_bound,
        learning_rate,
        descent.history,
        levels | {"loss": optimum.loss, "gap": DEFAULT_TOL * problem.null_loss},
        bool(descent.fit.converged[0]),
        features,
        tuple(name for name in features if name not in wanted),
        tuple(name for name in optimum.features if name not in reached),
    )


@dataclass(frozen=True, eq=False)
class TwoFeaturePicture:
    """A model of two columns and no intercept, on a sample of the rows. Points are weight pairs."""

    names: tuple[str, str]
    bound: float
    axes: tuple[Floats, Floats]
    losses: Floats
    """The loss at (second axis, first axis)."""
    iterates: Floats
    """(steps, 2), from zero."""
    optimum: Floats
    optimal_loss: float

    @property
    def is_corner(self) -> bool:
        return bool(self.optimum[1] == 0)


def two_feature_picture(analysis: Analysis) -> TwoFeaturePicture | None:
    """Pair the first column to enter with one that a tight bound holds at zero, if there is one.

    None if there are not two columns to pair.
    """
    columns = _by_entry(analysis)
    if len(columns) < 2:
        return None
    X, y, loss = _small_sample(analysis, columns)
    trials = [
        _Pairing.tried(make_problem(X[:, [0, rival]], y, loss, fit_intercept=False))
        for rival in range(1, len(columns))
    ]
    rival = max(range(len(trials)), key=lambda place: trials[place].clarity) + 1
    pairing, pair = trials[rival - 1], X[:, [0, rival]]
    if pairing.bound == 0:
        return None
    axes = pairing.axes()
    scores = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2) @ pair.T
    # Squared loss is half the squared error.
    n_classes, share = (2, 1.0) if loss == "logistic" else (0, 0.5)
    losses = share * row_losses(scores[..., None], y, n_classes).mean(axis=1)
    first, second = (analysis.preparation.columns[columns[place]] for place in (0, rival))
    return TwoFeaturePicture(
        (_name(first.source, first.level), _name(second.source, second.level)),
        pairing.bound,
        axes,
        losses.reshape(_GRID, _GRID),
        pairing.iterates(),
        pairing.optimum,
        pairing.loss,
    )


@dataclass(frozen=True, eq=False)
class _Pairing:
    problem: Problem
    bound: float
    optimum: Floats
    loss: float
    loose: Floats
    """The weights under a bound that hardly binds."""

    @classmethod
    def tried(cls, problem: Problem) -> "_Pairing":
        solver = NewtonSolver(problem)
        fit = solver.solve([_LOOSEST])
        loose = _point(fit.columns, fit.weights)
        bound = float(f"{_TIGHTNESS * np.abs(loose).sum():.2g}")
        fit = solver.solve([bound])
        return cls(problem, bound, _point(fit.columns, fit.weights), float(fit.loss[0]), loose)

    @property
    def clarity(self) -> tuple[bool, float]:
        """Best is a corner, although the second column gains weight at first and would keep it."""
        is_corner = bool(self.optimum[1] == 0)
        pull = -Landscape(self.problem, self.bound).start.gradient[1]
        return is_corner, pull * self.loose[1] if is_corner else -abs(self.optimum[1])

    def iterates(self) -> Floats:
        """Plain steps, the first going a third of the way to the bound, until they arrive."""
        landscape = Landscape(self.problem, self.bound)
        rate = self.bound / 3 / np.abs(landscape.start.gradient).sum()
        points = [np.zeros(2)]
        for point in islice(plain_steps(landscape, rate), _PICTURE_STEPS):
            points.append(point.weights)
            if np.abs(point.weights - self.optimum).sum() < 1e-3 * self.bound:
                break
        return np.array(points)

    def axes(self) -> tuple[Floats, Floats]:
        """A square that holds the diamond and the loose weights."""
        low, high = np.minimum(self.loose, -self.bound), np.maximum(self.loose, self.bound)
        steps = 0.62 * (high - low).max() * np.linspace(-1, 1, _GRID)
        first, second = (low + high) / 2
        return first + steps, second + steps


def _by_entry(analysis: Analysis) -> Ints:
    """The first few matrix columns to get weight along the path."""
    path = analysis.search.path
    is_used = path.weights.any(axis=1) & ~np.isin(path.columns, analysis.sample.kept_columns)
    places = np.flatnonzero(is_used.any(axis=0))
    order = np.argsort(is_used[:, places].argmax(axis=0), kind="stable")
    return path.columns[places[order[: 1 + _RIVALS]]]


def _small_sample(analysis: Analysis, columns: Ints) -> tuple[Floats, Floats, str]:
    """Of several classes, the one that the first column tells best stands against the rest."""
    sample = analysis.sample
    X, y = take_columns(sample.X, columns), sample.y
    if sample.n_classes > 2:
        y = (y == np.abs(np.bincount(y, X[:, 0])).argmax()).astype(np.int64)
    rows = np.random.default_rng(0).permutation(len(y))[:_PICTURE_ROWS]
    return X[rows], y[rows], sample.loss


def _point(columns: Ints, weights: Floats) -> Floats:
    point = np.zeros(2)
    point[columns] = weights[0, 0]
    return point


def _name(source: str, level: str | None) -> str:
    return source if level is None else f"{source} = {level}"
