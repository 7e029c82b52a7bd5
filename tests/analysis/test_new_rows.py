import copy
import pickle

import numpy as np
import pandas as pd
import pytest

from l1core import InputError, load_model, select_features


def trained_on(write, sep=","):
    x = np.random.default_rng(0).uniform(1, 3, 60).round(2)
    lines = [f"{write(value)}{sep}{round(10 * value + value % 0.07)}" for value in x]
    selection = select_features("\n".join([f"x{sep}y", *lines]).encode(), "y", l1_bound=1)
    return load_model(selection.to_json())


@pytest.mark.parametrize("rows", [b"x\n1,25\n2,5\n", b"id;x\n1;1,250\n2;2,500\n", b"x\n1.25\n2.5"])
def test_decimal_commas_in_a_short_file(rows):
    model = trained_on(lambda value: str(value).replace(".", ","), sep=";")
    np.testing.assert_allclose(model.predict(rows), [12.5, 25], atol=0.5)


@pytest.mark.parametrize("rows", [b"x\n2 lb\n3 lb\n", pd.DataFrame({"x": ["2 lb", "3 lb"]})])
def test_another_unit_is_refused(rows):
    model = trained_on(lambda value: f"{value} kg")
    with pytest.raises(InputError, match="is in 'lb', but the model learned it in 'kg'"):
        model.predict(rows)
    assert model.predict(b"x\n2 kg\n").tolist() == model.predict(b"x\n2\n").tolist()


def test_a_lone_multiplier_is_never_dropped_as_a_unit():
    model = trained_on(lambda value: f"{value}M" if value > 2 else f"{1000 * value:.0f}k")
    assert model.predict(b"x\n2500k\n").tolist() == model.predict(b"x\n2500000\n").tolist()
    with pytest.raises(InputError, match="is in 'M', but the model learned it with no unit"):
        model.predict(b"x\n2.5 M\n")


@pytest.mark.parametrize(
    "rows", [b"x,z\n1,1\nNA,NA\n2,2\n\n,\n3,3", b"x\n1\nNA\n2\n3", b"x,z\n1,1\n1,1\n1,1\n3,3"]
)
def test_every_row_gets_its_prediction(rows):
    predictions = trained_on(str).predict(rows)
    assert len(predictions) == 4
    assert predictions[3] == pytest.approx(30, abs=0.5)


def test_a_code_that_training_never_met_is_missing_and_other_far_values_are_pointed_out():
    notes = []
    predictions = trained_on(str).predictions(pd.DataFrame({"x": [-999, None, 500]}), notes=notes)
    assert predictions.prediction[0] == predictions.prediction[1]
    assert any("1 value over 10 standard" in note for note in notes)


def test_a_top_coded_value_counts_as_its_number():
    rng = np.random.default_rng(0)
    age = rng.integers(60, 100, 400)
    frame = pd.DataFrame({"age": np.where(age >= 90, "90+", age.astype(str)), "frail": age > 85})
    selection = select_features(frame, "frail", l1_bound=2)
    assert selection.score > 0.99
    assert any("a limit counts as its number: '90+' in row" in note for note in selection.notes)
    chances = selection.predict_proba(pd.DataFrame({"age": ["90+", "90"]}))
    assert chances.iloc[0].tolist() == chances.iloc[1].tolist()


@pytest.fixture
def tied_rows():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 3, (891, 7))).add_prefix("x")
    return frame.assign(y=frame.x0 + frame.x1 - frame.x2 + rng.logistic(size=891) > 1)


def test_a_score_does_not_depend_on_what_was_computed_first(tied_rows):
    alone, after = (select_features(tied_rows, "y", n_features=3) for _ in range(2))
    after.analysis.compute("curves")
    assert alone.score == after.score


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_selection_can_be_copied(tied_rows, clone):
    selection = select_features(tied_rows, "y")
    copied = clone(selection)
    assert (copied.features, copied.score) == (selection.features, selection.score)
    assert copied.bound_range == pytest.approx(selection.bound_range)


@pytest.mark.parametrize("labels", [("0", "1"), ("1.0", "2.0"), ("10%", "20%"), ("5 mg", "10 mg")])
def test_labels_that_read_as_numbers_come_back_as_written(labels):
    frame = pd.DataFrame({"x": np.linspace(0.1, 9.9, 40), "y": np.repeat(labels, 20)})
    selection = select_features(frame, "y", l1_bound=3, positive=labels[1])
    assert selection.predict(frame).tolist() == frame["y"].tolist()
