"""The predictor: a preparation and a linear model, with none of the training rows."""

from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from l1core.analysis.new_rows import check_units, read_new_rows
from l1core.arrays import Floats
from l1core.data.choices import Label, Task
from l1core.data.files.streams import PathOrFile
from l1core.data.matrix.preparation import Preparation
from l1core.data.table import Table
from l1core.errors import InputError
from l1core.optim.losses import probabilities
from l1core.selection.scores import classify

Rows = pd.DataFrame | Table | PathOrFile


@dataclass(frozen=True, eq=False)
class Coefficients:
    """Weights (outputs, matrix columns) and intercepts (outputs), in standardised units."""

    weights: Floats
    intercept: Floats


@dataclass(frozen=True, eq=False)
class Model:
    """Predicts with the refit. New rows' columns are matched by name; others are ignored."""

    target: str
    task: Task
    classes: tuple[Label, ...]
    """(negative, positive) if binary; empty for a numeric target."""
    features: tuple[str, ...]
    kept: tuple[str, ...]
    l1_bound: float
    threshold: float | None
    """For two classes, the probability above which the positive one is predicted."""
    target_center: float = field(repr=False)
    target_scale: float = field(repr=False)
    preparation: Preparation = field(repr=False)
    refit: Coefficients = field(repr=False)
    bounded: Coefficients = field(repr=False)
    provenance: dict[str, Any] = field(repr=False)
    """`version` of l1core, `data` (name, digest, rows, reading) and `settings`."""

    def predict(self, data: Rows, threshold: float | None = None) -> pd.Series:
        """Return each row's label, as the user wrote it, or its number."""
        return self.predictions(data, threshold).iloc[:, 0].rename(self.target)

    def predict_proba(self, data: Rows) -> pd.DataFrame:
        """Return each row's probabilities, with a column a label."""
        if not self.classes:
            raise InputError("A numeric target has no probabilities. Use predict.")
        scores, index = self._scores(data, None)
        return pd.DataFrame(probabilities(scores), index, pd.Index(self.classes))

    def predictions(
        self, data: Rows, threshold: float | None = None, notes: list[str] | None = None
    ) -> pd.DataFrame:
        """Return `prediction` and, for classes, a `probability of LABEL` for each.

        Missing values and new levels that were met are described in `notes`.
        """
        threshold = chosen_threshold(threshold, self.threshold)
        scores, index = self._scores(data, notes)
        return prediction_table(scores, self.classes, threshold).set_axis(index)

    def read(self, source: PathOrFile, **overrides: Any) -> Table:
        """Read new rows as `read_table` does; what they leave open, the training file settles."""
        return read_new_rows(source, self.provenance["data"], self.preparation.sources, overrides)

    def _scores(self, data: Rows, notes: list[str] | None) -> tuple[Floats, pd.Index]:
        rows = data if isinstance(data, pd.DataFrame | Table) else self.read(data)
        if notes is not None and rows is not data and isinstance(rows, Table):
            notes += rows.notes
        check_units(rows, self.provenance["data"])
        with np.errstate(over="ignore", invalid="ignore"):
            X = self.preparation.transform(rows, notes)
            scores = X @ self.refit.weights.T + self.refit.intercept
            scores = scores * self.target_scale + self.target_center
        if not (sound := (np.abs(scores) < 1e300).all(axis=1)).all():
            raise InputError(
                f"Row {sound.argmin() + 1:,} holds numbers too large for this model. Check them."
            )
        return scores, rows.index if isinstance(rows, pd.DataFrame) else rows.frame.index


def prediction_table(
    scores: Floats, classes: tuple[Label, ...], threshold: float | None
) -> pd.DataFrame:
    """Turn (rows, outputs) scores into predictions and probabilities."""
    if not classes:
        return pd.DataFrame({"prediction": scores[:, 0]})
    probability = probabilities(scores)
    table = pd.DataFrame(probability, columns=[f"probability of {label}" for label in classes])
    table.insert(0, "prediction", pd.Index(classes)[classify(probability, threshold)])
    return table


def chosen_threshold(threshold: Any, default: float | None) -> float | None:
    """Check a user's threshold. Only a binary task has a `default`."""
    if threshold is None:
        return default
    if default is None:
        raise InputError("A threshold belongs to a target with two classes. Leave it out.")
    if not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
        raise InputError(f"The threshold is {threshold!r}. Give a probability from 0 to 1.")
    return float(threshold)
