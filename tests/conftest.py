import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of public tables and matrices, which the project does not ship."""
    if not os.environ.get("L1CORE_DATA"):
        pytest.skip("set L1CORE_DATA to the folder of real data sets")
    return Path(os.environ["L1CORE_DATA"])
