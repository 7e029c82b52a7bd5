"""Which bound to recommend, and an honest score for that choice."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.errors import InputError
from l1core.optim.convergence import DEFAULT_TOL
from l1core.optim.fits import Fits
from l1core.progress import Progress, silent
from l1core.selection.cross_validation import HeldOut, length_grid, predict_fold
from l1core.selection.earners import find_earners
from l1core.selection.folds import Split, cross_validation_splits
from l1core.selection.lists import LONGEST
from l1core.selection.refit import refit_list
from l1core.selection.scores import class_aucs, macro_average, row_losses
from l1core.selection.search import PathSearch
from l1core.selection.signal import has_signal
from l1core.selection.study import NO_ROWS, Study
from l1core.selection.workers import Workers

# Shares of the best list's held-out gain over no features.
LEAST_GAIN = {"logistic": 0.8, "squared": 0.5}
AMPLE_GAIN = 0.99
RULE = (
    "the list that best matches the subset with the best extended BIC, among those "
    "that keep most of the best list's held-out gain and are no longer than the first to keep 99%"
    " (with classes and more candidates than rows, at least 8 features unless lists of 8 to 12 "
    "have a lower held-out AUC)"
)
_ACTIVITY = "Cross-validating lists"
_FIRST_HORIZON = 25
_SEVERAL = range(8, 13)
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class NestedChoice:
    """Held-out predictions when the bound, too, is chosen inside each fold."""

    held_out: HeldOut
    lengths: Ints


def recommend_bound(
    workers: Workers,
    search: PathSearch,
    splits: list[Split],
    seed: int,
    progress: Progress = silent,
) -> float:
    """Return the bound to recommend for the rows that `search` holds and `splits` divide."""
    study, sample = workers.study, search.sample
    if not splits:
        return 0.0
    groups = None if study.groups is None else study.groups[splits[0].rows]
    if not has_signal(sample, groups, seed):
        return 0.0
    trace_short_lists = partial(search.trace, lambda *_: progress(0.0, _ACTIVITY), _FIRST_HORIZON)
    lengths, gains = _gains_by_length(workers, splits, progress, trace_short_lists)
    if gains.max() <= _ROUNDING:
        return 0.0
    shortest, longest = (
        int(lengths[_first_with(gains, share)]) for share in (LEAST_GAIN[sample.loss], AMPLE_GAIN)
    )
    # A true feature that enters late can show up an early one as its mere proxy.
    path = search.trace(progress, max(longest, _FIRST_HORIZON))
    best = _nearest_the_truth(search, path, shortest, longest, study.n_candidates)
    length = search.lengths(path)[best]
    if study.n_classes and study.n_candidates > len(sample.y) and length < _SEVERAL.start:
        # Among more columns than rows, the best two or three are partly luck. Where the classes
        # differ in many columns, several of them predict better, though none earns its place.
        aucs, one_row = gains[1], 1 / len(sample.y)
        if len(aucs) >= _SEVERAL.stop and aucs[_SEVERAL].mean() > aucs[length] - one_row:
            return search.bound_for(_SEVERAL.start)
    return search.round_bound(path, best)


def _gains_by_length(
    workers: Workers, splits: list[Split], progress: Progress, meanwhile: Callable[[], object]
) -> tuple[Ints, Floats]:
    """Cross-validate short lists, and long ones too if the gain is still rising."""
    study = workers.study
    for horizon in (_FIRST_HORIZON, LONGEST):
        lengths = length_grid(min(horizon, study.n_candidates))
        judge = partial(_judge_fold, lengths=lengths)
        folds = workers.map(judge, splits, progress, _ACTIVITY, meanwhile)
        gains = _gains(study, *map(np.array, zip(*folds, strict=True)))
        ample = lengths[_first_with(gains[:1], AMPLE_GAIN)]
        if horizon >= study.n_candidates or ample < 0.7 * horizon:
            break
    return lengths, gains


def _judge_fold(study: Study, split: Split, lengths: Ints) -> tuple[Floats, list[list[float]]]:
    """Return each list's held-out loss, as its part of the mean over all rows, and its AUCs."""
    scores, y = predict_fold(study, split, lengths), study.y[split.test]
    losses = row_losses(scores, y, study.n_classes).sum(axis=1) / len(split.rows)
    return losses, class_aucs(scores, y, study.n_classes) if study.n_classes else []


def _gains(study: Study, losses: Floats, aucs: Floats) -> Floats:
    """Return (measures, lists): the gain over the first list in log likelihood, and in AUC."""
    loss = losses.sum(axis=0)
    if not study.n_classes:
        loss = np.log(loss + np.finfo(float).tiny)
        return np.array([loss[0] - loss])
    # A refit on few rows is overconfident, so its loss stops improving before its ranking does.
    auc = np.nan_to_num(macro_average(aucs).value)
    return np.array([loss[0] - loss, auc - auc[0]])


def _nearest_the_truth(
    search: PathSearch, path: Fits, shortest: int, longest: int, n_candidates: int
) -> int:
    """Of the fits with lists of these lengths, return the first that best matches the earners."""
    sources, members = search.members(path)
    lengths = members.sum(axis=1)
    excess = np.maximum(shortest - lengths, lengths - longest).clip(0)
    excess[lengths == 0] = n_candidates
    fits = np.flatnonzero(excess == excess.min())
    if (members[fits] == members[fits[0]]).all():
        return int(fits[0])
    pool = sources[members[lengths <= max(lengths[fits].max(), _FIRST_HORIZON)].any(axis=0)]
    earners = np.isin(sources, find_earners(search.sample, pool, n_candidates))
    half_f1 = (members[fits] & earners).sum(axis=1) / (lengths[fits] + earners.sum())
    return int(fits[half_f1.argmax()])


def _first_with(gains: Floats, share: float) -> int:
    """Return the first list by which every measure has reached this share of its best gain."""
    return int(np.argmax(gains >= share * gains.max(axis=1, keepdims=True), axis=1).max())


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
    try:
        search = PathSearch(sample, DEFAULT_TOL)
    except InputError:
        listed = NO_ROWS  # The kept columns alone separate these rows, so nothing can join them.
    else:
        bound = recommend_bound(Workers(study), search, inner, seed)
        listed = np.array(list(search.list_at(bound)), dtype=np.int64)
    return len(listed), refit_list(sample, listed).held_out_scores(sample)
