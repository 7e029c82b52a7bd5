import numpy as np
import pandas as pd
import pytest

from l1core import select_features
from l1core.report.evidence import gather_evidence
from l1core.report.sentences import headline, methods_paragraph


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(120, 4)), columns=list("abcd"))
    return frame.assign(y=frame["a"] + rng.normal(size=120))


def labelled(frame, labels):
    return frame.assign(y=pd.qcut(frame["y"], len(labels), labels=False).map(labels.__getitem__))


def test_the_headline_quotes_only_what_is_ready(frame):
    selection = select_features(frame, "y", n_features=2, subsamples=2)
    assert headline(selection) == "2 of 4 features are selected to predict y."
    assert not selection.is_ready("validation")
    ours = f"2 of 4 features predict y with R² {selection.score:.2f}"
    assert headline(selection) == f"{ours}."
    theirs = selection.analysis.baselines["all features"].score
    assert headline(selection) == f"{ours}, against {theirs:.2f} with all 4."


@pytest.mark.parametrize(
    ("labels", "positive", "outcome"),
    [
        (["benign", "malignant"], "malignant", "malignant"),
        (["no", "yes"], None, "y = yes"),
        ([0, 1], None, "y = 1"),
        (["low", "mid", "high"], None, "y"),
        (["low", "mid", "high"], "high", "high"),
    ],
)
def test_the_headline_names_the_positive_class(frame, labels, positive, outcome):
    selection = select_features(labelled(frame, labels), "y", n_features=1, positive=positive)
    selection.compute("validation")
    assert headline(selection).startswith(f"1 of 4 features predicts {outcome} with AUC 0.")


@pytest.mark.parametrize(
    ("choices", "start"),
    [
        ({"l1_bound": 0}, "No feature is selected at the bound 0."),
        ({"l1_bound": 0, "keep": "a"}, "No feature is selected at the bound 0, so y is predicted "),
        ({"l1_bound": 99}, "All 4 features predict y with R² 0."),
        ({"n_features": 1, "keep": "b"}, "1 of 3 features, together with b, predicts y"),
        ({"exclude": list("bcd")}, "The only feature predicts y"),
        ({"exclude": "a"}, "No signal: none of the 3 features predicts y better than chance."),
        ({"keep": "a"}, "No signal: beyond a, none of the 3 features predicts y"),
        ({"exclude": "a", "n_features": 2}, "2 of 3 features predict y no better than chance"),
    ],
)
def test_the_headline_at_the_edges(frame, choices, start):
    selection = select_features(frame, "y", subsamples=2, **choices)
    gather_evidence(selection)
    assert headline(selection).startswith(start)


def test_an_excellent_score_is_not_rounded_to_a_perfect_one(frame):
    selection = select_features(frame.assign(y=frame["a"] + frame["y"] / 20), "y", n_features=1)
    assert 0.995 < selection.score < 0.9995
    assert f"R² {selection.score:.3f}" in headline(selection)


def test_the_methods_follow_the_settings(frame):
    frame = labelled(frame, ["no", "yes"]).assign(who=np.arange(120) // 3, c=np.exp(frame["c"]))
    choices = {"groups": "who", "keep": "b", "log": "c", "seed": 7, "subsamples": 20}
    given = methods_paragraph(select_features(frame, "y", l1_bound=0.5, threshold=0.3, **choices))
    for fact in (
        "3 candidate features in 120 observations from 40 subjects",
        "log scale was used for c",
        "A logistic regression",
        "bounded by 0.5",
        "the intercept and b unconstrained",
        "set by the analyst",
        "each subject's observations together (seed 7)",
        "probability of 0.3.",
        "20 complementary half-samples of subjects",
    ):
        assert fact in given
    assert "nested" not in given
    assert "permutation" not in given
    recommended = methods_paragraph(select_features(frame, "y", **choices))
    assert "nested cross-validation" in recommended
    assert "analyst" not in recommended


def test_the_methods_own_up_to_missing_values(frame):
    frame.loc[:4, "b"], frame.loc[10:11, "y"] = -999, np.nan
    methods = methods_paragraph(select_features(frame, "y", exclude="a"))
    assert "Where -999 appeared as a code" in methods
    assert "left out 2 observations" in methods
    assert "shown signal" not in methods
