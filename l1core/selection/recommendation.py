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
from l1core.selection.earners import find_earners
from l1core.selection.folds import Split, cross_validation_splits
from l1core.selection.lists import LONGEST, lists_by_length, trace_to_length
from l1core.selection.scores import fold_losses, mean_auc
from l1core.selection.signal import has_signal
from l1core.selection.study import Sample, Study
from l1core.selection.workers import Workers

# Shares of the best list's held-out gain over no features.
LEAST_GAIN = {"logistic": 0.9, "squared": 0.6}
AMPLE_GAIN = 0.99
RULE = (
    "the list that best matches the subset with the best extended BIC, among those "
    "that keep most of the best list's held-out gain and are no longer than the first to keep 99%"
    " (with classes and more candidates than rows, at least 8 features if lists of 8 to 12 have "
    "the higher held-out AUC)"
)
_FIRST_HORIZON = 25
_SEVERAL = range(8, 13)
_ROUNDING = 1e-12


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
        gains = held_out_gains(study, cross_validate(workers, splits, lengths, progress))
        if (
            horizon >= study.n_candidates
            or lengths[_first_with(gains[:1], AMPLE_GAIN)] < 0.7 * horizon
        ):
            break
    if gains[0].max() <= _ROUNDING:
        return 0
    length = _nearest_the_truth(sample, lengths, gains, study.n_candidates)
    if study.n_classes and study.n_candidates > len(sample.y) and length < _SEVERAL.start:
        # Among more columns than rows, the best two or three are partly luck. Where the classes
        # differ in many columns, several of them predict better, though none earns its place.
        aucs = gains[1]
        if len(aucs) >= _SEVERAL.stop and aucs[_SEVERAL].mean() > aucs[length] + _ROUNDING:
            return _SEVERAL.start
    return length


def _nearest_the_truth(sample: Sample, lengths: Ints, gains: Floats, n_candidates: int) -> int:
    """Of the lengths that predict well, return the one that best matches the earners."""
    shortest, longest = _first_with(gains, LEAST_GAIN[sample.loss]), _first_with(gains, AMPLE_GAIN)
    if shortest == longest:
        return int(lengths[shortest])
    # A true feature that enters late can show up an early one as its mere proxy.
    matches = _match_to_earners(sample, lengths[: max(longest, _FIRST_HORIZON) + 1], n_candidates)
    return int(lengths[shortest + np.argmax(matches[shortest : longest + 1])])


def held_out_gains(study: Study, held_out: HeldOut) -> Floats:
    """Return (measures, lists): the gain over the first list in log likelihood, and in AUC."""
    losses, shares = fold_losses(study, held_out)
    loss = shares @ losses
    if not study.n_classes:
        loss = np.log(loss + np.finfo(float).tiny)
        return np.array([loss[0] - loss])
    # A refit on few rows is overconfident, so its loss stops improving before its ranking does.
    auc = np.nan_to_num(mean_auc(study, held_out).value)
    return np.array([loss[0] - loss, auc - auc[0]])


def _first_with(gains: Floats, share: float) -> int:
    """Return the first list by which every measure has reached this share of its best gain."""
    return int(np.argmax(gains >= share * gains.max(axis=1, keepdims=True), axis=1).max())


def _match_to_earners(sample: Sample, lengths: Ints, n_candidates: int) -> Floats:
    """Return the F1 of each list on all rows against the features that earn their place."""
    fits = trace_to_length(sample, sample.solver(), int(lengths[-1]))
    lists = lists_by_length(sample, fits, lengths)
    earners = np.isin(lists.sources, find_earners(sample, lists.sources, n_candidates))
    sizes = lists.members.sum(axis=1) + earners.sum()
    return np.asarray(2 * (lists.members & earners).sum(axis=1) / np.maximum(sizes, 1))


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
