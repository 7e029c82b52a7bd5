"""Three ways to one number, and what is shown around it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso, lars_path

from l1core import InputError, select_features
from l1core.data.notes import Alert


@pytest.fixture(scope="module")
def diabetes(example):
    return example("diabetes")


@pytest.fixture(scope="module")
def lars(diabetes):
    """The exact path's knots, and the list between each and the next."""
    coefs = lars_path(diabetes.sample.X, diabetes.sample.y, method="lasso")[2].T
    names = np.array(diabetes.dataset.sources)
    return np.abs(coefs).sum(axis=1), [set(names[c != 0]) for c in coefs[1:] + coefs[:-1]]


def test_a_bound_gives_the_published_list_and_loss(cancer):
    selection = cancer.select(2)
    assert set(selection.features) == {
        "worst concave points", "worst radius", "mean concave points", "worst texture",
    }  # fmt: skip
    assert selection.loss == pytest.approx(0.248132, abs=1e-6)
    assert selection.converged
    sizes = selection.table["weight"].abs()
    assert sizes.is_monotonic_decreasing
    assert sizes.sum() == pytest.approx(2)


@pytest.mark.parametrize("count", range(30))
def test_any_count_is_met_at_a_bound_that_repeats_it(cancer, count):
    selection = cancer.select(n_features=count)
    assert len(selection.features) == count
    assert cancer.select(selection.l1_bound).features == selection.features


def test_two_features_that_enter_close_together_are_told_apart(real_data):
    selection = select_features(real_data / "tables" / "SAheart.data", "chd", n_features=2)
    assert selection.features == ["age", "famhist"]
    assert selection.analysis.path.features == (
        "age", "famhist", "tobacco", "ldl", "typea", "sbp", "obesity", "adiposity", "alcohol",
    )  # fmt: skip


def test_a_count_that_no_bound_gives_is_said_so(cancer):
    twins = pd.DataFrame({"a": [1, 1, -1, -1] * 5, "b": [1, -1, 1, -1] * 5})
    together = select_features(
        twins.assign(y=1.5 * twins.a + 1.5 * twins.b), "y", n_features=1, task="regression"
    )
    for selection, count in ((together, 2), (cancer.select(n_features=31), 29)):
        assert len(selection.features) == count
        assert isinstance(selection.notes[0], Alert)
        assert "No bound gives exactly" in selection.notes[0]


def test_ranges_events_and_the_last_bound_agree_with_lars(diabetes, lars):
    knots, lists = lars
    for low, high, expected in zip(knots, [*knots[1:-1], np.inf], lists, strict=False):
        selection = diabetes.select((low + min(high, knots[-1])) / 2)
        assert set(selection.features) == expected
        assert selection.bound_range == pytest.approx((low, high), rel=1e-3)
    changes = [(one ^ other).pop() for one, other in zip([set(), *lists], lists, strict=False)]
    assert diabetes.path.events["feature"].tolist() == changes
    assert diabetes.path.events["event"].tolist().count("leaves") == 1
    np.testing.assert_allclose(diabetes.path.events["bound"], knots[:-1], rtol=0.03)
    assert diabetes.final_bound == pytest.approx(knots[-1], rel=1e-4)
    assert diabetes.rule_of_thumb == pytest.approx(np.sqrt(10))


def test_next_in_line_is_what_enters_next(diabetes, lars):
    knots, lists = lars
    for place in range(6):
        for bound in (knots[place] * 1.001 + 1e-6, knots[place + 1] * 0.999):
            following = diabetes.select(bound).next_in_line["feature"]
            assert {following[0]} == lists[place + 1] - lists[place]


def test_the_multiplier_is_the_lassos_lambda(diabetes):
    selection = diabetes.select(0.7)
    lasso = Lasso(selection.multiplier, tol=1e-12).fit(diabetes.sample.X, diabetes.sample.y)
    assert np.abs(lasso.coef_).sum() == pytest.approx(0.7, rel=1e-6)


def test_the_path_holds_the_tables_weights(clinic):
    analysis = select_features(clinic("outcome"), "outcome", l1_bound=1).analysis
    path = analysis.path
    row = int(np.argmax(path.n_features == 4))
    table = analysis.select(path.bounds[row]).table
    on_path = dict(zip(path.features, path.weights[row], strict=True))
    assert [on_path[name] for name in table["feature"]] == pytest.approx(table["weight"].tolist())


def test_lists_longer_than_the_traced_path_can_be_selected():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 140))).add_prefix("x")
    frame["y"] = frame.sum(axis=1) + rng.normal(size=300)
    selection = select_features(frame, "y", n_features=120, subsamples=2)
    analysis = selection.analysis
    assert not analysis.path.is_complete
    assert len(selection.features) == len(selection.stability.table) == 120
    low, high = selection.bound_range
    assert [
        len(analysis.select(z).features) == 120 for z in (low * 0.999, low, high, high * 1.001)
    ] == [False, True, True, False]
    assert analysis.select(analysis.final_bound * 2).bound_range[1] == np.inf
    assert "does not bind" in analysis.select(analysis.final_bound * 2).notes[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"l1_bound": 1, "n_features": 2}, "not both"),
        ({"l1_bound": -1}, "zero or more"),
        ({"l1_bound": np.nan}, "zero or more"),
        ({"l1_bound": np.inf}, "infinite"),
        ({"n_features": 2.5}, "whole number"),
        ({"seed": -1}, "whole number"),
        ({"n_jobs": 0}, "number of threads"),
        ({"subsamples": 3}, "even number"),
        ({"threshold": 0.5}, "two classes"),
    ],
)
def test_bad_arguments_are_named(clinic, arguments, message):
    with pytest.raises(InputError, match=message):
        select_features(clinic("level"), "level", **arguments)
