import io
import json
from pathlib import Path

import pandas as pd
import pytest

from l1core import select_features


@pytest.fixture
def selection(patients):
    selection = select_features("patients.csv", "outcome", n_features=3)
    selection.save("model.json")
    patients.drop(columns=["outcome", "age"]).iloc[:40, ::-1].to_csv("new.csv", index=False)
    return selection


def test_predictions_are_the_librarys_with_identifiers(l1core, selection, patients):
    shown = l1core("predict", "model.json", "new.csv")
    frame, rows = pd.read_csv(io.StringIO(shown.out)), patients[:40]
    assert list(frame) == ["id", "prediction", "probability of well", "probability of ill"]
    assert frame["id"].tolist() == rows["id"].tolist()
    assert frame["prediction"].tolist() == selection.predict(rows).tolist()
    assert list(frame["probability of ill"]) == pytest.approx(selection.predict_proba(rows)["ill"])
    assert f"'ill' above a probability of {selection.threshold:.3g}" in shown.err


def test_the_threshold_can_be_changed(l1core, selection):
    shown = l1core("predict", "model.json", "new.csv", "--threshold", "0.9")
    frame = pd.read_csv(io.StringIO(shown.out))
    assert frame["probability of ill"].between(selection.threshold, 0.9).any()
    assert (frame["prediction"] == "ill").equals(frame["probability of ill"] > 0.9)


def test_one_row_with_a_gap_and_a_new_level(l1core, selection):
    Path("one.csv").write_text("name;dose;weight;site\n=cmd;5,5;;east\n", "utf-8")
    shown = l1core("predict", "model.json", "one.csv")
    assert shown.out.splitlines()[1].startswith("'=cmd,")
    assert "median" in shown.err
    assert "'east'" in shown.err


def test_a_file_for_excel(l1core, selection, patients):
    patients.assign(id=[f"{row:03}" for row in range(160)]).to_csv("new.csv", index=False)
    assert l1core("predict", "model.json", "new.csv", "--out", "calls.csv").out == ""
    assert b"\r\n\t007," in Path("calls.csv").read_bytes()
    assert "\n007," in l1core("predict", "model.json", "new.csv").out


@pytest.mark.parametrize("name", ["model.json", "new.csv", "alias"])
def test_no_input_is_written_over(l1core, selection, name):
    Path("alias").symlink_to("model.json")
    before = Path(name).read_bytes()
    assert "is an input" in l1core("predict", "model.json", "new.csv", "--out", name).refusal
    assert Path(name).read_bytes() == before


def test_missing_columns_are_named(l1core, selection, patients):
    patients.drop(columns=["dose", "site"]).to_csv("new.csv", index=False)
    assert "'dose' and 'site'" in l1core("predict", "model.json", "new.csv").refusal


def test_bad_models(l1core, selection):
    Path("cut.json").write_bytes(selection.to_json()[:300])
    newer = json.loads(selection.to_json()) | {"format_version": 2}
    Path("newer.json").write_text(json.dumps(newer), "utf-8")
    assert "damaged" in l1core("predict", "cut.json", "new.csv").refusal
    assert "Upgrade" in l1core("predict", "newer.json", "new.csv").refusal
    assert "not an l1core model" in l1core("predict", "new.csv", "model.json").refusal
    assert "Cannot read the model" in l1core("predict", "absent.json", "new.csv").refusal
