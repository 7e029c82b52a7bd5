import numpy as np
import pandas as pd
import pytest

from l1core import Analysis, Settings
from l1core.data.examples import load_example


@pytest.fixture(scope="session")
def example():
    def analyse(name, **settings):
        loaded = load_example(name)
        return Analysis(loaded.table, Settings(loaded.target, **settings))

    return analyse


@pytest.fixture(scope="session")
def cancer(example):
    return example("breast_cancer")


@pytest.fixture
def clinic():
    """`dose`, `site` and `sex` drive `level`, and through it `outcome` and `grade`."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 6)), columns=[f"noise{j}" for j in range(6)])
    frame["age"] = rng.normal(60, 10, 400)
    frame["dose"] = rng.normal(200, 50, 400)
    frame["site"] = rng.choice(["A", "B", "C"], 400, p=[0.3, 0.5, 0.2])
    frame["sex"] = rng.choice(["f", "m"], 400, p=[0.35, 0.65])
    level = 0.04 * frame["dose"] + 3 * (frame["site"] == "A") - 2 * (frame["sex"] == "f")
    frame["level"] = level + rng.normal(size=400)
    frame["outcome"] = np.where(frame["level"] > frame["level"].quantile(0.7), "bad", "good")
    frame["grade"] = pd.qcut(frame["level"], 3, ["low", "mid", "top"]).astype(str)
    frame.loc[::17, "noise0"] = np.nan
    return lambda target: frame.drop(columns=list({"level", "outcome", "grade"} - {target}))
