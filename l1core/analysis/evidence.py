"""The resampling behind an analysis, each piece run on first use and then remembered."""

from collections.abc import Hashable
from functools import partial

import numpy as np

from l1core.analysis.cache import Cache
from l1core.analysis.settings import Settings
from l1core.arrays import Ints
from l1core.progress import Progress, silent
from l1core.selection.baseline import all_features_baseline
from l1core.selection.cross_validation import (
    EVERY_LENGTH_UP_TO,
    HeldOut,
    cross_validate,
    length_grid,
)
from l1core.selection.folds import Split, checked_splits, subsamples_for
from l1core.selection.lists import LONGEST
from l1core.selection.recommendation import NestedChoice, nested_choice, recommend_bound
from l1core.selection.search import PathSearch
from l1core.selection.stability import Subsamples, draw_subsamples
from l1core.selection.study import Study
from l1core.selection.workers import Workers

_FIRST_HORIZON = 25


class Evidence:
    """Array results by list length. `Analysis` and `Selection` give them names and tables."""

    def __init__(self, study: Study, search: PathSearch, settings: Settings) -> None:
        self.study = study
        self.cache = Cache()
        self._search = search
        self._settings = settings
        self._workers = Workers(study, settings.n_jobs, settings.scheduler)

    @property
    def splits(self) -> list[Split]:
        seed = self._settings.seed
        return self.cache.get("splits", lambda _: checked_splits(self.study, seed), silent)

    @property
    def lengths(self) -> Ints:
        """The list lengths that `every_length` covers."""

        def lay_out(progress: Progress) -> Ints:
            longest = max(int(self._search.lengths(self._search.path).max()), EVERY_LENGTH_UP_TO)
            return length_grid(min(longest, LONGEST, self.study.n_candidates))

        return self.cache.get("lengths", lay_out, silent)

    @property
    def n_subsamples(self) -> int:
        return self._settings.subsamples or subsamples_for(len(self.study.y))

    def recommended_bound(self, progress: Progress) -> float:
        seed = self._settings.seed
        recommend = partial(recommend_bound, self._workers, self._search, self.splits, seed)
        return self.cache.get("recommendation", recommend, progress)

    def nested(self, progress: Progress) -> NestedChoice:
        choose = partial(nested_choice, self._workers, self.splits, self._settings.seed)
        return self.cache.get("nested", choose, progress)

    def every_length(self, progress: Progress) -> HeldOut:
        validate = partial(cross_validate, self._workers, self.splits, self.lengths)
        return self.cache.get("every length", validate, progress)

    def has_length(self, length: int) -> bool:
        return self._is_on_curve(length) or ("length", length) in self.cache

    def one_length(self, length: int, progress: Progress) -> HeldOut:
        if self._is_on_curve(length):
            return self.every_length(progress).model(int(self.lengths.searchsorted(length)))
        validate = partial(cross_validate, self._workers, self.splits, np.array([length]))
        return self.cache.get(("length", length), validate, progress)

    def all_features(self, progress: Progress) -> HeldOut:
        fit = partial(all_features_baseline, self._workers, self.splits)
        return self.cache.get("all features", fit, progress)

    def has_subsamples(self, length: int) -> bool:
        return self._subsample_key(length) in self.cache

    def subsamples(self, length: int, progress: Progress) -> Subsamples:
        """Return half-samples' lists of every length up to 25, or 50, or 100, ..., as needed."""
        if not length:
            return Subsamples([], self.study.n_sources)
        pairs, seed = self.n_subsamples // 2, self._settings.seed
        draw = partial(draw_subsamples, self._workers, self._horizon(length), pairs, seed)
        return self.cache.get(self._subsample_key(length), draw, progress)

    def _is_on_curve(self, length: int) -> bool:
        return "every length" in self.cache and length in self.lengths

    def _subsample_key(self, length: int) -> Hashable:
        return "subsamples", self._horizon(length)

    def _horizon(self, length: int) -> int:
        horizon = _FIRST_HORIZON
        while horizon < length:
            horizon *= 2
        return min(horizon, self.study.n_candidates)
