"""Which lengths predict well."""

import numpy as np
import pytest

from l1core.selection.gains import Gains

SHARES = np.array([0, 0.6, 0.85, 0.95, 0.995, 1, 0.98])
LENGTHS = np.arange(len(SHARES))


@pytest.mark.parametrize(("best", "window"), [(20, (2, 4)), (100, (3, 4)), (1e6, (4, 4))])
def test_the_window_closes_on_the_99_percent_rule_as_rows_grow(best, window):
    assert Gains(LENGTHS, best * SHARES, 0.3 * SHARES).window("logistic") == window


def test_lists_that_only_rank_well_are_not_called_noise():
    overconfident = -1.0 * LENGTHS
    assert not Gains(LENGTHS, overconfident, 0.3 * SHARES).is_nil
    assert Gains(LENGTHS, overconfident, -0.01 * SHARES).is_nil
