import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

from l1core.optim.newton import NewtonSolver
from l1core.optim.path import trace_path
from l1core.optim.problem import make_problem
from l1core.optim.ridge import fit_ridge
from tests.optim.oracle import KINDS, plain_task


@pytest.mark.parametrize("kind", KINDS)
def test_a_solver_can_be_moved_up_and_down(kind):
    task = plain_task(kind, 80, 150, keep=[7])
    solver = NewtonSolver(make_problem(task.X, task.y, task.loss, keep=task.keep))
    fits = solver.solve([3, 2.5, 2.5, 40, 0.1, 0, 1e9, 6, 5.9, 7])
    assert fits.converged.all()
    for i, bound in enumerate(fits.bounds):
        weights = np.zeros((task.outputs, 150))
        weights[:, fits.columns] = fits.weights[i]
        assert np.abs(weights[:, task.bounded]).sum() <= bound * (1 + 1e-12)
        assert task.gap(weights, fits.intercept[i], bound) <= 1e-6 * task.null_loss


def test_a_path_stops_once_its_list_is_long_enough(cancer):
    fits = trace_path(NewtonSolver(make_problem(*cancer[:2], "logistic")), max_columns=6)
    counts = np.count_nonzero(fits.weights[:, 0], axis=1)
    assert counts[:-1].max() <= 6 < counts[-1]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rows", [60, 900])
def test_ridge_fits_agree_with_scikit_learn(kind, rows):
    task = plain_task(kind, rows, 7)
    sets = np.array([[1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 1, 1, 1], [0, 1, 0, 1, 0, 0, 1]], bool)
    fits = fit_ridge(task.X + 3, task.y, task.loss, sets)
    for chosen, weights, intercept in zip(sets, fits.weights, fits.intercept, strict=True):
        model = (
            Ridge()
            if kind == "squared"
            else LogisticRegression(solver="newton-cholesky", tol=1e-12)
        )
        model.fit(task.X[:, chosen] + 3, task.y)
        np.testing.assert_allclose(weights[:, chosen], np.atleast_2d(model.coef_), atol=1e-6)
        np.testing.assert_allclose(intercept, model.intercept_, atol=1e-5)
        assert not weights[:, ~chosen].any()
