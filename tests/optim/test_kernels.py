import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np

import l1core
from l1core.optim.kernels.elementary import exp_negative, log1p_positive


def test_exp_and_log1p_are_accurate_to_rounding():
    both = numba.njit(lambda x: (exp_negative(-x), log1p_positive(x)))
    x = np.concatenate([[0], np.geomspace(1e-300, 200, 2000), np.linspace(0, 200, 2000)])
    found = np.array([both(value) for value in x])
    np.testing.assert_allclose(found, np.column_stack([np.exp(-x), np.log1p(x)]), rtol=5e-16)


PROBE = """
from l1core.optim.kernels.projection import project
from l1core import l1_ball_projection
l1_ball_projection([2.0], 1)
print(bool(project.stats.cache_hits))
"""


def test_compiled_code_is_reused_until_any_kernel_changes(tmp_path):
    package = tmp_path / "l1core"
    shutil.copytree(Path(l1core.__file__).parent, package, ignore=shutil.ignore_patterns("*.nb?"))

    def loaded_from_cache():
        return (
            subprocess.check_output([sys.executable, "-c", PROBE], cwd=tmp_path).strip() == b"True"
        )

    assert [loaded_from_cache(), loaded_from_cache()] == [False, True]
    with (package / "optim" / "kernels" / "vectors.py").open("a", encoding="utf-8") as file:
        file.write("# An edit to another file than the cached function's.\n")
    assert not loaded_from_cache()
