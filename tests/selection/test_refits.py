import cvxpy as cp
import numpy as np
import pytest

from l1core.selection import baseline
from l1core.selection.cross_validation import predict_fold
from l1core.selection.folds import checked_splits
from l1core.selection.refit import refit_list
from l1core.selection.scores import measure
from l1core.selection.workers import Workers


def drawn(rows, columns, n_classes):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns)) * 5 + 3
    latent = X[:, 0] - X[:, 1] + 3 * rng.normal(size=rows)
    if not n_classes:
        return X, 100 + latent
    return X, np.searchsorted(np.quantile(latent, np.arange(1, n_classes) / n_classes), latent)


def ridge_by_cvxpy(X, y, n_classes, ridge):
    outputs = n_classes if n_classes > 2 else 1
    weights, intercept = cp.Variable((X.shape[1], outputs)), cp.Variable((1, outputs))
    scores = X @ weights + np.ones((len(X), 1)) @ intercept
    if n_classes == 0:
        loss = cp.sum_squares(scores[:, 0] - y) / 2
    elif n_classes == 2:
        loss = cp.sum(cp.logistic(cp.multiply(1 - 2 * y, scores[:, 0])))
    else:
        chosen = cp.multiply(np.eye(n_classes)[y], scores)
        loss = cp.sum(cp.log_sum_exp(scores, axis=1)) - cp.sum(chosen)
    cp.Problem(cp.Minimize(loss + ridge / 2 * cp.sum_squares(weights))).solve(cp.CLARABEL)
    return weights.value, intercept.value - (intercept.value.mean() if outputs > 1 else 0)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_the_refit_is_a_light_ridge_on_the_listed_and_kept_columns(make_study, n_classes):
    study = make_study(*drawn(80, 8, n_classes), n_classes, kept=(5,))
    sample = study.sample(study.rows)
    refit = refit_list(sample, np.array([1, 0]))
    weights, _ = ridge_by_cvxpy(sample.X[:, [0, 1, 5]], sample.y, n_classes, 1.0)
    assert refit.columns.tolist() == [0, 1, 5]
    np.testing.assert_allclose(refit.weights[0].T, weights, atol=1e-4)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("most_newton_weights", [0, 300])
@pytest.mark.parametrize("shape", [(60, 10), (30, 50)])
def test_each_route_to_the_baseline_is_the_same_ridge(
    make_study, monkeypatch, n_classes, most_newton_weights, shape
):
    monkeypatch.setattr(baseline, "_MOST_NEWTON_WEIGHTS", most_newton_weights)
    study = make_study(*drawn(*shape, n_classes), n_classes)
    split = checked_splits(study, 0)[0]
    sample = study.sample(split.train, split.test)
    weights, intercept = ridge_by_cvxpy(sample.X, sample.y, n_classes, 5.0)
    expected = sample.test @ weights + intercept
    ours = baseline._predict_fold(study, split, np.array([50.0, 5.0]))[1]
    ours = (ours - sample.target_center) / sample.target_scale
    np.testing.assert_allclose(ours, expected, atol=0.02)


def test_the_baseline_tunes_its_ridge(make_study):
    X, _ = drawn(100, 30, 0)
    for target, explained in ((X.sum(axis=1), 1), (np.random.default_rng(1).normal(size=100), 0)):
        study = make_study(X, target, 0)
        held_out = baseline.all_features_baseline(Workers(study), checked_splits(study, 0))
        assert measure(study, held_out, None)["R²"].value[0] == pytest.approx(explained, abs=0.03)


def test_kept_columns_that_separate_a_fold_leave_it_nothing_to_choose(make_study):
    X, y = drawn(40, 4, 2)
    X[:, 3] = y + np.linspace(0, 0.1, 40)
    study = make_study(X, y, 2, kept=(3,))
    scores = predict_fold(study, checked_splits(study, 0)[0], np.arange(3))
    assert (scores == scores[0]).all()
