"""Held-out results as tables."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from l1core.analysis.model import chosen_threshold, prediction_table
from l1core.arrays import Ints
from l1core.data.dataset import Dataset
from l1core.errors import InputError
from l1core.optim.losses import probabilities
from l1core.selection.cross_validation import HeldOut
from l1core.selection.scores import classify, measure, roc_curve, scored_classes
from l1core.selection.study import Study


@dataclass(frozen=True, eq=False)
class Validation:
    """How a model did on rows that played no part in preparing, choosing or fitting it."""

    measures: pd.DataFrame
    """`value` and `spread` (standard deviation over folds), indexed by 'AUC', 'log loss' and
    'balanced accuracy', or by 'R²' and 'RMSE'."""
    threshold: float | None
    fold_lengths: Ints | None
    """If the score is nested, the length that each fold chose for itself."""
    _held_out: HeldOut = field(repr=False)
    _dataset: Dataset = field(repr=False)
    _study: Study = field(repr=False)

    @property
    def score_name(self) -> str:
        return str(self.measures.index[0])

    @property
    def score(self) -> float:
        return float(self.measures["value"].iloc[0])

    @property
    def is_nested(self) -> bool:
        return self.fold_lengths is not None

    def predictions(self, threshold: float | None = None) -> pd.DataFrame:
        """Return `actual`, `prediction` and each `probability of LABEL`, from one round of folds.

        The index is each row's position in `Table.frame`.
        """
        rows, scores = self._held_out.first_round()
        classes, actual = self._dataset.target.classes, self._study.y[rows]
        table = prediction_table(scores, classes, chosen_threshold(threshold, self.threshold))
        table.insert(0, "actual", pd.Index(classes)[actual] if classes else actual)
        return table.set_axis(pd.Index(self._dataset.rows[rows], name="row"))

    def confusion(self, threshold: float | None = None) -> pd.DataFrame:
        """Count the rows of `predictions` by actual class (index) and predicted (columns)."""
        labels = self._labels()
        rows, scores = self._held_out.first_round()
        called = classify(probabilities(scores), chosen_threshold(threshold, self.threshold))
        counts = np.bincount(self._study.y[rows] * len(labels) + called, minlength=len(labels) ** 2)
        return pd.DataFrame(
            counts.reshape(len(labels), -1), labels.rename("actual"), labels.rename("predicted")
        )

    def recall(self, threshold: float | None = None) -> pd.Series:
        """Return the share of each class that is found: of two, specificity then sensitivity."""
        counts = self.confusion(threshold)
        return pd.Series(np.diag(counts) / counts.sum(axis=1), name="recall")

    def roc(self) -> pd.DataFrame:
        """Return `class`, `false_positive_rate` and `true_positive_rate`, averaged over folds.

        There is one curve for two classes, and else one for each class against the rest.
        """
        labels, curves = self._labels(), []
        for code in scored_classes(len(labels)):
            false, true = roc_curve(self._study, self._held_out, code)
            rates = {"false_positive_rate": false, "true_positive_rate": true}
            curves.append(pd.DataFrame({"class": labels[code], **rates}))
        return pd.concat(curves, ignore_index=True)

    def _labels(self) -> pd.Index:
        if not self._study.n_classes:
            raise InputError("A numeric target has no classes to count. See its predictions.")
        return pd.Index(self._dataset.target.classes)


def validate(
    dataset: Dataset,
    study: Study,
    held_out: HeldOut,
    threshold: float | None,
    fold_lengths: Ints | None = None,
) -> Validation:
    measures = measure(study, held_out, threshold)
    rows = {name: (each.value[0], each.spread[0]) for name, each in measures.items()}
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["value", "spread"])
    return Validation(table, threshold, fold_lengths, held_out, dataset, study)
