"""One measure of accuracy for every solver, computed from its coefficients alone."""

import numpy as np
from cases import Case
from scipy.special import expit, softmax, xlogy


def worst_gap(case: Case, weights: np.ndarray, intercepts: np.ndarray, bounds: np.ndarray) -> float:
    """The largest g·w + z·max|g| on a path, as a share of the intercept-only model's loss.

    `weights` is (bounds, outputs, features). The formula needs optimal intercepts, so they are
    refined first, to every solver's advantage.
    """
    gaps = []
    for w, intercept, bound in zip(weights, intercepts, bounds, strict=True):
        gradient = (case.X.T @ _residual(case, case.X @ w.T + intercept)).T / len(case.y)
        gaps.append(np.sum(gradient * w) + bound * np.abs(gradient).max())
    if case.family == "gaussian":
        return max(gaps) / (case.y.var() / 2)
    shares = np.bincount(case.y.astype(int)) / len(case.y)
    return max(gaps) / -xlogy(shares, shares).sum()


def _residual(case: Case, scores: np.ndarray) -> np.ndarray:
    targets = case.targets
    if case.family == "gaussian":
        return scores - targets - np.mean(scores - targets)
    for _ in range(4):
        fitted = expit(scores) if case.family == "binomial" else softmax(scores, axis=1)
        hessian = np.diag(fitted.sum(axis=0)) - fitted.T @ fitted
        scores = scores - np.linalg.lstsq(hessian, (fitted - targets).sum(axis=0), rcond=1e-10)[0]
    return fitted - targets
