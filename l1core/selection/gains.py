"""What lists of each length gain on held-out rows, and which lengths predict well."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.progress import Progress
from l1core.selection.cross_validation import ACTIVITY, length_grid, predict_fold
from l1core.selection.folds import Split
from l1core.selection.lists import LONGEST
from l1core.selection.scores import class_aucs, macro_average, row_losses
from l1core.selection.study import Study
from l1core.selection.workers import Workers

FIRST_HORIZON = 25
# Shares of the best list's gain. benchmarks/quality.py judges these and the shortfalls.
_LEAST_GAIN = {"logistic": 0.8, "squared": 0.5}
_AMPLE_GAIN = 0.99
# In log likelihood, summed over the rows: on a tall table, even a small share is plainly lost.
_MOST_SHORTFALL = {"logistic": 10.0, "squared": 100.0}
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Gains:
    """Each length's held-out gain over no features."""

    lengths: Ints
    likelihood: Floats
    """In log likelihood, summed over the rows."""
    auc: Floats
    """A refit on few rows is overconfident, so its loss stops improving before its ranking does.

    All zero for a numeric target.
    """

    @property
    def is_nil(self) -> bool:
        return bool(max(self.likelihood.max(), self.auc.max()) <= _ROUNDING)

    def window(self, loss: str) -> tuple[int, int]:
        """Return the shortest length that predicts well, and the longest worth having."""
        is_close = self.likelihood >= self.likelihood.max() - _MOST_SHORTFALL[loss]
        shortest = max(self._first_with(_LEAST_GAIN[loss]), int(self.lengths[is_close.argmax()]))
        longest = self._first_with(_AMPLE_GAIN)
        return min(shortest, longest), longest

    def _first_with(self, share: float) -> int:
        """Return the length by which both measures have reached this share of their best gain."""
        places = (_first_place(gain, share) for gain in (self.likelihood, self.auc))
        return int(self.lengths[max(places)])


def measure_gains(
    workers: Workers, splits: list[Split], progress: Progress, meanwhile: Callable[[], object]
) -> Gains:
    """Cross-validate short lists, and long ones too if the gain is still rising."""
    study = workers.study
    for horizon in (FIRST_HORIZON, LONGEST):
        lengths = length_grid(min(horizon, study.n_candidates))
        judge = partial(_judge_fold, lengths=lengths)
        folds = workers.map(judge, splits, progress, ACTIVITY, meanwhile)
        losses, aucs = map(np.array, zip(*folds, strict=True))
        loss, auc = losses.sum(axis=0) / (splits[-1].repeat + 1), np.zeros(len(lengths))
        if study.n_classes:
            auc = np.nan_to_num(macro_average(aucs).value)
        else:
            loss = len(splits[0].rows) / 2 * np.log(loss + np.finfo(float).tiny)
        gains = Gains(lengths, loss[0] - loss, auc - auc[0])
        ample = lengths[_first_place(gains.likelihood, _AMPLE_GAIN)]
        if horizon >= study.n_candidates or ample < 0.7 * horizon:
            break
    return gains


def _judge_fold(study: Study, split: Split, lengths: Ints) -> tuple[Floats, list[list[float]]]:
    """Return each list's summed held-out loss, and its AUCs."""
    scores, y = predict_fold(study, split, lengths), study.y[split.test]
    losses = row_losses(scores, y, study.n_classes).sum(axis=1)
    return losses, class_aucs(scores, y, study.n_classes) if study.n_classes else []


def _first_place(gain: Floats, share: float) -> int:
    return int(np.argmax(gain >= share * gain.max()))
