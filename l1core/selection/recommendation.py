"""How long the list should be, and an honest score for that choice."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.progress import Progress, silent
from l1core.selection.cross_validation import (
    HeldOut,
    cross_validate,
    learn_lists,
    length_grid,
)
from l1core.selection.folds import Split, cross_validation_splits
from l1core.selection.lists import LONGEST
from l1core.selection.scores import fold_losses
from l1core.selection.signal import has_signal
from l1core.selection.study import Sample, Study
from l1core.selection.workers import Workers

GAIN_KEPT = 0.99
RULE = "the shortest list that keeps 99% of the best list's held-out gain over no features"
_FIRST_HORIZON = 25


@dataclass(frozen=True, eq=False)
class NestedChoice:
    """Held-out predictions when the length, too, is chosen inside each fold."""

    held_out: HeldOut
    lengths: Ints


def recommend_length(
    workers: Workers,
    sample: Sample,
    splits: list[Split],
    seed: int,
    progress: Progress = silent,
) -> int:
    """Return the length to recommend for the rows that `sample` holds and `splits` divide."""
    study = workers.study
    if not splits:
        return 0
    groups = None if study.groups is None else study.groups[splits[0].rows]
    if not has_signal(sample, groups, seed):
        return 0
    for horizon in (_FIRST_HORIZON, LONGEST):
        lengths = length_grid(min(horizon, study.n_candidates))
        losses, shares = fold_losses(study, cross_validate(workers, splits, lengths, progress))
        length = int(lengths[shortest_good_list(losses, shares)])
        if length < 0.7 * horizon or horizon >= study.n_candidates:
            break
    return length


def shortest_good_list(losses: Floats, shares: Floats) -> int:
    """Return the first column of losses (splits, lists) to keep 99% of the best one's gain."""
    gain = shares @ (losses[:, :1] - losses)
    return int(np.argmax(gain >= GAIN_KEPT * gain.max()))


def nested_choice(
    workers: Workers, splits: list[Split], seed: int, progress: Progress = silent
) -> NestedChoice:
    """Repeat the whole recommendation on each split's training rows, and predict the rest."""
    task = partial(_choose_and_predict, seed=seed)
    lengths, scores = zip(*workers.map(task, splits, progress, "Scoring the choice"), strict=True)
    return NestedChoice(HeldOut(splits, list(scores)), np.array(lengths))


def _choose_and_predict(study: Study, split: Split, seed: int) -> tuple[int, Floats]:
    sample = study.sample(split.train, split.test)
    inner = cross_validation_splits(study, split.train, seed, repeats=1)
    length = recommend_length(Workers(study), sample, inner, seed)
    return length, learn_lists(sample, np.array([length])).held_out_scores(sample)
