import re

import numpy as np
import pandas as pd
import pytest

from l1core import select_features
from l1core.data.examples import load_example
from l1core.report.facts import bound_facts
from l1core.report.tables import comparison_table, effect_lines, list_table, weight_texts


@pytest.fixture(scope="module")
def analysis():
    return select_features(load_example("breast_cancer").table, "diagnosis", l1_bound=1).analysis


def test_the_list_shows_stability_once_it_is_ready(analysis):
    selection = analysis.select(1)
    before = list_table(selection)
    assert before["Feature"].tolist() == ["worst concave points", "worst radius", "worst perimeter"]
    assert before["Direction"].tolist() == ["raises"] * 3
    assert before["Stand-ins"][1].startswith("worst perimeter (0.99), worst area (0.98)")
    assert before["Stability"].tolist() == [""] * 3
    assert not selection.is_ready("stability")
    verdicts = selection.stability.table["verdict"]
    assert list_table(selection)["Stability"].tolist() == verdicts.tolist()


def test_lists_side_by_side(analysis):
    short, longer = analysis.select(1), analysis.select(2)
    score = longer.score
    table = comparison_table([longer, short])
    assert table[["Bound", "Features"]].to_numpy().tolist() == [[1, 3], [2, 4]]
    assert table["AUC"][1] == score
    assert table["Gained"][1] == "mean concave points, worst texture"
    assert table["Lost"].tolist() == ["", "worst perimeter"]


@pytest.mark.parametrize("bound", [0.1, 0.5, 1, 2, 3.3, 5])
def test_the_order_of_entry_leads_to_the_list(analysis, bound):
    selection, present = analysis.select(bound), set()
    for step in bound_facts(selection)["Order of entry"].split(", "):
        present ^= {re.sub(r"\((.*) leaves\)", r"\1", step)}
    assert present == set(selection.features)


def test_effects_are_in_round_steps_of_the_datas_units():
    rng, rows = np.random.default_rng(0), 5000
    frame = pd.DataFrame(
        {
            "tiny": rng.normal(0, 0.002, rows),
            "huge": rng.normal(0, 3000, rows),
            "flag": rng.integers(0, 2, rows),
            "size": rng.lognormal(size=rows),
            "site": rng.choice(["A", "B", "C"], rows, p=[0.5, 0.25, 0.25]),
        }
    )
    y = 1000 * frame["tiny"] - frame["huge"] / 500 + 4 * frame["flag"] + 3 * np.log2(frame["size"])
    frame["y"] = y + frame["site"].map({"A": 0, "B": 5, "C": -2}) + rng.normal(0, 0.01, rows)
    selection = select_features(frame, "y", l1_bound=99, log="size")
    assert effect_lines(selection, 4) == {
        "tiny": ["+1 per 0.001 units"],
        "huge": ["-2 per 1,000 units"],
        "flag": ["+4 per unit"],
        "size": ["+3 per doubling"],
        "site": ["+5 for B vs A", "-2 for C vs A"],
    }
    signs = {name: text[0] for name, text in weight_texts(selection).items()}
    assert signs == {"tiny": "+", "huge": "-", "flag": "+", "size": "+", "site": "0"}


def test_a_date_counts_in_days():
    days = np.arange(300)
    frame = pd.DataFrame({"when": pd.date_range("2020-01-01", periods=300), "y": days / 2})
    selection = select_features(frame, "y", include="when", l1_bound=0.5)
    assert effect_lines(selection, 1) == {"when": ["+49.8 per 100 days"]}  # 300/301 by the ridge.


def test_of_many_classes_the_largest_effects_are_shown_in_order():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 5, 500)
    frame = pd.DataFrame({"x": y + rng.normal(size=500), "y": y})
    low, high, rest = effect_lines(select_features(frame, "y", l1_bound=1), 3)["x"]
    assert re.fullmatch(r"class 0: odds ×0\.\d+ per unit", low)
    assert re.fullmatch(r"class 4: odds ×[1-9][\d.]* per unit", high)
    assert rest == "and 3 smaller ones"


def test_a_level_that_two_features_share_points_to_its_holder():
    rng = np.random.default_rng(0)
    line = rng.choice(["none", "copper", "fibre"], 900, p=[0.2, 0.4, 0.4])
    backup = np.where(line == "none", "no line", rng.choice(["yes", "no"], 900))
    y = 3.0 * (line == "fibre") - 3 * (line == "none") + (backup == "yes") + rng.normal(size=900)
    frame = pd.DataFrame({"line": line, "backup": backup, "y": y})
    lines = effect_lines(select_features(frame, "y", n_features=2), 4)
    assert lines["backup"][-1] == "no line is counted under line"


def test_the_holder_named_is_the_one_that_shows_the_effect():
    rng = np.random.default_rng(0)
    line = rng.choice(["none", "copper", "fibre"], 900, p=[0.2, 0.4, 0.4])
    backup = np.where(line == "none", "no line", rng.choice(["yes", "no"], 900))
    y = (line == "fibre") - 3.0 * (line == "none") + 3 * (backup == "yes") + rng.normal(size=900)
    frame = pd.DataFrame({"line": line, "backup": backup, "y": y})
    lines = effect_lines(select_features(frame, "y", n_features=2), 4)
    assert "no line is counted under line" in lines["backup"]
    assert not any("counted under" in effect for effect in lines["line"])
