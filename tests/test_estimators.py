import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

from l1core import InputError, L1BallLogisticRegression, L1BallRegression, l1_ball_path
from tests.optim.oracle import KINDS, plain_task

SOLVERS = ["newton", "projected-gradient"]


@pytest.fixture(scope="module")
def cancer():
    return load_breast_cancer(return_X_y=True)


@parametrize_with_checks([L1BallLogisticRegression(), L1BallRegression()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("keep", [(), (1,)])
def test_both_solvers_agree_with_cvxpy_and_keep_a_history(solver, kind, keep):
    task = plain_task(kind, 100, 10, keep=list(keep), sample_weight=np.arange(100) % 3)
    estimator = L1BallRegression if kind == "squared" else L1BallLogisticRegression
    model = estimator(1.2, solver=solver, standardize=False, keep=keep)
    history = model.fit(task.X, task.y, task.sample_weight).history_
    optimum = task.cvxpy_loss(1.2)
    assert model.converged_
    assert task.gap(model.coef_, model.intercept_, 1.2) <= 1e-6 * task.null_loss
    assert history["loss"][-1] == pytest.approx(optimum, abs=1e-6)
    assert (np.subtract(history["loss"], history["gap"]) <= optimum + 1e-12).all()
    assert history["gap"][-1] == model.gap_
    assert history["l1_norm"][-1] == pytest.approx(np.abs(model.weights[..., task.bounded]).sum())
    assert history["non_zeros"][-1] == np.count_nonzero(model.weights[..., task.bounded])
    assert {len(values) for values in history.values()} == {model.n_iter_}


def test_attributes_have_scikit_learns_shapes_and_the_datas_units(cancer):
    model, path = L1BallLogisticRegression(5).fit(*cancer), l1_ball_path(*cancer, [5], tol=1e-12)
    assert (model.coef_.shape, model.intercept_.shape, model.weights.shape) == (
        (1, 30),
        (1,),
        (30,),
    )
    np.testing.assert_allclose(model.coef_[0] * cancer[0].std(axis=0), model.weights)
    np.testing.assert_allclose(model.coef_, path.coef, rtol=1e-7)
    X, y = load_diabetes(return_X_y=True)
    regression = L1BallRegression(0.6).fit(X, y)
    assert (regression.coef_.shape, np.shape(regression.intercept_)) == ((10,), ())
    assert regression.predict(X).mean() == pytest.approx(y.mean())


def test_a_learning_rate_means_plain_steps(cancer):
    with pytest.warns(ConvergenceWarning, match="learning rate automatic"):
        model = L1BallLogisticRegression(5, 0.01, 200).fit(*cancer)
    assert (model.n_iter_, model.converged_) == (200, False)


@pytest.mark.parametrize("solver", SOLVERS)
def test_stopping_short_warns_with_a_true_gap(cancer, solver):
    with pytest.warns(ConvergenceWarning):
        model = L1BallLogisticRegression(5, max_iter=2, solver=solver).fit(*cancer)
    assert (model.n_iter_, model.converged_) == (2, False)
    assert model.gap_ >= model.history_["loss"][-1] - 0.117080


def test_threshold(cancer):
    X, y = cancer[0], np.array(["malignant", "benign"])[cancer[1]]
    model = L1BallLogisticRegression(2).fit(X, y)
    assert (
        (model.predict(X, threshold=0.2) == "malignant") == (model.predict_proba(X)[:, 1] > 0.2)
    ).all()
    with pytest.raises(InputError, match="probability"):
        model.predict(X, threshold=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"l1_bound": -1}, "zero or more"),
        ({"solver": "sag"}, '"newton"'),
        ({"solver": "newton", "learning_rate": 0.1}, "no learning rate"),
        ({"max_iter": 0}, "above zero"),
        ({"l1_bound": np.inf, "learning_rate": 50}, "diverge"),
    ],
)
def test_bad_parameters(options, message):
    with pytest.raises(InputError, match=message):
        L1BallRegression(**options).fit(*load_diabetes(return_X_y=True))
