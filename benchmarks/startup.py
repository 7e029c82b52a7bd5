"""What a fresh process pays: compiling once after an install, then importing and loading."""

import os
import subprocess
import sys
import tempfile
import time

FIRST_FIT = "import numpy, l1core; l1core.l1_ball_path(numpy.eye(3), [0, 1, 0], [1])"
EVERY_KERNEL = """
import numpy, l1core
X = numpy.random.default_rng(0).random((600, 4))
y = X[:, 0] > X[:, 1]
l1core.L1BallSelector().fit(X > 0.9, y)
l1core.train_with_monitoring(X, y, 1)
"""


def seconds_for(script: str, cache: str) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True
    )
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = seconds_for(EVERY_KERNEL, cache), seconds_for(EVERY_KERNEL, cache)
        print(f"Compiling every kernel: {cold - warm:.1f} s")
        print(f"A later process, to its first fit: {seconds_for(FIRST_FIT, cache):.2f} s")


if __name__ == "__main__":
    main()
