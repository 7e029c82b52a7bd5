"""Independent judges of a fit: plain NumPy and CVXPY, sharing no code with the solvers."""

import warnings
from dataclasses import dataclass, field

import numpy as np
from scipy.special import log_softmax, xlogy

KINDS = ["squared", "binary", "multinomial"]


@dataclass
class Task:
    """A dense problem, exactly as the solver is to take it with standardize=False."""

    X: np.ndarray
    y: np.ndarray
    loss: str = "logistic"
    sample_weight: np.ndarray | None = None
    keep: list = field(default_factory=list)
    fit_intercept: bool = True

    def __post_init__(self):
        weights = np.ones(len(self.y)) if self.sample_weight is None else self.sample_weight
        rows = weights > 0
        self.shares = (weights[rows] / weights.sum())[:, None]
        self.design = np.column_stack([self.X[rows], np.ones(rows.sum())])
        self.targets = self.y[rows, None]
        if self.loss == "logistic":
            self.targets = (self.targets == np.unique(self.targets)).astype(float)
        self.outputs = 1 if self.targets.shape[1] <= 2 else self.targets.shape[1]
        self.bounded = [j for j in range(self.X.shape[1]) if j not in self.keep]
        self.free = [*self.keep] + [self.X.shape[1]] * self.fit_intercept

    @property
    def options(self):
        names = ("loss", "sample_weight", "keep", "fit_intercept")
        return {name: getattr(self, name) for name in names} | {"standardize": False}

    @property
    def null_loss(self):
        means = (self.shares * self.targets).sum(axis=0)
        if self.loss == "squared":
            return (self.shares * (self.targets - means) ** 2).sum() / 2
        return -xlogy(means, means).sum()

    def scores(self, coef, intercept):
        model = np.column_stack([np.atleast_2d(coef), np.atleast_1d(intercept)])
        scores = self.design.astype(np.longdouble) @ model.T
        return (scores - scores[:, :1] * (self.outputs > 1)).astype(float)

    def derivatives(self, scores):
        """The mean loss, its derivatives by the scores, and each row's Hessian."""
        if self.loss == "squared":
            errors = scores - self.targets
            return (self.shares * errors**2).sum() / 2, self.shares * errors, self.shares[..., None]
        padded = np.column_stack([0 * scores, scores]) if self.outputs == 1 else scores
        logs = log_softmax(padded, axis=1)
        p = np.exp(logs)[:, -self.outputs :]
        hessians = self.shares[..., None] * p[..., None] * (np.eye(self.outputs) - p[:, None])
        residuals = self.shares * (p - self.targets[:, -self.outputs :])
        return -(self.shares * self.targets * logs).sum(), residuals, hessians

    def optimise(self, scores, columns):
        """Minimise the loss over these columns' weights, with no bound, by damped Newton steps."""
        block = self.design[:, columns]
        block = block / np.maximum(np.linalg.norm(block, axis=0), 1e-300)
        basis, sizes, _ = np.linalg.svd(block, full_matrices=False)
        basis = basis[:, sizes > 1e-12]
        size = basis.shape[1] * self.outputs
        for _ in range(60 if size else 0):
            loss, residuals, hessians = self.derivatives(scores)
            hessian = np.einsum("ia,ib,ikl->akbl", basis, basis, hessians, optimize=True)
            gradient = (basis.T @ residuals).ravel()
            step = np.linalg.lstsq(hessian.reshape(size, size), gradient, rcond=1e-14)[0]
            move = basis @ step.reshape(-1, self.outputs)
            while self.derivatives(scores - move)[0] > loss * (1 + 1e-14):
                move /= 2
            scores = scores - move
            if step @ gradient < 1e-22 * loss or loss < 1e-12 * self.null_loss:
                break
        return scores

    def gap(self, coef, intercept, bound):
        """A bound on the fit's loss above the optimum: g·w + z·max|g|, or else with no bound."""
        scores = self.scores(coef, intercept)
        loss = self.derivatives(scores)[0]
        refined, residuals, _ = self.derivatives(self.optimise(scores, self.free))
        gradient = residuals.T @ self.design[:, self.bounded]
        linear = (gradient * np.atleast_2d(coef)[:, self.bounded]).sum()
        gap = min(loss - refined + linear + bound * np.abs(gradient).max(initial=0), loss)
        if gap <= 1e-6 * self.null_loss:
            return gap
        return min(gap, loss - self.derivatives(self.optimise(scores, self.bounded + self.free))[0])

    def cvxpy_loss(self, bound):
        """The loss of Clarabel's solution, pulled inside the ball: never below the optimum."""
        import cvxpy as cp

        model = cp.Variable((self.design.shape[1], self.outputs))
        scores = self.design @ model
        if self.loss == "squared":
            rows = cp.square(scores - self.targets)[:, 0] / 2
        elif self.outputs == 1:
            rows = cp.logistic(cp.multiply(1 - 2 * self.targets[:, 1:], scores))[:, 0]
        else:
            observed = cp.sum(cp.multiply(self.targets, scores), axis=1)
            rows = cp.log_sum_exp(scores, axis=1) - observed
        limits = [cp.sum(cp.abs(model[self.bounded])) <= bound]
        limits += [] if self.fit_intercept else [model[-1] == 0]
        with warnings.catch_warnings(action="ignore"):  # Its accuracy is judged by the caller.
            cp.Problem(cp.Minimize(self.shares[:, 0] @ rows), limits).solve(solver="CLARABEL")
        found = model.value
        found[self.bounded] *= min(1, bound / max(np.abs(found[self.bounded]).sum(), 1e-300))
        return self.derivatives(self.design @ found)[0]


def plain_task(kind, rows, features, seed=0, **options):
    """Correlated Gaussian columns, the first three of which drive a noisy target."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((rows, features)) + 0.5 * rng.standard_normal((rows, 1))
    scores = X[:, :3] @ rng.normal(0, 0.6, (3, 3)) + rng.gumbel(size=(rows, 3))
    if kind == "squared":
        return Task(X, scores[:, 0], "squared", **options)
    return Task(X, scores[:, : 2 if kind == "binary" else 3].argmax(axis=1), **options)
