"""The bounded linear models, as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from l1core.arrays import Floats
from l1core.errors import InputError
from l1core.optim.checks import check_positive, checked_bound
from l1core.optim.convergence import DEFAULT_TOL, PERFECT_FIT, warn_if_short
from l1core.optim.history import Descent
from l1core.optim.losses import probabilities
from l1core.optim.newton import NEWTON_REMEDY, NewtonSolver
from l1core.optim.posing import Posed, pose
from l1core.optim.problem import Problem
from l1core.optim.projected_gradient import GRADIENT_REMEDY, descend
from l1core.optim.separation import warn_if_runaway

_SPARSE_FORMATS = ("csc", "csr")


class _BoundedModel(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        l1_bound: float = 1.0,
        learning_rate: float | None = None,
        max_iter: int | None = None,
        *,
        solver: str = "auto",
        standardize: bool = True,
        fit_intercept: bool = True,
        tol: float = DEFAULT_TOL,
        keep: tuple[int, ...] = (),
    ) -> None:
        self.l1_bound = l1_bound
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.solver = solver
        self.standardize = standardize
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.keep = keep

    @property
    def weights(self) -> Floats:
        """What the bound applies to, in standardised units."""
        check_is_fitted(self)
        return self._weights

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _fit(self, X: Any, y: ArrayLike, loss: str, sample_weight: ArrayLike | None) -> Posed:
        posed = pose(
            X,
            y,
            loss,
            standardize=self.standardize,
            fit_intercept=self.fit_intercept,
            sample_weight=sample_weight,
            keep=self.keep,
        )
        descent, remedy = self._descend(posed.problem)
        warn_if_short(descent.fit, remedy, stacklevel=4)
        weights, coef, intercept = (part[0] for part in posed.unpack(descent.fit))
        self._weights: Floats = weights[0] if len(weights) == 1 else weights
        self.coef_, self.intercept_ = coef, intercept
        self.history_, self.n_iter_ = descent.history, len(descent.history["loss"])
        self.gap_, self.converged_ = float(descent.fit.gap[0]), bool(descent.fit.converged[0])
        self.perfect_fit_ = bool(descent.fit.loss[0] < PERFECT_FIT * posed.problem.null_loss)
        return posed

    def _descend(self, problem: Problem) -> tuple[Descent, str]:
        """Run the chosen solver; also return what to advise if it stops short."""
        bound, rate = checked_bound(self.l1_bound), self.learning_rate
        check_positive(self.tol, "tol")
        if self.max_iter is not None:
            check_positive(self.max_iter, "max_iter", whole=True)
        if self.solver not in ("auto", "newton", "projected-gradient"):
            raise InputError(
                f'solver is {self.solver!r}. Use "auto", "newton" or "projected-gradient".'
            )
        if self.solver == "newton" and rate is not None:
            raise InputError("The Newton solver has no learning rate. Leave out one of the two.")
        newton = NewtonSolver(problem, self.tol)
        warn_if_runaway(newton.runaway, stacklevel=5)
        if self.solver == "projected-gradient" or rate is not None:
            return descend(problem, bound, self.max_iter, rate, tol=self.tol), GRADIENT_REMEDY
        descent = newton.descend(bound, self.max_iter)
        cut_short = len(descent.history["loss"]) == self.max_iter
        return descent, "Raise max_iter." if cut_short else NEWTON_REMEDY

    def _scores(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse=_SPARSE_FORMATS, reset=False)
        return np.asarray(X @ self.coef_.T + self.intercept_)


class L1BallLogisticRegression(ClassifierMixin, _BoundedModel):  # type: ignore[misc]
    """Logistic or multinomial regression whose standardised weights have ‖w‖₁ ≤ `l1_bound`.

    `solver="auto"` is Newton's, or projected gradient if `learning_rate` is given. `keep` lists
    the positions of columns to fit outside the bound. docs/library.md has the attributes.

    >>> from sklearn.datasets import load_breast_cancer
    >>> model = L1BallLogisticRegression(l1_bound=5).fit(*load_breast_cancer(return_X_y=True))
    >>> int(np.count_nonzero(model.weights)), model.converged_
    (8, True)
    """

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        X, y = validate_data(self, X, y, accept_sparse=_SPARSE_FORMATS)
        check_classification_targets(y)
        self.classes_ = np.asarray(self._fit(X, y, "logistic", sample_weight).classes)
        return self

    def decision_function(self, X: Any) -> Floats:
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict_proba(self, X: Any) -> Floats:
        return probabilities(self._scores(X))

    def predict(self, X: Any, threshold: float = 0.5) -> np.ndarray:
        """The likeliest class. Of two, the second where its probability is over `threshold`."""
        chances = self.predict_proba(X)
        if not 0 <= threshold <= 1:
            raise InputError(f"threshold is {threshold}. Use a probability, from 0 to 1.")
        if len(self.classes_) > 2 and threshold != 0.5:
            raise InputError("A threshold applies to two classes only. Leave it out.")
        binary = len(self.classes_) == 2
        return self.classes_.take(chances[:, 1] > threshold if binary else chances.argmax(axis=1))


class L1BallRegression(RegressorMixin, _BoundedModel):  # type: ignore[misc]
    """Least squares whose standardised weights have ‖w‖₁ ≤ `l1_bound`; y is standardised too.

    The parameters are those of L1BallLogisticRegression.

    >>> from sklearn.datasets import load_diabetes
    >>> model = L1BallRegression(l1_bound=0.6).fit(*load_diabetes(return_X_y=True))
    >>> model.coef_.nonzero()
    (array([2, 3, 6, 8]),)
    """

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        X, y = validate_data(self, X, y, accept_sparse=_SPARSE_FORMATS, y_numeric=True)
        self._fit(X, y, "squared", sample_weight)
        self.coef_, self.intercept_ = self.coef_[0], self.intercept_[0]
        return self

    def predict(self, X: Any) -> Floats:
        return self._scores(X)
