"""Which bound to recommend, and an honest score for that choice."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.errors import InputError
from l1core.optim.convergence import DEFAULT_TOL
from l1core.optim.fits import Fits
from l1core.progress import Progress, silent
from l1core.selection.cross_validation import ACTIVITY, HeldOut
from l1core.selection.earners import find_earners
from l1core.selection.folds import Split, cross_validation_splits
from l1core.selection.gains import FIRST_HORIZON, Gains, measure_gains
from l1core.selection.refit import refit_list
from l1core.selection.search import PathSearch
from l1core.selection.signal import has_signal
from l1core.selection.study import NO_ROWS, Study
from l1core.selection.workers import Workers

RULE = (
    "the list that best matches the subset with the best extended BIC, among those "
    "that keep most of the best list's held-out gain and are no longer than the first to keep 99%"
    " (with classes and more candidates than rows, at least 8 features unless lists of 8 to 12 "
    "have a lower held-out AUC)"
)
_SEVERAL = range(8, 13)
_PRICE = 0.005  # In F1, for each feature: a far longer list must match clearly better.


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
    trace_short_lists = partial(search.trace, lambda *_: progress(0.0, ACTIVITY), FIRST_HORIZON)
    gains = measure_gains(workers, splits, progress, trace_short_lists)
    if gains.is_nil:
        return 0.0
    shortest, longest = gains.window(sample.loss)
    # A true feature that enters late can show up an early one as its mere proxy.
    path = search.trace(progress, max(longest, FIRST_HORIZON))
    best = _nearest_the_truth(search, path, shortest, longest, study.n_candidates)
    if _several_do_as_well(study, len(sample.y), gains, search.lengths(path)[best]):
        return search.bound_for(_SEVERAL.start)
    return search.round_bound(path, best)


def _several_do_as_well(study: Study, rows: int, gains: Gains, length: int) -> bool:
    """Among more columns than rows, the best two or three are partly luck.

    Where the classes differ in many columns, several predict better, though none earns its place.
    """
    if not study.n_classes or study.n_candidates <= max(rows, _SEVERAL.stop):
        return False
    return length < _SEVERAL.start and gains.auc[_SEVERAL].mean() > gains.auc[length] - 1 / rows


def _nearest_the_truth(
    search: PathSearch, path: Fits, shortest: int, longest: int, n_candidates: int
) -> int:
    """Return the first fit in the window whose list best matches the earners."""
    sources, members = search.members(path)
    lengths = members.sum(axis=1)
    # A list that has shed a feature since it was long enough fits no worse for that.
    excess = np.maximum(shortest - np.maximum.accumulate(lengths), lengths - longest).clip(0)
    excess[lengths == 0] = n_candidates
    fits = np.flatnonzero(excess == excess.min())
    if (members[fits] == members[fits[0]]).all():
        return int(fits[0])
    pool = sources[members[lengths <= max(lengths[fits].max(), FIRST_HORIZON)].any(axis=0)]
    earners = np.isin(sources, find_earners(search.sample, pool, n_candidates))
    f1 = 2 * (members[fits] & earners).sum(axis=1) / (lengths[fits] + earners.sum())
    return int(fits[np.argmax(f1 - _PRICE * lengths[fits])])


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
