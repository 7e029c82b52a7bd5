"""Files of format 1 must predict the same in every release. Never regenerate these."""

from pathlib import Path

import pandas as pd
import pytest

from l1core import load_model

STORED = Path(__file__).parent / "format_1"


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_a_stored_model_predicts_as_it_did(task):
    found = load_model(STORED / f"{task}.json").predictions(STORED / "new_rows.csv")
    pd.testing.assert_frame_equal(found, pd.read_csv(STORED / f"{task}.csv"), rtol=1e-12)
