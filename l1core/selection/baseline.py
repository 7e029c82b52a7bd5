"""The baseline that uses every feature, with a tuned ridge."""

from dataclasses import replace
from functools import partial

import numpy as np

from l1core.arrays import Floats
from l1core.optim.losses import probabilities
from l1core.optim.ridge import fit_ridge
from l1core.progress import Progress, silent
from l1core.selection.cross_validation import HeldOut
from l1core.selection.folds import Split
from l1core.selection.refit import Refits
from l1core.selection.scores import fold_losses, row_losses
from l1core.selection.study import Sample, Study
from l1core.selection.workers import Workers

_RIDGES = 9
# Newton's method is the quicker up to this many weights, and L-BFGS beyond.
_MOST_NEWTON_WEIGHTS = 300
_MOST_ROWS_TO_ROTATE = 1000


def all_features_baseline(
    workers: Workers, splits: list[Split], progress: Progress = silent
) -> HeldOut:
    """Return the held-out predictions of the ridge with the least held-out loss."""
    study = workers.study
    strongest = 30.0 * max(study.n_sources, 100)
    task = partial(_predict_fold, ridges=np.geomspace(strongest, 0.1, _RIDGES))
    held_out = HeldOut(splits, workers.map(task, splits, progress, "Fitting all features"))
    losses, shares = fold_losses(study, held_out)
    return held_out.model(int(np.argmin(shares @ losses)))


def _predict_fold(study: Study, split: Split, ridges: Floats) -> Floats:
    sample = study.sample(split.train, split.test)
    X, test = _in_row_space(np.asarray(sample.X), np.asarray(sample.test))
    outputs = sample.n_classes if sample.n_classes > 2 else 1
    if X.shape[1] * outputs <= _MOST_NEWTON_WEIGHTS:
        every = np.ones((len(ridges), X.shape[1]), dtype=bool)
        fits = fit_ridge(X, sample.y, sample.loss, every, ridges, n_classes=sample.n_classes)
        weights, intercept = fits.weights, fits.intercept
    else:
        weights, intercept = _fit_by_lbfgs(X, sample, outputs, ridges)
    return Refits(np.arange(X.shape[1]), weights, intercept).held_out_scores(
        replace(sample, test=test)
    )


def _in_row_space(X: Floats, test: Floats) -> tuple[Floats, Floats]:
    """Rotate wide data onto as many columns as rows, which leaves a ridge fit unchanged."""
    if len(X) >= X.shape[1] or len(X) > _MOST_ROWS_TO_ROTATE:
        return X, test
    values, vectors = np.linalg.eigh(X @ X.T)
    real = values > 1e-10 * values[-1]
    lengths, vectors = np.sqrt(values[real]), vectors[:, real]
    return np.asfortranarray(vectors * lengths), test @ X.T @ (vectors / lengths)


def _fit_by_lbfgs(X: Floats, sample: Sample, outputs: int, ridges: Floats) -> tuple[Floats, Floats]:
    from scipy.optimize import minimize  # Slow to import, and seldom needed.

    y, n_classes = sample.y, sample.n_classes
    wanted = np.eye(n_classes)[y][:, -outputs:] if n_classes else y[:, None]
    curvature = np.r_[np.einsum("ij,ij->j", X, X), len(X)] * (0.1 if n_classes else 1.0)

    def objective(steps: Floats, ridge: float, units: Floats) -> tuple[float, Floats]:
        theta = steps.reshape(outputs, -1) * units
        weights = theta[:, :-1]
        scores = X @ weights.T + theta[:, -1]
        residual = (probabilities(scores)[:, -outputs:] if n_classes else scores) - wanted
        loss = row_losses(scores[None], y, n_classes).sum() * (1.0 if n_classes else 0.5)
        gradient = np.c_[residual.T @ X + ridge * weights, residual.sum(axis=0)]
        return loss + ridge / 2 * (weights**2).sum(), (gradient * units).ravel()

    fitted = [np.zeros((outputs, X.shape[1] + 1))]
    for ridge in ridges:
        # Measured in these units, every weight has about the same curvature.
        units = 1 / np.sqrt(curvature + np.r_[np.full(X.shape[1], ridge), 0])
        start = (fitted[-1] / units).ravel()
        best = minimize(objective, start, (ridge, units), "L-BFGS-B", jac=True, tol=1e-6)
        fitted.append(best.x.reshape(outputs, -1) * units)
    path = np.array(fitted[1:])
    return path[..., :-1], path[..., -1]
