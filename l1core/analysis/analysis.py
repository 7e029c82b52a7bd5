"""One table under one set of settings, ready to give the Selection at any bound."""

from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from l1core.analysis.evidence import Evidence
from l1core.analysis.model import chosen_threshold
from l1core.analysis.protocol import Protocol
from l1core.analysis.selection import Origin, Selection
from l1core.analysis.settings import Settings
from l1core.analysis.validation import Validation, validate
from l1core.analysis.weight_path import WeightPath, weight_path
from l1core.data.dataset import build_dataset
from l1core.data.table import Table
from l1core.optim.checks import checked_bound
from l1core.progress import Progress, silent
from l1core.selection.requests import check_request
from l1core.selection.scores import measure
from l1core.selection.search import PathSearch
from l1core.selection.study import Study

Piece = Literal["path", "recommendation", "curves", "baselines", "final_bound"]


class Analysis:
    """Prepares the table at once; the path and the evidence wait until they are used.

    Any thread may use it. Each `Piece` is a property that computes on first use; to show
    progress or cancel, call `compute(piece, progress)` first, and ask `is_ready(piece)` so as
    never to wait. Cancelling loses only the piece in hand.

    Attributes:
        table, settings: as given.
        dataset: the rows, target, roles, groups and `values(feature)`.
        preparation: what each column of `sample.X` is.
        sample: the standardised matrix `X`, target `y`, `loss` and `kept_columns`, as the solvers
            take them; `source` is each matrix column's position in `dataset.sources`.

    >>> from l1core.data.examples import load_example
    >>> analysis = Analysis(load_example("breast_cancer").table, Settings("diagnosis"))
    >>> analysis.select(l1_bound=1).features
    ['worst concave points', 'worst radius', 'worst perimeter']
    """

    def __init__(self, table: Table, settings: Settings, progress: Progress = silent) -> None:
        self.table, self.settings = table, settings
        progress(0.0, "Preparing the columns")
        self.dataset = dataset = build_dataset(table, settings)
        target = dataset.target
        study = Study(
            dataset.prepare,
            target.values,
            len(target.classes),
            len(dataset.sources),
            dataset.kept,
            dataset.groups,
        )
        self.preparation = dataset.fit_preparation()[0]
        self.sample = study.sample(study.rows)
        self.shared_levels = self.sample.shared_levels()
        self.search = PathSearch(self.sample)
        self.evidence = Evidence(study, self.search, settings)

    def select(
        self,
        l1_bound: float | None = None,
        n_features: int | None = None,
        *,
        threshold: float | None = None,
        progress: Progress = silent,
    ) -> Selection:
        """Return the list at a bound, or of a length, or with neither the recommended one.

        Only the recommendation takes time, and only once. `threshold` replaces the positive
        class's share in class reports and predictions.
        """
        check_request(l1_bound, n_features)
        threshold = chosen_threshold(threshold, self.threshold)
        origin: Origin
        if l1_bound is not None:
            origin, bound = "bound", checked_bound(l1_bound)
        elif n_features is not None:
            origin, bound = "count", self.search.bound_for(n_features, progress)
        else:
            origin, bound = "recommended", self.evidence.recommended_bound(progress)
        return Selection(self, self.search.fit(bound), origin, n_features, threshold)

    def is_ready(self, piece: Piece) -> bool:
        """Can this piece be read without waiting?"""
        if piece == "final_bound" and self.is_ready("path") and self.path.is_complete:
            return True
        return piece in self.evidence.cache

    def compute(self, piece: Piece, progress: Progress = silent) -> None:
        """Make a piece ready. If another thread is at it, this follows its progress."""
        {
            "path": self._path,
            "recommendation": self.evidence.recommended_bound,
            "curves": self._curves,
            "baselines": self._baselines,
            "final_bound": self._final_bound,
        }[piece](progress)

    @property
    def path(self) -> WeightPath:
        """Every feature's weight against the bound."""
        return self._path(silent)

    @property
    def recommendation(self) -> Selection:
        """The recommended list, as `select()` gives it. It is empty if there is no signal."""
        return self.select()

    @property
    def curves(self) -> pd.DataFrame:
        """Held-out results by `n_features`, with a `bound` that gives so many (or NaN).

        Each measure of `Validation.measures` has a column, and one named 'MEASURE spread'. Once
        this is ready, so is the validation of every list of up to 30 features.
        """
        return self._curves(silent)

    @property
    def baselines(self) -> dict[str, Validation]:
        """'no features' (only the kept ones) and 'all features' (with a tuned ridge)."""
        return self._baselines(silent)

    @property
    def final_bound(self) -> float:
        """The bound beyond which the fit no longer improves, or is perfect."""
        return self._final_bound(silent)

    @property
    def n_candidates(self) -> int:
        """How many source columns could be selected."""
        return self.evidence.study.n_candidates

    @property
    def rule_of_thumb(self) -> float:
        """√(features), a bound that is often suggested."""
        return float(np.sqrt(self.n_candidates))

    @property
    def threshold(self) -> float | None:
        """The default threshold: the positive class's share of the rows, if there are two."""
        target = self.dataset.target
        return float(target.values.mean()) if target.task == "binary" else None

    @property
    def notes(self) -> list[str]:
        """The decisions of reading and preparing. An `Alert` among them needs attention."""
        return [*self.table.notes, *self.dataset.notes]

    @property
    def protocol(self) -> Protocol:
        """The numbers for a methods paragraph."""
        groups, splits = self.dataset.groups, self.evidence.splits
        return Protocol(
            rows=len(self.dataset.rows),
            candidates=self.n_candidates,
            matrix_columns=len(self.sample.source),
            groups=None if groups is None else int(groups.max()) + 1,
            folds=sum(split.repeat == 0 for split in splits),
            repeats=splits[-1].repeat + 1,
            subsamples=self.evidence.n_subsamples,
            seed=self.settings.seed,
        )

    def _path(self, progress: Progress) -> WeightPath:
        trace = partial(weight_path, self.search, self.preparation)
        return self.evidence.cache.get("path", trace, progress)

    def _curves(self, progress: Progress) -> pd.DataFrame:
        def tabulate(progress: Progress) -> pd.DataFrame:
            self._path(progress)
            held_out, lengths = self.evidence.every_length(progress), self.evidence.lengths
            table = pd.DataFrame({"n_features": lengths})
            table["bound"] = [self.path.bound_of_length(length) for length in lengths]
            for name, each in measure(self.evidence.study, held_out, self.threshold).items():
                table[name], table[f"{name} spread"] = each.value, each.spread
            return table.head(int((lengths <= self.path.n_features.max()).sum()))

        return self.evidence.cache.get("curves", tabulate, progress)

    def _baselines(self, progress: Progress) -> dict[str, Validation]:
        def compare(progress: Progress) -> dict[str, Validation]:
            judge = partial(validate, self.dataset, self.evidence.study, threshold=self.threshold)
            return {
                "no features": judge(self.evidence.one_length(0, progress)),
                "all features": judge(self.evidence.all_features(progress)),
            }

        return self.evidence.cache.get("baselines", compare, progress)

    def _final_bound(self, progress: Progress) -> float:
        def trace(progress: Progress) -> float:
            return float(self.search.whole_path(progress).bounds[-1])

        return self.evidence.cache.get("final_bound", trace, progress)
