"""What users of similar tools ran into."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from l1core import InputError, select_features
from l1core.data.examples import load_example
from l1core.data.notes import Alert


@pytest.mark.parametrize("target", ["level", "outcome", "grade"])
def test_the_recommendation_is_the_planted_list(clinic, target):
    selection = select_features(clinic(target), target)
    assert set(selection.features) == {"dose", "site", "sex"}
    assert selection.score > 0.8


def test_the_planted_genes_are_found_among_thousands(example):
    assert set(example("wide").select().features) == set(load_example("wide").true_features)


def test_a_bound_of_zero_leaves_the_log_odds():
    frame = pd.DataFrame({"x": np.sin(np.arange(100)), "y": [1] * 70 + [0] * 30})
    selection = select_features(frame, "y", l1_bound=0)
    assert selection.features == []
    assert selection.table.empty
    assert selection.stability.table.empty
    assert selection.model.bounded.intercept[0] == pytest.approx(np.log(7 / 3))
    assert selection.score == 0.5


def test_order_and_units_do_not_change_the_list(clinic):
    frame = clinic("outcome")
    changed = [
        frame.sample(frac=1, random_state=0),
        frame[frame.columns[::-1]],
        frame.assign(dose=frame["dose"] * 1000),
        frame.assign(dose=frame["dose"] * 1e-12),
        frame.assign(dose=frame["dose"] + 1e9),
        frame.assign(site=frame["site"].map({"A": "Z", "B": "Y", "C": "A"})),
    ]
    expected = select_features(frame, "outcome", l1_bound=7).features
    assert len(expected) > 3
    for other in changed:
        assert select_features(other, "outcome", l1_bound=7).features == expected


def test_a_level_that_columns_share_has_one_owner_whatever_their_order_or_the_last_bound(real_data):
    frame = pd.read_csv(real_data / "tables" / "telco_churn.csv")
    one, other = (
        select_features(f, "Churn", l1_bound=0).analysis for f in (frame, frame.iloc[:, ::-1])
    )
    bounds = [0.5, 1, 1.5, 2, 3, 5]
    rising = [one.select(z).features for z in bounds]
    assert rising == [other.select(z).features for z in bounds[::-1]][::-1]
    effects = one.select(2).effects.query("level == 'No internet service'")
    assert len(effects) > 2
    np.testing.assert_allclose(effects["coefficient"], 0, atol=1e-12)
    assert one.select(2).predict_proba(frame)["Yes"].groupby(
        frame["InternetService"]
    ).mean().to_numpy() == pytest.approx(
        (frame["Churn"] == "Yes").groupby(frame["InternetService"]).mean().to_numpy(), abs=0.002
    )


@pytest.mark.parametrize("bound", [100, 1e6])
def test_separable_classes_get_a_finite_fit_and_a_note(bound):
    selection = select_features(load_iris(as_frame=True).frame[:100], "target", l1_bound=bound)
    assert np.isfinite(selection.table["odds_ratio"]).all()
    assert any(isinstance(note, Alert) and "classes separate" in note for note in selection.notes)
    assert selection.bound_range[0] <= bound <= selection.bound_range[1]


def test_the_positive_class_is_named_and_can_be_switched(clinic):
    bad, good = (
        select_features(clinic("outcome"), "outcome", l1_bound=2, positive=positive).table
        for positive in (None, "good")
    )
    assert set(bad["class"]) == {"bad"}
    assert set(good["class"]) == {"good"}
    assert (bad["direction"] == -good["direction"]).all()
    np.testing.assert_allclose(bad["odds_ratio"], 1 / good["odds_ratio"], rtol=1e-5)


def test_the_same_table_gives_the_same_output(clinic):
    one, other = (select_features(clinic("grade"), "grade", n_jobs=n_jobs) for n_jobs in (1, 3))
    assert one.to_json() == other.to_json()
    assert one.score == other.score
    pd.testing.assert_frame_equal(one.stability.table, other.stability.table)


def test_exact_copies_are_listed_with_the_first_by_name(clinic):
    frame = clinic("level").rename(columns={"dose": "x1"})
    frame = frame.assign(x2=frame.x1, x3=-frame.x1, x4=2 * frame.x1 + 3)
    row = select_features(frame, "level", n_features=1).table.iloc[0]
    assert (row["feature"], row["copies"]) == ("x1", ("x2", "x3", "x4"))


def test_a_patients_rows_share_a_fold():
    scores = []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        patient = np.repeat(np.arange(30), 5)
        frame = pd.DataFrame(rng.normal(size=(30, 40))[patient] + rng.normal(0, 0.01, (150, 40)))
        frame = frame.assign(patient_id=patient, y=rng.permutation(np.arange(30) % 2)[patient])
        selection = select_features(frame, "y")
        assert selection.analysis.dataset.group_column == "patient_id"
        scores.append(selection.score)
    assert np.mean(scores) == pytest.approx(0.5, abs=0.05)
    assert select_features(frame, "y", groups=None, n_features=15).score > 0.9


@pytest.mark.parametrize(("shape", "count"), [((50, 3), 100), ((100, 2000), 30)])
def test_noise_gets_an_empty_list_and_a_score_near_a_half(shape, count):
    rng = np.random.default_rng(0)
    tables = (
        pd.DataFrame(rng.normal(size=shape)).assign(y=np.arange(shape[0]) % 2) for _ in range(count)
    )
    selections = [select_features(table, "y") for table in tables]
    empty = [selection for selection in selections if not selection.features]
    assert len(empty) >= 0.9 * count
    assert all(each.no_signal and each.notes[0].startswith("No signal") for each in empty)
    assert np.mean([selection.score for selection in selections]) == pytest.approx(0.5, abs=0.03)


def test_a_list_forced_on_noise_scores_no_better_than_chance():
    rng = np.random.default_rng(0)
    tables = (
        pd.DataFrame(rng.normal(size=(100, 500))).assign(y=np.arange(100) % 2) for _ in range(10)
    )
    scores = [select_features(table, "y", n_features=10).score for table in tables]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.06)


def test_a_column_that_is_constant_in_one_fold_does_no_harm(clinic):
    frame = clinic("outcome").assign(flat=0.1, spike=np.r_[5.0, np.zeros(399)])
    selection = select_features(frame, "outcome", l1_bound=50)
    assert "flat" in selection.set_aside
    assert selection.score > 0.9
    assert selection.stability.subsamples == 100


@pytest.mark.parametrize("target", ["level", "outcome", "grade"])
def test_a_single_feature_works(clinic, target):
    selection = select_features(clinic(target)[["dose", target]], target)
    assert selection.features == ["dose"]
    assert selection.bound_range == (0, np.inf)
    assert selection.stability.table["verdict"].tolist() == ["stable"]
    assert selection.score == pytest.approx(
        selection.analysis.baselines["all features"].score, abs=0.01
    )


def test_a_kept_column_is_fitted_freely_and_spends_no_budget(clinic):
    frame = clinic("level")
    selection = select_features(frame, "level", l1_bound=0, keep="dose")
    row = selection.table.iloc[0]
    assert (selection.features, row["feature"], row["kept"]) == ([], "dose", True)
    assert row["weight"] == pytest.approx(frame["dose"].corr(frame["level"]))
    table = select_features(frame, "level", l1_bound=0.1, keep=["dose", "site"]).table
    assert table["weight"][~table["kept"]].abs().sum() == pytest.approx(0.1)
    assert set(select_features(frame, "level", keep="dose").features) == {"site", "sex"}
    assert select_features(frame, "level", keep=["dose", "site", "sex"]).no_signal


@pytest.mark.parametrize("seed", range(60))
def test_small_awkward_tables_end_in_a_whole_result_or_a_message(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([6, 7, 9, 14, 30]))
    frame = pd.DataFrame(rng.normal(size=(rows, 2)).round(seed % 3), columns=["a", "b"])
    frame["word"] = rng.choice(list("pqrs"), rows)
    frame["rare"] = np.where(rng.random(rows) < 0.3, rng.normal(size=rows), np.nan)
    frame["g"] = rng.integers(4, size=rows)
    latent = frame["a"] + rng.choice([0.01, 1]) * rng.normal(size=rows)
    frame["y"] = [
        latent,
        latent > 0,
        np.digitize(latent, [-0.5, 0.5]).astype(str),
        latent.clip(lower=1),
    ][seed % 4]
    options = [{}, {"groups": "g"}, {"keep": "word"}, {"keep": "a"}, {}][seed % 5]
    try:
        analysis = select_features(frame, "y", subsamples=4, **options).analysis
    except InputError:
        return
    for selection in (analysis.select(), analysis.select(n_features=2), analysis.select(1e4)):
        assert selection.table["feature"].tolist() == selection.features + selection.kept
        assert len(selection.stability.table) == len(selection.features)
        assert np.isfinite(selection.score)
        assert len(selection.predict(frame)) == rows
        assert selection.bound_range[0] <= selection.l1_bound <= selection.bound_range[1]
    assert len(analysis.curves) > 0
    assert np.isfinite(analysis.baselines["all features"].score)


def test_missing_codes_do_not_lead_the_list(real_data):
    selection = select_features(real_data / "tables" / "AirQualityUCI.csv", "C6H6(GT)")
    assert selection.features[0] == "PT08.S2(NMHC)"
