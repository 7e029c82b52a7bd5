"""The list at one bound, with all that is known about it."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from l1core.analysis.cache import Cache
from l1core.analysis.effects import effect_table, leading_effects, signed_weights
from l1core.analysis.model import Model, Rows
from l1core.analysis.model_file import model_to_json
from l1core.analysis.modelling import build_model
from l1core.analysis.remarks import remarks_on
from l1core.analysis.stability import Stability, stability_of
from l1core.analysis.validation import Validation, validate
from l1core.analysis.writing import write_whole
from l1core.arrays import Ints
from l1core.data.notes import quoted
from l1core.errors import InputError
from l1core.optim.convergence import PERFECT_FIT
from l1core.optim.fits import Fits
from l1core.paths import user_path
from l1core.progress import Progress, silent
from l1core.selection.lists import source_weights
from l1core.selection.stand_ins import StandIn, find_stand_ins

if TYPE_CHECKING:
    from l1core.analysis.analysis import Analysis

Origin = Literal["recommended", "bound", "count"]
Piece = Literal["validation", "stability"]


@dataclass(frozen=True, eq=False, repr=False)
class Selection:
    """A list of features. Only `score`, `validation` and `stability` can take long.

    Those compute on first use, and the analysis remembers the work for other bounds. To show
    progress or cancel, call `compute(piece, progress)` first; `is_ready(piece)` never waits.
    """

    analysis: "Analysis"
    fit: Fits
    """The bounded optimum, in the columns of `analysis.sample.X`."""
    origin: Origin
    """How the bound was set. The recommended list's score is nested."""
    requested_features: int | None
    threshold: float | None
    """For two classes, the probability above which the positive one is predicted."""
    _cache: Cache = field(default_factory=Cache, init=False)

    def __repr__(self) -> str:
        return f"Selection(features={self.features}, l1_bound={self.l1_bound:g})"

    @property
    def features(self) -> list[str]:
        """The selected source columns, without the kept ones, by summed absolute weight."""
        return self._names(self._listed)

    @property
    def kept(self) -> list[str]:
        """The columns that are held in the model outside the budget."""
        return self._names(self.analysis.dataset.kept)

    @property
    def l1_bound(self) -> float:
        return float(self.fit.bounds[0])

    @property
    def loss(self) -> float:
        """The bounded model's mean training loss."""
        return float(self.fit.loss[0])

    @property
    def gap(self) -> float:
        """A proven bound on `loss` above the optimum."""
        return float(self.fit.gap[0])

    @property
    def converged(self) -> bool:
        return bool(self.fit.converged[0])

    @property
    def multiplier(self) -> float:
        """The equivalent glmnet λ, on standardised data; 0 if the bound does not bind."""
        return float(self.fit.multiplier[0])

    @property
    def is_perfect_fit(self) -> bool:
        """Whether the training rows are fitted so well that other lists would do as well."""
        return self.loss < PERFECT_FIT * self.analysis.search.null_loss

    @property
    def no_signal(self) -> bool:
        """Whether the recommendation is to select nothing."""
        return self.origin == "recommended" and not self.features

    @property
    def rows(self) -> int:
        """How many rows were used."""
        return len(self.analysis.dataset.rows)

    @property
    def set_aside(self) -> dict[str, str]:
        """Why each column that was no candidate was left out."""
        return self.analysis.dataset.set_aside

    @property
    def notes(self) -> list[str]:
        """Remarks on this list, then the analysis's notes. An `Alert` needs attention."""
        return [*remarks_on(self), *self.analysis.notes]

    @property
    def bound_range(self) -> tuple[float, float]:
        """The bounds between which the list stays the same. The upper one may be infinite."""
        search = self.analysis.search
        return self._cache.get("range", lambda _: search.range_of(self.l1_bound), silent)

    @property
    def next_in_line(self) -> pd.DataFrame:
        """The next five to enter along `analysis.path`: `feature`, and about which `bound`."""
        return self.analysis.path.next_in_line(self.l1_bound, self.features).head(5)

    @cached_property
    def effects(self) -> pd.DataFrame:
        """One row for each `feature` (selected, then `kept`), `level` and `class`.

        `weight` is the bounded model's, in standardised units. The rest is the refit's:
        `coefficient` is the change in log odds, or in the target, for one unit of the feature (of
        its natural logarithm if `log`) or for `level` in place of `against`, the commonest level.
        `per_sd` is that for one standard deviation. Class targets add `odds_ratio` and
        `odds_ratio_per_sd`: of the positive class, or of `class` against the classes' geometric
        mean. Numbers have no `level`; a numeric target has no `class`.
        """
        return effect_table(self.model)

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a feature (selected, then kept): its largest row of `effects`, and more.

        `weight` is signed, or the summed size if there are several levels or classes. `direction`
        is +1 or -1, for the row's `level` and `class`. `stand_ins` and `copies` hold names.
        """
        analysis = self.analysis
        sources = np.array([*self._listed, *analysis.dataset.kept], dtype=np.int64)
        weights = signed_weights(analysis.preparation, analysis.sample.source, self.fit, sources)
        has_columns = np.isin(sources, analysis.sample.source)
        table = leading_effects(self.effects, weights[0, has_columns])
        stand_ins, copies = self.stand_ins, analysis.dataset.copies
        table["stand_ins"] = [tuple(stand_ins.get(name, ())) for name in table["feature"]]
        table["copies"] = [copies.get(name, ()) for name in table["feature"]]
        return table

    @property
    def stand_ins(self) -> dict[str, dict[str, float]]:
        """For each feature, up to five columns correlated with it at 0.8 or more, and how much."""
        names = self.analysis.dataset.sources
        return {
            feature: {names[other.source]: other.correlation for other in others}
            for feature, others in zip(self.features, self._stand_ins, strict=True)
        }

    def is_ready(self, piece: Piece) -> bool:
        """Can this piece be read without resampling?"""
        evidence, length = self.analysis.evidence, len(self._listed)
        if piece == "stability":
            return not length or evidence.has_subsamples(length)
        if self.origin == "recommended":
            return "nested" in evidence.cache
        return evidence.has_length(length)

    def compute(self, piece: Piece, progress: Progress = silent) -> None:
        """Make a piece ready. If another thread is at it, this follows its progress."""
        compute = {"validation": self._validate, "stability": self._assess_stability}[piece]
        self._cache.get(piece, compute, progress)

    @property
    def validation(self) -> Validation:
        """Held-out results when each fold chooses its own list of this length, and refits it."""
        return self._cache.get("validation", self._validate, silent)

    @property
    def score(self) -> float:
        """Held-out AUC, macro-averaged over classes, or R²."""
        return self.validation.score

    @property
    def score_name(self) -> str:
        return "AUC" if self.analysis.sample.n_classes else "R²"

    @property
    def stability(self) -> Stability:
        """How often halves of the rows choose these features."""
        return self._cache.get("stability", self._assess_stability, silent)

    @cached_property
    def model(self) -> Model:
        """The predictor, which `save` writes."""
        return build_model(self, self._listed)

    def predict(self, data: Rows, threshold: float | None = None) -> pd.Series:
        """Return the refit's label, as the user wrote it, or its number, for each row."""
        return self.model.predict(data, threshold)

    def predict_proba(self, data: Rows) -> pd.DataFrame:
        """Return the refit's probabilities, with a column a label."""
        return self.model.predict_proba(data)

    def to_json(self) -> bytes:
        """Return the contents of model.json."""
        return model_to_json(self.model)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write model.json, whole or not at all, for `load_model` to read."""
        if (old := user_path(path)).is_file() and os.access(old, os.R_OK):
            with old.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() == self.analysis.table.digest:
                    raise InputError(f"{quoted(path)} is the table itself. Choose another name.")
        write_whole(path, self.to_json())

    @cached_property
    def _listed(self) -> Ints:
        sources, strength = source_weights(self.analysis.sample, self.fit)
        order = np.argsort(-strength[0], kind="stable")
        return sources[order[: np.count_nonzero(strength)]]

    @cached_property
    def _stand_ins(self) -> list[list[StandIn]]:
        return find_stand_ins(self.analysis.sample, self.fit, self._listed)

    def _names(self, sources: Ints | tuple[int, ...]) -> list[str]:
        return [self.analysis.dataset.sources[source] for source in sources]

    def _validate(self, progress: Progress) -> Validation:
        evidence, fold_lengths = self.analysis.evidence, None
        if self.origin == "recommended":
            nested = evidence.nested(progress)
            held_out, fold_lengths = nested.held_out, nested.lengths
        else:
            held_out = evidence.one_length(len(self._listed), progress)
        return validate(
            self.analysis.dataset, evidence.study, held_out, self.threshold, fold_lengths
        )

    def _assess_stability(self, progress: Progress) -> Stability:
        analysis, listed = self.analysis, self._listed
        subsamples = analysis.evidence.subsamples(len(listed), progress)
        names = analysis.dataset.sources
        return stability_of(subsamples, analysis.sample, self.fit, listed, self._stand_ins, names)
