import numpy as np
import pytest

from l1core.optim.scaling import standardize_in_place
from l1core.selection.study import Study


@pytest.fixture
def make_study():
    def make(X, y, n_classes, kept=(), groups=None):
        def prepare(train_rows, test_rows):
            train, columns = np.asfortranarray(X[train_rows]), np.arange(X.shape[1])
            return train, standardize_in_place(train).apply(X[test_rows]), columns, columns

        return Study(prepare, y, n_classes, X.shape[1], kept, groups)

    return make
