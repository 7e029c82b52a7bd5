"""Held-out scores, stability and stand-ins."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge, lars_path
from sklearn.metrics import confusion_matrix, r2_score
from sklearn.preprocessing import StandardScaler

from l1core import InputError, select_features
from l1core.data.examples import load_example
from l1core.selection.cross_validation import learn_lists
from l1core.selection.folds import half_samples
from l1core.selection.recommendation import _choose_and_predict


def first_list_by_lars(X, y, length):
    coefs = lars_path(StandardScaler().fit_transform(X), y - y.mean(), method="lasso")[2].T
    return next(np.flatnonzero(coef) for coef in coefs if np.count_nonzero(coef) == length)


@pytest.mark.parametrize("target", ["level", "outcome", "grade"])
def test_a_held_out_row_changes_nothing_learned_in_its_fold(clinic, target):
    frame = clinic(target)
    before = select_features(frame, target, l1_bound=0).analysis.evidence
    split = before.splits[0]
    row, other_target = split.test[0], frame[target][frame[target] != frame[target][split.test[0]]]
    frame.loc[row, ["dose", "noise0", "noise1", "site"]] = [1e6, 50.0, np.nan, "A new site"]
    frame.loc[row, target] = other_target.iloc[0]
    after = select_features(frame, target, l1_bound=0).analysis.evidence
    studies = before.study, after.study

    one, other = (learn_lists(s.sample(split.train, split.test), np.arange(8)) for s in studies)
    np.testing.assert_array_equal(one.weights, other.weights)
    np.testing.assert_array_equal(one.intercept, other.intercept)
    (length, scores), (new_length, new_scores) = (_choose_and_predict(s, split, 0) for s in studies)
    assert length == new_length
    np.testing.assert_array_equal(scores[:, 1:], new_scores[:, 1:])
    assert (scores[:, 0] != new_scores[:, 0]).all()

    trained_on_it = (learn_lists(s.sample(split.test), np.arange(8)).intercept for s in studies)
    assert not np.array_equal(*trained_on_it)


def test_a_score_is_that_of_lists_chosen_inside_the_folds(example):
    analysis = example("diabetes")
    X, y = analysis.table.frame.iloc[:, :-1].to_numpy(float), analysis.dataset.target.values
    actual, predicted = [], []
    for split in analysis.evidence.splits:
        listed = X[:, first_list_by_lars(X[split.train], y[split.train], 4)]
        scaled = StandardScaler().fit(listed[split.train]).transform(listed)
        predicted += [
            *Ridge(1).fit(scaled[split.train], y[split.train]).predict(scaled[split.test])
        ]
        actual += [*y[split.test]]
    expected = pytest.approx(r2_score(actual, predicted), abs=1e-6)
    assert analysis.select(n_features=4).score == expected
    assert analysis.curves.set_index("n_features").loc[4, "R²"] == expected
    assert analysis.baselines["no features"].score == pytest.approx(0, abs=0.01)


def test_only_the_recommended_score_is_nested(cancer):
    recommended = cancer.select()
    assert len(recommended.validation.fold_lengths) == 15
    assert recommended.score > 0.985
    assert not cancer.select(recommended.l1_bound).validation.is_nested


def test_the_recommendation_does_not_hang_on_the_seed(example):
    lengths = [len(example("diabetes", seed=seed).select().features) for seed in range(6)]
    assert max(lengths) - min(lengths) <= 1


@pytest.mark.parametrize("seed", [4, 33])
def test_the_recommendation_waits_for_an_early_proxy_to_leave(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((300, 12))
    X += rng.standard_normal((300, 3)) @ rng.standard_normal((3, 12))
    frame = pd.DataFrame(X).add_prefix("x")
    frame["y"] = X[:, :3] @ [1, -1, 1] + rng.standard_normal(300)
    selection, truth = select_features(frame, "y"), {"x0", "x1", "x2"}
    assert set(selection.features) == truth != set(selection.analysis.select(n_features=3).features)
    assert select_features(frame, "y", l1_bound=selection.l1_bound).features == selection.features


def test_a_list_does_not_depend_on_how_far_the_path_was_traced():
    frame = load_example("breast_cancer").table
    traced = select_features(frame, "diagnosis", l1_bound=1).analysis
    assert traced.path.is_complete
    for length in (None, 1, 4, 9, 20):
        fresh = select_features(frame, "diagnosis", n_features=length)
        assert repr(fresh) == repr(traced.select(n_features=length))


def test_class_reports_use_the_positive_share_unless_told_otherwise(clinic):
    frame = clinic("outcome")
    frame.loc[:9, "outcome"] = None
    selection = select_features(frame, "outcome", n_features=2)
    validation = selection.validation
    assert selection.threshold == (frame["outcome"] == "bad").sum() / 390
    for threshold in (None, 0.8):
        table = validation.predictions(threshold)
        assert table["actual"].tolist() == frame["outcome"][10:].tolist()
        assert table.index.tolist() == list(range(10, 400))
        called = table["probability of bad"] > (threshold or selection.threshold)
        assert (table["prediction"] == "bad").equals(called)
        counts = confusion_matrix(table["actual"], table["prediction"], labels=["good", "bad"])
        np.testing.assert_array_equal(validation.confusion(threshold), counts)
    assert validation.recall()["bad"] > validation.recall(0.8)["bad"]
    strict = selection.analysis.select(n_features=2, threshold=0.8)
    assert strict.validation.confusion().equals(validation.confusion(0.8))
    assert strict.predict(frame).equals(selection.predict(frame, 0.8))


def test_several_classes_have_a_curve_each_and_a_number_has_none(clinic):
    roc = select_features(clinic("grade"), "grade", n_features=3).validation.roc()
    assert roc.groupby("class")["true_positive_rate"].last().to_dict() == {
        "low": 1,
        "mid": 1,
        "top": 1,
    }
    with pytest.raises(InputError, match="no classes"):
        select_features(clinic("level"), "level", n_features=3).validation.roc()


def test_stability_counts_the_halves_whose_own_path_has_the_feature(example):
    analysis = example("diabetes")
    X, y = analysis.table.frame.iloc[:, :-1].to_numpy(float), analysis.dataset.target.values
    halves = [split.train for split in half_samples(analysis.evidence.study, 0, 50)]
    chosen = np.concatenate([first_list_by_lars(X[rows], y[rows], 5) for rows in halves])
    expected = pd.Series(np.bincount(chosen, minlength=10) / 100, analysis.dataset.sources)
    stability = analysis.select(n_features=5).stability
    ours = stability.table.set_index("feature")["chosen"]
    # Two features that enter within one step of a half's path are ranked by weight.
    np.testing.assert_allclose(ours, expected[ours.index], atol=0.03)
    assert (stability.table["verdict"] == "stable").equals(stability.table["same_sign"] >= 0.6)


def test_a_feature_with_no_effect_is_chosen_with_either_sign(clinic):
    table = select_features(clinic("level"), "level", l1_bound=50).stability.table.set_index(
        "feature"
    )
    assert (table["chosen"] > 0.95).all()
    assert (table.loc[["dose", "site", "sex"], "same_sign"] == 1).all()
    assert table["same_sign"].min() < 0.7


def test_correlated_columns_stand_in_for_each_other(cancer):
    selection = cancer.select(n_features=2)
    frame = cancer.table.frame
    for feature, others in selection.stand_ins.items():
        assert others
        for other, correlation in others.items():
            assert correlation == pytest.approx(frame[feature].corr(frame[other]))
    assert {"worst perimeter", "worst area"} <= set(cancer.select().stand_ins["worst radius"])
    table = selection.stability.table
    assert (table["with_stand_ins"] >= table["chosen"]).all()
    assert (table["with_stand_ins"] > table["chosen"] + 0.1).any()
    often = cancer.select(n_features=1).stability.often_chosen
    assert set(often["feature"]) <= set(frame) - set(cancer.select(n_features=1).features)


def test_a_category_can_stand_in_for_the_number_that_it_bins(clinic):
    frame = clinic("level")
    frame["band"] = pd.qcut(frame["dose"], 8, list("abcdefgh")).astype(str)
    expected = frame["dose"].corr(frame["dose"].groupby(frame["band"]).transform("mean"))
    selection = select_features(frame, "level", n_features=1)
    assert selection.stand_ins == {"dose": {"band": pytest.approx(expected)}}
