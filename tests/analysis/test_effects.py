"""The refit, in the data's units."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from l1core import InputError, select_features


def test_effects_recover_the_planted_ones_against_the_commonest_level(clinic):
    effects = select_features(clinic("level"), "level", n_features=3).effects.fillna("")
    found = effects.set_index(["feature", "level", "against"])["coefficient"].to_dict()
    assert found == {
        ("dose", "", ""): pytest.approx(0.04, abs=0.003),
        ("site", "A", "B"): pytest.approx(3, abs=0.3),
        ("site", "B", "B"): 0,
        ("site", "C", "B"): pytest.approx(0, abs=0.3),
        ("sex", "f", "m"): pytest.approx(-2, abs=0.3),
    }


def test_the_table_leads_with_each_features_largest_effect(clinic):
    table = select_features(clinic("level"), "level", n_features=3).table.set_index("feature")
    assert table["direction"].to_dict() == {"dose": 1, "site": 1, "sex": -1}
    assert table["level"].dropna().to_dict() == {"site": "A", "sex": "f"}
    assert table.loc["sex", "weight"] < 0


def test_odds_ratios_are_what_the_predictions_do(clinic):
    frame = clinic("outcome")
    selection = select_features(frame, "outcome", n_features=3)
    table = selection.table.set_index("feature")
    base = {"dose": 200.0, "site": "B", "sex": "m"}
    sd = frame["dose"].std(ddof=0)
    changes = [{}, {"dose": 201.0}, {"dose": 200 + sd}, {"site": "A"}, {"sex": "f"}]
    odds = np.exp(logit(selection.predict_proba(pd.DataFrame([base | c for c in changes]))["bad"]))
    expected = (
        table["odds_ratio"]["dose"],
        table["odds_ratio_per_sd"]["dose"],
        *table["odds_ratio"][["site", "sex"]],
    )
    np.testing.assert_allclose(odds[1:] / odds[0], expected)


def test_a_class_effect_is_against_the_geometric_mean_of_the_classes(clinic):
    selection = select_features(clinic("grade"), "grade", n_features=1)
    logs = np.log(selection.predict_proba(pd.DataFrame({"dose": [200.0, 201.0]})))
    change = logs.iloc[1] - logs.iloc[0]
    ours = selection.effects.set_index("class")["coefficient"]
    np.testing.assert_allclose(ours[change.index], change - change.mean(), atol=1e-6)


@pytest.mark.parametrize("labels", [("no", "yes"), (0, 1), (False, True), (-1, 1), (0.5, 2.5)])
def test_predictions_are_the_users_own_labels(clinic, labels):
    frame = clinic("outcome").set_axis(range(1000, 1400))
    frame["outcome"] = frame["outcome"].map({"good": labels[0], "bad": labels[1]})
    selection = select_features(frame, "outcome", n_features=3)
    predicted = selection.predict(frame)
    assert predicted.dtype == frame["outcome"].dtype
    assert (predicted == frame["outcome"]).mean() > 0.85
    assert selection.predict_proba(frame).columns.tolist() == list(labels)


def test_new_rows_need_only_the_listed_columns(clinic):
    frame = clinic("level")
    selection = select_features(frame, "level", n_features=3)
    assert selection.predict(frame[["sex", "dose", "site"]]).equals(selection.predict(frame))
    with pytest.raises(InputError, match="'dose'"):
        selection.predict(frame.drop(columns="dose"))
    with pytest.raises(InputError, match="no probabilities"):
        selection.predict_proba(frame)
