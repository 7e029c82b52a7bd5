"""Running other people's solvers, each in its own process and on one thread."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

HERE = Path(__file__).parent
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


@cache
def peers_python() -> Path:
    """adelie needs NumPy 1, so the Python peers get an environment of their own, made once."""
    home = HERE.parent / ".venv-peers"
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
    install = [python, "-m", "pip", "install", "-qqq", "-r", HERE / "peers" / "requirements.txt"]
    subprocess.run(install, check=True)
    return python


def run_peer(
    peer: str, X: Any, y: np.ndarray, lambdas: np.ndarray, family: str, limit: float | None = None
) -> tuple[float, np.ndarray] | None:
    """Return the peer's best time and its flat result, or None if it has no such model."""
    if peer.endswith("glmnet"):
        if not shutil.which("Rscript"):
            sys.exit("glmnet is missing. On Debian: apt-get install r-cran-glmnet")
        command = ["Rscript", HERE / "peers" / "glmnet.R"]
    else:
        command = [peers_python(), "-W", "ignore", HERE / "peers" / "python_peers.py"]
    arrays = {"y": y, "lambdas": lambdas}
    arrays |= (
        {"X": X.data, "rows": X.indices, "starts": X.indptr} if sparse.issparse(X) else {"X": X.T}
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, array in arrays.items():
            np.asarray(array, float).tofile(Path(folder, name))
        environment = os.environ | ONE_THREAD | {"PYTHONPATH": str(HERE)}
        subprocess.run([*command, peer, folder, family], check=True, env=environment, timeout=limit)
        if not Path(folder, "result").exists():
            return None
        result = np.fromfile(Path(folder, "result"))
    return result[0], result[1:]
