import numpy as np
import pytest
from scipy.special import expit

from l1core import Analysis, Settings, l1_ball_projection
from l1core.analysis.training import train, two_feature_picture
from l1core.data.examples import load_example
from l1core.data.table import table_from_frame
from tests.dashboard import tables


def analysis_of(name, **settings):
    example = load_example(name)
    return Analysis(example.table, Settings(example.target, **settings))


@pytest.mark.parametrize(
    ("name", "settings"), [("breast_cancer", {}), ("wine", {}), ("diabetes", {"keep": "age"})]
)
def test_the_automatic_run_ends_on_the_optimums_lines(name, settings):
    run = train(analysis_of(name, **settings), 0.8)
    assert (run.converged, run.dropped, run.added) == (True, (), ())
    for measure in ("non_zeros", "l1_norm", "loss"):
        assert run.history[measure][-1] == pytest.approx(run.optimum[measure], abs=1e-6)
    assert run.history["gap"][-1] <= run.optimum["gap"]


def test_a_fixed_run_keeps_the_features_that_textbook_steps_do():
    analysis = analysis_of("breast_cancer")
    X, y = analysis.sample.X, analysis.sample.y
    weights, intercept = np.zeros(30), np.log(y.mean() / (1 - y.mean()))
    for _ in range(1_000):
        errors = (expit(X @ weights + intercept) - y) / len(y)
        weights = l1_ball_projection(weights - 0.01 * X.T @ errors, 5)
        intercept -= 0.01 * errors.sum()
    run, best = train(analysis, 5, 0.01, 1_000), set(analysis.select(5).features)
    reached = {analysis.dataset.sources[column] for column in weights.nonzero()[0]}
    assert (set(run.features), run.converged) == (reached, False)
    assert (set(run.dropped), set(run.added)) == (reached - best, best - reached)


@pytest.mark.parametrize("name", ["breast_cancer", "wine", "diabetes", "wide"])
def test_the_pictures_steps_stay_in_the_diamond_and_end_at_its_lowest_point(name):
    picture = two_feature_picture(analysis_of(name))
    assert np.abs(picture.iterates).sum(axis=1).max() <= picture.bound * (1 + 1e-12)
    assert picture.iterates[-1] == pytest.approx(picture.optimum, abs=0.01 * picture.bound)
    is_inside = np.abs(np.meshgrid(*picture.axes)).sum(axis=0) <= picture.bound
    assert picture.losses.min() < picture.optimal_loss <= picture.losses[is_inside].min()
    assert picture.optimal_loss == pytest.approx(picture.losses[is_inside].min(), rel=0.1)


def test_one_feature_makes_no_picture():
    table = table_from_frame(tables.prices()[["x1", "price"]])
    assert two_feature_picture(Analysis(table, Settings("price"))) is None
