import numpy as np
import pandas as pd
import pytest

from l1core.data.choices import Choices
from l1core.data.dataset import build_dataset
from l1core.data.table import table_from_frame


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def frame(rng):
    """200 rows in which `a` and `b` drive the class `y`, and `c` is noise."""
    numbers = pd.DataFrame(rng.normal(size=(200, 3)), columns=["a", "b", "c"])
    odds = 2 * numbers["a"] - numbers["b"] + rng.logistic(size=200)
    return numbers.assign(y=np.where(odds > 0.5, "bad", "good"))


@pytest.fixture
def build():
    def build(frame, target="y", **choices):
        return build_dataset(table_from_frame(frame), Choices(target, **choices))

    return build
