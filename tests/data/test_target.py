import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from l1core import InputError
from l1core.data.choices import Choices
from l1core.data.examples import EXAMPLES, load_example
from l1core.data.table import table_from_frame
from l1core.data.target import guess_target


@pytest.mark.parametrize(
    ("names", "guess"),
    [
        (["Class", "b", "c", "d"], ("Class", True)),
        (["a", "Survived", "c", "d"], ("Survived", False)),
        (["a", "b", "c", "d"], ("d", False)),
        (["a", "b", "c", "Year"], ("c", False)),
        (["x", "y", "z", "depth"], ("depth", False)),
        (["label", "b", "target", "d"], ("target", False)),
    ],
)
def test_the_target_is_guessed_and_never_an_identifier_or_empty(frame, names, guess):
    frame = frame.set_axis(names, axis=1).assign(n=range(200), outcome=np.nan, same=1)
    assert guess_target(table_from_frame(frame)) == guess


@pytest.mark.parametrize(
    ("values", "choices", "task", "classes"),
    [
        ([1, 1, 0], {}, "binary", (0, 1)),
        ([-1.0, 1.0, 1.0], {}, "binary", (-1, 1)),
        ([True, True, False], {}, "binary", (False, True)),
        (["Yes", "Yes", "No"], {}, "binary", ("No", "Yes")),
        (["bad", "good", "good"], {}, "binary", ("good", "bad")),
        (["bad", "good", "good"], {"positive": "GOOD"}, "binary", ("bad", "good")),
        ([1, 1, 0], {"positive": "0"}, "binary", (1, 0)),
        ([True, False], {"positive": 0}, "binary", (True, False)),
        ([1, 0, -1], {}, "multiclass", (-1, 0, 1)),
        ([10, 9, 8], {}, "multiclass", (8, 9, 10)),
        (["c", "a", "b"], {"positive": "b"}, "binary", ("not b", "b")),
        ([0, 1, 2], {"task": "regression"}, "regression", ()),
        ([0.5, 1.5, 7], {}, "regression", ()),
        ([100, 250, 900], {}, "regression", ()),
        ([100, 250, 900], {"task": "multiclass"}, "multiclass", (100, 250, 900)),
    ],
)
def test_task_and_classes(frame, build, values, choices, task, classes):
    frame["y"] = np.resize(values, 200)
    target = build(frame, **choices).target
    assert (target.task, json.dumps(target.classes)) == (task, json.dumps(classes))
    if task == "binary":
        assert target.positive == classes[1]
        np.testing.assert_array_equal(target.values, frame["y"] == target.positive)
    elif task == "multiclass":
        np.testing.assert_array_equal(np.array(classes)[target.values], frame["y"])


def test_a_count_that_tails_off_to_one_row_is_a_number(frame, build):
    frame["y"] = np.repeat([0, 1, 2, 3], [120, 64, 15, 1])
    assert build(frame).target.task == "regression"


def test_rows_with_no_target_are_left_out_and_counted(frame, build):
    frame["y"] = frame["a"] + frame["b"]
    frame.loc[[3, 4, 5, 6], "y"] = [np.nan, np.inf, -999, -999]
    dataset = build(frame)
    assert dataset.rows.tolist() == [0, 1, 2, *range(7, 200)]
    assert "Left out 4 rows with no value of 'y'." in dataset.notes


@pytest.mark.parametrize(
    ("values", "choices", "message"),
    [
        (["ill"] * 20, {}, "only one class, 'ill'"),
        (["ill"] + ["well"] * 19, {}, "only one row of class 'ill'"),
        ([2] + [0, 1] * 99 + [0], {}, "only one row of class '?2"),
        ([11] + [0, 1, 2] * 30, {}, "only one row of class '?11"),
        (["a", "b", "a"], {}, "3 rows"),
        (["ill", "well"] * 10, {"task": "regression"}, "needs numbers"),
        (["ill", "well"] * 10, {"positive": "wel"}, "Did you mean 'well'"),
        ([f"p{i}" for i in range(150)], {}, "150 different values"),
    ],
)
def test_an_unusable_target_is_refused(build, rng, values, choices, message):
    with pytest.raises(InputError, match=message):
        build(pd.DataFrame({"a": rng.normal(size=len(values)), "y": values}), **choices)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"keep": ["a"], "exclude": ["a"]}, "both excluded and kept"),
        ({"include": ["a"], "exclude": ["a"]}, "both excluded and included"),
        ({"keep": ["y"]}, "both the target and kept"),
        ({"groups": "y"}, "both the target and the group column"),
        ({"log": ["a"], "categorical": ["a"]}, "both categorical and on a log scale"),
        ({"task": "regression", "positive": 1}, "binary task"),
        ({"task": "ranking"}, "The task is one of"),
        ({"missing": [9], "not_missing": ["9"]}, "both missing and not"),
        ({"keep": ["A"]}, "no column 'A'. Did you mean 'a'"),
        ({"missing": ["aa=9"]}, "no column 'aa'"),
        ({"log": ["a"]}, "negative values"),
        ({"exclude": ["a", "b", "c"]}, "No column is left"),
    ],
)
def test_contradictions_and_unknown_names_are_refused(frame, build, choices, message):
    with pytest.raises(InputError, match=message):
        build(frame, **choices)


def test_choices_are_hashable_and_survive_json():
    choices = Choices(3, positive=np.int64(1), keep="age", missing={"days": [999, -1.0]})
    assert (choices.target, choices.keep) == ("3", ("age",))
    assert choices.missing == ("days=999", "days=-1")
    assert len({choices, Choices(**json.loads(json.dumps(asdict(choices))))}) == 1


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_is_ready_to_train(name, build):
    example = load_example(name)
    dataset = build(example.table.frame, example.target)
    assert guess_target(example.table).column == example.target
    assert not dataset.set_aside
    assert set(example.true_features) <= set(dataset.sources)
    assert dataset.target.positive == {"breast_cancer": "malignant", "wide": "yes"}.get(name)
