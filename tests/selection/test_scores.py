import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn import metrics

from l1core.selection.cross_validation import HeldOut
from l1core.selection.folds import checked_splits
from l1core.selection.scores import measure, roc_curve


def held_out_from(study, scores):
    splits = checked_splits(study, 0)[:5]
    return HeldOut(splits, [scores[None, split.test] for split in splits])


@pytest.mark.parametrize("n_classes", [2, 4])
def test_class_measures_are_scikit_learns_averaged_over_folds(make_study, n_classes):
    rng = np.random.default_rng(0)
    y = np.arange(200) % n_classes
    scores = (rng.normal(size=(200, n_classes)) + np.eye(n_classes)[y]).round(1)  # With ties.
    if n_classes == 2:
        scores, threshold = scores[:, 1:], 0.6
        probability = expit(scores[:, 0])
        called = probability > threshold
    else:
        scores, threshold = scores + rng.normal(size=scores.shape), None
        probability = softmax(scores, axis=1)
        called = probability.argmax(axis=1)
    study = make_study(scores, y, n_classes)
    held_out = held_out_from(study, scores)
    ours = measure(study, held_out, threshold)
    tests = [split.test for split in held_out.splits]
    expected = {
        "AUC": [metrics.roc_auc_score(y[t], probability[t], multi_class="ovr") for t in tests],
        "log loss": [metrics.log_loss(y[t], probability[t]) for t in tests],
        "balanced accuracy": [metrics.balanced_accuracy_score(y[t], called[t]) for t in tests],
    }
    for name, values in expected.items():
        assert ours[name].value[0] == pytest.approx(np.mean(values))
        assert ours[name].spread[0] == pytest.approx(np.std(values))


def test_r2_pools_the_folds(make_study):
    rng = np.random.default_rng(0)
    y = rng.normal(size=103)
    predicted = y + rng.normal(size=103)
    study = make_study(y[:, None], y, 0)
    ours = measure(study, held_out_from(study, predicted[:, None]), None)
    assert ours["R²"].value[0] == pytest.approx(metrics.r2_score(y, predicted))
    assert ours["RMSE"].value[0] == pytest.approx(metrics.root_mean_squared_error(y, predicted))


@pytest.mark.parametrize("digits", [-3, 0, 5])
def test_the_area_under_the_roc_curve_is_the_auc(make_study, digits):
    y = np.arange(300) % 2
    scores = (np.random.default_rng(0).normal(size=300) + y).round(digits)[:, None]
    study = make_study(scores, y, 2)
    held_out = held_out_from(study, scores)
    false, true = roc_curve(study, held_out, 1)
    auc = measure(study, held_out, 0.5)["AUC"].value[0]
    assert np.trapezoid(true, false) == pytest.approx(auc, abs=0.003)  # Half a step of the grid.
