"""Measures of held-out predictions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.optim.losses import probabilities
from l1core.selection.cross_validation import HeldOut
from l1core.selection.study import Study

_ROC_POINTS = 201


@dataclass(frozen=True, eq=False)
class Measure:
    """One value for each model, and its standard deviation over the folds."""

    value: Floats
    spread: Floats


def row_losses(scores: Floats, y: Any, n_classes: int) -> Floats:
    """Return the log loss or squared error (models, rows) of scores (models, rows, outputs)."""
    if n_classes == 0:
        return np.asarray((scores[..., 0] - y) ** 2)
    if n_classes == 2:
        return np.asarray(np.logaddexp(0, scores[..., 0] * (1 - 2 * y)))
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return np.asarray(np.log(np.exp(shifted).sum(axis=-1)) - shifted[:, np.arange(len(y)), y])


def fold_losses(study: Study, held_out: HeldOut) -> tuple[Floats, Floats]:
    """Return the mean loss (splits, models), and each split's share of the held-out rows."""
    losses = [row_losses(*fold, study.n_classes).mean(axis=1) for fold in _folds(study, held_out)]
    sizes = np.array([scores.shape[1] for scores in held_out.scores])
    return np.array(losses), sizes / sizes.sum()


def classify(probability: Floats, threshold: float | None) -> Ints:
    """Call the positive class above `threshold`, or with no threshold the likeliest class."""
    if threshold is None:
        return np.asarray(probability.argmax(axis=-1))
    # A model with no features predicts the default threshold itself, give or take rounding.
    return (probability[..., 1] > threshold * (1 + 1e-9)).astype(np.int64)


def auc(score: Floats, positive: Any) -> float:
    """Return the chance that a positive row outscores a negative one, ties counting half.

    >>> auc(np.array([0.1, 0.4, 0.4, 0.8]), np.array([False, False, True, True]))
    0.875
    """
    hits, others = np.sort(score[positive]), np.sort(score[~positive])
    if not len(hits) or not len(others):
        return np.nan
    below = others.searchsorted(hits, "left") + others.searchsorted(hits, "right")
    return float(below.mean() / (2 * len(others)))


def measure(study: Study, held_out: HeldOut, threshold: float | None) -> dict[str, Measure]:
    """Return AUC, log loss and balanced accuracy, or R² and RMSE. The first is the score."""
    losses, shares = fold_losses(study, held_out)
    if not study.n_classes:
        # One fold's own variance is too noisy a yardstick, so all are held to the target's.
        variance = study.y.var()
        return {
            "R²": Measure(1 - shares @ losses / variance, _spread(losses / variance)),
            "RMSE": Measure(np.sqrt(shares @ losses), _spread(np.sqrt(losses))),
        }
    aucs = [class_aucs(*fold, study.n_classes) for fold in _folds(study, held_out)]
    recalls = [_recalls(*fold, study.n_classes, threshold) for fold in _folds(study, held_out)]
    return {
        "AUC": macro_average(np.array(aucs)),
        "log loss": Measure(shares @ losses, _spread(losses)),
        "balanced accuracy": macro_average(np.array(recalls)),
    }


def scored_classes(n_classes: int) -> range:
    """Return the classes that are each scored against the rest."""
    return range(1 if n_classes == 2 else 0, n_classes)


def roc_curve(study: Study, held_out: HeldOut, label: int) -> tuple[Floats, Floats]:
    """Return one class's false and true positive rates, averaged over folds as AUC is."""
    grid = np.linspace(0, 1, _ROC_POINTS)
    curves = []
    for scores, y in _folds(study, held_out):
        positive = y == label
        if positive.any() and not positive.all():
            rank = np.unique(-_ranking(scores[0])[:, label], return_inverse=True)[1]
            false, true = (
                np.r_[0, np.bincount(rank, side).cumsum()] for side in (~positive, positive)
            )
            curves.append(np.interp(grid, false / false[-1], true / true[-1]))
    if not curves:
        return np.empty(0), np.empty(0)
    return np.r_[0, grid], np.r_[0, np.mean(curves, axis=0)]


def _folds(study: Study, held_out: HeldOut) -> Iterator[tuple[Floats, Any]]:
    """Yield each split's scores with the truth."""
    return zip(held_out.scores, (study.y[split.test] for split in held_out.splits), strict=True)


def _ranking(scores: Floats) -> Floats:
    """Order rows by each class's probability, without the ties of probabilities rounded to 1."""
    scores = scores.round(9)  # BLAS may round two equal rows differently, and break their tie.
    if scores.shape[-1] == 1:
        return np.concatenate([-scores, scores], axis=-1)
    return np.asarray(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True))


def class_aucs(scores: Floats, y: Ints, n_classes: int) -> list[list[float]]:
    """Return (classes, models): each scored class's AUC against the rest."""
    ranking = _ranking(scores)
    return [[auc(model[:, k], y == k) for model in ranking] for k in scored_classes(n_classes)]


def _recalls(scores: Floats, y: Ints, n_classes: int, threshold: float | None) -> Floats:
    right = classify(probabilities(scores), threshold) == y
    return np.array([_mean_of_defined(right.T[y == k].astype(float)) for k in range(n_classes)])


def macro_average(values: Floats) -> Measure:
    """Average (folds, classes, models) over the folds that hold each class, then over classes."""
    by_fold = _mean_of_defined(values.transpose(1, 0, 2))
    return Measure(_mean_of_defined(_mean_of_defined(values)), _spread(by_fold))


def _mean_of_defined(values: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(values, axis=0) / (~np.isnan(values)).sum(axis=0))


def _spread(values: Floats) -> Floats:
    return np.sqrt(_mean_of_defined((values - _mean_of_defined(values)) ** 2))
