"""Results that were computed with CVXPY and Clarabel, or published."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine

from l1core import l1_ball_path


def test_breast_cancer(cancer):
    path = l1_ball_path(*load_breast_cancer(return_X_y=True), [1, 2, 5, 10])
    np.testing.assert_allclose(path.loss, [0.380913, 0.248132, 0.117080, 0.069352], atol=1e-6)
    lists = [set(cancer[2][weights != 0]) for weights in path.weights]
    assert lists[0] == {"worst concave points", "worst radius", "worst perimeter"}
    assert lists[1] == lists[0] - {"worst perimeter"} | {"mean concave points", "worst texture"}
    later = {"radius error", "worst smoothness", "worst symmetry", "worst concavity"}
    assert lists[2] == lists[1] | later
    assert len(lists[3]) == 12


def test_breast_cancer_without_an_intercept(cancer):
    path = l1_ball_path(*cancer[:2], [5], fit_intercept=False)
    assert path.loss[0] == pytest.approx(0.130167, abs=1e-6)
    assert np.count_nonzero(path.weights) == 8
    assert path.intercept[0] == 0


def test_wine():
    path = l1_ball_path(*load_wine(return_X_y=True), [2, 6])
    np.testing.assert_allclose(path.loss, [0.541853, 0.164750], atol=1e-6)
    assert path.weights.shape == path.coef.shape == (2, 3, 13)


def test_diabetes_of_efron_and_others():
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    path = l1_ball_path(X, y, [1000, 1e4], loss="squared", standardize=False)
    found = {name: w for name, w in zip(X, path.coef[0], strict=True) if w}
    published = {"bmi": 456.53, "s5": 394.80, "bp": 113.63, "s3": -35.04}
    assert found == pytest.approx(published, abs=0.005)
    assert np.abs(path.coef[1]).sum() == pytest.approx(3460.0, abs=0.05)
    assert path.multiplier[1] == 0


def test_prostate_of_lasso2(real_data):
    table = pd.read_csv(real_data / "tables" / "prostate.data", sep="\t", index_col=0)
    table.loc[32, "lweight"] = 6.1076
    X = table.iloc[:, :8]
    path = l1_ball_path(X / X.std(), table.lpsa, [0.9219925], loss="squared", standardize=False)
    published = [0.4937, 0.2682, 0, 0.0093, 0.4551, 0, 0, 0.0002]
    np.testing.assert_allclose(path.coef[0] / X.std(), published, atol=5e-5)
    assert np.count_nonzero(path.coef) == 5
    assert path.intercept[0] == pytest.approx(0.7285, abs=5e-5)
    assert path.multiplier[0] * len(X) == pytest.approx(13.058, abs=5e-4)


def test_heart_disease_of_glmpath(real_data):
    table = pd.read_csv(real_data / "tables" / "SAheart.data", index_col=0)
    X = table.drop(columns="chd").assign(famhist=table.famhist == "Present").astype(float)
    path = l1_ball_path(X / X.std(), table.chd, [0, 1.81682, 2.70460, 2.77670], standardize=False)
    deviances = [596.1084, 478.4425, 472.1678, 472.1400]
    np.testing.assert_allclose(2 * len(X) * path.loss, deviances, atol=2e-4)
    fine = l1_ball_path(X / X.std(), table.chd, np.arange(0, 2.8, 0.001), standardize=False)
    order = X.columns[np.argsort((fine.weights != 0).argmax(axis=0))]
    assert " ".join(order) == "age famhist tobacco ldl typea sbp obesity adiposity alcohol"
