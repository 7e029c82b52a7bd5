"""The choice of a list, as a scikit-learn feature selector."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from l1core.arrays import Bools, Floats, Ints
from l1core.errors import InputError
from l1core.optim import checks
from l1core.optim.convergence import warn_if_short
from l1core.optim.fits import widen
from l1core.optim.newton import NEWTON_REMEDY
from l1core.optim.scaling import standardize_in_place
from l1core.optim.storage import in_column_order
from l1core.optim.threads import single_threaded_blas
from l1core.selection.folds import checked_splits
from l1core.selection.recommendation import recommend_bound
from l1core.selection.requests import check_request, checked_count
from l1core.selection.search import PathSearch
from l1core.selection.study import Study
from l1core.selection.workers import Workers

_MOST_NUMBERED_CLASSES = 20


class L1BallSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Selects the features with non-zero weight under an L1 bound, on standardised X.

    Give `l1_bound`, or `n_features`, or neither for the recommended bound, which selects nothing
    where there is no signal. `loss` is "logistic", "squared" or "auto": squared if y has fractions
    or over 20 different numbers. Columns at the positions in `keep` spend no budget and always
    pass. Rows with the same value of `groups`, given to `fit`, are held out together.

    After `fit` there are `l1_bound_`, `weights_` (standardised; a row a class if there are three
    or more), `gap_`, `converged_` and `loss_`, the loss that was used.

    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True)
    >>> L1BallSelector(n_features=3).fit(X, y).get_feature_names_out().tolist()
    ['bmi', 'bp', 's5']
    """

    def __init__(
        self,
        l1_bound: float | None = None,
        n_features: int | None = None,
        *,
        loss: str = "auto",
        keep: tuple[int, ...] = (),
        random_state: int | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.l1_bound = l1_bound
        self.n_features = n_features
        self.loss = loss
        self.keep = keep
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        check_request(self.l1_bound, self.n_features)
        X, target = validate_data(self, X, y, accept_sparse="csr", ensure_min_samples=2)
        self.loss_ = _loss_for(target) if self.loss == "auto" else self.loss
        study = self._study(X, target, groups)
        with single_threaded_blas():
            search = PathSearch(study.sample(study.rows))
            fit = search.fit(self._bound(study, search))
        warn_if_short(fit, NEWTON_REMEDY)
        weights = widen(fit.weights[0], fit.columns, X.shape[1])
        self.weights_ = weights[0] if len(weights) == 1 else weights
        self.l1_bound_, self.gap_ = float(fit.bounds[0]), float(fit.gap[0])
        self.converged_ = bool(fit.converged[0])
        self.support_: Bools = weights.any(axis=0) | np.isin(np.arange(X.shape[1]), study.kept)
        if self.n_features not in (None, found := self.support_.sum() - len(study.kept)):
            message = f"No bound gives exactly {self.n_features} features; selected {found}."
            warnings.warn(message, stacklevel=2)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return self.support_

    def _study(self, X: Any, y: np.ndarray, groups: ArrayLike | None) -> Study:
        kept = tuple(np.unique(checks.checked_keep(self.keep, X.shape[1])).tolist())
        subjects = None
        if groups is not None:
            labels = checks.checked_vector(groups, "groups", len(y))
            subjects = np.unique(labels.astype(str), return_inverse=True)[1]
        if not isinstance(X, np.ndarray):
            X = sparse.csr_array(X).astype(float)
        elif not (X.flags.f_contiguous and X.dtype == np.float64):
            X = in_column_order(X)
        prepare = _Standardize(X)
        if self.loss_ == "squared":
            return Study(prepare, checks.checked_numeric_target(y), 0, X.shape[1], kept, subjects)
        if self.loss_ != "logistic":
            raise InputError(f'loss is {self.loss!r}. Use "auto", "logistic" or "squared".')
        classes, codes = checks.encode_classes(y)
        return Study(prepare, codes, len(classes), X.shape[1], kept, subjects)

    def _bound(self, study: Study, search: PathSearch) -> float:
        if self.l1_bound is not None:
            return self.l1_bound
        if self.n_features is not None:
            return search.bound_for(self.n_features)
        seed = 0 if self.random_state is None else checked_count(self.random_state, "random_state")
        workers, splits = Workers(study, self.n_jobs), checked_splits(study, seed)
        return recommend_bound(workers, search, splits, seed)


def _loss_for(y: np.ndarray) -> str:
    if y.dtype.kind not in "iuf":
        type_of_target(y, raise_unknown=True)
        return "logistic"
    values = np.unique(y)
    numbered = len(values) <= _MOST_NUMBERED_CLASSES and (values == np.round(values)).all()
    return "logistic" if numbered or len(values) == 2 else "squared"


@dataclass(frozen=True, eq=False)
class _Standardize:
    """`prepare` for a matrix in column order, or a sparse one, whose intercept centres it."""

    X: Any

    def __call__(self, train_rows: Ints, test_rows: Ints) -> tuple[Any, Any, Ints, Ints]:
        columns = np.arange(self.X.shape[1])
        if not isinstance(self.X, np.ndarray):
            train, test = self.X[train_rows], self.X[test_rows]
            scale: Floats = StandardScaler(with_mean=False).fit(train).scale_
            shrink = sparse.diags_array(1 / scale)
            return (train @ shrink).tocsc(), (test @ shrink).tocsc(), columns, columns
        train, test = (self.X.T.take(rows, axis=1).T for rows in (train_rows, test_rows))
        return train, standardize_in_place(train).apply(test), columns, columns
