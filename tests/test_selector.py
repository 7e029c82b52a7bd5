import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from l1core import InputError, L1BallSelector, select_features


@pytest.mark.filterwarnings("ignore:No features were selected")  # Some checks fit noise.
@parametrize_with_checks(
    [L1BallSelector(), L1BallSelector(l1_bound=1), L1BallSelector(n_features=1)]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("load", [load_breast_cancer, load_wine, load_diabetes])
@pytest.mark.parametrize("request_", [{}, {"l1_bound": 1.5}, {"n_features": 4}])
def test_it_selects_what_select_features_does(load, request_):
    data = load(as_frame=True)
    selector = L1BallSelector(**request_).fit(data.data, data.target)
    selection = select_features(data.frame, "target", **request_)
    assert set(selector.get_feature_names_out()) == set(selection.features)
    assert selector.l1_bound_ == selection.l1_bound


@pytest.mark.parametrize("storage", [sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize("classes", [True, False])
def test_sparse_input_selects_the_same_and_stays_sparse(storage, classes):
    rng = np.random.default_rng(0)
    X = rng.poisson(0.15, (600, 300))
    y = X[:, 3] - X[:, 70] + X[:, 200] + rng.normal(0, 0.3, 600)
    y = y > 0.3 if classes else y
    selector = L1BallSelector().fit(storage(X), y)
    assert selector.get_support(indices=True).tolist() == [3, 70, 200]
    dense = L1BallSelector(selector.l1_bound_).fit(X, y)
    np.testing.assert_allclose(selector.weights_, dense.weights_, atol=1e-6)
    assert sparse.issparse(selector.transform(storage(X)))


def test_it_works_in_a_cross_validated_pipeline():
    pipeline = make_pipeline(L1BallSelector(), StandardScaler(), LogisticRegression())
    X, y = load_breast_cancer(return_X_y=True)
    assert cross_val_score(pipeline, X, y, scoring="roc_auc", cv=3).mean() > 0.98


def test_kept_columns_pass_and_are_not_counted():
    selector = L1BallSelector(n_features=2, keep=(0,)).fit(*load_diabetes(return_X_y=True))
    assert selector.get_support(indices=True).tolist() == [0, 2, 8]


def test_groups_stop_it_from_memorising_subjects():
    rng = np.random.default_rng(0)
    subject = np.repeat(np.arange(30), 5)
    X, y = rng.normal(size=(30, 40))[subject], subject % 2
    assert L1BallSelector().fit(X, y).get_support().any()
    assert not L1BallSelector().fit(X, y, groups=subject).get_support().any()


def test_a_count_that_cannot_be_met_warns():
    with pytest.warns(UserWarning, match="No bound gives exactly 11 features; selected 10"):
        L1BallSelector(n_features=11).fit(*load_diabetes(return_X_y=True))


@pytest.mark.parametrize(
    "arguments", [{"l1_bound": 1, "n_features": 1}, {"loss": "hinge"}, {"keep": (99,)}]
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        L1BallSelector(**arguments).fit(*load_wine(return_X_y=True))
